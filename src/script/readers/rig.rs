//! The fields that describe a rig, for a skeleton and for a drawing: joints, limbs, sockets, expressions and limits.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::effect::read_own_wear;
use super::springs::read_springs;
use crate::base::{Result, names};
use crate::figure::{Figure, FigureBuilder};
use crate::rig::{
    DialId, Expression, Joint, JointId, Limb, LimbJoints, LimbSpec, Limit, PerJoint, Skeleton, Socket, Transform,
};
use crate::script::value::{Arg, Data, Fields};

pub const RIG_FIELDS: [&str; 7] = ["limbs", "sockets", "expressions", "at_ease", "blink", "springs", "wear"];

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

/// Reads the fields in [`RIG_FIELDS`] that shape the rig.
pub fn read_rig(fields: &Fields, builder: &mut FigureBuilder) -> Result<()> {
    for (name, limb) in fields.entries("limbs")? {
        builder.rig.limbs.push(read_limb(name, &limb, builder)?);
    }
    for (name, socket) in fields.entries("sockets")? {
        builder.rig.sockets.push(read_socket(name, &socket, builder)?);
    }
    for (group, expressions) in fields.entries("expressions")? {
        for (name, expression) in expressions.entries()? {
            builder.rig.expressions.push(read_expression(group, name, &expression, builder)?);
        }
    }
    builder.rig.at_ease = fields.or("at_ease", false)?;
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
    let ([upper, lower, end], fields) = arg.tuple("three joints, { upper, lower, end }", &["hinge", "bend", "leg"])?;
    let joints = LimbJoints {
        upper: joint_at(&upper, builder)?,
        lower: joint_at(&lower, builder)?,
        end: joint_at(&end, builder)?,
    };
    let line = builder.skeleton.position(builder.skeleton.rest(), joints.end)
        - builder.skeleton.position(builder.skeleton.rest(), joints.upper);
    let likely_bend = if name.starts_with("arm") { Vec3::NEG_Z } else { Limb::likely_bend(line) };
    let hinge = fields.with("hinge", Arg::direction)?;
    let bend = fields.with("bend", Arg::direction)?;
    let is_leg = fields.or("leg", name.contains("leg"))?;
    arg.blame(Limb::new(
        &builder.skeleton,
        LimbSpec { name: name.to_owned(), joints, hinge, bend, likely_bend, is_leg },
    ))
}

fn read_socket(name: &str, arg: &Arg, builder: &FigureBuilder) -> Result<Socket> {
    let ([joint], fields) = arg.tuple("{ joint, at = ... }", &["at", "rotation"])?;
    let local =
        Transform { rotation: fields.or("rotation", Quat::IDENTITY)?, ..Transform::at(fields.or("at", Vec3::ZERO)?) };
    Ok(Socket { name: name.to_owned(), joint: joint_at(&joint, builder)?, local })
}

/// Numbers for dials, and rotations for joints.
fn read_expression(group: &str, name: &str, arg: &Arg, builder: &FigureBuilder) -> Result<Expression> {
    let mut expression =
        Expression { group: group.to_owned(), name: name.to_owned(), dials: Vec::new(), turns: Vec::new() };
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
