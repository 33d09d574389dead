//! `particles`.

use glam::{Vec3, Vec4};

use crate::base::{Color, Result, limits};
use crate::curve::Curve;
use crate::figure::{Burst, EffectKind, Facing, ParticleSpec, ParticleTrail};
use crate::script::readers::{ANCHOR_FIELDS, Timebase, effect};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef, factors};
use crate::sim::Emitter;

const FIELDS: [&str; 24] = [
    "rate", "bursts", "start", "stop", "seed", "area", "velocity", "spread", "inherit", "life", "vary", "drag",
    "flutter", "bounce", "friction", "radius", "size", "color", "colors", "shape", "facing", "spin", "trail", "ease",
];
const FACINGS: [(&str, Facing); 3] =
    [("camera", Facing::Camera), ("travel", Facing::Travel), ("tumble", Facing::Tumble)];
/// A second, when there are no bursts.
const USUAL_RATE: f32 = 30.0;
const USUAL_SIZE: f32 = 0.05;

pub fn particles(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    effect(arg, "particles", [&ANCHOR_FIELDS[..], &FIELDS].concat(), |fields, timebase| {
        Ok(EffectKind::Particles(Box::new(read(fields, timebase)?)))
    })
}

fn read_burst(arg: &Arg) -> Result<(Burst, usize)> {
    let ([when, count], _) = arg.tuple("a burst, { time or \"event\", count }", &[])?;
    let when = if let Data::Text(_) = when.data { Burst::On(when.to()?) } else { Burst::At(when.seconds()?) };
    Ok((when, count.whole([0, limits::PARTICLES])?))
}

fn read_trail(arg: &Arg) -> Result<ParticleTrail> {
    if let Data::Table(_) = arg.data {
        let fields = arg.fields(&["seconds", "width"])?;
        return Ok(ParticleTrail {
            seconds: fields.need("seconds")?.positive()?,
            width: fields.number("width", [0.0, 100.0], 1.0)?,
        });
    }
    Ok(ParticleTrail { seconds: arg.positive()?, width: 1.0 })
}

fn read_emitter(fields: &Fields, largest: f32) -> Result<Emitter> {
    let bounce = match fields.get("bounce").map(|bounce| bounce.data) {
        Some(Data::Bool(false)) => None,
        _ => Some(fields.share("bounce", 0.3)?),
    };
    // Wind acts only through drag, so asking for one brings the other.
    let usual_drag = f32::from(fields.get("wind").is_some());
    Ok(Emitter {
        seed: fields.seed()?,
        area: fields.with("area", factors)?.unwrap_or(Vec3::ZERO),
        velocity: fields.with("velocity", Arg::motion_vector)?.unwrap_or(Vec3::Y * 2.0),
        spread: fields.number("spread", [0.0, 180.0], 0.0)?.to_radians(),
        inherit: fields.number("inherit", [-10.0, 10.0], 0.0)?,
        life: fields.number("life", [0.001, 600.0], 1.0)?,
        vary: fields.number("vary", [0.0, 0.99], 0.0)?,
        drag: fields.number("drag", [0.0, 1000.0], usual_drag)?,
        flutter: fields.number("flutter", [0.0, 100.0], 0.0)?,
        radius: fields.number("radius", [1e-5, 1000.0], (largest / 2.0).max(1e-5))?,
        bounce,
        friction: fields.number("friction", [0.0, 100.0], 0.4)?,
    })
}

fn read(fields: &Fields, timebase: &Timebase) -> Result<ParticleSpec> {
    let life = &Timebase::lasting(Some(1.0));
    let size: Curve<f32> = fields.curve_or("size", life, USUAL_SIZE)?;
    let largest = size.track().values().iter().copied().fold(Vec4::ZERO, Vec4::max).x;
    let mut colors: Vec<Curve<Color>> =
        fields.list("colors")?.iter().map(|color| color.curve(life)).collect::<Result<_>>()?;
    if !colors.is_empty() {
        fields.forbid(&["color"], "cannot go with colors")?;
    }
    colors.extend(fields.curve("color", life)?);
    let emitter = read_emitter(fields, largest)?;
    let span = fields.span()?;
    let bursts: Vec<(Burst, usize)> = fields.list("bursts")?.iter().map(read_burst).collect::<Result<_>>()?;
    let times = bursts.iter().filter_map(|burst| if let Burst::At(time) = burst.0 { Some(time) } else { None });
    times.chain(span.stop).for_each(|time| timebase.reach(time + f64::from(emitter.life)));
    let facing = fields.with("facing", |facing| facing.choice("facing", &FACINGS))?.unwrap_or(Facing::Camera);
    Ok(ParticleSpec {
        emitter,
        rate: fields.curve_or("rate", timebase, if fields.get("bursts").is_some() { 0.0 } else { USUAL_RATE })?,
        span,
        bursts,
        eases: fields.or("ease", size.track().is_constant())?,
        size,
        colors,
        shape: fields.with("shape", |shape| Ok(shape.figure()?.unit_items().into()))?,
        facing,
        spin: fields.number("spin", [0.0, 1e5], if facing == Facing::Tumble { 540.0 } else { 0.0 })?.to_radians(),
        trail: fields.with("trail", read_trail)?,
    })
}
