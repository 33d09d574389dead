//! `skeleton`: joints, and the body, limbs, sockets and expressions that go with them.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::arg::{Arg, Fields};
use super::data::Data;
use super::host::Host;
use super::object::Object;
use super::shape::{Surface, melted};
use super::simulation::read_own_wear;
use super::simulation::spring::read_springs;
use crate::base::{Bounds, Result, names};
use crate::mesh::{Binding, Part, Skinning, bone_parts, flesh_of};
use crate::rig::{
    Dial, Expression, Flesh, Joint, Limb, LimbSpec, Limit, Rig, RigSpec, Roles, SIDES, Skeleton, Socket, Transform,
};
use crate::scene::Figure;

pub(super) const RIG_FIELDS: [&str; 7] = ["limbs", "sockets", "expressions", "at_ease", "blink", "springs", "wear"];

/// A skeleton that pieces are being put on.
pub(super) struct Body {
    pub skeleton: Skeleton,
    /// Each joint in figure space in the pose that skins are made in.
    pub bind: Vec<Affine3A>,
    /// About how large the figure is; 0 for a lone shape.
    pub size: f32,
    pub dials: Vec<Dial>,
}

impl Body {
    pub fn new(skeleton: Skeleton, bind: &[Transform]) -> Self {
        let bind = skeleton.matrices(bind);
        let size = Bounds::around(bind.iter().map(|joint| joint.translation)).size().length();
        Self { skeleton, bind, size, dials: Vec::new() }
    }

    pub fn joint(&self, name: &str) -> Result<usize> {
        names::position("joint", name, self.skeleton.joints().iter().map(|joint| joint.name.as_str()))
    }

    fn joint_at(&self, arg: &Arg) -> Result<usize> {
        arg.blame(self.joint(arg.text()?))
    }

    /// The index of a dial, which is added if it is new.
    pub fn dial(&mut self, name: &str) -> usize {
        self.dials.iter().position(|dial| dial.name == name).unwrap_or_else(|| {
            self.dials.push(Dial { name: name.to_owned(), rest: 0.0 });
            self.dials.len() - 1
        })
    }
}

/// The joints of a list of `{ "name", parent = ... }`, at rest on their parents, with each one's other fields.
pub(super) fn read_tree<'a>(items: &[Arg<'a>], other_fields: &[&str]) -> Result<(Vec<Joint>, Vec<Fields<'a>>)> {
    let (mut joints, mut all_fields) = (Vec::<Joint>::new(), Vec::new());
    for item in items {
        let ([name], fields) =
            item.tuple("a joint, { \"name\", parent = ... }", &[&["parent"], other_fields].concat())?;
        if joints.iter().any(|joint| name.text().is_ok_and(|name| name == joint.name)) {
            return Err(name.error(format!("two joints are named '{}'", name.text()?)));
        }
        joints.push(Joint::new(name.text()?, None, Transform::IDENTITY));
        all_fields.push(fields);
    }
    for (index, fields) in all_fields.iter().enumerate() {
        let find = |parent: &Arg| {
            parent.blame(names::position("joint", parent.text()?, joints.iter().map(|joint| joint.name.as_str())))
        };
        joints[index].parent = fields.with("parent", find)?;
    }
    Ok((joints, all_fields))
}

pub(super) fn skeleton(_: &Host, arg: &Arg) -> Result<Object> {
    let fields = arg.options(&[&["body", "melt"], &RIG_FIELDS[..]].concat())?;
    let (mut joints, joint_fields) = read_tree(&arg.items()?, &["offset", "rotation", "bind", "limit", "shape"])?;
    let mut bind = Vec::new();
    for (joint, fields) in joints.iter_mut().zip(&joint_fields) {
        joint.rest = Transform {
            rotation: fields.or("rotation", Quat::IDENTITY)?,
            ..Transform::at(fields.or("offset", Vec3::ZERO)?)
        };
        bind.push(Transform { rotation: fields.or("bind", Quat::IDENTITY)? * joint.rest.rotation, ..joint.rest });
    }
    let unlimited = Skeleton::new(joints.clone())?;
    for (index, (joint, fields)) in joints.iter_mut().zip(&joint_fields).enumerate() {
        joint.limit = fields.with("limit", |limit| read_limit(limit, &unlimited, index))?;
    }
    let mut body = Body::new(Skeleton::new(joints)?, &bind);

    let mut on_joints = Vec::new();
    for (joint, fields) in joint_fields.iter().enumerate() {
        on_joints.extend(fields.with("shape", Arg::pieces)?.into_iter().flatten().map(|piece| (joint, piece)));
    }
    let mut parts = Vec::new();
    if let Some(melt) = fields.get("melt").filter(|melt| !matches!(melt.data, Data::Bool(false))) {
        let blend = if matches!(melt.data, Data::Bool(true)) { None } else { Some(melt.positive()?) };
        let mesh = melt.blame(melted(&body, &std::mem::take(&mut on_joints), &Surface::default(), blend, None))?;
        parts.push(Part {
            skinning: Skinning::DualQuaternion,
            ..Part::new("skin", Arc::new(mesh), Binding::whole_skeleton(&body.bind))
        });
    }
    let root = body.skeleton.order()[0];
    for (joint, piece) in
        on_joints.into_iter().chain(fields.with("body", Arg::pieces)?.into_iter().flatten().map(|piece| (root, piece)))
    {
        parts.push(piece.build(&mut body, joint)?);
    }
    Ok(Object::Figure(Arc::new(assemble(body, parts, Vec::new(), &fields)?)))
}

/// A figure of one joint, from a shape or a list of them.
pub(super) fn rigid_figure(arg: &Arg) -> Result<Figure> {
    let mut body =
        Body::new(Skeleton::new(vec![Joint::new("root", None, Transform::IDENTITY)])?, &[Transform::IDENTITY]);
    let pieces = arg.pieces()?;
    let parts: Vec<Part> = pieces.iter().map(|piece| piece.build(&mut body, 0)).collect::<Result<_>>()?;
    let shapes = pieces.iter().map(|piece| piece.solid(&body)).collect();
    let flesh = flesh_of(&parts, &body.skeleton);
    let mut figure =
        Figure::new(Rig::new(body.skeleton, RigSpec { dials: body.dials, ..RigSpec::default() }, &flesh)?, parts);
    figure.shapes = shapes;
    Ok(figure)
}

/// Makes the figure, with the fields in [`RIG_FIELDS`]. One with no parts is drawn as bones.
pub(super) fn assemble(
    body: Body,
    mut parts: Vec<Part>,
    mut expressions: Vec<Expression>,
    fields: &Fields,
) -> Result<Figure> {
    let flesh = if parts.is_empty() { Flesh::default() } else { flesh_of(&parts, &body.skeleton) };
    if parts.is_empty() {
        parts =
            bone_parts(&body.skeleton, |joint| SIDES.iter().position(|side| body.skeleton.name(joint).ends_with(side)));
    }
    let limbs: Vec<Limb> =
        fields.entries("limbs")?.iter().map(|(name, limb)| read_limb(name, limb, &body)).collect::<Result<_>>()?;
    let sockets = fields
        .entries("sockets")?
        .iter()
        .map(|(name, socket)| read_socket(name, socket, &body))
        .collect::<Result<_>>()?;
    for (group, looks) in fields.entries("expressions")? {
        for (name, look) in looks.entries()? {
            expressions.push(read_expression(group, name, &look, &body)?);
        }
    }
    // A creature that declares limbs of its own is what it says it is.
    let is_humanoid_limb = |limb: &Limb| ["arm_L", "arm_R", "leg_L", "leg_R"].contains(&limb.name.as_str());
    let roles = Roles::detect(&body.skeleton, &flesh, &[]).ok().filter(|_| limbs.iter().all(is_humanoid_limb));
    let spec = RigSpec { limbs, sockets, dials: body.dials, expressions, roles, at_ease: fields.or("at_ease", false)? };
    let mut figure = Figure::new(Rig::new(body.skeleton, spec, &flesh)?, parts);
    figure.blink = fields.with("blink", |dial| dial.blame(figure.rig.dial(dial.text()?)))?;
    figure.springs = fields.with("springs", |springs| read_springs(springs, &figure.rig))?.unwrap_or_default();
    figure.wear = fields.with("wear", read_own_wear)?.unwrap_or_default();
    Ok(figure)
}

fn read_limb(name: &str, arg: &Arg, body: &Body) -> Result<Limb> {
    let ([upper, lower, end], fields) = arg.tuple("three joints, { upper, lower, end }", &["hinge", "bend", "leg"])?;
    let joints = [body.joint_at(&upper)?, body.joint_at(&lower)?, body.joint_at(&end)?];
    let line = body.skeleton.position(body.skeleton.rest(), joints[2])
        - body.skeleton.position(body.skeleton.rest(), joints[0]);
    let likely_bend = if name.starts_with("arm") { Vec3::NEG_Z } else { Limb::likely_bend(line) };
    let (hinge, bend) = (fields.with("hinge", Arg::direction)?, fields.with("bend", Arg::direction)?);
    let is_leg = fields.or("leg", name.contains("leg"))?;
    arg.blame(Limb::new(&body.skeleton, LimbSpec { name: name.to_owned(), joints, hinge, bend, likely_bend, is_leg }))
}

fn read_socket(name: &str, arg: &Arg, body: &Body) -> Result<Socket> {
    let ([joint], fields) = arg.tuple("{ joint, at = ... }", &["at", "rotation"])?;
    let local =
        Transform { rotation: fields.or("rotation", Quat::IDENTITY)?, ..Transform::at(fields.or("at", Vec3::ZERO)?) };
    Ok(Socket { name: name.to_owned(), joint: body.joint_at(&joint)?, local })
}

/// Numbers for dials, and rotations for joints.
fn read_expression(group: &str, name: &str, arg: &Arg, body: &Body) -> Result<Expression> {
    let mut expression =
        Expression { group: group.to_owned(), name: name.to_owned(), dials: Vec::new(), turns: Vec::new() };
    for (target, value) in arg.entries()? {
        if matches!(value.data, Data::Table(_)) {
            expression.turns.push((value.blame(body.joint(target))?, value.to()?));
        } else {
            expression.dials.push((
                value.blame(names::position("dial", target, body.dials.iter().map(|dial| dial.name.as_str())))?,
                value.to()?,
            ));
        }
    }
    Ok(expression)
}

/// `{ hinge = axis, min =, max = }` or `{ cone = degrees }`, in figure axes.
pub(super) fn read_limit(arg: &Arg, skeleton: &Skeleton, joint: usize) -> Result<Limit> {
    let fields = arg.fields(&["hinge", "min", "max", "cone"])?;
    let rest = skeleton.rest();
    if let Some(cone) = fields.get("cone") {
        fields.forbid(&["hinge", "min", "max"], "cannot go with a cone")?;
        let bone = skeleton.children(joint).iter().find_map(|&child| rest[child].translation.try_normalize());
        let axis = rest[joint].rotation
            * bone.ok_or_else(|| cone.error("a cone needs a bone: this joint has no child at any distance"))?;
        return Ok(Limit::Cone { axis, angle: (cone.within(0.0, 180.0)? as f32).to_radians() });
    }
    let to_parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| skeleton.rotation(rest, parent).conjugate());
    let min = fields.with("min", |min| min.within(-180.0, 180.0))?.unwrap_or(-180.0);
    let max = fields.with("max", |max| max.within(min, 180.0))?.unwrap_or(180.0);
    Ok(Limit::Hinge {
        axis: to_parent * fields.need("hinge")?.direction()?,
        min: min.to_radians() as f32,
        max: max.to_radians() as f32,
    })
}
