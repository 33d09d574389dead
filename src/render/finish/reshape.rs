//! The warp and the mask, which change what the silhouette is.

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::base::{Color, Image};
use crate::frame::{Camera, Mask, MaskShape, Square, Warp};

/// A [`Square`] in a picture's pixels.
pub struct PixelSquare {
    center: Vec2,
    /// Pixels for a unit of x and of y. The second is negative.
    scale: Vec2,
}

impl PixelSquare {
    /// Nothing if it is behind the camera.
    pub fn new(square: Option<Square>, camera: &Camera, image: &Image) -> Option<Self> {
        let half = Vec2::new(image.width as f32, image.height as f32) / 2.0;
        let up = Vec2::new(1.0, -1.0);
        let Some(Square { center, side }) = square else {
            return Some(Self { center: half, scale: up * 2.0 * half.min_element() });
        };
        let [middle, top] = [0.0, side].map(|rise| camera.project(center + camera.rotation * Vec3::Y * rise));
        Some(Self { center: half + up * middle? * half.y, scale: up * (top?.y - middle?.y) * half.y })
    }

    /// The middle of a pixel, in the square's units.
    fn point(&self, pixel: usize, width: usize) -> Vec2 {
        (Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5 - self.center) / self.scale
    }

    pub fn warp(&self, warp: &Warp, image: &mut Image) {
        let warped = |pixel: usize| {
            let point = self.point(pixel, image.width);
            let source = (point + warp.at(point)) * self.scale + self.center;
            Color::from_premultiplied(bilinear(image, source)).to_bytes()
        };
        image.pixels = (0..image.pixels.len()).map(warped).collect();
    }

    pub fn mask(&self, mask: &Mask, image: &mut Image) {
        let width = image.width;
        for (index, pixel) in image.pixels.iter_mut().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let inside = cover(mask, self.point(index, width) - mask.center, self.scale.x);
            let alpha = (f32::from(pixel[3]) * if mask.is_inverted { 1.0 - inside } else { inside } + 0.5) as u8;
            *pixel = if alpha == 0 { [0; 4] } else { [pixel[0], pixel[1], pixel[2], alpha] };
        }
    }
}

/// How much of a pixel is inside a mask's shape. `point` is from its middle, and a unit of that spans `pixels`.
fn cover(mask: &Mask, point: Vec2, pixels: f32) -> f32 {
    let half = mask.size / 2.0;
    if half.min_element() <= 0.0 {
        return 0.0;
    }
    let outside = match &mask.shape {
        // The ellipse's own function over the length of its gradient is close to the distance, near the edge.
        MaskShape::Ellipse => {
            let radial = (point / half).length();
            if radial > 0.0 { radial * (radial - 1.0) / (point / (half * half)).length() } else { -half.min_element() }
        }
        MaskShape::Box(round) => {
            let round = round.min(half.min_element());
            let beyond = point.abs() - half + round;
            beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - round
        }
        MaskShape::Picture(texture) => {
            let halvings = libm::log2f(texture.size().x / (mask.size.x * pixels)).max(0.0) as usize;
            let level = texture.level(halvings);
            let share = point / mask.size * Vec2::new(1.0, -1.0) + 0.5;
            return bilinear(level, share * Vec2::new(level.width as f32, level.height as f32)).w;
        }
    };
    (0.5 - outside * pixels).clamp(0.0, 1.0)
}

/// Premultiplied, at a place in pixels. All is clear beyond the picture.
fn bilinear(image: &Image, place: Vec2) -> Vec4 {
    let size = IVec2::new(image.width as i32, image.height as i32);
    let place = (place - 0.5).clamp(Vec2::splat(-2.0), size.as_vec2() + 1.0);
    let corner = (place + 2.0).as_ivec2() - 2;
    let share = place - corner.as_vec2();
    let at = |pixel: IVec2| {
        let is_inside = pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(size).all();
        let bytes = if is_inside { image.pixels[(pixel.y * size.x + pixel.x) as usize] } else { [0; 4] };
        Color::from_bytes(bytes).premultiplied()
    };
    let [top, bottom] = [corner, corner + IVec2::Y].map(|left| at(left).lerp(at(left + IVec2::X), share.x));
    top.lerp(bottom, share.y)
}
