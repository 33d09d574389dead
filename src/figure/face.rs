//! Dials that work blend shapes and joints, as an avatar's expressions and gaze do.

use glam::{Quat, Vec3};

use crate::rig::{DialId, JointId, Pose};

/// A part of the face that an expression may take over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Lids,
    Gaze,
    Mouth,
}

#[derive(Clone)]
pub struct FaceControl {
    pub dial: DialId,
    /// Its weight is the dial times this, kept from 0 to 1. A negative gain answers to the dial's other side.
    pub gain: f32,
    /// Whether it is on or off, with nothing between.
    pub is_binary: bool,
    /// What it adds to the dials of blend shapes at full weight.
    pub shapes: Vec<(DialId, f32)>,
    /// A rotation vector in the joint's parent's space.
    pub turn: Option<(JointId, Vec3)>,
    /// The one feature that it moves. An expression of the whole face has none.
    pub feature: Option<Feature>,
    /// For each feature, the share of it that an expression of the whole face takes at full weight.
    pub overrides: [f32; 3],
}

impl FaceControl {
    /// An override that takes all of a feature at any weight that shows.
    pub const BLOCKS: f32 = 1e3;

    pub fn new(dial: DialId, feature: Option<Feature>) -> Self {
        Self { dial, gain: 1.0, is_binary: false, shapes: Vec::new(), turn: None, feature, overrides: [0.0; 3] }
    }

    fn weight(&self, pose: &Pose) -> f32 {
        let weight = (pose.dials[self.dial] * self.gain).clamp(0.0, 1.0);
        if self.is_binary { f32::from(weight > 0.5) } else { weight }
    }

    /// Sets a dial of a pose on which [`Self::apply_all`] has been at work already.
    pub fn set(controls: &[Self], pose: &mut Pose, dial: DialId, value: f32) {
        let own = || controls.iter().filter(|control| control.dial == dial);
        own().for_each(|control| control.add(pose, -control.weight(pose)));
        pose.dials[dial] = value;
        own().for_each(|control| control.add(pose, control.weight(pose)));
    }

    fn add(&self, pose: &mut Pose, weight: f32) {
        for &(dial, amount) in &self.shapes {
            // A blink on top of a wink shuts that eye only once.
            let own = pose.dials[dial];
            pose.dials[dial] = (own + amount * weight).min(own.max(1.0));
        }
        if let Some((joint, turn)) = self.turn {
            let rotation = &mut pose.joints[joint].rotation;
            *rotation = Quat::from_scaled_axis(turn * weight) * *rotation;
        }
    }

    /// Works the blend shapes and joints of a pose whose layers have all been mixed.
    pub fn apply_all(controls: &[Self], pose: &mut Pose) {
        let mut taken = Vec3::ZERO;
        for control in controls.iter().filter(|control| control.feature.is_none()) {
            taken += Vec3::from(control.overrides) * control.weight(pose);
        }
        for control in controls {
            let left = control.feature.map_or(1.0, |feature| (1.0 - taken[feature as usize]).max(0.0));
            control.add(pose, control.weight(pose) * left);
        }
    }
}
