//! Cuts a picture out by a mask that the user has painted.

use crate::base::{Image, Result, bail};

/// Gray levels this near to black or white count as those, so that a JPEG's noise leaves no haze.
const NOISE: u32 = 12;

/// Keeps what is white in a mask, or what is opaque if the mask has transparency.
pub fn apply_mask(image: &Image, mask: &Image) -> Result<Image> {
    let [width, height] = [image.width, image.height];
    if [mask.width, mask.height] != [width, height] {
        bail!(
            "the mask is {}x{} pixels and the picture is {width}x{height}; make them the same size",
            mask.width,
            mask.height
        );
    }
    let is_gray = mask.pixels.iter().all(|pixel| pixel[3] >= 128);
    let mut figure = image.clone();
    for (pixel, &painted) in figure.pixels.iter_mut().zip(&mask.pixels) {
        let kept = if is_gray { whiteness(painted) } else { u32::from(painted[3]) };
        pixel[3] = ((u32::from(pixel[3]) * kept + 127) / 255) as u8;
    }
    if figure.pixels.iter().all(|pixel| pixel[3] == 0) {
        bail!("the mask keeps nothing; paint the figure white and the rest black");
    }
    Ok(figure)
}

/// From 0 to 255.
fn whiteness([red, green, blue, _]: [u8; 4]) -> u32 {
    let gray = (u32::from(red) + u32::from(green) + u32::from(blue)) / 3;
    (gray.saturating_sub(NOISE) * 255 / (255 - 2 * NOISE)).min(255)
}
