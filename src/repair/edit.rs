//! The poses that a stage edits, beside the measurements that were taken of them.

use glam::Vec3;

use crate::base::math;
use crate::check::Trace;
use crate::rig::{Limb, Pose, TwoBone};

/// Offsets are in the shot's space.
pub struct Edit<'a, 'b> {
    pub trace: &'a Trace<'b>,
    /// One for each of the trace's samples.
    pub poses: &'a mut [Pose],
    /// Whether the clip ended as it began. It may be played as a loop, so it must go on doing so.
    pub is_cycle: bool,
}

impl Edit<'_, '_> {
    /// The samples in some seconds.
    pub fn samples_in(&self, seconds: f64) -> f64 {
        seconds / self.trace.step()
    }

    fn in_figure(&self, sample: usize, offset: Vec3) -> Vec3 {
        math::safe_inverse(&self.trace.posed(sample).to_shot()).transform_vector3(offset)
    }

    pub fn shift_body(&mut self, sample: usize, offset: Vec3) {
        let offset = self.in_figure(sample, offset);
        self.trace.rig.shift_body(&mut self.poses[sample].joints, offset);
    }

    /// Moves a hand or a foot without turning it.
    pub fn shift_end(&mut self, sample: usize, limb: &Limb, offset: Vec3) {
        if offset.length() < 1e-5 * self.trace.unit {
            return;
        }
        let offset = self.in_figure(sample, offset);
        let skeleton = &self.trace.rig.skeleton;
        let locals = &mut self.poses[sample].joints;
        let rotation = skeleton.rotation(locals, limb.end);
        TwoBone::new(limb, skeleton.position(locals, limb.end) + offset).solve(skeleton, locals, None);
        skeleton.set_rotation(locals, limb.end, rotation);
    }
}
