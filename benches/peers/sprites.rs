//! How much the pixel style flickers.

use std::path::Path;

use image::RgbaImage;

use crate::gifs::{FPS, Frames};
use crate::process::Call;

const SIZE: usize = 48;
/// A pixel is still while no channel of the toon picture changes there by more than this.
const STILL: f64 = 24.0;

/// Prints the pixels that differ for just one frame, as shares of the figure: all of them, and the still ones.
/// The others may be a thin thing passing by. `render` lacks only its style, its size and its output.
pub fn flicker(render: &Call, folder: &Path) {
    let frames = |style: &str| {
        Frames::render(&render.clone().with(&format!("--style {style} --size {SIZE} --fps {FPS}")), &folder.join(style))
    };
    let (sprites, toons) = (frames("pixel"), frames("toon"));
    let (mut shown, mut blinking, mut still) = (0, 0, 0);
    for (sprite, toon) in sprites.pictures.windows(3).zip(toons.pictures.windows(3)) {
        for (x, y, pixel) in sprite[1].enumerate_pixels() {
            let color = |picture: &RgbaImage| {
                let [red, green, blue, alpha] = picture[(x, y)].0.map(f64::from);
                (glam::dvec3(red, green, blue) * alpha / 255.0).extend(alpha)
            };
            let blinks = color(&sprite[0]) == color(&sprite[2]) && color(&sprite[0]) != color(&sprite[1]);
            let is_still = toon.iter().all(|other| color(other).abs_diff_eq(color(&toon[1]), STILL));
            shown += u32::from(pixel[3] > 0);
            blinking += u32::from(blinks);
            still += u32::from(blinks && is_still);
        }
    }
    let [blinking, still] = [blinking, still].map(|count| 100.0 * f64::from(count) / f64::from(shown));
    println!("  pixel style    {blinking:5.2}% blink, and {still:5.2}% where the picture is still");
}
