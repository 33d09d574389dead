//! Fingers: finding them, and pointing their bones.
//!
//! Directions are in the hand's axes: x toward the thumb, y along the hand and z out of the palm. Those of one hand are
//! the mirror image of the other's, so the same numbers make the same shape on both.

mod find;
mod grasp;
mod shapes;

use glam::{Mat3, Vec3};

use super::{JointId, JointSlice, Skeleton, Transform};
use crate::base::math;
pub use shapes::FIST;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FingerKind {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

#[derive(Clone, Copy, Debug)]
struct Phalanx {
    joint: JointId,
    /// From the joint to the next or to the fingertip, in the joint's own space.
    bone: Vec3,
}

#[derive(Clone, Debug)]
pub struct Finger {
    pub kind: FingerKind,
    /// One to three, from the knuckle out.
    phalanges: Vec<Phalanx>,
}

#[derive(Clone, Debug)]
pub struct Hand {
    pub wrist: JointId,
    /// From the hand's axes to the wrist's own space.
    axes: Mat3,
    /// Never empty.
    pub fingers: Vec<Finger>,
    /// Whether the figure brings its own hand shapes, and so is left to say what its fingers do.
    pub has_own_shapes: bool,
}

impl FingerKind {
    pub fn name(self) -> &'static str {
        ["thumb", "index", "middle", "ring", "little"][self as usize]
    }
}

impl Finger {
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.phalanges.iter().map(|phalanx| phalanx.joint)
    }
}

impl Hand {
    /// From the hand's axes to figure space.
    fn frame(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> Mat3 {
        Mat3::from_quat(skeleton.rotation(locals, self.wrist)) * self.axes
    }

    /// The way that each bone of a finger points.
    fn directions(&self, finger: &Finger, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> Vec<Vec3> {
        let to_hand = self.frame(skeleton, locals).transpose();
        let direction = |phalanx: &Phalanx| to_hand * (skeleton.rotation(locals, phalanx.joint) * phalanx.bone);
        finger.phalanges.iter().map(|phalanx| direction(phalanx).normalize_or(Vec3::Y)).collect()
    }

    /// Points the bones of a finger, each with the least turn from rest.
    fn aim(&self, finger: &Finger, directions: &[Vec3], skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        let frame = self.frame(skeleton, locals);
        for (&Phalanx { joint, bone }, &direction) in finger.phalanges.iter().zip(directions) {
            locals[joint].rotation = skeleton.rest()[joint].rotation;
            let present = (skeleton.rotation(locals, joint) * bone).normalize_or(Vec3::Y);
            skeleton.turn(locals, joint, math::arc(present, (frame * direction).normalize_or(present)));
        }
    }
}
