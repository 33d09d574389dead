//! The fields that place an actor in a shot, and those that change how its parts look.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::finish::read_finish;
use super::timebase::Timebase;
use crate::base::Result;
use crate::curve::Curve;
use crate::figure::Figure;
use crate::scene::{ActorSpec, Appearance, FinishSpec};
use crate::script::value::{Arg, Fields, amount, factors};

/// The fields of anything that has a place in a shot.
pub const PLACE_FIELDS: [&str; 12] =
    ["name", "position", "rotation", "rx", "ry", "rz", "scale", "flip", "visible", "tint", "billboard", "finish"];

/// An actor with the fields in [`PLACE_FIELDS`].
pub fn placed(fields: &Fields, name: String, figure: Arc<Figure>, timebase: &Timebase) -> Result<ActorSpec> {
    let everything = (0..figure.parts.len()).collect();
    let tint =
        fields.curve("tint", timebase)?.map(|tint| Appearance { tint: Some(tint), ..Appearance::of(everything) });
    Ok(ActorSpec {
        position: fields.curve_or("position", timebase, Vec3::ZERO)?,
        rotation: fields.curve_or("rotation", timebase, Quat::IDENTITY)?,
        angles: [
            fields.curve_or("rx", timebase, 0.0)?,
            fields.curve_or("ry", timebase, 0.0)?,
            fields.curve_or("rz", timebase, 0.0)?,
        ],
        scale: fields
            .with("scale", |scale| scale.curve_with(timebase, factors))?
            .unwrap_or_else(|| Curve::constant(Vec3::ONE)),
        flip: fields.curve_or("flip", timebase, false)?,
        visible: fields.curve_or("visible", timebase, true)?,
        billboard: fields.or("billboard", false)?,
        finish: fields.with("finish", |finish| read_finish(finish, timebase))?.unwrap_or(FinishSpec::NONE),
        appearances: tint.into_iter().collect(),
        ..ActorSpec::new(name, figure, fields.table.origin())
    })
}

pub fn read_appearances(actor: &mut ActorSpec, fields: &Fields, timebase: &Timebase) -> Result<()> {
    let parts = |pattern: &str, arg: &Arg| arg.blame(actor.figure.find_parts(pattern));
    if let Some(color) = fields.get("color") {
        actor
            .appearances
            .push(Appearance { color: Some(color.curve(timebase)?), ..Appearance::of(parts("*", color)?) });
    }
    for pattern in fields.list("hide")? {
        actor.appearances.push(Appearance::hidden(parts(pattern.text()?, &pattern)?));
    }
    for (pattern, look) in fields.entries("parts")? {
        let own = look.fields(&["visible", "color", "tint", "sheen", "order"])?;
        if !actor.figure.is_flat() {
            own.forbid(&["order"], "is for the layers of a drawing")?;
        }
        actor.appearances.push(Appearance {
            visible: own.curve_or("visible", timebase, true)?,
            color: own.curve("color", timebase)?,
            tint: own.curve("tint", timebase)?,
            sheen: own.with("sheen", |sheen| amount(sheen, 1.0))?.unwrap_or(0.0),
            order: own.curve("order", timebase)?,
            parts: parts(pattern, &look)?,
        });
    }
    Ok(())
}
