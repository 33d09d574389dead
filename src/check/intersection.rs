//! Bodies and the other things in a shot: one that is inside another, and one that rests on another.

use glam::{Affine3A, Vec3};
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::{TriMesh, TriMeshFlags};
use rapier3d::prelude::Vector;
use rayon::prelude::*;

use super::Finding;
use super::threshold::{LEG_LENGTHS, Measurement, Threshold};
use super::trace::Trace;
use crate::base::{Bounds, math};
use crate::figure::JointCollider;
use crate::mesh::{Binding, Shape};
use crate::rig::JointId;
use crate::scene::{Actor, ActorId, ActorJoint, ActorState, Rule, Shot, ShotState};
use crate::sim::Solid;

const INSIDE: Threshold = Threshold {
    rule: Rule::Intersection,
    limit: 0.08,
    minor: 0.2,
    unit: LEG_LENGTHS,
    fault: "is inside something else by",
    cure: "move them apart, or give the thing solid = false if it is not meant to be solid",
};

/// One sample in so many is looked at, since a body takes more than a frame to get far into anything.
const STRIDE: usize = 4;
/// Leg lengths within which a body rests on a thing.
const RESTING: f32 = 0.08;

/// A ball inside a body. A row of them fills each of its colliders.
struct Ball {
    joint: JointId,
    center: Vec3,
    radius: f32,
}

fn balls(actor: &Actor, posed: &ActorState, time: f64) -> Vec<Ball> {
    let mut balls = Vec::new();
    for (solid, collider) in actor.solids(posed, time).into_iter().zip(actor.colliders()) {
        let Some(Solid { shape, place }) = solid else { continue };
        let half = shape.bounds().max;
        let along = Vec3::AXES[half.max_position()] * (half.max_element() - half.min_element());
        let radius = half.min_element() * least_scale(&place);
        let ball = |share: f32| Ball { joint: collider.joint, center: place.transform_point3(along * share), radius };
        balls.extend([-1.0, 0.0, 1.0].map(ball));
    }
    // The colliders of a trunk are those of its short bones, and each is thinner than the trunk.
    for volume in actor.rig().volumes.iter().filter(|_| !balls.is_empty()).collect::<Vec<_>>() {
        let place = posed.to_shot() * actor.rig().skeleton.matrix(&posed.pose.joints, volume.joint) * volume.shape;
        balls.push(Ball { joint: volume.joint, center: place.translation.into(), radius: least_scale(&place) });
    }
    balls
}

fn least_scale(place: &Affine3A) -> f32 {
    place.matrix3.x_axis.length().min(place.matrix3.y_axis.length()).min(place.matrix3.z_axis.length())
}

/// From a point to a solid's surface; negative inside it.
fn distance(Solid { shape, place }: &Solid, point: Vec3) -> f32 {
    Shape::distance(shape, math::safe_inverse(place).transform_point3(point)).0 * least_scale(place)
}

/// Whether an actor's body is on or against any solid thing but what it holds.
pub(super) fn is_supported(trace: &Trace, sample: usize) -> bool {
    let (time, state) = (trace.times[sample], &trace.states[sample]);
    let holds = &trace.shot.world().constraints.holds;
    if holds.iter().any(|hold| hold.thing == trace.index && hold.is_active(time)) {
        return true;
    }
    let others = trace
        .shot
        .actors()
        .iter_enumerated()
        .filter(|(other, _)| *other != trace.index && holds.iter().all(|hold| hold.thing != *other));
    let solids: Vec<Solid> =
        others.flat_map(|(other, actor)| actor.solids(&state.actors[other], time)).flatten().collect();
    let rests =
        |ball: &Ball| solids.iter().any(|solid| distance(solid, ball.center) < ball.radius + RESTING * trace.unit);
    !solids.is_empty() && balls(trace.actor, trace.posed(sample), time).iter().any(rests)
}

/// What a body can be inside.
struct Obstacle<'a> {
    index: ActorId,
    actor: &'a Actor,
    /// For each collider, the triangles that it is only a box around, in its joint's space. A table's box is mostly air.
    meshes: Vec<Option<TriMesh>>,
}

impl<'a> Obstacle<'a> {
    fn new(index: ActorId, actor: &'a Actor) -> Self {
        let (figure, skeleton) = (&actor.spec.figure, &actor.rig().skeleton);
        let mesh = |collider: &JointCollider| {
            let is_plain = |part: usize| figure.shapes.get(part).is_some_and(Option::is_some);
            if is_body(actor) || collider.parts.iter().any(|&part| is_plain(part)) {
                return None;
            }
            let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
            for part in collider.parts.iter().map(|&part| &figure.parts[part]) {
                let Binding::Rigid(node) = part.binding else { return None };
                let to_joint = skeleton.relative(skeleton.rest(), node, Some(collider.joint));
                triangles.extend(
                    part.mesh.triangles.iter().map(|corners| corners.map(|corner| corner + vertices.len() as u32)),
                );
                vertices.extend(
                    part.mesh.positions.iter().map(|&point| Vector::from(to_joint.transform_point3(point).to_array())),
                );
            }
            TriMesh::with_flags(vertices, triangles, TriMeshFlags::ORIENTED | TriMeshFlags::MERGE_DUPLICATE_VERTICES)
                .ok()
        };
        Self { index, actor, meshes: actor.colliders().iter().map(mesh).collect() }
    }

    /// The ball that is deepest in it, and that depth.
    fn deepest<'b>(&self, balls: &'b [Ball], state: &ShotState, time: f64) -> Option<(&'b Ball, f32)> {
        let posed = &state.actors[self.index];
        let extent = Bounds::around(balls.iter().map(|ball| ball.center));
        let extent = extent.grown(balls.iter().map(|ball| ball.radius).fold(0.0, f32::max));
        let mut depths = Vec::new();
        let solids = self.actor.solids(posed, time).into_iter().zip(self.actor.colliders()).zip(&self.meshes);
        for ((solid, collider), mesh) in solids {
            let Some(solid) = solid.filter(|solid| distance(solid, extent.center()) < extent.size().length() / 2.0)
            else {
                continue;
            };
            let joint = solid.place * math::safe_inverse(&collider.solid.place);
            for ball in balls.iter().filter(|ball| distance(&solid, ball.center) < ball.radius) {
                let to_box = distance(&solid, ball.center);
                let to_mesh = mesh.as_ref().map(|mesh| {
                    let point = Vector::from(math::safe_inverse(&joint).transform_point3(ball.center).to_array());
                    mesh.distance_to_local_point(point, false) * least_scale(&joint)
                });
                // Behind an open surface, such as a wall of one quad, is not inside it.
                depths.push((ball, ball.radius - to_mesh.map_or(to_box, |to_mesh| to_mesh.max(to_box))));
            }
        }
        depths.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn is_body(actor: &Actor) -> bool {
    actor.rig().legs().next().is_some()
}

pub(super) fn check(shot: &Shot, times: &[f64], states: &[ShotState]) -> Vec<Finding> {
    let holds = &shot.world().constraints.holds;
    let counts = |(index, actor): &(ActorId, &Actor)| {
        let spec = &actor.spec;
        spec.is_solid && !spec.is_ground && !spec.figure.is_flat() && holds.iter().all(|hold| hold.thing != *index)
    };
    let actors: Vec<(ActorId, &Actor)> = shot.actors().iter_enumerated().filter(counts).collect();
    if actors.len() < 2 || !actors.iter().any(|(_, actor)| is_body(actor)) {
        return Vec::new();
    }
    let obstacles: Vec<Obstacle> = actors.iter().map(|&(index, actor)| Obstacle::new(index, actor)).collect();
    let bodies = obstacles.iter().filter(|body| is_body(body.actor));
    bodies.filter_map(|body| deepest_of(shot, body, &obstacles, times, states)).collect()
}

fn deepest_of(
    shot: &Shot,
    body: &Obstacle,
    others: &[Obstacle],
    times: &[f64],
    states: &[ShotState],
) -> Option<Finding> {
    let Obstacle { index, actor, .. } = *body;
    let rig = actor.rig();
    // A hand closes round things and rests on them.
    let is_hand =
        |joint| rig.roles.iter().flat_map(|roles| roles.arms).any(|arm| rig.skeleton.is_within(joint, arm.end));
    let at_sample = |sample: usize| {
        let (time, state) = (times[sample], &states[sample]);
        let mut balls = balls(actor, &state.actors[index], time);
        balls.retain(|ball| !is_hand(ball.joint));
        // Two bodies are one finding, and what physics moves is kept out by physics.
        let meets =
            |other: &&Obstacle| (other.index > index || !is_body(other.actor)) && !other.actor.spec.is_loose(time);
        let depths = others.iter().filter(meets).filter(|_| !actor.spec.is_loose(time)).filter_map(|other| {
            let (ball, depth) = other.deepest(&balls, state, time)?;
            let value = depth / (rig.leg_length * state.actors[index].scale()).max(1e-9);
            Some((ball.joint, other.actor, Measurement { time, value }))
        });
        depths.max_by(|a, b| a.2.value.total_cmp(&b.2.value))
    };
    let depths: Vec<_> = (0..times.len()).into_par_iter().step_by(STRIDE).filter_map(at_sample).collect();
    let (joint, other, depth) =
        depths.into_iter().reduce(|worst, next| if next.2.value > worst.2.value { next } else { worst })?;
    let fault = format!("of '{}' is inside '{}' by", actor.spec.name, other.spec.name);
    let finding = INSIDE.judge_as(&fault, shot, Some(&actor.spec.name), Some(rig.skeleton.name(joint)), Some(depth))?;
    Some(Finding { place: Some(ActorJoint { actor: index, joint }), ..finding })
}
