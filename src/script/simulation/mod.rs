//! Everything that is simulated, and the fields that those things share.

pub(super) mod cloth;
pub(super) mod hair;
pub(super) mod particles;
pub(super) mod rigid;
pub(super) mod spring;

use glam::{Quat, Vec3};

use super::animated::Clock;
use super::arg::{Arg, Fields};
use super::data::Data;
use super::object::{Cast, Object};
use crate::base::{Result, limits};
use crate::scene::{EffectKind, EffectSpec, Gravity, ShotSpec};

const EFFECT_FIELDS: [&str; 5] = ["name", "on", "visible", "wind", "gravity"];
/// Those of an effect that is stepped from an anchor, as all but fur are.
const ANCHOR_FIELDS: [&str; 4] = ["position", "rotation", "collide", "settle"];

impl Fields<'_> {
    fn number(&self, name: &str, [least, most]: [f64; 2], default: f32) -> Result<f32> {
        Ok(self.with(name, |arg| arg.within(least, most))?.map_or(default, |number| number as f32))
    }

    /// A number from 0 to 1.
    fn share(&self, name: &str, default: f32) -> Result<f32> {
        self.number(name, [0.0, 1.0], default)
    }

    fn count(&self, name: &str, range: [usize; 2], default: usize) -> Result<usize> {
        Ok(self.with(name, |arg| arg.whole(range))?.unwrap_or(default))
    }

    /// By default each thing has randomness of its own, which its name decides.
    fn seed(&self) -> Result<u64> {
        let name: String = self.or("name", String::new())?;
        let of_name = name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        Ok(self.maybe::<f64>("seed")?.map_or(of_name, f64::to_bits))
    }
}

impl Arg<'_> {
    fn whole(&self, [least, most]: [usize; 2]) -> Result<usize> {
        let number = self.within(least as f64, most as f64)?;
        if number.fract() == 0.0 { Ok(number as usize) } else { Err(self.expected("a whole number")) }
    }

    /// A velocity or an acceleration, small enough to simulate.
    pub fn motion_vector(&self) -> Result<Vec3> {
        let most = limits::SPEED;
        Some(self.to::<Vec3>()?)
            .filter(|own| own.length() <= most)
            .ok_or_else(|| self.expected(&format!("a vector no longer than {most}")))
    }
}

/// A constructor for particles, cloth, hair or fur. `read` reads the fields in `own`.
fn effect(
    arg: &Arg,
    kind: &'static str,
    own: Vec<&'static str>,
    read: impl Fn(&Fields, &Clock) -> Result<EffectKind> + 'static,
) -> Result<Object> {
    Object::thing(arg, move |arg, clock, cast| {
        let fields = arg.fields(&[&EFFECT_FIELDS[..], &own].concat())?;
        let gravity = |gravity: &Arg| match gravity.data {
            Data::Number(_) => Ok(Gravity::Share(gravity.within(-100.0, 100.0)? as f32)),
            _ => gravity.motion_vector().map(Gravity::Own),
        };
        let spec = EffectSpec {
            name: super::actor::read_name(&fields, kind, cast)?,
            kind: read(&fields, clock)?,
            on: fields.maybe("on")?,
            position: fields.curve_or("position", clock, Vec3::ZERO)?,
            rotation: fields.curve_or("rotation", clock, Quat::IDENTITY)?,
            visible: fields.curve_or("visible", clock, true)?,
            wind: fields.with("wind", |wind| wind.curve_with(clock, |wind| wind.motion_vector()))?,
            gravity: fields.with("gravity", gravity)?.unwrap_or(Gravity::Share(1.0)),
            collides: fields.or("collide", true)?,
            settle: fields.with("settle", |settle| settle.within(0.0, 60.0))?,
            is_built_in: false,
            origin: arg.origin(),
        };
        cast.spec.effects.push(spec);
        Ok(())
    })
}

/// Particles, cloth, hair and fur, alone or in lists; `false` for nothing.
pub(super) fn read_wear(arg: &Arg, clock: &Clock) -> Result<Vec<EffectSpec>> {
    if matches!(arg.data, Data::Bool(false)) {
        return Ok(Vec::new());
    }
    let mut cast = Cast { spec: ShotSpec::new(String::new(), arg.origin()), height: None };
    super::shot::add_things(std::slice::from_ref(arg), clock, &mut cast)?;
    if !cast.spec.actors.is_empty() || !cast.spec.guides.is_empty() || cast.spec.ground.is_some() {
        return Err(arg.error("only cloth, hair, fur and particles are worn; for a prop, use hold"));
    }
    Ok(cast.spec.effects)
}

/// What a figure wears in every shot, and so cannot be a function of any one's time.
pub(super) fn read_own_wear(arg: &Arg) -> Result<Vec<EffectSpec>> {
    let clock = Clock::measuring();
    let wear = read_wear(arg, &clock)?;
    if clock.must_read_again() {
        return Err(
            arg.error("what a figure wears cannot have functions of time or springs; put it in the actor's wear")
        );
    }
    Ok(wear.into_iter().map(|spec| EffectSpec { is_built_in: true, ..spec }).collect())
}
