//! `spring` on an animated value.

use glam::Vec4;

use super::spring_tuning::{TUNING, read_tuning};
use super::timebase::Timebase;
use crate::base::{Origin, Result};
use crate::curve::{Follower, Integrator, Space, Track};
use crate::script::value::{Arg, Data, Fields, Object};

const INTEGRATORS: [(&str, Integrator); 2] =
    [("semi_implicit", Integrator::SemiImplicit), ("explicit", Integrator::Explicit)];

/// The most seconds that a shot or clip with no duration waits for a spring to settle.
const LONGEST_WAIT: f64 = 3.0;

/// A `spring`'s table, which is read when it is known what kind of value it stands for.
pub struct SpringObject {
    data: Data,
    origin: Origin,
}

impl Object for SpringObject {
    fn describe(&self) -> &'static str {
        "a spring"
    }
}

fn parts<'a>(arg: &Arg<'a>) -> Result<([Arg<'a>; 1], Fields<'a>)> {
    let form = "one thing to follow, as in spring { { { 0, 0 }, { 1, 5 } }, frequency = 2 }";
    arg.tuple(form, &[&["from", "integrator", "step"], &TUNING[..]].concat())
}

impl SpringObject {
    pub fn new(arg: &Arg) -> Result<Self> {
        read_tuning(&parts(arg)?.1)?;
        Ok(Self { data: arg.data.clone(), origin: arg.origin() })
    }

    /// Its track. `read` reads one value, and `read_goal` the track that it follows.
    pub fn follow(
        &self,
        timebase: &Timebase,
        space: Space,
        read: impl Fn(&Arg) -> Result<Vec4>,
        read_goal: impl FnOnce(&Arg) -> Result<Track>,
    ) -> Result<Track> {
        let arg = &Arg::root(&self.data, self.origin.clone());
        if space == Space::Discrete {
            return Err(
                arg.error("a spring needs a value that can change gradually: a number, a point, a rotation or a color")
            );
        }
        let ([goal], fields) = parts(arg)?;
        let follower = Follower {
            spring: read_tuning(&fields)?,
            from: fields.with("from", read)?,
            integrator: fields.with("integrator", |name| name.choice("integrator", &INTEGRATORS))?.unwrap_or_default(),
            step: fields.with("step", |step| step.within(1e-5, 10.0))?,
        };
        if timebase.loops {
            fields.forbid(&["from"], "has no effect in a loop, which has no start")?;
        }
        let track = read_goal(&goal)?;
        if !timebase.loops && !matches!(goal.data, Data::Function(_)) {
            timebase.reach(track.end() + follower.spring.settling_time().min(LONGEST_WAIT));
        }
        arg.blame(follower.follow(&track, space, timebase.need_duration(), timebase.loops))
    }
}
