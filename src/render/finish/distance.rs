//! Grows a silhouette by a distance, to a fraction of a pixel, so that its edge does not crawl as the figure moves.
//!
//! The true edge lies about (alpha − ½) beyond the middle of a pixel on it. So the distance from a point to the
//! silhouette is the least, over those pixels, of |point − pixel| + ½ − alpha. Each is stamped as a cone.

use std::ops::Range;

use glam::Vec2;

use crate::base::Image;

/// Distances are counted in this many steps to a cell.
const STEPS: f32 = 255.0;
const FAR: i16 = i16::MAX;
/// The widest cone, in cells. For a wider one the cells are made larger: distances interpolate well.
const MOST_RADIUS: f32 = 28.0;
/// The cells that one vector instruction takes.
const RUN: usize = 8;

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
    // With a margin, so that no cone needs cutting.
    let stride = width + cone.runs * RUN;
    let mut padded = vec![FAR; stride * (height + 2 * cone.radius)];
    let start = |y: usize| (y + cone.radius) * stride + cone.radius;
    let row = |y: usize| &coverage[y.min(height - 1) * width..][..width];
    let mut edges = vec![false; width];
    for y in (0..height).filter(|&y| row(y).iter().fold(0, |any, cover| any | cover) > 0) {
        let own = row(y);
        for (distance, &cover) in padded[start(y)..].iter_mut().zip(own) {
            *distance = (*distance).min(if cover >= 128 { 127 - i16::from(cover) } else { FAR });
        }
        edges.fill(false);
        mark_edges(&mut edges, own, row(y.saturating_sub(1)));
        mark_edges(&mut edges, own, row(y + 1));
        mark_edges(&mut edges, own, &own[1..]);
        mark_edges(&mut edges[1..], &own[1..], own);
        for x in (0..width).filter(|&x| edges[x]) {
            // Toward a fuller cell inside, that cell or one beyond it is nearer, so that half of the cone is left out.
            let half = |before: u8, after: u8| {
                let [before, after] = [before, after].map(|other| usize::from(other >= own[x].max(128)));
                before * cone.radius..(2 - after) * cone.radius + 1
            };
            let columns = half(own[x.saturating_sub(1)], own[(x + 1).min(width - 1)]);
            let rows = half(row(y.saturating_sub(1))[x], row(y + 1)[x]);
            cone.stamp(&mut padded[y * stride + x..], stride, [columns, rows], 127 - i16::from(own[x]));
        }
    }
    (0..height).map(|y| &padded[start(y)..][..width]).collect::<Vec<_>>().concat()
}

/// A cell inside is outdone by one outside it, if that has any cover to speak of.
fn mark_edges(edges: &mut [bool], covers: &[u8], beside: &[u8]) {
    for ((is_edge, &cover), &other) in edges.iter_mut().zip(covers).zip(beside) {
        *is_edge |= if cover >= 128 { other < 32 } else { (cover > 0) & (other >= 128) };
    }
}

/// The distance from its middle to each cell of a square, whose rows are lengthened to whole runs.
struct Cone {
    radius: usize,
    runs: usize,
    heights: Vec<i16>,
}

impl Cone {
    fn new(reach: f32) -> Self {
        let radius = reach as usize;
        let runs = (2 * radius + 1).div_ceil(RUN);
        let (width, rows) = (runs * RUN, 2 * radius + 1);
        let height = |cell: usize| (Vec2::new((cell % width) as f32, (cell / width) as f32) - radius as f32).length();
        Self { radius, runs, heights: (0..width * rows).map(|cell| (height(cell) * STEPS + 0.5) as i16).collect() }
    }

    /// `distances` start at its top left corner. At least the given columns and rows of it are stamped.
    fn stamp(&self, distances: &mut [i16], stride: usize, [columns, rows]: [Range<usize>; 2], raised: i16) {
        let columns = columns.start / RUN * RUN..columns.end.next_multiple_of(RUN);
        for row in rows {
            let heights = self.heights[row * self.runs * RUN..][columns.clone()].as_chunks::<RUN>().0;
            for (run, heights) in
                distances[row * stride..][columns.clone()].as_chunks_mut::<RUN>().0.iter_mut().zip(heights)
            {
                for cell in 0..RUN {
                    run[cell] = run[cell].min(heights[cell] + raised);
                }
            }
        }
    }
}
