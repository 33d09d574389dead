//! Simple solids that stand for a figure when things collide with it.

use glam::{Affine3A, Quat, Vec3};

use super::{Actor, Figure, Posed};
use crate::base::{Bounds, math};
use crate::mesh::{Shape, flesh_of};
use crate::sim::Solid;

/// A solid in the space of the joint that carries it.
#[derive(Clone, Copy)]
pub struct Bulk {
    pub joint: usize,
    /// The part of a prop that it stands for.
    pub part: Option<usize>,
    pub solid: Solid,
}

/// Flesh this many times as long as it is wide gets a capsule, and the rest an ellipsoid.
const LONG: f32 = 1.3;
/// The share of the flesh at each end of an axis that may stick out.
const TRIMMED: f32 = 0.06;

/// Bounds that leave out a tuft or a spike. They would be exact for the surface of a ball.
fn trimmed_bounds(points: &[Vec3]) -> Bounds {
    let cut = (points.len() as f32 * TRIMMED) as usize;
    let ends = [0, 1, 2].map(|axis| {
        let mut along: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        [cut, points.len() - 1 - cut].map(|rank| *along.select_nth_unstable_by(rank, f32::total_cmp).1)
    });
    let [low, high] = [0, 1].map(|end| Vec3::from(ends.map(|ends| ends[end])));
    let (whole, spare) = (Bounds::around(points.iter().copied()), (high - low) * TRIMMED / (1.0 - 2.0 * TRIMMED));
    Bounds { min: whole.min.max(low - spare), max: whole.max.min(high + spare) }
}

/// A prop's own shapes, with a box around any that is a mesh; or a solid fitted to the flesh of each joint.
pub(super) fn fit(figure: &Figure) -> Vec<Bulk> {
    let (rig, skeleton) = (&figure.rig, &figure.rig.skeleton);
    let rest = skeleton.matrices(skeleton.rest());
    let on_joint = |joint: usize, shape: Shape, place: Affine3A| Bulk {
        joint,
        part: None,
        solid: Solid { shape, place: math::safe_inverse(&rest[joint]) * place },
    };
    let plump = |size: Vec3| size.max(Vec3::splat(0.02 * size.max_element() + 1e-6));
    if skeleton.len() == 1 {
        let of_part = |(index, part): (usize, _)| match figure.shapes.get(index) {
            Some(&Some(solid)) => Some(Bulk { joint: 0, part: Some(index), solid }),
            _ => {
                let bounds = Some(Bounds::around(flesh_of([part], skeleton).all_points())).filter(|b| !b.is_empty())?;
                let shape = Shape::Box { size: plump(bounds.size()), round: 0.0 };
                Some(Bulk { part: Some(index), ..on_joint(0, shape, Affine3A::from_translation(bounds.center())) })
            }
        };
        return figure.parts.iter().enumerate().filter_map(of_part).collect();
    }
    let flesh = flesh_of(&figure.parts, skeleton);
    let of_joint = |joint: usize| {
        let head = rig.roles.as_ref().filter(|roles| roles.head == joint).and(rig.volumes.first());
        if let Some(head) = head {
            // Whole, since hair is planted on it.
            let place = crate::rig::Transform::nearest(&(rest[joint] * head.shape));
            let shape = Shape::Ellipsoid { radii: plump(place.scale.abs()) };
            return Some(on_joint(
                joint,
                shape,
                Affine3A::from_rotation_translation(place.rotation, place.translation),
            ));
        }
        let points = Some(flesh.of(joint)).filter(|points| points.len() >= 4)?;
        let turn = match skeleton.children(joint) {
            &[child] => Vec3::from(rest[child].translation - rest[joint].translation).try_normalize(),
            _ => None,
        };
        let turn = turn.map_or(Quat::IDENTITY, |along| math::arc(Vec3::Y, along));
        let bounds = trimmed_bounds(&points.iter().map(|&point| turn.conjugate() * point).collect::<Vec<_>>());
        let size = plump(bounds.size());
        let radius = (size.x + size.z) / 4.0;
        let shape = if size.y > LONG * size.x.max(size.z) {
            Shape::Capsule { length: size.y - 1.5 * radius, radii: [radius; 2] }
        } else if rig.roles.as_ref().is_some_and(|roles| roles.torso(skeleton).contains(&joint)) {
            // Slices of a torso are full to their corners.
            Shape::Box { size, round: 0.49 * size.min_element() }
        } else {
            Shape::Ellipsoid { radii: size / 2.0 }
        };
        Some(on_joint(joint, shape, Affine3A::from_rotation_translation(turn, turn * bounds.center())))
    };
    (0..skeleton.len()).filter_map(of_joint).collect()
}

impl Actor {
    /// Its bulk in the shot, in a fixed order; `None` while it is hidden. A caption or a ghost has none.
    pub fn solids(&self, posed: &Posed, time: f64) -> Vec<Option<Solid>> {
        if !self.spec.is_solid || self.spec.billboard {
            return Vec::new();
        }
        let is_hidden =
            |part: usize| self.spec.looks.iter().any(|look| look.parts.contains(&part) && !look.visible.at(time));
        let shows = |bulk: &Bulk| self.spec.visible.at(time) && !bulk.part.is_some_and(is_hidden);
        self.placed_bulk(posed).zip(self.spec.figure.bulk()).map(|(solid, bulk)| shows(bulk).then_some(solid)).collect()
    }

    pub(super) fn placed_bulk(&self, posed: &Posed) -> impl Iterator<Item = Solid> {
        let (joints, to_shot) = (posed.joints(self.rig()), posed.to_shot());
        let placed = move |bulk: &Bulk| Solid { place: to_shot * joints[bulk.joint] * bulk.solid.place, ..bulk.solid };
        self.spec.figure.bulk().iter().map(placed)
    }
}
