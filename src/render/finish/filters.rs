//! Hue, saturation, brightness and blur, as CSS's filters define them.

use glam::{Mat3A, Vec3A};

use super::blur::blur;
use crate::base::{Color, Image};
use crate::frame::Finish;

/// Each row gives the luminance. With the quarter turn of hue below, it is from the Filter Effects specification.
const TO_GRAY: Mat3A = Mat3A::from_cols(Vec3A::splat(0.213), Vec3A::splat(0.715), Vec3A::splat(0.072));
const QUARTER_TURN: Mat3A = Mat3A::from_cols_array(&[-0.213, 0.143, -0.787, -0.715, 0.14, 0.715, 0.928, -0.283, 0.072]);

pub fn recolor(&Finish { hue, saturation, brightness, .. }: &Finish, image: &mut Image) {
    if hue % 360.0 == 0.0 && saturation == 1.0 && brightness == 1.0 {
        return;
    }
    let (sine, cosine) = libm::sincosf(hue.to_radians());
    let chroma = Mat3A::IDENTITY - TO_GRAY;
    let matrix = (TO_GRAY + chroma * saturation) * (TO_GRAY + chroma * cosine + QUARTER_TURN * sine) * brightness;
    for pixel in image.pixels.iter_mut().filter(|pixel| pixel[3] > 0) {
        let color = Color::from_bytes(*pixel);
        *pixel = Color((matrix * Vec3A::from_vec4(color.0)).extend(color.alpha())).to_bytes();
    }
}

/// `deviation` is in pixels.
pub fn soften(deviation: f32, image: &mut Image) {
    let colors = image.pixels.iter().map(|&pixel| Color::from_bytes(pixel).premultiplied()).collect();
    let blurred = blur(colors, image.width, deviation);
    image.pixels = blurred.into_iter().map(|color| Color::from_premultiplied(color).to_bytes()).collect();
}
