//! The space in which something that an actor carries is simulated.
//!
//! There the actor keeps one size, is never flipped, and really travels even if it is shown `in_place`.
//! Results are taken relative to their anchor, and so come back to the shot with all of that applied.

use glam::{Affine3A, Vec3};

use super::actor::{Actor, ActorId};
use super::state::ShotState;
use crate::base::math;
use crate::sim::Surroundings;

/// Poses that differ by less than this share of a leg are the same.
const SAME_POSE: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sizing {
    Steady,
    /// The actor goes on scaling and flipping, and only its travel is made real.
    AsShown,
}

/// The default is the shot's own space.
#[derive(Default)]
pub struct SimSpace {
    pub from_shot: Affine3A,
    /// The actor's placement in this space.
    carrier: Affine3A,
}

impl SimSpace {
    /// Moves a whole state into the space of an actor, which is at `index` in it.
    pub fn enter(actor: &Actor, index: ActorId, sizing: Sizing, state: &mut ShotState, time: f64) -> Self {
        let posed = &state.actors[index];
        let steady = actor.steady_placement(posed, time);
        let mut carrier = steady;
        if actor.spec.in_place {
            carrier *= Affine3A::from_rotation_translation(posed.pose.travel.rotation(), posed.pose.travel.position);
        }
        let from_shot =
            carrier * math::safe_inverse(if sizing == Sizing::AsShown { &steady } else { &posed.placement });
        for posed in &mut state.actors {
            posed.placement = from_shot * posed.placement;
        }
        if sizing == Sizing::Steady {
            state.actors[index].placement = carrier;
        }
        Self { from_shot, carrier }
    }

    /// All of a solver's surroundings that needs no anchor. The wind turns with the space, and keeps its speed.
    pub fn surroundings(&self, gravity: Vec3, wind: Vec3) -> Surroundings {
        let wind = self.from_shot.transform_vector3(wind).normalize_or_zero() * wind.length();
        Surroundings {
            anchor: self.carrier,
            carrier: self.carrier,
            wind: wind.into(),
            gravity: gravity.into(),
            ..Surroundings::default()
        }
    }
}

/// Whether an actor's own motion closes, so that what it wears should loop even if the shot does not say so.
pub fn ends_as_it_began(actor: &Actor, duration: f64) -> bool {
    if actor.spec.ragdoll.is_some() || actor.spec.rigid.is_some() {
        return false;
    }
    let joints = |time: f64| {
        let posed = actor.posed(time, duration);
        // The camera goes along with a gait, and not with anything else.
        let carrier = if actor.motion.timing().endless { actor.spec.placement(time) } else { posed.placement };
        posed.joints(actor.rig()).into_iter().map(move |joint| carrier.transform_point3a(joint.translation))
    };
    let near = SAME_POSE * actor.rig().leg_length * actor.spec.steady_scale();
    joints(0.0).zip(joints(duration)).all(|(first, last)| first.distance(last) < near)
}
