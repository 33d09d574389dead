//! A [`Finish`], applied to a picture with a clear background.

mod blur;
mod distance;
mod filters;
mod halo;
mod reshape;

use crate::base::Image;
use crate::frame::{Finish, Frame};

type Pixel = [u8; 4];

pub(super) fn apply(finish: &Finish, image: &mut Image, frame: &Frame) {
    let side = image.width.min(image.height) as f32;
    if let Some(square) = reshape::PixelSquare::new(finish.square, &frame.camera, image) {
        if let Some(warp) = &finish.warp {
            square.warp(warp, image);
        }
        if let Some(mask) = &finish.mask {
            square.mask(mask, image);
        }
    }
    filters::recolor(finish, image);
    if finish.blur > 0.0 {
        filters::soften(finish.blur * side, image);
    }
    if let Some(border) = finish.border.filter(|border| border.width > 0.0) {
        halo::add_border(border, side, image);
    }
    // Both are cast by the bordered silhouette, and the glow lies over the shadow.
    let shadow = finish.shadow.map(|shadow| halo::shadow(shadow, side, image));
    let glow = finish.glow.filter(|glow| glow.width > 0.0).map(|glow| halo::glow(glow, side, image));
    for under in [glow, shadow].into_iter().flatten() {
        image.pixels.iter_mut().zip(under).for_each(|(pixel, under)| *pixel = over(*pixel, under));
    }
}

/// Both have straight alpha, as the result has.
#[inline]
pub(super) fn over(top: Pixel, under: Pixel) -> Pixel {
    match [top[3], under[3]] {
        [255, _] | [_, 0] => top,
        [0, _] => under,
        alphas => {
            // In 65,025ths.
            let [own, other] = alphas.map(u32::from);
            let [own, other] = [own * 255, other * (255 - own)];
            let total = own + other;
            let mix = |at: usize| ((u32::from(top[at]) * own + u32::from(under[at]) * other + total / 2) / total) as u8;
            [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
        }
    }
}
