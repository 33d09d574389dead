//! The space in which something that an actor carries is simulated.
//!
//! There the actor keeps one size, is never flipped, and really travels even if it is shown `in_place`.
//! Results are taken relative to their anchor, and so come back to the shot with all of that applied.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Actor, Heightfield, Moment, Shot, ShotSpec};
use crate::base::math;
use crate::rig::Transform;
use crate::sim::{Floor, Surroundings};

/// Poses that differ by less than this share of a leg are the same.
const SAME_POSE: f32 = 1e-3;

impl Actor {
    /// Its scale at its largest.
    pub(super) fn steady_scale(&self) -> f32 {
        self.spec.scale.track().values().iter().map(|scale| scale.y.abs()).fold(1e-6, f32::max)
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
    pub(super) fn steadied(&self, owner: Option<usize>, moment: &mut Moment, wind: Vec3) -> (Affine3A, Surroundings) {
        let (mut to_steady, mut carrier) = (Affine3A::IDENTITY, Affine3A::IDENTITY);
        if let Some(owner) = owner {
            let (actor, posed) = (&self.actors[owner], &moment.actors[owner]);
            let scale = Vec3::splat(actor.steady_scale());
            carrier = Transform { scale, ..Transform::nearest(&posed.placement) }.matrix();
            if actor.spec.in_place {
                let travel = &posed.pose.travel;
                carrier *= Affine3A::from_rotation_translation(Quat::from_rotation_y(travel.heading), travel.position);
            }
            to_steady = carrier * math::safe_inverse(&posed.placement);
            moment.actors.iter_mut().for_each(|posed| posed.placement = to_steady * posed.placement);
            moment.actors[owner].placement = carrier;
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

    /// Whether what an actor wears should loop: if the shot says so, or says nothing and holds whole cycles of the actor.
    pub(super) fn loops_for(&self, wearer: Option<usize>) -> bool {
        let repeats = |wearer: usize| {
            let actor = &self.actors[wearer];
            let [first, last] =
                [0.0, self.duration()].map(|time| actor.posed(time, self.duration()).joints(actor.rig()));
            let near = SAME_POSE * actor.rig().leg_length;
            actor.motion.timing().endless
                && actor.spec.ragdoll.is_none()
                && first.iter().zip(last).all(|(first, last)| first.translation.distance(last.translation) < near)
        };
        self.spec.looping.unwrap_or_else(|| wearer.is_some_and(repeats))
    }
}
