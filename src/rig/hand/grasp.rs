//! Closing a hand until its fingers meet something.

use glam::{Quat, Vec3};

use super::{Finger, FingerKind, Hand, Phalanx};
use crate::base::Bounds;
use crate::rig::{JointId, JointSlice, Skeleton, Transform};

/// The steps from an open hand to a fist.
const STEPS: usize = 40;

impl Hand {
    /// The local rotations with which its fingers wrap a surface, whose points are in figure space.
    ///
    /// All joints of a finger close together. When a bone meets the surface, the joints that carry it stop, and those
    /// beyond it go on.
    pub fn grasp(&self, surface: &[Vec3], skeleton: &Skeleton, locals: &JointSlice<Transform>) -> Vec<(JointId, Quat)> {
        let mut locals = locals.to_vec();
        let radius = self.finger_radius(skeleton, &locals);
        for finger in &self.fingers {
            let count = finger.phalanges.len();
            let mut shares = [0.0; 3];
            let mut stopped = 0;
            for _ in 0..STEPS {
                let mut next = shares;
                next[stopped..].iter_mut().for_each(|share| *share += 1.0 / STEPS as f32);
                self.close(finger, next, skeleton, &mut locals);
                let touches = |&bone: &usize| gap(finger.phalanges[bone], surface, skeleton, &locals) < radius;
                match (stopped..count).rev().find(touches) {
                    Some(bone) if bone + 1 == count || finger.kind == FingerKind::Thumb && bone > 0 => break,
                    Some(bone) if finger.kind != FingerKind::Thumb => stopped = bone + 1,
                    _ => shares = next,
                }
            }
            self.close(finger, shares, skeleton, &mut locals);
        }
        self.rotations(&locals)
    }

    /// Half the gap between knuckles, or with one finger a share of its first bone.
    fn finger_radius(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> f32 {
        let fingers: Vec<&Finger> = self.fingers.iter().filter(|finger| finger.kind != FingerKind::Thumb).collect();
        let knuckles =
            Bounds::around(fingers.iter().map(|finger| skeleton.position(locals, finger.phalanges[0].joint)));
        match fingers[..] {
            [only] => {
                let Phalanx { joint, bone } = only.phalanges[0];
                0.3 * skeleton.matrix(locals, joint).transform_vector3(bone).length()
            }
            _ => 0.45 * knuckles.size().length() / (fingers.len() - 1) as f32,
        }
    }
}

/// From the outer half of a bone to the nearest point. The inner half lies against whatever the palm holds.
fn gap(phalanx: Phalanx, surface: &[Vec3], skeleton: &Skeleton, locals: &JointSlice<Transform>) -> f32 {
    let matrix = skeleton.matrix(locals, phalanx.joint);
    let probes = [0.5, 0.75, 1.0].map(|share| matrix.transform_point3(phalanx.bone * share));
    let squares = surface.iter().flat_map(|point| probes.map(|probe| probe.distance_squared(*point)));
    squares.fold(f32::MAX, f32::min).sqrt()
}
