//! Changing when a motion happens: trim, speed, reverse, ping-pong, repeats and held frames.

use std::sync::Arc;

use super::{BindContext, Mark, MarkKind, Motion, Scope, Source, Timing};
use crate::base::{Origin, Result, bail, limits};
use crate::rig::{Pose, Travel};

/// The changes apply in the order of the fields.
#[derive(Clone)]
pub struct Retime {
    pub source: Arc<dyn Source>,
    pub mirror: bool,
    pub trim: Option<(f64, Option<f64>)>,
    pub speed: f64,
    pub reverse: bool,
    pub ping_pong: bool,
    /// How often the sustained section plays, or the whole if there is none.
    pub times: Option<f64>,
    /// Repeats the sustained section as often as brings the whole nearest to this length, and fits it exactly.
    pub last: Option<f64>,
    pub endless: Option<bool>,
    /// Frames for which each pose is held.
    pub step: Option<f64>,
    pub origin: Origin,
}

/// Maps a motion's time onto that of the motion inside it.
#[derive(Clone, Copy)]
enum TimeMap {
    /// The inner time is `offset + rate * time`.
    Linear {
        offset: f64,
        rate: f64,
    },
    PingPong,
    /// The inner span from `start` to `stop` plays `times` times, which may be infinite.
    Repeat {
        start: f64,
        stop: f64,
        times: f64,
    },
    Held {
        seconds: f64,
    },
}

struct Retimed {
    inner: Arc<dyn Motion>,
    map: TimeMap,
    timing: Timing,
}

impl Retime {
    pub fn of(source: Arc<dyn Source>, origin: Origin) -> Self {
        Self {
            source,
            mirror: false,
            trim: None,
            speed: 1.0,
            reverse: false,
            ping_pong: false,
            times: None,
            last: None,
            endless: None,
            step: None,
            origin,
        }
    }

    fn apply(&self, mut motion: Arc<dyn Motion>, fps: f64) -> Result<Arc<dyn Motion>> {
        if let Some((start, stop)) = self.trim {
            let whole = motion.timing();
            let stop = stop.unwrap_or(whole.duration);
            if stop <= start || stop > whole.duration + 1e-3 && !whole.endless {
                bail!("cannot trim from {start} to {stop} of a clip that lasts {:.4} s", whole.duration);
            }
            motion = wrap(motion, TimeMap::Linear { offset: start, rate: 1.0 }, once(stop - start));
        }
        if self.speed != 1.0 {
            motion = scaled(motion, self.speed);
        }
        let timing = motion.timing();
        if self.reverse {
            let sustain = timing.sustain.map(|[start, stop]| [timing.duration - stop, timing.duration - start]);
            motion =
                wrap(motion, TimeMap::Linear { offset: timing.duration, rate: -1.0 }, Timing { sustain, ..timing });
        }
        if self.ping_pong {
            motion = wrap(motion, TimeMap::PingPong, once(2.0 * timing.duration));
        }
        let timing = motion.timing();
        let [start, stop] = timing.sustain.unwrap_or([0.0, timing.duration]);
        let last = self.last.filter(|&last| timing.sustain.is_some() && !timing.endless && last > timing.duration);
        if let Some(times) = self.times.or(last.map(|last| (1.0 + (last - timing.duration) / (stop - start)).round())) {
            let duration = timing.duration + (times - 1.0) * (stop - start);
            let map = if timing.endless {
                TimeMap::Linear { offset: 0.0, rate: 1.0 }
            } else {
                TimeMap::Repeat { start, stop, times }
            };
            motion = wrap(motion, map, once(duration));
            if let Some(last) = last
                && self.times.is_none()
            {
                motion = scaled(motion, duration / last);
            }
        }
        let timing = motion.timing();
        let cycle = TimeMap::Repeat { start: 0.0, stop: timing.duration, times: f64::INFINITY };
        motion = match self.endless {
            Some(true) if !timing.endless => wrap(motion, cycle, Timing { endless: true, ..once(timing.duration) }),
            Some(false) if timing.endless => {
                wrap(motion, TimeMap::Linear { offset: 0.0, rate: 1.0 }, once(timing.duration))
            }
            _ => motion,
        };
        let timing = motion.timing();
        if timing.duration > limits::SECONDS {
            bail!("a clip of {} s is over the limit of {} s", timing.duration, limits::SECONDS);
        }
        Ok(match self.step {
            Some(frames) => wrap(motion, TimeMap::Held { seconds: frames / fps }, timing),
            None => motion,
        })
    }
}

fn wrap(inner: Arc<dyn Motion>, map: TimeMap, timing: Timing) -> Arc<dyn Motion> {
    Arc::new(Retimed { inner, map, timing })
}

fn once(duration: f64) -> Timing {
    Timing { duration, ..Timing::default() }
}

fn scaled(motion: Arc<dyn Motion>, rate: f64) -> Arc<dyn Motion> {
    let timing = motion.timing();
    let sustain = timing.sustain.map(|ends| ends.map(|end| end / rate));
    wrap(motion, TimeMap::Linear { offset: 0.0, rate }, Timing { duration: timing.duration / rate, sustain, ..timing })
}

impl Source for Retime {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let period = if self.trim.is_none() { context.period.map(|period| period * self.speed) } else { None };
        let root_motion = context.root_motion || self.endless == Some(true) || self.times.is_some();
        let inner = self.source.bind(&BindContext {
            mirror: context.mirror != self.mirror,
            period,
            root_motion,
            ..context.clone()
        });
        inner.and_then(|inner| self.apply(inner, context.fps)).map_err(|error| error.at(&self.origin))
    }
}

/// Keeps rounding from putting a time just before the start of its cycle or held frame.
const NUDGE: f64 = 1e-9;
const MOST_MARKS: usize = 200_000;

impl Motion for Retimed {
    fn pose(&self, time: f64) -> Pose {
        let time = if self.timing.endless { time } else { time.clamp(0.0, self.timing.duration) };
        match self.map {
            TimeMap::Linear { offset, rate } => self.inner.pose(offset + rate * time),
            TimeMap::PingPong => self.inner.pose(time.min(self.timing.duration - time)),
            TimeMap::Held { seconds } => self.inner.pose((time / seconds + NUDGE).floor() * seconds),
            TimeMap::Repeat { start, stop, .. } if stop <= start => self.inner.pose(time),
            TimeMap::Repeat { start, stop, times } => {
                let cycles = ((time - start) / (stop - start) + NUDGE).floor();
                let cycles = if times.is_finite() { cycles.clamp(0.0, times.ceil() - 1.0) } else { cycles };
                let mut pose = self.inner.pose(time - cycles * (stop - start));
                // Root motion carries on from where the last cycle left off.
                if cycles != 0.0 && self.inner.scope().travels {
                    let [from, to]: [Travel; 2] = [start, stop].map(|end| self.inner.pose(end).travel);
                    pose.travel.position += (to.position - from.position) * cycles as f32;
                }
                pose
            }
        }
    }

    fn timing(&self) -> Timing {
        self.timing
    }

    fn scope(&self) -> Scope {
        self.inner.scope()
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let until = if self.timing.endless { until } else { until.min(self.timing.duration) };
        let whole = || self.inner.marks(self.inner.timing().duration);
        let mut marks: Vec<Mark> = match self.map {
            TimeMap::Linear { offset, rate } => {
                let inner = self.inner.marks(offset.max(offset + rate * until));
                inner.iter().map(|mark| mark.at((mark.time - offset) / rate)).collect()
            }
            TimeMap::PingPong => {
                whole().iter().flat_map(|mark| [mark.clone(), mark.at(self.timing.duration - mark.time)]).collect()
            }
            TimeMap::Held { seconds } => {
                let changes = (1..).map(|step| Mark { time: f64::from(step) * seconds, kind: MarkKind::Jump });
                changes.take_while(|mark| mark.time <= until).take(MOST_MARKS).chain(self.inner.marks(until)).collect()
            }
            TimeMap::Repeat { start, stop, .. } if stop <= start => whole(),
            TimeMap::Repeat { start, stop, times } => {
                let cycles = times.min(until / (stop - start) + 1.0).ceil() as usize;
                let repeats = |mark: &Mark| match mark.time {
                    time if time < start => 0..1,
                    time if time > stop => cycles - 1..cycles,
                    _ => 0..cycles,
                };
                let repeated =
                    |mark: Mark| repeats(&mark).map(move |cycle| mark.at(mark.time + cycle as f64 * (stop - start)));
                whole().into_iter().flat_map(repeated).take(MOST_MARKS).collect()
            }
        };
        marks.retain(|mark| (-NUDGE..=until + NUDGE).contains(&mark.time));
        marks
    }
}
