//! What the camera moves with.

use glam::Vec3;
use typed_index_collections::ti_vec;

use crate::base::{Bounds, Result, math};
use crate::curve::{Curve, Ease, Space, Track, Value};
use crate::scene::actor::{Actor, ActorId, ActorSlice, PerActor};
use crate::scene::holding::Holding;
use crate::scene::place::Place;
use crate::scene::spec::{CameraSpec, FollowSpec, Framing};
use crate::scene::state::ShotState;

/// A capture is followed once its hips have wandered this many leg lengths.
const WANDER: f32 = 1.5;

/// Seconds each way over which the path of the hips is smoothed, so that the camera does not sway with them.
const STEADYING: f64 = 0.5;

/// Seconds that the camera takes to go over to something else.
const HANDOVER: f64 = 0.6;

/// The shot at one of the times at which it is analysed.
#[derive(Clone)]
pub struct TimedState {
    pub time: f64,
    pub state: ShotState,
}

pub enum Follow {
    Nothing,
    /// The middle of some places.
    Places(Vec<Place>),
    /// The smoothed path of one actor's hips.
    Hips(ActorId, Curve<Vec3>),
    /// One after another, each from its time on.
    Keyed(Vec<(f64, Follow)>),
}

impl Follow {
    /// `samples` are evenly spaced over the shot.
    pub fn choose(spec: &CameraSpec, actors: &ActorSlice<Actor>, samples: &[TimedState]) -> Result<Self> {
        let travellers: Vec<ActorId> = match &spec.follow {
            FollowSpec::Named(name) => match Place::find(actors, name)? {
                Place { actor, socket: None } => vec![actor],
                place => return Ok(Self::Places(vec![place])),
            },
            FollowSpec::Keyed(keys) => {
                let one = |(time, name): &(f64, String)| {
                    let spec = CameraSpec { follow: FollowSpec::Named(name.clone()), ..CameraSpec::default() };
                    Ok((*time, Self::choose(&spec, actors, samples)?))
                };
                return keys.iter().map(one).collect::<Result<_>>().map(Self::Keyed);
            }
            FollowSpec::Automatic if spec.eye.is_none() && spec.target.is_none() && spec.framing != Framing::Canvas => {
                actors
                    .keys()
                    .filter(|&actor| actors[actor].rig().skeleton.len() > 1 && !actors[actor].spec.is_decoration())
                    .collect()
            }
            _ => return Ok(Self::Nothing),
        };
        let range = |path: &[Vec3]| Bounds::around(path.iter().copied()).size().with_y(0.0).length();
        let far =
            |actor: ActorId| 2.0 * (WANDER * actors[actor].rig().leg_length * samples[0].state.actors[actor].scale());
        let is_carried = |&actor: &ActorId| {
            let path: Vec<Vec3> =
                samples.iter().map(|sample| sample.state.actors[actor].pose.travel.position).collect();
            let least = if actors[actor].motion.timing().endless { 0.0 } else { far(actor) };
            !actors[actor].spec.in_place && range(&path) > least
        };
        let places = || Self::Places(travellers.iter().map(|&actor| Place { actor, socket: None }).collect());
        if !travellers.is_empty() && travellers.iter().all(is_carried) {
            return Ok(places());
        }
        if let &[actor] = &travellers[..] {
            let rig = actors[actor].rig();
            let hips = |sample: &TimedState| sample.state.actors[actor].position(rig, rig.trunk).with_y(0.0);
            let path: Vec<Vec3> = samples.iter().map(hips).collect();
            if actors[actor].motion.scope().travels && range(&path) > far(actor) {
                return Ok(Self::Hips(actor, smoothed(&path, samples)));
            }
        }
        Ok(if spec.follow == FollowSpec::Automatic { Self::Nothing } else { places() })
    }

    pub fn offset(&self, actors: &ActorSlice<Actor>, state: &ShotState, time: f64) -> Vec3 {
        match self {
            Self::Nothing => Vec3::ZERO,
            Self::Hips(_, path) => path.at(time),
            Self::Keyed(keys) => {
                keys[1..].iter().fold(keys[0].1.offset(actors, state, time), |offset, (start, next)| {
                    offset.lerp(next.offset(actors, state, time), math::smoothstep(((time - start) / HANDOVER) as f32))
                })
            }
            Self::Places(places) => {
                places.iter().map(|place| place.position(actors, state)).sum::<Vec3>() / places.len() as f32
            }
        }
    }

    /// For each actor, whether it must stay in the picture: all if nothing is followed, and else those that are,
    /// with what they hold. None must while the camera goes from one to another.
    pub fn subjects(&self, actors: usize, holds: &[Holding], time: f64) -> PerActor<bool> {
        let mut followed: PerActor<bool> = ti_vec![false; actors];
        match self {
            Self::Nothing => followed.fill(true),
            Self::Keyed(keys) => match keys[1..].iter().rfind(|key| key.0 <= time) {
                Some((start, _)) if time < start + HANDOVER => {}
                key => return key.unwrap_or(&keys[0]).1.subjects(actors, holds, time),
            },
            Self::Hips(actor, _) => followed[*actor] = true,
            Self::Places(places) => places.iter().for_each(|place| followed[place.actor] = true),
        }
        let mut subjects = followed.clone();
        for hold in holds {
            subjects[hold.thing] |= followed[hold.holder];
        }
        subjects
    }
}

/// A triangular average, with the path reflected through its ends so that it does not lag there.
fn smoothed(path: &[Vec3], samples: &[TimedState]) -> Curve<Vec3> {
    let last = path.len() as isize - 1;
    let reach = ((STEADYING / samples[1].time) as isize).min(last);
    let point = |index: isize| match index {
        ..0 => 2.0 * path[0] - path[-index as usize],
        _ if index > last => 2.0 * path[last as usize] - path[(2 * last - index) as usize],
        _ => path[index as usize],
    };
    let total = ((reach + 1) * (reach + 1)) as f32;
    let average = |index: isize| {
        (-reach..=reach).map(|step| point(index + step) * (reach + 1 - step.abs()) as f32 / total).sum::<Vec3>()
    };
    let (times, values) = (0..=last).map(|index| (samples[index as usize].time, average(index).pack())).unzip();
    Curve::new(Track::uniform(times, values, Space::Linear, Ease::Linear))
}
