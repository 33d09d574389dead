//! From the shot's space to the screen, and clipping to it.

use glam::{Mat4, Vec3, Vec3A, Vec4};

use crate::frame::{Camera, Lens};

/// Pixels beyond the picture that a vertex may lie before its triangle is clipped. With the largest
/// picture, this keeps a tile's edge tests inside 32 bits.
const GUARD_BAND: f32 = 4096.0;

/// A clip-space point is (x·w, y·w, z, w): x and y in pixels from the top left, and z such that z / w
/// is linear on the screen and greater for nearer things.
pub(super) struct View {
    pub size: [usize; 2],
    to_clip: Mat4,
    eye: Vec3A,
    /// Pixels that one unit covers where w is 1.
    focal: f32,
    is_perspective: bool,
    /// The inside of each is where the dot product with (x·w, y·w, w, 1) is positive.
    planes: [Vec4; 5],
}

impl View {
    pub fn new(camera: &Camera, size: [usize; 2]) -> Self {
        let [width, height] = size.map(|side| side as f32);
        let (Lens::Perspective(half) | Lens::Orthographic(half)) = camera.lens;
        let focal = height / (2.0 * half);
        let is_perspective = matches!(camera.lens, Lens::Perspective(_));
        let [right, up, back] = Vec3::AXES.map(|axis| (camera.rotation * axis).extend(0.0));
        let (z, w) = if is_perspective { (Vec4::W, -back) } else { (back, Vec4::W) };
        let to_clip =
            Mat4::from_cols(right * focal + w * width / 2.0, -up * focal + w * height / 2.0, z, w).transpose();
        let planes = [
            Vec4::new(0.0, 0.0, 1.0, if is_perspective { -camera.near } else { 0.0 }),
            Vec4::new(1.0, 0.0, GUARD_BAND, 0.0),
            Vec4::new(0.0, 1.0, GUARD_BAND, 0.0),
            Vec4::new(-1.0, 0.0, width + GUARD_BAND, 0.0),
            Vec4::new(0.0, -1.0, height + GUARD_BAND, 0.0),
        ];
        Self { size, to_clip, eye: camera.eye.into(), focal, is_perspective, planes }
    }

    #[inline]
    pub fn clip(&self, point: Vec3A) -> Vec4 {
        self.to_clip * (point - self.eye).extend(1.0)
    }

    /// The screen position and depth of a clip-space point; w is 0 if it needs clipping, and else 1.
    #[inline]
    pub fn screen(&self, clip: Vec4) -> Vec4 {
        let screen = clip / clip.w;
        let far_corner = Vec4::new(self.size[0] as f32 + GUARD_BAND, self.size[1] as f32 + GUARD_BAND, f32::MAX, 2.0);
        let is_inside =
            (screen.cmple(far_corner) & screen.cmpge(Vec4::new(-GUARD_BAND, -GUARD_BAND, f32::MIN, 0.0))).all();
        if is_inside && clip.w >= -self.planes[0].w { screen } else { Vec4::ZERO }
    }

    /// The depth of a point moved away from the eye by the length of some pixels.
    #[inline]
    pub fn pushed_back(&self, depth: f32, pixels: f32) -> f32 {
        if self.is_perspective { depth / (1.0 + pixels / self.focal) } else { depth - pixels / self.focal }
    }

    /// How far in front of the eye a depth is.
    pub fn meters(&self, depth: f32) -> f32 {
        if self.is_perspective { 1.0 / depth } else { -depth }
    }

    /// The part of a polygon, or of a line given by its two ends, that can be drawn, as screen points.
    pub fn cut(&self, points: &[Vec4]) -> Vec<Vec4> {
        let mut points = points.to_vec();
        for plane in self.planes {
            let height = |point: Vec4| plane.dot(Vec4::new(point.x, point.y, point.w, 1.0));
            if points.iter().all(|&point| height(point) >= 0.0) {
                points.dedup();
                continue;
            }
            let mut kept = Vec::with_capacity(points.len() + 1);
            for (index, &from) in points.iter().enumerate() {
                let to = points[(index + 1) % points.len()];
                kept.extend((height(from) >= 0.0).then_some(from));
                // Always from the inside out, so that the two triangles on an edge get the same point.
                let (inside, outside) = if height(from) >= 0.0 { (from, to) } else { (to, from) };
                if height(inside) >= 0.0 && height(outside) < 0.0 {
                    kept.push(inside.lerp(outside, height(inside) / (height(inside) - height(outside))));
                }
            }
            kept.dedup();
            points = kept;
        }
        points.iter().map(|&point| point / point.w).filter(|point| point.is_finite()).collect()
    }
}
