//! The fields that describe a rig, for a skeleton and for a drawing: joints, limbs, sockets, expressions and limits.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::effect::read_own_wear;
use super::springs::read_springs;
use crate::base::{Result, math, names};
use crate::figure::{Figure, FigureBuilder};
use crate::rig::{
    DialId, Expression, Joint, JointId, Limb, LimbJoints, LimbSpec, Limit, PerJoint, Skeleton, Socket, Transform,
};
use crate::script::value::{Arg, Data, Fields};

pub const RIG_FIELDS: [&str; 8] = ["limbs", "sockets", "expressions", "at_ease", "cartoon", "blink", "springs", "wear"];

/// What the offset and the rotation of something on a joint are measured along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axes {
    /// The figure's axes and units at rest. A modelling tool gives each bone axes that nobody can guess.
    Figure,
    Local,
}

impl Axes {
    /// The field `space`.
    pub fn read(fields: &Fields, default: Self) -> Result<Self> {
        let choices = [("figure", Self::Figure), ("local", Self::Local)];
        Ok(fields.with("space", |space| space.choice("space", &choices))?.unwrap_or(default))
    }
}

/// The joints of a list of `{ "name", parent = ... }`, at rest on their parents, with each one's other fields.
pub fn read_tree<'a>(items: &[Arg<'a>], other_fields: &[&str]) -> Result<(PerJoint<Joint>, Vec<Fields<'a>>)> {
    let mut joints = PerJoint::<Joint>::new();
    let mut by_name = FxHashMap::default();
    let mut all_fields = Vec::new();
    for item in items {
        let ([name], fields) =
            item.tuple("a joint, { \"name\", parent = ... }", &[&["parent"], other_fields].concat())?;
        if by_name.insert(name.text()?.to_owned(), joints.next_key()).is_some() {
            return Err(name.error(format!("two joints are named '{}'", name.text()?)));
        }
        joints.push(Joint::new(name.text()?, None, Transform::IDENTITY));
        all_fields.push(fields);
    }
    for (joint, fields) in joints.keys().zip(&all_fields) {
        let find = |parent: &Arg| {
            let name = parent.text()?;
            let unknown = || names::unknown("joint", name, joints.iter().map(|joint| joint.name.as_str()));
            parent.blame(by_name.get(name).copied().ok_or_else(unknown))
        };
        joints[joint].parent = fields.with("parent", find)?;
    }
    Ok((joints, all_fields))
}

/// Reads the fields in [`RIG_FIELDS`] that shape the rig. `axes` are those of a socket that does not say.
pub fn read_rig(fields: &Fields, builder: &mut FigureBuilder, axes: Axes) -> Result<()> {
    for (name, limb) in fields.entries("limbs")? {
        builder.rig.limbs.push(read_limb(name, &limb, builder)?);
    }
    for (name, socket) in fields.entries("sockets")? {
        builder.rig.sockets.push(read_socket(name, &socket, builder, axes)?);
    }
    for (group, expressions) in fields.entries("expressions")? {
        for (name, expression) in expressions.entries()? {
            builder.rig.expressions.push(read_expression(group, name, &expression, builder)?);
        }
    }
    builder.rig.at_ease = fields.or("at_ease", false)?;
    builder.rig.cartoon =
        fields.with("cartoon", |share| share.within(0.0, 2.0))?.map(|share| share as f32).or(builder.rig.cartoon);
    Ok(())
}

/// Reads the rest of [`RIG_FIELDS`], which need the finished rig: what moves by itself.
pub fn read_secondary_motion(fields: &Fields, figure: &mut Figure) -> Result<()> {
    figure.blink = fields.with("blink", |dial| dial.blame(figure.rig.dial(dial.text()?)))?.or(figure.blink);
    if let Some(springs) = fields.get("springs") {
        figure.springs = read_springs(springs, &figure.rig)?;
    }
    figure.wear = fields.with("wear", read_own_wear)?.unwrap_or_default();
    Ok(())
}

fn joint_at(arg: &Arg, builder: &FigureBuilder) -> Result<JointId> {
    arg.blame(builder.joint(arg.text()?))
}

fn read_limb(name: &str, arg: &Arg, builder: &FigureBuilder) -> Result<Limb> {
    let form = "three joints or more, { upper, lower, end }";
    let items = arg.table().and_then(|_| arg.items()).map_err(|_| arg.expected(form))?;
    let fields = arg.options(&["hinge", "bend", "leg"])?;
    let chain: Vec<JointId> = items.iter().map(|item| joint_at(item, builder)).collect::<Result<_>>()?;
    let [upper, lower, ref hocks @ .., end] = chain[..] else { return Err(arg.expected(form)) };
    for pair in chain.windows(2) {
        arg.blame(builder.skeleton.path(pair[0], pair[1]))?;
    }
    let joints = LimbJoints { upper, lower, end };
    let line = builder.skeleton.position(builder.skeleton.rest(), joints.end)
        - builder.skeleton.position(builder.skeleton.rest(), joints.upper);
    let likely_bend = if name.starts_with("arm") { Vec3::NEG_Z } else { Limb::likely_bend(line) };
    let hinge = fields.with("hinge", Arg::direction)?;
    let bend = fields.with("bend", Arg::direction)?;
    let is_leg = fields.or("leg", name.contains("leg"))?;
    let spec = LimbSpec { name: name.to_owned(), joints, hinge, bend, likely_bend, is_leg };
    arg.blame(Limb::new(&builder.skeleton, spec)).map(|limb| limb.with_hocks(hocks.to_vec()))
}

fn read_socket(name: &str, arg: &Arg, builder: &FigureBuilder, axes: Axes) -> Result<Socket> {
    let form = "{ joint = \"name\", at = ... }";
    let items = arg.table().and_then(|_| arg.items()).map_err(|_| arg.expected(form))?;
    let fields = arg.options(&["joint", "at", "rotation", "space"])?;
    let joint = match (&items[..], fields.get("joint")) {
        ([joint], None) | ([], Some(joint)) => joint_at(joint, builder)?,
        _ => return Err(arg.expected(form)),
    };
    let mut local =
        Transform { rotation: fields.or("rotation", Quat::IDENTITY)?, ..Transform::at(fields.or("at", Vec3::ZERO)?) };
    if Axes::read(&fields, axes)? == Axes::Figure {
        let skeleton = &builder.skeleton;
        local.translation =
            math::safe_inverse(&skeleton.matrix(skeleton.rest(), joint)).transform_vector3(local.translation);
        local.rotation = skeleton.rotation(skeleton.rest(), joint).conjugate() * local.rotation;
    }
    Ok(Socket { name: name.to_owned(), joint, local })
}

/// Numbers for dials, and rotations for joints.
fn read_expression(group: &str, name: &str, arg: &Arg, builder: &FigureBuilder) -> Result<Expression> {
    let mut expression = Expression::new(group, name);
    for (target, value) in arg.entries()? {
        if matches!(value.data, Data::Table(_)) {
            expression.turns.push((value.blame(builder.joint(target))?, value.to()?));
        } else {
            let valid = builder.rig.dials.iter().map(|dial| dial.name.as_str());
            let dial = DialId::from(value.blame(names::position("dial", target, valid))?);
            expression.dials.push((dial, value.to()?));
        }
    }
    Ok(expression)
}

/// `{ hinge = axis, min =, max = }` or `{ cone = degrees }`, in figure axes.
pub fn read_limit(arg: &Arg, skeleton: &Skeleton, joint: JointId) -> Result<Limit> {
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
