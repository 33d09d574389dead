//! Finds pairs of dark spots that could be eyes, which tell a head from a hat or a tail.

use glam::{IVec2, Vec2, Vec4};

use super::canvas::Canvas;
use super::shape::{Ellipse, ramp};
use crate::art::grid::{ALL_STEPS, Grid, center_of};

/// The radii of the rings that are compared with their middles, in cells: for a whole figure, and for what may be all face.
pub const FIGURE_RINGS: [f32; 5] = [2.0, 3.0, 5.0, 8.0, 13.0];
pub const FACE_RINGS: [f32; 7] = [2.0, 3.0, 5.0, 8.0, 13.0, 18.0, 24.0];
/// How much lighter than a spot its ring must be to count at all, and to count fully.
const CONTRASTS: [f32; 2] = [0.05, 0.3];
/// How many of the strongest spots are paired.
const SPOTS: usize = 60;

struct Spot {
    center: Vec2,
    ring: f32,
    strength: f32,
}

#[derive(Clone, Copy)]
pub struct Eyes {
    pub middle: Vec2,
    /// From one eye to the other.
    pub span: f32,
    /// From 0 to 1.
    pub strength: f32,
    /// From 0 to 1: how much lighter it is between them. The two ends of a wide mouth are joined by dark.
    pub parting: f32,
    /// The radius of the smaller, as a share of the span. Brows are thinner than eyes.
    pub fullness: f32,
}

impl Eyes {
    /// From 0 to 1: how well they would do as the eyes of this head.
    pub fn suit(&self, head: &Ellipse) -> f32 {
        let off_middle = ((self.middle - head.center) / head.radii - 0.1 * Vec2::Y).length_squared();
        let span = self.span / head.radii.x;
        self.strength * ramp(off_middle, [0.7, 0.1]) * ramp(span, [0.2, 0.45]) * ramp(span, [1.5, 1.0])
    }
}

/// The likeliest first.
pub fn find_eyes(canvas: &Canvas, rings: &[f32]) -> Vec<Eyes> {
    let spots = dark_spots(canvas, rings);
    let mut pairs = Vec::new();
    for (index, a) in spots.iter().enumerate() {
        pairs.extend(spots[..index].iter().filter_map(|b| pair(a, b, &canvas.colors)));
    }
    pairs.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    pairs
}

fn color_at(colors: &Grid<Vec4>, point: Vec2) -> Vec4 {
    colors.get(point.as_ivec2()).copied().unwrap_or_default()
}

/// The strongest first, and none within another.
fn dark_spots(canvas: &Canvas, rings: &[f32]) -> Vec<Spot> {
    let directions = ALL_STEPS.map(|step| step.as_vec2().normalize());
    let luma = |point: Vec2| color_at(&canvas.colors, point).x;
    let mut spots = Vec::new();
    for &ring in rings {
        let stride = (ring / 2.5).ceil() as i32;
        let is_tried = |cell: &IVec2| canvas.mask[*cell] && cell.x % stride == 0 && cell.y % stride == 0;
        for center in canvas.mask.cells().filter(is_tried).map(center_of) {
            let inner =
                directions[..4].iter().map(|&direction| luma(center + 0.3 * ring * direction)).sum::<f32>() / 4.0;
            // The darkest place on the ring is let off, since a lid or a brow may touch the eye there.
            let mut darkest = [f32::MAX; 2];
            for outer in directions.map(|direction| luma(center + ring * direction)) {
                darkest = [darkest[0].min(outer), darkest[1].min(darkest[0].max(outer))];
            }
            if darkest[1] - inner > CONTRASTS[0] {
                spots.push(Spot { center, ring, strength: darkest[1] - inner });
            }
        }
    }
    spots.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let mut kept: Vec<Spot> = Vec::new();
    for spot in spots {
        if kept.len() < SPOTS && kept.iter().all(|other| other.center.distance(spot.center) > other.ring.max(spot.ring))
        {
            kept.push(spot);
        }
    }
    kept
}

/// Eyes are about level and of one size, and the face around them is its own mirror image.
fn pair(a: &Spot, b: &Spot, colors: &Grid<Vec4>) -> Option<Eyes> {
    let (middle, half) = (a.center.midpoint(b.center), 0.5 * (b.center - a.center));
    let (span, ring) = (2.0 * half.length(), a.ring.max(b.ring));
    if half.y.abs() > 0.4 * half.x.abs() || ring > 1.8 * a.ring.min(b.ring) || !(1.5 * ring..8.0 * ring).contains(&span)
    {
        return None;
    }
    let down = half.perp() * half.x.signum();
    let places = [(0.4, 0.0), (1.0, 0.0), (0.4, 0.7), (1.0, 0.8), (0.5, 1.4), (0.6, -0.6)];
    let unlike = |(out, below): (f32, f32)| {
        let [left, right] = [out, -out].map(|out| color_at(colors, middle + half * out + down * below));
        ramp(left.distance(right), [0.0, 0.4])
    };
    let symmetry = 1.0 - places.into_iter().map(unlike).sum::<f32>() / places.len() as f32;
    let strength = ramp(a.strength.min(b.strength), CONTRASTS) * symmetry * symmetry;
    let luma = |point: Vec2| color_at(colors, point).x;
    let between = [-0.3, 0.0, 0.3].map(|share| luma(middle + half * share)).into_iter().fold(f32::MAX, f32::min);
    let parting = ramp(between - luma(a.center).min(luma(b.center)), CONTRASTS);
    Some(Eyes { middle, span, strength, parting, fullness: a.ring.min(b.ring) / span })
}
