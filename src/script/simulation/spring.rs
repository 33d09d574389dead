//! `spring` on a value, and `springs` on a figure's bones.

use std::f32::consts::TAU;
use std::rc::Rc;

use crate::base::{Result, names};
use crate::curve::{Follower, Integrator, Space, Spring, Track};
use crate::rig::Rig;
use crate::scene::SpringSpec;
use crate::script::animated::{Clock, Reader};
use crate::script::arg::{Arg, Fields};
use crate::script::data::Data;
use crate::script::host::Host;
use crate::script::object::Object;
use crate::sim::Bone;

const TUNING: [&str; 3] = ["frequency", "half_life", "damping"];
const INTEGRATORS: [(&str, Integrator); 2] =
    [("semi_implicit", Integrator::SemiImplicit), ("explicit", Integrator::Explicit)];
/// Hertz.
const USUAL_FREQUENCY: f32 = 3.0;
const FREQUENCIES: [f64; 2] = [0.001, 1000.0];
const SHORTEST_BONE_STEP: f32 = 5e-6;
/// The most seconds that a shot or clip with no duration waits for a spring to settle.
const LONGEST_WAIT: f64 = 3.0;

/// With a half-life it does not overshoot unless told to; with a frequency it wobbles a little.
fn read_tuning(fields: &Fields) -> Result<Spring> {
    let damping = |usual| fields.number("damping", [0.0, 20.0], usual);
    match fields.get("half_life") {
        Some(half_life) => {
            fields.forbid(&["frequency"], "cannot go with a half_life")?;
            Ok(Spring::with_half_life(half_life.within(0.001, 1000.0)? as f32, damping(1.0)?))
        }
        None => Ok(Spring {
            omega: TAU * fields.number("frequency", FREQUENCIES, USUAL_FREQUENCY)?,
            damping: damping(0.4)?,
        }),
    }
}

fn parts<'a>(arg: &Arg<'a>) -> Result<([Arg<'a>; 1], Fields<'a>)> {
    let form = "one thing to follow, as in spring { { { 0, 0 }, { 1, 5 } }, frequency = 2 }";
    arg.tuple(form, &[&["from", "integrator", "step"], &TUNING[..]].concat())
}

pub fn spring(_: &Host, arg: &Arg) -> Result<Object> {
    read_tuning(&parts(arg)?.1)?;
    Ok(Object::Spring(Rc::new((arg.data.clone(), arg.origin()))))
}

/// The track of a spring's table, for a value of the kind that `read` reads.
pub fn follow(arg: &Arg, clock: &Clock, space: Space, read: Reader) -> Result<Track> {
    if space == Space::Discrete {
        return Err(
            arg.error("a spring needs a value that can change gradually: a number, a point, a rotation or a colour")
        );
    }
    let ([goal], fields) = parts(arg)?;
    let follower = Follower {
        spring: read_tuning(&fields)?,
        from: fields.with("from", read)?,
        integrator: fields.with("integrator", |name| name.choice("integrator", &INTEGRATORS))?.unwrap_or_default(),
        step: fields.with("step", |step| step.within(1e-5, 10.0))?,
    };
    if clock.loops {
        fields.forbid(&["from"], "has no effect in a loop, which has no start")?;
    }
    let track = goal.track(clock, space, read)?;
    if !clock.loops && !matches!(goal.data, Data::Function(_)) {
        clock.reach(track.end() + follower.spring.settling_time().min(LONGEST_WAIT));
    }
    arg.blame(follower.follow(&track, space, clock.need_duration(), clock.loops))
}

/// A list of joints' names, each alone or as `{ "name", frequency = ... }`; `false` for none.
pub fn read_springs(arg: &Arg, rig: &Rig) -> Result<Vec<SpringSpec>> {
    let mut specs = Vec::new();
    if matches!(arg.data, Data::Bool(false)) {
        return Ok(specs);
    }
    let nothing = Data::Table(Default::default());
    for item in arg.list()? {
        let valid = [&["gravity", "drag", "limit", "radius"], &TUNING[..]].concat();
        let (pattern, fields) = match item.data {
            Data::Text(_) => (item.text()?, item.standing_for(&nothing).fields(&valid)?),
            _ => item
                .tuple("a joint, or { \"joint\", frequency = ... }", &valid)
                .and_then(|([name], fields)| Ok((name.text()?, fields)))?,
        };
        let bone = Bone {
            parent: None,
            spring: read_tuning(&fields)?,
            gravity: fields.number("gravity", [-10.0, 10.0], 0.0)?,
            drag: fields.number("drag", [0.0, 1000.0], 1.0)?,
            limit: fields.number("limit", [0.0, 180.0], 60.0)?.to_radians(),
            radius: fields.with("radius", Arg::positive)?,
        };
        if bone.spring.stable_step() < SHORTEST_BONE_STEP {
            let bound = bone.spring.stable_step();
            return Err(item.error(format!("this spring is stable only in steps under {bound:.1e} s, and the shortest is {SHORTEST_BONE_STEP:.0e} s; soften it")));
        }
        let all: Vec<(&str, usize)> = rig.joint_names().collect();
        let found = item.blame(names::matching("joint", pattern, all.iter().map(|joint| joint.0)))?;
        specs.extend(found.into_iter().map(|index| SpringSpec { joint: all[index].1, bone: bone.clone() }));
    }
    Ok(specs)
}
