//! Firms up a small picture, as an artist does after scaling one down. Averaging has paled its lines and its eyes.

use glam::Vec4;

use crate::base::Image;

/// The factor on a pixel's difference from its neighbors, up to the first shorter side. It fades out by the second.
const STRENGTH: f32 = 0.7;
const SIDES: [f32; 2] = [32.0, 192.0];

/// An unsharp mask on the colors. Alpha and the `background` stay, and nothing gets a halo lighter than its neighbors.
pub(super) fn sharpen(image: &mut Image, background: [u8; 4]) {
    let (width, height) = (image.width, image.height);
    let strength = STRENGTH * ((SIDES[1] - width.min(height) as f32) / (SIDES[1] - SIDES[0])).min(1.0);
    if strength <= 0.0 {
        return;
    }
    let before = image.pixels.clone();
    let color = |pixel: [u8; 4]| Vec4::from(pixel.map(f32::from));
    for y in 0..height {
        let [above, row, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| &before[y * width..][..width]);
        for (x, &pixel) in row.iter().enumerate().filter(|(_, pixel)| **pixel != background) {
            let neighbors = [row[x.saturating_sub(1)], row[(x + 1).min(width - 1)], above[x], below[x]];
            let own = color(pixel);
            let (mut sharp, mut lightest) = (own, own);
            for neighbor in neighbors.into_iter().filter(|&other| other != background && other != pixel).map(color) {
                // One that is fainter than itself counts for less.
                sharp += (own - neighbor) * (strength / 4.0 * (neighbor.w / own.w).min(1.0));
                lightest = lightest.max(neighbor);
            }
            image.pixels[y * width + x] =
                (sharp.min(lightest).with_w(own.w) + 0.5).to_array().map(|channel| channel as u8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_line_darkens_and_what_is_beside_it_stays() {
        let gray = |value: u8| [value, value, value, 255];
        let lined = |side: usize| {
            let mut image = Image::filled(side, side, gray(200));
            image.pixels.iter_mut().skip(5).step_by(side).for_each(|pixel| *pixel = gray(100));
            sharpen(&mut image, [0; 4]);
            image.pixels[3 * side + 4..][..3].to_vec()
        };
        // Two of its four neighbors are 100 lighter: 100 - 0.7 * 50.
        assert_eq!(lined(28), [200, 65, 200].map(gray));
        assert_eq!(lined(192), [200, 100, 200].map(gray));
    }
}
