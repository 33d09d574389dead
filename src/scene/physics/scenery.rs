//! The animated figures and props among the rigid bodies: a driven body for each of their solids.

use glam::{Affine3A, Vec3};
use typed_index_collections::ti_vec;

use super::rates::{CUT_SPEED, RATE};
use crate::rig::Transform;
use crate::scene::actor::{Actor, ActorId, ActorSlice, PerActor};
use crate::scene::state::ShotState;
use crate::sim::{BodySpec, Collider, PhysicsMaterial, RigidWorld, Solid};

/// The share by which a solid may grow or shrink before its shape is made again.
const RESCALE: f32 = 0.02;

/// For each actor and each of its solids: a body and the scale of its shape, once it has shown.
pub struct Scenery(PerActor<Vec<Option<(usize, Vec3)>>>);

impl Scenery {
    pub fn new(actors: &ActorSlice<Actor>) -> Self {
        Self(ti_vec![Vec::new(); actors.len()])
    }

    pub fn bodies(&self, actor: ActorId) -> impl Iterator<Item = usize> {
        self.0[actor].iter().flatten().map(|made| made.0)
    }

    pub fn drive(&mut self, world: &mut RigidWorld, actors: &ActorSlice<Actor>, state: &ShotState, time: f64) {
        for (index, actor) in actors.iter_enumerated().filter(|(_, actor)| actor.spec.rigid.is_none()) {
            let solids = actor.solids(&state.actors[index], time);
            self.0[index].resize(solids.len(), None);
            for (made, solid) in self.0[index].iter_mut().zip(solids) {
                let is_there =
                    |solid: &Solid| !actor.spec.is_loose(time) && solid.place.matrix3.determinant().abs() > 1e-15;
                let Some(solid) = solid.filter(is_there) else {
                    made.inspect(|made| world.drive(made.0, None));
                    continue;
                };
                let place = Transform::nearest(&solid.place);
                let collider = Collider::Solid(Solid { place: Affine3A::from_scale(place.scale), ..solid });
                let (body, scale) = made.get_or_insert_with(|| {
                    let material = PhysicsMaterial { friction: 1.0, ..PhysicsMaterial::default() };
                    (world.add(&BodySpec { colliders: std::slice::from_ref(&collider), place, material }), place.scale)
                });
                if (place.scale / *scale - 1.0).abs().max_element() > RESCALE {
                    world.reshape(*body, &collider);
                    *scale = place.scale;
                }
                if place.translation.distance(world.place(*body).translation) * RATE as f32 > CUT_SPEED {
                    world.drive(*body, None);
                }
                world.drive(*body, Some(&place));
            }
        }
    }
}
