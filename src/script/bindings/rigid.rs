//! `rigid`.

use glam::Vec3;

use crate::base::{Error, Result};
use crate::mesh::Shape;
use crate::scene::{LinkSpec, RigidSpec};
use crate::script::readers::{FALL_SECONDS, PLACE_FIELDS, placed, read_appearances, thing_from_table};
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef};
use crate::sim::{JointKind, PhysicsMaterial, Solid};

const FIELDS: [&str; 13] = [
    "shape",
    "color",
    "parts",
    "hide",
    "mass",
    "friction",
    "restitution",
    "drag",
    "sleep",
    "start",
    "velocity",
    "spin",
    "joints",
];
const KINDS: [(&str, JointKind); 4] = [
    ("ball", JointKind::Ball(None)),
    ("hinge", JointKind::Hinge(None)),
    ("slider", JointKind::Slider(None)),
    ("fixed", JointKind::Fixed),
];
/// Other shapes have none by default, since with any a box that lands flat starts to rock.
const BALL_RESTITUTION: f32 = 0.5;

pub fn rigid(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    let valid: Vec<&str> = [&PLACE_FIELDS[..], &FIELDS].concat();
    let figure = arg.fields(&valid)?.need("shape")?.figure()?;
    thing_from_table(arg, move |arg, timebase, builder| {
        let fields = arg.fields(&valid)?;
        fields.forbid(&["billboard"], "cannot go with a rigid body, which turns as it falls")?;
        let mut actor = placed(&fields, builder.read_name(&fields, "rigid")?, figure.clone(), timebase)?;
        read_appearances(&mut actor, &fields, timebase)?;
        let usual = PhysicsMaterial::default();
        let is_ball = matches!(figure.shapes[..], [Some(Solid { shape: Shape::Ellipsoid { .. }, .. })]);
        let material = PhysicsMaterial {
            mass: fields.with("mass", |mass| Ok(mass.within(1e-6, 1e9)? as f32))?,
            friction: fields.share("friction", usual.friction)?,
            restitution: fields.share("restitution", if is_ball { BALL_RESTITUTION } else { usual.restitution })?,
            drag: fields.number("drag", [0.0, 1000.0], usual.drag)?,
            sleeps: fields.or("sleep", usual.sleeps)?,
        };
        let start = fields.with("start", Arg::seconds)?;
        if let Some(start) = start {
            timebase.reach(start + FALL_SECONDS);
        }
        if start.is_none() && !(actor.position.track().is_constant() && actor.rotation.track().is_constant()) {
            return Err(arg.error("a rigid body follows its keys only until it starts; give it start = seconds"));
        }
        actor.rigid = Some(RigidSpec {
            material,
            start: start.unwrap_or(0.0),
            velocity: fields.with("velocity", Arg::motion_vector)?.unwrap_or_default(),
            spin: fields.with("spin", Arg::motion_vector)?.unwrap_or_default() * 1f32.to_radians(),
            joints: fields.list("joints")?.iter().map(read_joint).collect::<Result<_>>()?,
        });
        builder.spec.actors.push(actor);
        Ok(())
    })
}

fn read_joint(arg: &Arg) -> Result<LinkSpec> {
    let fields = arg.fields(&["kind", "to", "at", "axis", "min", "max", "friction"])?;
    let limits = |most: f64, unit: f32| {
        let min = fields.number("min", [-most, 0.0], -most as f32)?;
        let max = fields.number("max", [0.0, most], most as f32)?;
        Ok::<_, Error>(fields.get("min").or(fields.get("max")).map(|_| [min * unit, max * unit]))
    };
    let kind = match fields.with("kind", |kind| kind.choice("joint", &KINDS))?.unwrap_or(KINDS[0].1) {
        JointKind::Hinge(_) => JointKind::Hinge(limits(180.0, 1f32.to_radians())?),
        JointKind::Slider(_) => JointKind::Slider(limits(1e6, 1.0)?),
        kind => fields.forbid(&["axis", "min", "max"], "is for a hinge or a slider").map(|()| kind)?,
    };
    Ok(LinkSpec {
        to: fields.maybe("to")?,
        kind,
        at: fields.maybe("at")?,
        axis: fields.with("axis", Arg::direction)?.unwrap_or(if let JointKind::Slider(_) = kind {
            Vec3::X
        } else {
            Vec3::Z
        }),
        friction: fields.number("friction", [0.0, 1000.0], 0.0)?,
        origin: arg.origin(),
    })
}
