//! The fields that particles, cloth, hair and fur share, and the `wear` that lists them.

use glam::{Quat, Vec3};

use super::thing::{ShotBuilder, thing_from_table};
use super::timebase::Timebase;
use crate::base::Result;
use crate::figure::{EffectKind, EffectSpec, Gravity};
use crate::script::value::{Arg, Data, Fields, ObjectRef};

const EFFECT_FIELDS: [&str; 5] = ["name", "on", "visible", "wind", "gravity"];
/// Those of an effect that is stepped from an anchor, as all but fur are.
pub const ANCHOR_FIELDS: [&str; 4] = ["position", "rotation", "collide", "settle"];

/// A constructor for particles, cloth, hair or fur. `read` reads the fields in `own`.
pub fn effect(
    arg: &Arg,
    kind: &'static str,
    own: Vec<&'static str>,
    read: impl Fn(&Fields, &Timebase) -> Result<EffectKind> + 'static,
) -> Result<ObjectRef> {
    thing_from_table(arg, move |arg, timebase, builder| {
        let fields = arg.fields(&[&EFFECT_FIELDS[..], &own].concat())?;
        let gravity = |gravity: &Arg| match gravity.data {
            Data::Number(_) => Ok(Gravity::Share(gravity.within(-100.0, 100.0)? as f32)),
            _ => gravity.motion_vector().map(Gravity::Own),
        };
        let spec = EffectSpec {
            name: builder.read_name(&fields, kind)?,
            kind: read(&fields, timebase)?,
            on: fields.maybe("on")?,
            position: fields.curve_or("position", timebase, Vec3::ZERO)?,
            rotation: fields.curve_or("rotation", timebase, Quat::IDENTITY)?,
            visible: fields.curve_or("visible", timebase, true)?,
            wind: fields.with("wind", |wind| wind.curve_with(timebase, |wind| wind.motion_vector()))?,
            gravity: fields.with("gravity", gravity)?.unwrap_or(Gravity::Share(1.0)),
            collides: fields.or("collide", true)?,
            settle: fields.with("settle", |settle| settle.within(0.0, 60.0))?,
            is_built_in: false,
            origin: arg.origin(),
        };
        builder.spec.effects.push(spec);
        Ok(())
    })
}

/// Particles, cloth, hair and fur, alone or in lists; `false` for nothing.
pub fn read_wear(arg: &Arg, timebase: &Timebase) -> Result<Vec<EffectSpec>> {
    if matches!(arg.data, Data::Bool(false)) {
        return Ok(Vec::new());
    }
    let mut builder = ShotBuilder::new(String::new(), arg.origin());
    builder.add(std::slice::from_ref(arg), timebase)?;
    if !builder.spec.actors.is_empty() || !builder.spec.guides.is_empty() || builder.spec.ground.is_some() {
        return Err(arg.error("only cloth, hair, fur and particles are worn; for a prop, use hold"));
    }
    Ok(builder.spec.effects)
}

/// What a figure wears in every shot, and so cannot be a function of any one's time.
pub fn read_own_wear(arg: &Arg) -> Result<Vec<EffectSpec>> {
    let timebase = Timebase::measuring();
    let wear = read_wear(arg, &timebase)?;
    if timebase.must_read_again() {
        return Err(
            arg.error("what a figure wears cannot have functions of time or springs; put it in the actor's wear")
        );
    }
    Ok(wear.into_iter().map(|spec| EffectSpec { is_built_in: true, ..spec }).collect())
}
