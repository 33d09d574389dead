//! For the pixel style: each large joint moves by whole pixels, and turns by steps that move its far end by one.
//!
//! A part is then drawn exactly alike until it has really moved, as in a hand-made sprite, and its edges do not crawl.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use crate::base::math;
use crate::figure::Figure;
use crate::frame::Camera;
use crate::rig::{JointId, JointSlice};

/// The pixels that a joint's surface must reach, for it to be moved by itself and not with its parent.
const LEAST_REACH: f32 = 2.0;

pub struct PixelSnap {
    pub camera: Camera,
    /// Half the picture's height, in pixels.
    pub half_height: f32,
}

impl PixelSnap {
    /// `matrices` are in figure space, which is at `placement`.
    pub fn snap(&self, figure: &Figure, placement: &Affine3A, matrices: &mut JointSlice<Affine3A>) {
        let skeleton = &figure.rig.skeleton;
        let scale = placement.matrix3.determinant().abs();
        let pixel = self.camera.height_at_focus() / (2.0 * self.half_height);
        if scale < 1e-18 || pixel <= 0.0 {
            return;
        }
        let scale = libm::cbrtf(scale);
        let to_figure = placement.inverse();
        // A face's bones and a helmet must not slide on their head.
        let is_main =
            |joint: JointId| figure.rig.roles.as_ref().is_none_or(|roles| roles.named().any(|role| role.1 == joint));
        let own = |joint: JointId| {
            let pixels = figure.reaches()[joint] * scale / pixel;
            let placed = *placement * matrices[joint];
            let snapped = || self.snapped(&placed, scale, pixel, 1.0 / pixels);
            (pixels >= LEAST_REACH && is_main(joint)).then(snapped).flatten()
        };
        let snapped: Vec<Option<Affine3A>> = skeleton.ids().map(own).collect();
        let correction = |joint: JointId| {
            let own = snapped[usize::from(joint)]?;
            Some(to_figure * own * math::safe_inverse(&matrices[joint]))
        };
        let corrections: Vec<_> = skeleton.ids().map(|joint| skeleton.lineage(joint).find_map(correction)).collect();
        for (matrix, correction) in matrices.iter_mut().zip(corrections) {
            *matrix = correction.unwrap_or_default() * *matrix;
        }
    }

    /// `step` is in radians, and in shares of `scale`. Nothing if the joint is behind the camera.
    fn snapped(&self, joint: &Affine3A, scale: f32, pixel: f32, step: f32) -> Option<Affine3A> {
        let position = Vec3::from(joint.translation);
        let seen = (self.camera.project(position)? * self.half_height).round() / self.half_height;
        let depth = (self.camera.depth(position) / pixel).round() * pixel;
        let position = self.camera.unproject(seen, self.camera.eye + self.camera.rotation * Vec3::NEG_Z * depth);

        // A quaternion's parts change by half the angle.
        let rotation = math::rotation_of(joint);
        let turned = Quat::from_vec4((Vec4::from(rotation) * 2.0 / step).round()).normalize();
        let stretch = Mat3A::from_quat(rotation.conjugate()) * joint.matrix3 * (1.0 / scale) - Mat3A::IDENTITY;
        let stretch = Mat3A::from_cols_array(&stretch.to_cols_array().map(|part| (part / step).round() * step));
        let matrix3 = Mat3A::from_quat(turned) * (stretch + Mat3A::IDENTITY) * scale;
        Some(Affine3A { matrix3, translation: position.into() })
    }
}
