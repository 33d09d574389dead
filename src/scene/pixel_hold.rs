//! For the pixel style: a part that has hardly turned since the first frame is drawn as it was then, moved by whole pixels.
//!
//! What stands still then keeps every pixel, as in a hand-made sprite, where otherwise its edges would crawl.

use glam::{Affine3A, Mat3A, Vec2, Vec3};

use crate::base::math;
use crate::figure::Figure;
use crate::frame::Camera;
use crate::rig::{JointId, JointSlice, PerJoint};

/// The pixels that a joint's surface must reach, for it to be held by itself and not with its parent.
const LEAST_REACH: f32 = 2.0;
/// The pixels by which a turn must move a part's far end, and a shift all of it, before either shows.
const LEAST_TURN: f32 = 1.0;
const LEAST_SHIFT: f32 = 0.75;

#[derive(Clone, Copy)]
pub struct PixelHold {
    pub camera: Camera,
    /// How far the camera has been carried since the first frame.
    pub carried: Vec3,
    /// Half the picture's height, in pixels.
    pub half_height: f32,
}

impl PixelHold {
    /// `matrices` are in figure space, which is at `placement`. `first` is in the shot's space.
    pub fn hold(
        &self,
        figure: &Figure,
        first: &JointSlice<Affine3A>,
        placement: &Affine3A,
        matrices: &mut JointSlice<Affine3A>,
    ) {
        let skeleton = &figure.rig.skeleton;
        let pixel = self.camera.height_at_focus() / (2.0 * self.half_height);
        let scale = placement.matrix3.y_axis.length();
        let to_figure = math::safe_inverse(placement);
        // A face's bones and a helmet must not slide on their head.
        let is_main =
            |joint: JointId| figure.rig.roles.as_ref().is_none_or(|roles| roles.named().any(|role| role.1 == joint));
        let own_correction = |joint: JointId| {
            let (now, reach) = (*placement * matrices[joint], figure.reaches()[joint] * scale / pixel);
            let held = || {
                self.held(&first[joint], &now, reach)
                    .map(|held| to_figure * held * math::safe_inverse(&matrices[joint]))
            };
            (reach >= LEAST_REACH && is_main(joint)).then(|| held().unwrap_or_default())
        };
        let own: PerJoint<Option<Affine3A>> = skeleton.ids().map(own_correction).collect();
        for (joint, matrix) in matrices.iter_mut_enumerated() {
            *matrix = skeleton.lineage(joint).find_map(|above| own[above]).unwrap_or_default() * *matrix;
        }
    }

    /// Nothing if it has turned too far, or is behind the camera. `reach` is in pixels.
    fn held(&self, first: &Affine3A, now: &Affine3A, reach: f32) -> Option<Affine3A> {
        let change = now.matrix3 * math::safe_inverse(first).matrix3 - Mat3A::IDENTITY;
        let turn =
            [change.x_axis, change.y_axis, change.z_axis].map(|axis| axis.length()).into_iter().fold(0.0, f32::max);
        if turn * reach >= LEAST_TURN {
            return None;
        }
        let start = Vec3::from(first.translation) + self.carried;
        let from = self.camera.project(start)?;
        let way = (self.camera.project(now.translation.into())? - from) * self.half_height;
        let whole = (way.abs() + Vec2::splat(1.0 - LEAST_SHIFT)).floor() * way.signum();
        // It keeps its depth too, on which the lines between parts depend.
        let is_still =
            start.distance(now.translation.into()) * 2.0 * self.half_height < 2.0 * self.camera.height_at_focus();
        let beside = if is_still { start } else { now.translation.into() };
        let position = self.camera.unproject(from + whole / self.half_height, beside);
        Some(Affine3A { translation: position.into(), ..*first })
    }
}
