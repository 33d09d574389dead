//! Grows a silhouette by a distance, to a fraction of a pixel, so that its edge does not crawl as the figure moves.
//!
//! The true edge lies about (alpha − ½) beyond the middle of a pixel on it. So the distance from a point to the
//! silhouette is the least, over those pixels, of |point − pixel| + ½ − alpha. Each is stamped as a cone.

use glam::Vec2;

use crate::base::Image;

/// Distances are counted in this many steps to a cell.
const STEPS: f32 = 255.0;
const FAR: i16 = i16::MAX;
/// The widest cone, in cells. For a wider one the cells are made larger: distances interpolate well.
const MOST_RADIUS: f32 = 28.0;

/// For each pixel, how much of it is within `radius` pixels of the silhouette, from 0 to 255. The silhouette is where
/// the picture is at least half as opaque as `peak`.
pub fn grown(image: &Image, peak: u8, radius: f32) -> Vec<u8> {
    let cell = (radius / MOST_RADIUS).ceil().max(1.0) as usize;
    let width = image.width.div_ceil(cell);
    let distances = distances(&coverage(image, peak, cell), width, radius / cell as f32 + 2.0);
    if cell == 1 {
        let edge = ((radius + 0.5) * STEPS) as i16;
        return distances.iter().map(|&distance| edge.saturating_sub(distance).clamp(0, 255) as u8).collect();
    }
    let last = Vec2::new(width as f32, (distances.len() / width) as f32) - 1.0;
    let at = |pixel: usize| {
        let center = Vec2::new((pixel % image.width) as f32, (pixel / image.width) as f32) + 0.5;
        let place = (center / cell as f32 - 0.5).clamp(Vec2::ZERO, last);
        let [low, high] = [place, (place + 1.0).min(last)].map(|corner| corner.as_ivec2());
        let share = place - low.as_vec2();
        let [top, bottom] = [low.y, high.y].map(|y| {
            let [left, right] = [low.x, high.x].map(|x| f32::from(distances[y as usize * width + x as usize]));
            left + (right - left) * share.x
        });
        let distance = (top + (bottom - top) * share.y) * cell as f32;
        ((radius + 0.5) * STEPS - distance).clamp(0.0, 255.0) as u8
    };
    (0..image.pixels.len()).map(at).collect()
}

/// The mean alpha of each cell, with `peak` as 255.
fn coverage(image: &Image, peak: u8, cell: usize) -> Vec<u8> {
    if cell == 1 && peak == 255 {
        return image.pixels.iter().map(|pixel| pixel[3]).collect();
    }
    let mut coverage = Vec::new();
    for band in image.pixels.chunks(image.width * cell) {
        for left in (0..image.width).step_by(cell) {
            let columns = left..(left + cell).min(image.width);
            let count = columns.len() * band.len() / image.width;
            let pixels = band.chunks(image.width).flat_map(|row| &row[columns.clone()]);
            let sum: usize = pixels.map(|pixel| usize::from(pixel[3])).sum();
            coverage.push((sum * 255 / (count * usize::from(peak))).min(255) as u8);
        }
    }
    coverage
}

/// Exact out to `reach` cells, and no less than that beyond.
fn distances(coverage: &[u8], width: usize, reach: f32) -> Vec<i16> {
    let height = coverage.len() / width;
    let cone = Cone::new(reach);
    let mut distances: Vec<i16> =
        coverage.iter().map(|&cover| if cover >= 128 { 127 - i16::from(cover) } else { FAR }).collect();
    let row = |y: usize| &coverage[y.min(height - 1) * width..][..width];
    for y in 0..height {
        let [above, own, below] = [y.saturating_sub(1), y, y + 1].map(row);
        for (x, &cover) in own.iter().enumerate().filter(|(_, cover)| **cover > 0) {
            let around = [above[x], below[x], own[x.saturating_sub(1)], own[(x + 1).min(width - 1)]];
            // A cell inside is outdone by one outside it, if that has any cover to speak of.
            let is_edge = around.iter().any(|&other| if cover >= 128 { other < 32 } else { other >= 128 });
            if is_edge {
                cone.stamp(&mut distances, width, [x, y], 127 - i16::from(cover));
            }
        }
    }
    distances
}

/// The distance from its middle to each cell of a square.
struct Cone {
    radius: usize,
    heights: Vec<i16>,
}

impl Cone {
    fn new(reach: f32) -> Self {
        let radius = reach as usize;
        let side = 2 * radius + 1;
        let height = |cell: usize| (Vec2::new((cell % side) as f32, (cell / side) as f32) - radius as f32).length();
        Self { radius, heights: (0..side * side).map(|cell| (height(cell) * STEPS + 0.5) as i16).collect() }
    }

    fn stamp(&self, distances: &mut [i16], width: usize, [x, y]: [usize; 2], raised: i16) {
        let side = 2 * self.radius + 1;
        let columns = x.saturating_sub(self.radius)..(x + self.radius + 1).min(width);
        let skipped = [x, y].map(|middle| self.radius.saturating_sub(middle));
        let rows = distances[y.saturating_sub(self.radius) * width..].chunks_exact_mut(width);
        for (row, heights) in rows.zip(self.heights[skipped[1] * side..].chunks_exact(side)) {
            for (distance, &height) in row[columns.clone()].iter_mut().zip(&heights[skipped[0]..]) {
                *distance = (*distance).min(height + raised);
            }
        }
    }
}
