//! A rig with its body: what an actor looks like.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat3, Quat, Vec3};
use rayon::prelude::*;

use super::bulk::{self, Bulk};
use super::{EffectSpec, SpringSpec};
use crate::base::math;
use crate::mesh::Part;
use crate::motion::Recording;
use crate::rig::{Pose, Rig};
use crate::sim::Solid;

/// The share of its length that a drawn limb keeps when it points straight at the viewer.
const SHORTEST_SEEN: f32 = 0.35;

/// Parts of which one shows at a time, as the frames of a blink do.
#[derive(Clone, Debug)]
pub struct Swap {
    /// The part that shows when no dial is raised.
    pub usual: usize,
    /// The other parts, each with its dial. The highest dial wins, once it passes one half.
    pub others: Vec<(usize, usize)>,
}

pub struct Figure {
    pub rig: Arc<Rig>,
    pub parts: Vec<Part>,
    /// The clips of the file that it came from.
    pub clips: Vec<Recording>,
    /// A drawing: its parts stay in the xy plane however its joints turn.
    pub flat: bool,
    /// The dial that closes its eyes by itself now and then.
    pub blink: Option<usize>,
    pub swaps: Vec<Swap>,
    /// In a drawing: a node for parts that stretch, the joint that it follows, and the one that it stretches to.
    pub stretchers: Vec<[usize; 3]>,
    /// For a prop: the shape of each part that is a plain one.
    pub shapes: Vec<Option<Solid>>,
    pub springs: Vec<SpringSpec>,
    pub wear: Vec<EffectSpec>,
    hull: OnceLock<Vec<Part>>,
    bulk: OnceLock<Vec<Bulk>>,
}

impl Figure {
    pub fn new(rig: Rig, parts: Vec<Part>) -> Self {
        Self {
            rig: Arc::new(rig),
            parts,
            clips: Vec::new(),
            flat: false,
            blink: None,
            swaps: Vec::new(),
            stretchers: Vec::new(),
            shapes: Vec::new(),
            springs: Vec::new(),
            wear: Vec::new(),
            hull: OnceLock::new(),
            bulk: OnceLock::new(),
        }
    }

    /// For each part, a stand-in with about the same extent in any pose.
    pub fn hull(&self) -> &[Part] {
        // Made outside the cell: a thread that waits for rayon may be handed work that asks for the hull too.
        self.hull.get().unwrap_or_else(|| {
            let hull = self.parts.par_iter().map(Part::hull).collect();
            self.hull.get_or_init(|| hull)
        })
    }

    /// What things collide with.
    pub(super) fn bulk(&self) -> &[Bulk] {
        self.bulk.get().unwrap_or_else(|| {
            let bulk = bulk::fit(self);
            self.bulk.get_or_init(|| bulk)
        })
    }

    /// Whether a part is the one of its swap that shows.
    pub fn shows(&self, part: usize, dials: &[f32]) -> bool {
        let Some(swap) =
            self.swaps.iter().find(|swap| swap.usual == part || swap.others.iter().any(|other| other.0 == part))
        else {
            return true;
        };
        let raised =
            swap.others.iter().filter(|other| dials[other.1] > 0.5).max_by(|a, b| dials[a.1].total_cmp(&dials[b.1]));
        raised.map_or(swap.usual, |other| other.0) == part
    }

    /// The matrices that move the parts: the joints', with limb bones lengthened by their reach.
    pub fn skin_matrices(&self, pose: &Pose, joints: &[Affine3A]) -> Vec<Affine3A> {
        if self.flat {
            return self.flattened(joints);
        }
        let mut matrices = joints.to_vec();
        for (limb, state) in self.rig.limbs.iter().zip(&pose.limbs).filter(|(_, state)| state.reach != 1.0) {
            for (joint, next) in [(limb.upper, limb.lower), (limb.lower, limb.end)] {
                let bone = self.rig.skeleton.relative(self.rig.skeleton.rest(), next, Some(joint)).translation;
                matrices[joint] *= stretch_along(Vec3::from(bone).normalize_or_zero(), state.reach);
            }
        }
        matrices
    }

    /// A drawing's matrices: turns in the picture's plane, whatever its joints do out of it.
    fn flattened(&self, joints: &[Affine3A]) -> Vec<Affine3A> {
        let skeleton = &self.rig.skeleton;
        let in_plane = |joint: usize| Vec3::from(joints[joint].translation).with_z(0.0);
        // The turn that points a bone as it is seen, the bone at rest, and its apparent length as a share of that.
        let seen = |joint: usize, end: usize| {
            let bone = Vec3::from(skeleton.relative(skeleton.rest(), end, Some(joint)).translation);
            let now = in_plane(end) - in_plane(joint);
            let turn = Quat::from_rotation_z(math::angle_about(bone, now, Vec3::Z));
            (
                Affine3A::from_rotation_translation(turn, in_plane(joint)),
                bone.normalize_or_zero(),
                now.length() / bone.length().max(1e-9),
            )
        };
        let flatten = |(joint, matrix): (usize, &Affine3A)| {
            let (x, y) = (matrix.matrix3.x_axis, matrix.matrix3.y_axis);
            if self.rig.roles.is_none() {
                return Affine3A::from_cols(x.with_z(0.0), y.with_z(0.0), Vec3::Z.into(), in_plane(joint).into());
            }
            // Heads, hands and feet keep their shape through a turn that a drawing cannot make.
            let turn = Quat::from_rotation_z(libm::atan2f(x.y - y.x, x.x + y.y + 1e-3));
            Affine3A::from_scale_rotation_translation(Vec3::new(x.length(), y.length(), 1.0), turn, in_plane(joint))
        };
        let mut matrices: Vec<Affine3A> = joints.iter().enumerate().map(flatten).collect();
        for limb in &self.rig.limbs {
            (matrices[limb.upper], matrices[limb.lower]) =
                (seen(limb.upper, limb.lower).0, seen(limb.lower, limb.end).0);
        }
        for &[node, joint, end] in &self.stretchers {
            let (turn, bone, length) = seen(joint, end);
            matrices[node] = turn * stretch_along(bone, length.max(SHORTEST_SEEN));
        }
        matrices
    }
}

fn stretch_along(direction: Vec3, factor: f32) -> Affine3A {
    let added = direction * (factor - 1.0);
    Affine3A::from_mat3(Mat3::IDENTITY + Mat3::from_cols(added * direction.x, added * direction.y, added * direction.z))
}
