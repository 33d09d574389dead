//! Where a body's weight is.

use glam::Vec3;

use super::{JointId, Rig};

/// Shares of a person's mass at the three joints of an arm and of a leg, and at the head. Each segment's share is from
/// Dempster's tables, and is split between its two joints so that its center stays where those have it. The trunk's
/// is split between the shoulders and the hips.
const ARM: [f32; 3] = [0.140, 0.021, 0.013];
const LEG: [f32; 3] = [0.181, 0.070, 0.0345];
const HEAD: f32 = 0.081;

impl Rig {
    /// Joints with the share of the mass at each; they add up to 1. All of an animal's is taken to be in its trunk.
    pub fn masses(&self) -> Vec<(JointId, f32)> {
        let Some(roles) = &self.roles else {
            let mut girdles: Vec<JointId> = self.legs().map(|(_, leg, _)| leg.upper).collect();
            girdles.extend(girdles.is_empty().then_some(self.trunk));
            return girdles.iter().map(|&joint| (joint, 1.0 / girdles.len() as f32)).collect();
        };
        let arms = roles.arms.iter().flat_map(|arm| arm.all().into_iter().zip(ARM));
        let legs = roles.legs.iter().flat_map(|leg| leg.all().into_iter().zip(LEG));
        arms.chain(legs).chain([(roles.head, HEAD)]).collect()
    }

    /// In the space in which `position` gives the joints.
    pub fn center_of_mass(&self, position: impl Fn(JointId) -> Vec3) -> Vec3 {
        self.masses().into_iter().map(|(joint, share)| position(joint) * share).sum()
    }
}
