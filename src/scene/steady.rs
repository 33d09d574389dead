//! The space in which something that an actor carries is simulated.
//!
//! There the actor keeps one size, is never flipped, and really travels even if it is shown `in_place`.
//! Results are taken relative to their anchor, and so come back to the shot with all of that applied.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Actor, Heightfield, Moment, Posed, Shot, ShotSpec};
use crate::base::math;
use crate::rig::Transform;
use crate::sim::{Floor, Surroundings};

/// Poses that differ by less than this share of a leg are the same.
const SAME_POSE: f32 = 1e-3;

impl Actor {
    /// Its scale at its largest.
    pub(super) fn steady_scale(&self) -> f32 {
        let largest = self.spec.scale.track().values().iter().map(|scale| scale.y.abs()).fold(0.0, f32::max);
        if largest > 1e-6 { largest } else { 1.0 }
    }

    /// Its placement in parts. One that is scaled to nothing has lost its rotation, which its keys still have.
    pub(super) fn split_placement(&self, posed: &Posed, time: f64) -> Transform {
        let mut parts = Transform::nearest(&posed.placement);
        if posed.placement.matrix3.determinant().abs() < 1e-24 {
            let heading = if self.spec.in_place { 0.0 } else { posed.pose.travel.heading };
            parts.rotation = self.spec.turn(time) * Quat::from_rotation_y(heading);
        }
        parts
    }

    /// Its placement with no flip and one steady scale.
    pub(super) fn steady_placement(&self, posed: &Posed, time: f64) -> Affine3A {
        Transform { scale: Vec3::splat(self.steady_scale()), ..self.split_placement(posed, time) }.matrix()
    }
}

impl ShotSpec {
    pub(super) fn floor(&self) -> Option<Floor> {
        let hills = |hills: Arc<Heightfield>| {
            let area = hills.area();
            Floor::Hills(Arc::new(move |x, z| hills.at(x, z)), area)
        };
        Some(self.ground.as_ref()?.terrain.clone().map_or(Floor::Level, hills))
    }
}

impl Shot {
    /// Moves a moment into `owner`'s steady space, and returns the way there with all that needs no anchor.
    /// With `keeps_size` the owner goes on scaling and flipping there, and only its travel is made real.
    pub(super) fn steadied(
        &self,
        owner: Option<usize>,
        keeps_size: bool,
        moment: &mut Moment,
        time: f64,
        wind: Vec3,
    ) -> (Affine3A, Surroundings) {
        let (mut to_steady, mut carrier) = (Affine3A::IDENTITY, Affine3A::IDENTITY);
        if let Some(owner) = owner {
            let (actor, posed) = (&self.actors[owner], &moment.actors[owner]);
            let shown = actor.steady_placement(posed, time);
            carrier = shown;
            if actor.spec.in_place {
                let travel = &posed.pose.travel;
                carrier *= Affine3A::from_rotation_translation(Quat::from_rotation_y(travel.heading), travel.position);
            }
            to_steady = carrier * math::safe_inverse(if keeps_size { &shown } else { &posed.placement });
            moment.actors.iter_mut().for_each(|posed| posed.placement = to_steady * posed.placement);
            if !keeps_size {
                moment.actors[owner].placement = carrier;
            }
        }
        let wind = Vec3A::from(to_steady.transform_vector3(wind).normalize_or_zero() * wind.length());
        (
            to_steady,
            Surroundings {
                anchor: carrier,
                carrier,
                wind,
                gravity: self.spec.gravity.into(),
                ..Surroundings::default()
            },
        )
    }

    /// Whether what an actor wears should loop: if the shot says so, or says nothing and the actor ends as it began.
    /// Particles from the end of one performance do not belong at the start of the next, so they need a repeating clip.
    pub(super) fn loops_for(&self, wearer: Option<usize>, needs_repeats: bool) -> bool {
        let closes = |wearer: usize| {
            let (actor, ends) = (&self.actors[wearer], [0.0, self.duration()]);
            let repeats = actor.motion.timing().endless;
            let [first, last] = ends.map(|time| {
                let posed = actor.posed(time, self.duration());
                // The camera goes along with a gait, and not with anything else.
                let carrier = if repeats { actor.spec.placement(time) } else { posed.placement };
                posed
                    .joints(actor.rig())
                    .iter()
                    .map(|joint| carrier.transform_point3a(joint.translation))
                    .collect::<Vec<_>>()
            });
            let near = SAME_POSE * actor.rig().leg_length * actor.steady_scale();
            (repeats || !needs_repeats)
                && actor.spec.ragdoll.is_none()
                && !self.is_moved_by_others(wearer)
                && first.iter().zip(last).all(|(first, last)| first.distance(last) < near)
        };
        self.spec.looping.unwrap_or_else(|| wearer.is_some_and(closes))
    }

    fn is_moved_by_others(&self, actor: usize) -> bool {
        self.actors[actor].spec.rigid.is_some()
            || (0..self.actors.len()).any(|holder| self.stagehand.is_held(holder, actor))
    }
}
