//! Simple solids that stand for a figure when things collide with it.

use glam::{Affine3A, Quat, Vec3};

use crate::base::{Bounds, math};
use crate::mesh::{Part, Shape, carrying_joints, joint_vertices};
use crate::rig::{JointId, JointSlice, Rig, Skeleton, Transform};
use crate::sim::Solid;

/// A solid in the space of the joint that carries it.
#[derive(Clone)]
pub struct JointCollider {
    pub joint: JointId,
    /// The parts that it stands for.
    pub parts: Vec<usize>,
    pub solid: Solid,
}

/// A cloud this many times as long as it is wide gets a capsule, and the rest an ellipsoid.
const LONG: f32 = 1.3;
/// The share of the vertices at each end of an axis that may stick out.
const TRIMMED: f32 = 0.06;

/// Bounds that leave out a tuft or a spike. They would be exact for the surface of a ball.
fn trimmed_bounds(points: &[Vec3]) -> Bounds {
    let cut = (points.len() as f32 * TRIMMED) as usize;
    let ends = [0, 1, 2].map(|axis| {
        let mut along: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        [cut, points.len() - 1 - cut].map(|rank| *along.select_nth_unstable_by(rank, f32::total_cmp).1)
    });
    let [low, high] = [0, 1].map(|end| Vec3::from(ends.map(|ends| ends[end])));
    let whole = Bounds::around(points.iter().copied());
    let spare = (high - low) * TRIMMED / (1.0 - 2.0 * TRIMMED);
    Bounds { min: whole.min.max(low - spare), max: whole.max.min(high + spare) }
}

/// A size with no side so thin that things would pass through it.
fn plump(size: Vec3) -> Vec3 {
    size.max(Vec3::splat(0.02 * size.max_element() + 1e-6))
}

/// A prop's own `shapes`, with a box around any part that is a mesh; or a solid fitted to the vertices of each joint.
/// The parts that are `left_out`, in order, count for nothing.
pub fn fit(rig: &Rig, parts: &[Part], shapes: &[Option<Solid>], left_out: &[usize]) -> Vec<JointCollider> {
    let skeleton = &rig.skeleton;
    let rest = skeleton.matrices(skeleton.rest());
    let on_joint =
        |joint: JointId, solid: Solid| Solid { place: math::safe_inverse(&rest[joint]) * solid.place, ..solid };
    let is_kept = |part: &usize| left_out.binary_search(part).is_err();
    let kept = parts.iter().enumerate().filter(|(index, _)| is_kept(index));
    if skeleton.len() == 1 {
        let of_part = |(index, part): (usize, &Part)| {
            let solid = match shapes.get(index) {
                Some(&Some(solid)) => solid,
                _ => on_joint(JointId::FIRST, box_around(part, skeleton)?),
            };
            Some(JointCollider { joint: JointId::FIRST, parts: vec![index], solid })
        };
        return kept.filter_map(of_part).collect();
    }
    let vertices = joint_vertices(kept.map(|(_, part)| part), skeleton);
    let mut carried = skeleton.per_joint(Vec::new());
    for (index, part) in parts.iter().enumerate() {
        carrying_joints(part, skeleton).into_iter().for_each(|joint| carried[joint].push(index));
    }
    let of_joint = |joint: JointId| {
        // The head's volume was measured with all of its parts.
        let head = if carried[joint].iter().all(is_kept) { head_solid(rig, &rest, joint) } else { None };
        let solid = head.or_else(|| solid_around(vertices.of(joint), rig, &rest, joint))?;
        let parts = carried[joint].iter().copied().filter(is_kept).collect();
        Some(JointCollider { joint, parts, solid: on_joint(joint, solid) })
    };
    skeleton.ids().filter_map(of_joint).collect()
}

fn box_around(part: &Part, skeleton: &Skeleton) -> Option<Solid> {
    let bounds = Bounds::around(joint_vertices([part], skeleton).all_points());
    if bounds.is_empty() {
        return None;
    }
    let shape = Shape::Box { size: plump(bounds.size()), round: 0.0 };
    Some(Solid { shape, place: Affine3A::from_translation(bounds.center()) })
}

/// A humanoid's head is taken whole, since hair is planted on it. In figure space.
fn head_solid(rig: &Rig, rest: &JointSlice<Affine3A>, joint: JointId) -> Option<Solid> {
    if rig.roles.as_ref()?.head != joint {
        return None;
    }
    let place = Transform::nearest(&(rest[joint] * rig.volumes.first()?.shape));
    let shape = Shape::Ellipsoid { radii: plump(place.scale.abs()) };
    Some(Solid { shape, place: Affine3A::from_rotation_translation(place.rotation, place.translation) })
}

/// The solid that suits a joint's vertices, with its y along the bone if there is only one. In figure space.
fn solid_around(points: &[Vec3], rig: &Rig, rest: &JointSlice<Affine3A>, joint: JointId) -> Option<Solid> {
    if points.len() < 4 {
        return None;
    }
    let bone = match rig.skeleton.children(joint) {
        &[child] => Vec3::from(rest[child].translation - rest[joint].translation).try_normalize(),
        _ => None,
    };
    let turn = bone.map_or(Quat::IDENTITY, |along| math::arc(Vec3::Y, along));
    let bounds = trimmed_bounds(&points.iter().map(|&point| turn.conjugate() * point).collect::<Vec<_>>());
    let size = plump(bounds.size());
    let radius = (size.x + size.z) / 4.0;
    let shape = if size.y > LONG * size.x.max(size.z) {
        Shape::Capsule { length: size.y - 1.5 * radius, radii: [radius; 2] }
    } else if rig.roles.as_ref().is_some_and(|roles| roles.torso(&rig.skeleton).contains(&joint)) {
        // Slices of a torso are full to their corners.
        Shape::Box { size, round: 0.49 * size.min_element() }
    } else {
        Shape::Ellipsoid { radii: size / 2.0 }
    };
    Some(Solid { shape, place: Affine3A::from_rotation_translation(turn, turn * bounds.center()) })
}
