//! Draws shut eyes for a face that has none.

use glam::Vec2;
use resvg::tiny_skia::{FillRule, LineJoin, Paint, PathBuilder, Stroke, Transform};

use super::regions::Region;
use crate::art::{Raster, blank_pixmap, to_image};

/// Pixels across the picture that the lids are drawn in.
const SIDE: f32 = 512.0;
/// As shares of an eye's width: the line's thickness at its ends and in its middle, and how far its middle sags.
const END_THICKNESS: f32 = 0.05;
const THICKNESS: f32 = 0.13;
const SAG: f32 = 0.2;
/// A column is between two features if it has under this share of the points of the fullest.
const THIN: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lids {
    /// They curve down, as in a blink or in sleep.
    Resting,
    /// They arch up.
    Smiling,
}

/// The two features of a pair, without any thin line that joins them; or one, if it is nowhere thin in its middle.
pub fn split_pair(both: &Region, spacing: f32) -> Vec<Region> {
    let left = both.low().x;
    let column = |point: Vec2| ((point.x - left) / spacing).round() as usize;
    let mut counts = vec![0.0; column(both.high()) + 1];
    both.0.iter().for_each(|&point| counts[column(point)] += 1.0);
    let thin = THIN * counts.iter().copied().fold(0.0, f32::max);
    let middle = counts.len() / 4..counts.len() - counts.len() / 4;
    match middle.min_by(|&a, &b| counts[a].total_cmp(&counts[b])) {
        Some(gap) if counts[gap] < thin => {
            let halves = both.filter(|point| counts[column(point)] >= thin).halves(left + gap as f32 * spacing);
            halves.into_iter().filter(|half| !half.is_empty()).collect()
        }
        _ => vec![both.clone()],
    }
}

/// An arc across each eye, which tapers as a brush stroke does.
pub fn draw_lids(eyes: &[Region], lids: Lids, color: [u8; 4], spacing: f32) -> Option<Raster> {
    let all = Region(eyes.iter().flat_map(|eye| [eye.low(), eye.high()]).collect());
    let margin = 0.25 * all.size().max_element() + 2.0 * spacing;
    let corner = all.low() - margin;
    let extent = all.size() + 2.0 * margin;
    let density = SIDE / extent.max_element();
    let mut pixmap = blank_pixmap((extent.x * density).ceil(), (extent.y * density).ceil()).ok()?;
    let mut paint = Paint::default();
    paint.set_color_rgba8(color[0], color[1], color[2], 255);
    for eye in eyes {
        let width = eye.size().x + spacing;
        let (level, sag) = if lids == Lids::Resting { (0.52, SAG) } else { (0.62, -1.4 * SAG) };
        let ends = Vec2::new(eye.middle().x, eye.low().y + level * eye.size().y);
        // A quadratic curve goes half of the way to its control point.
        let swell = THICKNESS - END_THICKNESS;
        let offsets = [[-0.45, 0.0], [0.0, 2.0 * sag - swell], [0.45, 0.0], [0.0, 2.0 * sag + swell]];
        let [left, upper, right, lower] = offsets.map(|offset| (ends + Vec2::from(offset) * width - corner) * density);
        let mut path = PathBuilder::new();
        path.move_to(left.x, left.y);
        path.quad_to(upper.x, upper.y, right.x, right.y);
        path.quad_to(lower.x, lower.y, left.x, left.y);
        path.close();
        let path = path.finish()?;
        let stroke = Stroke { width: END_THICKNESS * width * density, line_join: LineJoin::Round, ..Stroke::default() };
        pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
    }
    Raster::new(&to_image(&pixmap), corner, density)
}
