//! VRM's spring bones as Limber's.
//!
//! At each frame of length h, VRM moves the tip of a bone of length L by (1 − drag) of its last move, by h × stiffness
//! along its rest direction and by h × power along gravity, and then puts it back at that length. Near rest, that is
//! a mass m = 1 − drag / 2 with m x″ = −stiffness x / (L h) − drag x′ / h + power / h.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::schema::{Capsule, Spring, SpringBones, SpringJoint};
use super::{joint, with_bones};
use crate::base::{Result, limits, math};
use crate::curve;
use crate::figure::{DeclaredBone, JointCollider, ModelData, SpringSpec};
use crate::import::model::gltf::document::Document;
use crate::import::model::gltf::schema::item;
use crate::mesh::Shape;
use crate::rig::{JointId, JointSlice, Skeleton};
use crate::sim::{Solid, SpringBone};

/// Seconds: the frame that avatars are tuned at.
const FRAME: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.81;
/// Radians a second. The stiffest is far above what a frame can show.
const OMEGAS: [f32; 2] = [0.5, 120.0];
/// With none at all, a spring would never settle.
const LEAST_DAMPING: f32 = 0.05;
/// Meters that version 0 adds beyond a bone with no child.
const LEAF_LENGTH: f32 = 0.07;
const MOST_COLLIDERS: usize = 100_000;

pub fn declare(document: &Document, given: &SpringBones, model: &mut ModelData) -> Result<()> {
    if given.springs.is_empty() {
        return Ok(());
    }
    let skeleton = &model.skeleton;
    let rest = skeleton.matrices(skeleton.rest());
    let declared = &mut model.declared;
    let mut sets: BTreeMap<&[usize], usize> = BTreeMap::new();
    for (index, spring) in given.springs.iter().enumerate() {
        let within = |error: crate::base::Error| error.within(format!("spring {index}"));
        let new_set = sets.len();
        let colliders = *sets.entry(&spring.collider_groups).or_insert(new_set);
        if colliders == new_set {
            let all = &mut declared.chains.collider_sets;
            all.push(collider_set(document, given, spring).map_err(within)?);
            limits::check(all.iter().map(Vec::len).sum(), MOST_COLLIDERS, "colliders")?;
        }
        let chain: Vec<JointId> =
            spring.joints.iter().map(|each| joint(document, each.node)).collect::<Result<_>>().map_err(within)?;
        for (place, (&joint, settings)) in chain.iter().zip(&spring.joints).enumerate() {
            let tip = match chain.get(place + 1) {
                Some(&next) => math::safe_inverse(&rest[joint]).transform_point3(rest[next].translation.into()),
                None if spring.swings_last => leaf_tip(skeleton, &rest, joint),
                None => continue,
            };
            let length = rest[joint].transform_vector3(tip).length();
            if length > 1e-5 && length.is_finite() {
                let bone = bone(document, settings, length, spring.center.is_some());
                declared.springs.push(SpringSpec { joint, bone });
                declared.chains.bones.insert(joint, DeclaredBone { tip, colliders });
            }
        }
    }
    model.skeleton = with_bones(skeleton, declared.chains.bones.keys().copied())?;
    Ok(())
}

/// Straight on from its parent, in its own space.
fn leaf_tip(skeleton: &Skeleton, rest: &JointSlice<Affine3A>, joint: JointId) -> Vec3 {
    let above = skeleton.parent(joint).map_or(rest[joint].translation, |parent| rest[parent].translation);
    let along = Vec3::from(rest[joint].translation - above).normalize_or_zero();
    math::safe_inverse(&rest[joint]).transform_vector3(along * LEAF_LENGTH)
}

/// With a center the air travels with the figure, so that drag only damps the swing.
fn bone(document: &Document, given: &SpringJoint, length: f32, has_center: bool) -> SpringBone {
    let drag = given.drag_force.unwrap_or(0.5).clamp(0.0, 1.0);
    let per_frame = 1.0 / (FRAME * (1.0 - drag / 2.0));
    let omega = (given.stiffness.unwrap_or(1.0).max(0.0) * per_frame / length).sqrt().clamp(OMEGAS[0], OMEGAS[1]);
    let slowing = drag * per_frame;
    let damping = if has_center { slowing / (2.0 * omega) } else { 0.0 };
    let pull = Vec3::from(given.gravity_dir.unwrap_or([0.0, -1.0, 0.0])) * given.gravity_power;
    if pull.x.abs().max(pull.z.abs()) > 1e-3 {
        document.notes.add("gravity pulls spring bones only up or down, and not sideways");
    }
    SpringBone {
        parent: None,
        spring: curve::Spring { omega, damping: damping.max(LEAST_DAMPING) },
        gravity: (-pull.y * per_frame / GRAVITY).clamp(-100.0, 100.0),
        drag: if has_center { 0.0 } else { slowing },
        limit: std::f32::consts::PI,
        radius: Some(given.hit_radius.clamp(0.0, 100.0)),
    }
}

fn collider_set(document: &Document, all: &SpringBones, spring: &Spring) -> Result<Vec<JointCollider>> {
    let mut set = Vec::new();
    for &group in &spring.collider_groups {
        for &index in &item(&all.collider_groups, group, "collider group")?.colliders {
            let collider = item(&all.colliders, index, "collider")?;
            let joint = joint(document, collider.node).map_err(|error| error.within(format!("collider {index}")))?;
            let shape = collider.shape.capsule.as_ref().filter(|shape| shape.radius > 0.0);
            set.extend(shape.map(|shape| JointCollider { joint, parts: Vec::new(), solid: solid(shape) }));
        }
        limits::check(set.len(), MOST_COLLIDERS, "colliders")?;
    }
    Ok(set)
}

fn solid(given: &Capsule) -> Solid {
    let head = Vec3::from(given.offset);
    let tail = given.tail.map_or(head, Vec3::from);
    let Some(along) = (tail - head).try_normalize() else {
        return Solid {
            shape: Shape::Ellipsoid { radii: Vec3::splat(given.radius) },
            place: Affine3A::from_translation(head),
        };
    };
    let shape = Shape::Capsule { length: head.distance(tail), radii: [given.radius; 2] };
    Solid { shape, place: Affine3A::from_rotation_translation(math::arc(Vec3::Y, along), head.midpoint(tail)) }
}
