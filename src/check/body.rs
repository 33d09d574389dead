//! What shows of an actor: the joints that move its surface, and how much of it each moves.

use glam::Vec3;

use crate::base::{Bounds, math};
use crate::rig::{JointId, PerJoint, Skeleton};
use crate::scene::Actor;

/// The share of a person's height that a leg is.
const USUAL_LEG: f32 = 0.47;

/// The leg lengths that a person's head, hand or foot reaches from its joint.
const HEAD: f32 = 0.35;
const HAND_OR_FOOT: f32 = 0.2;

/// It leaves out what a model holds or wears, the controls beside a skeleton, and parts that never show.
pub struct Body {
    /// The joints that move any of it, parents first.
    pub deforming: Vec<JointId>,
    /// The same without those that springs move.
    pub animated: Vec<JointId>,
    /// For each part, the joint that moves each vertex of its hull most.
    pub carriers: Vec<Vec<JointId>>,
    /// For each joint, the leg lengths to the furthest point that it moves.
    pub levers: PerJoint<f32>,
    /// For each joint, the middle of the vertices at and below it, in its own space.
    pub centers: PerJoint<Vec3>,
    /// How much larger it is than a person with its legs; at least 1. A slip that is long for a stubby leg is still
    /// small on the screen.
    pub stature: f32,
}

impl Body {
    /// The deforming joint that an animator would know a joint by: itself, or else the nearest above or below it.
    pub fn shown_for(&self, skeleton: &Skeleton, joint: JointId) -> JointId {
        skeleton
            .lineage(joint)
            .chain(skeleton.subtree(joint))
            .find(|near| self.deforming.contains(near))
            .unwrap_or(joint)
    }

    pub fn new(actor: &Actor) -> Self {
        let (figure, rig) = (&actor.spec.figure, actor.rig());
        let skeleton = &rig.skeleton;
        let rest = skeleton.matrices(skeleton.rest());
        let left_out = actor.spec.parts_left_out();
        let mut carriers = vec![Vec::new(); figure.parts.len()];
        let mut carries = skeleton.per_joint(false);
        let mut extents = skeleton.per_joint(Bounds::around([] as [Vec3; 0]));
        for (index, part) in figure.hull().iter().enumerate() {
            let is_body = !figure.accessories.contains(&index) && !left_out.contains(&index);
            for (point, joint) in part.carried_vertices(skeleton, &rest) {
                carriers[index].push(joint);
                if is_body {
                    carries[joint] = true;
                    extents[joint] = extents[joint].union(Bounds::around([point]));
                }
            }
        }
        for &joint in skeleton.order().iter().rev() {
            if let Some(parent) = skeleton.parent(joint) {
                extents[parent] = extents[parent].union(extents[joint]);
            }
        }
        let lever = |(joint, extent): (JointId, &Bounds)| {
            let at = Vec3::from(rest[joint].translation);
            let furthest = (extent.max - at).abs().max((extent.min - at).abs());
            if extent.is_empty() { 0.0 } else { furthest.length() / rig.leg_length }
        };
        let center = |(joint, extent): (JointId, &Bounds)| match extent.is_empty() {
            true => Vec3::ZERO,
            false => math::safe_inverse(&rest[joint]).transform_point3(extent.center()),
        };
        // A limb's joint bends the limb even where twist bones carry its skin.
        for joint in rig.role_names().map(|role| role.1).chain(rig.limbs.iter().flat_map(|limb| limb.joints())) {
            carries[joint] |= !extents[joint].is_empty();
        }
        // A capture's head or hand may be a bare point, but that of whoever plays it will not be.
        let mut levers: PerJoint<f32> = extents.iter_enumerated().map(lever).collect();
        for roles in rig.roles.iter().filter(|_| rig.has_bare_feet()) {
            let ends = roles.arms.iter().chain(&roles.legs).map(|limb| (limb.end, HAND_OR_FOOT));
            ends.chain([(roles.head, HEAD)]).for_each(|(joint, least)| levers[joint] = levers[joint].max(least));
        }
        let size = skeleton.roots().map(|root| extents[root]).reduce(Bounds::union).filter(|all| !all.is_empty());
        let size = size
            .map_or(0.0, |all| if rig.roles.is_some() { all.size().y } else { all.size().y.max(all.size().z / 2.0) });
        let deforming: Vec<JointId> = skeleton.order().iter().copied().filter(|&joint| carries[joint]).collect();
        let is_springy =
            |joint: JointId| actor.spec.springs.iter().any(|spring| skeleton.is_within(joint, spring.joint));
        Self {
            animated: deforming.iter().copied().filter(|&joint| !is_springy(joint)).collect(),
            deforming,
            carriers,
            levers,
            centers: extents.iter_enumerated().map(center).collect(),
            stature: (USUAL_LEG * size / rig.leg_length).max(1.0),
        }
    }
}
