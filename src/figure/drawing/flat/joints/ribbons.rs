//! Ribbons: stretches of the picture with an edge on each side, which limbs may follow.

use glam::{IVec2, Vec2};

use super::edges::{HEADINGS, direction_of, heading_of};
use super::evidence::Evidence;
use super::shape::ramp;
use crate::art::grid::{Grid, center_of};

/// The half-widths that are tried, in cells.
const RADII: [f32; 8] = [1.0, 2.5, 3.5, 5.0, 6.5, 8.5, 11.0, 14.0];
/// Ribbons are measured once in each square of this many cells.
const STRIDE: i32 = 2;
/// Joints are tried once in each square of this many ribbons.
const NODE_SPACING: i32 = 3;
/// The strength of the background, where a ribbon has from 0 to 1.
const BACKGROUND: f32 = -1.5;
/// It is reached this many cells out, since a straight bone strays a little from a thin, curved line.
const STRAY: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Ribbon {
    pub strength: f32,
    pub radius: f32,
}

pub struct Ribbons {
    ribbons: Grid<[Ribbon; HEADINGS]>,
    /// The places where a joint may be, which lie along the middles of ribbons.
    pub nodes: Vec<Vec2>,
}

impl Ribbons {
    pub fn of(evidence: &Evidence) -> Self {
        // The deepest cell stands for its square, so that no thin line is stepped over.
        let points = Grid::from_fn(evidence.cells.size() / STRIDE, |square| {
            let points = square_at(square, STRIDE).map(center_of);
            points.max_by(|&a, &b| evidence.at(a).depth.total_cmp(&evidence.at(b).depth)).unwrap_or_default()
        });
        let ribbons = points.map(|&point| std::array::from_fn(|heading| best_ribbon(evidence, point, heading)));
        let strengths = ribbons.map(|all| all.iter().map(|ribbon| ribbon.strength).fold(BACKGROUND, f32::max));
        let nodes = Grid::from_fn(ribbons.size() / NODE_SPACING, |square| {
            let inside = square_at(square, NODE_SPACING).filter(|&cell| strengths[cell] >= 0.0);
            inside.max_by(|&a, &b| strengths[a].total_cmp(&strengths[b])).map(|cell| points[cell])
        });
        Self { ribbons, nodes: nodes.values().iter().flatten().copied().collect() }
    }

    /// The mean ribbon along a bone.
    pub fn along(&self, from: Vec2, to: Vec2) -> Ribbon {
        let heading = heading_of(to - from);
        let mut mean = Ribbon { strength: 0.0, radius: 0.0 };
        for place in [0.25, 0.5, 0.75, 0.95] {
            let cell = (from.lerp(to, place) / STRIDE as f32).as_ivec2().clamp(IVec2::ZERO, self.ribbons.size() - 1);
            mean.strength += 0.25 * self.ribbons[cell][heading].strength;
            mean.radius += 0.25 * self.ribbons[cell][heading].radius;
        }
        mean
    }
}

fn square_at(square: IVec2, side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |index| square * side + IVec2::new(index % side, index / side))
}

fn best_ribbon(evidence: &Evidence, point: Vec2, heading: usize) -> Ribbon {
    let cell = evidence.at(point);
    if cell.depth < 0.0 {
        return Ribbon { strength: BACKGROUND * ramp(-cell.depth, [0.0, STRAY]), radius: RADII[0] };
    }
    let mut best = Ribbon { strength: 0.0, radius: cell.depth.clamp(RADII[0], RADII[3]) };
    let across = direction_of(heading).perp();
    for radius in RADII.into_iter().take_while(|&radius| radius < cell.depth + 2.0) {
        let [a, b] = [across, -across].map(|outward| evidence.side(point, outward, radius, heading));
        let drawn = 0.25 * (a.drawn + b.drawn) + 0.5 * a.drawn.min(b.drawn);
        let split = cell.edge(heading) * (1.0 - a.free * b.free);
        let strength = drawn * (0.7 + 0.15 * (a.free + b.free)) * (1.0 - 0.4 * split);
        if strength > best.strength {
            best = Ribbon { strength, radius };
        }
    }
    best
}
