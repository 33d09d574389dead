//! What goes around a silhouette: the border, the glow and the drop shadow.
//!
//! Each keeps its own color as it fades. So where a GIF cuts it off at half alpha, its edge is clean and holds still.

use glam::{Vec2, Vec4};

use super::blur::blur;
use super::distance::grown;
use super::{Pixel, over};
use crate::base::{Color, Image};
use crate::frame::{DropShadow, Halo};

/// As shares of a glow's width: how far it is grown, and the deviation by which it is then blurred.
const GLOW_SPREAD: f32 = 0.45;
const GLOW_BLUR: f32 = 0.22;
/// How far toward white a glow is where it is strongest.
const GLOW_HEAT: f32 = 0.45;

/// A figure that fades takes what is around it along.
fn peak_alpha(image: &Image) -> u8 {
    let alphas = image.pixels.iter().map(|pixel| pixel[3]);
    if alphas.clone().any(|alpha| alpha == 255) { 255 } else { alphas.fold(1, u8::max) }
}

/// `side` is the pixels in a width of 1.
pub fn add_border(Halo { width, color }: Halo, side: f32, image: &mut Image) {
    let peak = peak_alpha(image);
    let [red, green, blue, alpha] = color.with_alpha(color.alpha() * f32::from(peak) / 255.0).to_bytes();
    let covers = grown(image, peak, width * side);
    for (pixel, cover) in image.pixels.iter_mut().zip(covers).filter(|(pixel, cover)| pixel[3] < 255 && *cover > 0) {
        *pixel = over(*pixel, [red, green, blue, (u16::from(alpha) * u16::from(cover) / 255) as u8]);
    }
}

pub fn glow(Halo { width, color }: Halo, side: f32, image: &Image) -> Vec<Pixel> {
    let peak = peak_alpha(image);
    let covers = grown(image, peak, GLOW_SPREAD * width * side).into_iter().map(f32::from).collect();
    let pixel = |cover: f32| {
        let strength = cover / 255.0;
        let heat = (2.0 * strength - 1.0).max(0.0);
        let alpha = color.alpha() * strength * f32::from(peak) / 255.0;
        Color(color.0.lerp(Vec4::ONE, GLOW_HEAT * heat * heat * heat)).with_alpha(alpha).to_bytes()
    };
    blur(covers, image.width, GLOW_BLUR * width * side).into_iter().map(pixel).collect()
}

pub fn shadow(DropShadow { offset, blur: softness, color }: DropShadow, side: f32, image: &Image) -> Vec<Pixel> {
    let back = offset * Vec2::new(-side, side);
    let [whole, share] = [back.floor(), back - back.floor()];
    let alpha = |x: usize, y: usize| {
        let x = (x as isize + whole.x as isize).clamp(0, image.width as isize - 1);
        let y = (y as isize + whole.y as isize).clamp(0, image.height as isize - 1);
        f32::from(image.pixels[y as usize * image.width + x as usize][3]) / 255.0
    };
    let moved = |x: usize, y: usize| {
        let [top, bottom] = [y, y + 1].map(|y| alpha(x, y) + (alpha(x + 1, y) - alpha(x, y)) * share.x);
        top + (bottom - top) * share.y
    };
    let mut covers: Vec<f32> = (0..image.height).flat_map(|y| (0..image.width).map(move |x| moved(x, y))).collect();
    if softness > 0.0 {
        covers = blur(covers, image.width, softness * side);
    }
    covers.into_iter().map(|cover| color.with_alpha(color.alpha() * cover).to_bytes()).collect()
}
