//! What the fit asks of the picture, worked out once.

use glam::{IVec2, Vec2, Vec3, Vec4Swizzles};

use super::canvas::Canvas;
use super::edges::{Strengths, edge_strengths};
use super::eyes::{Eyes, FIGURE_RINGS, find_eyes};
use super::shape::{greater, lesser, ramp};
use crate::art::grid::{Grid, Mask, SIDE_STEPS, center_of};

/// How many of the likeliest pairs of eyes a head is tried with.
const EYE_PAIRS: usize = 6;
/// How many points of the outline, and of the area within it, a body is measured against.
pub const OUTLINE_PROBES: usize = 192;
pub const AREA_PROBES: usize = 96;
pub const PROBES: usize = OUTLINE_PROBES + AREA_PROBES;

/// How far beyond a limb's side the background is looked for, in cells.
const BESIDE: f32 = 2.0;
/// The radii between which lines inside the figure come to count as a limb's sides. Any one line would pass for both
/// sides of a thinner limb.
const RESOLVED_RADII: [f32; 2] = [1.4, 3.2];

#[derive(Clone, Copy)]
pub struct Cell {
    /// The distance from the outline, which is negative outside the figure.
    pub depth: f32,
    edges: Strengths,
}

impl Cell {
    /// From 0 to 1: whether an edge with this heading passes here.
    pub fn edge(&self, heading: usize) -> f32 {
        f32::from(self.edges[heading]) * (1.0 / 255.0)
    }
}

/// One side of a part, at one place. Each measure is from 0 to 1.
pub struct Side {
    /// Whether the picture has an edge there, of any kind.
    pub drawn: f32,
    /// Whether that edge is the outline.
    pub free: f32,
    /// How far the side lies out in the background.
    pub spill: f32,
}

/// The coordinates are kept apart so that distances to all of them are found with SIMD. The outline's come first.
pub struct Probes {
    pub x: [f32; PROBES],
    pub y: [f32; PROBES],
}

pub struct Evidence {
    pub cells: Grid<Cell>,
    colors: Grid<Vec3>,
    last_cell: Vec2,
    pub probes: Probes,
    pub eyes: Vec<Eyes>,
    /// The corners of the figure.
    pub low: Vec2,
    pub high: Vec2,
}

impl Evidence {
    pub fn of(canvas: &Canvas) -> Option<Self> {
        let (low, high) = canvas.bounds()?;
        let mask = &canvas.mask;
        let (inward, outward) = (mask.inverse().distances(), mask.distances());
        let edges = edge_strengths(&canvas.colors);
        let cells = Grid::from_fn(mask.size(), |cell| {
            let depth = if mask[cell] { inward[cell] - 0.5 } else { 0.5 - outward[cell] };
            Cell { depth, edges: edges[cell] }
        });
        // A hand or a foot that is a little off its mark still has the mark's color.
        let colors = mask.nearest()?.map(|&cell| canvas.colors[cell].xyz() / canvas.colors[cell].w.max(0.01));
        let last_cell = (mask.size() - 1).as_vec2();
        Some(Self {
            cells,
            colors,
            last_cell,
            probes: probes_of(mask),
            eyes: find_eyes(canvas, &FIGURE_RINGS).into_iter().take(EYE_PAIRS).collect(),
            low,
            high,
        })
    }

    #[inline]
    fn cell_near(&self, point: Vec2) -> IVec2 {
        // Adding 2²³ leaves the nearest whole number in a float's low bits, at a third of the cost of a cast.
        let floor = |value: f32, last: f32| (lesser(greater(value - 0.5, 0.0), last) + 8_388_608.0).to_bits() as u16;
        IVec2::new(floor(point.x, self.last_cell.x).into(), floor(point.y, self.last_cell.y).into())
    }

    pub fn at(&self, point: Vec2) -> &Cell {
        &self.cells[self.cell_near(point)]
    }

    pub fn color(&self, point: Vec2) -> Vec3 {
        self.colors[self.cell_near(point)]
    }

    pub fn height(&self) -> f32 {
        self.high.y - self.low.y
    }

    /// The center and the radius of the largest disc inside the figure.
    pub fn largest_disc(&self) -> (Vec2, f32) {
        let depth = |cell: IVec2| self.cells[cell].depth;
        let deepest = self.cells.cells().max_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or_default();
        (center_of(deepest), depth(deepest))
    }

    /// The side at `radius` from a point on a part's axis. `heading` is the side's own.
    #[inline]
    pub fn side(&self, axis: Vec2, outward: Vec2, radius: f32, heading: usize) -> Side {
        let on = self.at(axis + outward * radius);
        let beside = self.at(axis + outward * (radius + BESIDE));
        let free = ramp(-beside.depth, [-1.0, 1.0]) * ramp(on.depth, [-3.5, -1.0]);
        let drawn = on.edge(heading) * ramp(radius, RESOLVED_RADII).max(free);
        Side { drawn, free, spill: ramp(-on.depth, [0.5, 5.0]) }
    }
}

fn probes_of(mask: &Mask) -> Probes {
    let area: Vec<IVec2> = mask.cells().filter(|&cell| mask[cell]).collect();
    // A cell counts once for each open side, so that a thin line has as much outline as a thick limb.
    let open_sides =
        |cell: IVec2| SIDE_STEPS.into_iter().filter(move |&step| !mask.has(cell + step)).map(move |_| cell);
    let outline: Vec<IVec2> = area.iter().copied().flat_map(open_sides).collect();
    let points = [spread_evenly(&outline, OUTLINE_PROBES), spread_evenly(&area, AREA_PROBES)].concat();
    Probes { x: std::array::from_fn(|index| points[index].x), y: std::array::from_fn(|index| points[index].y) }
}

/// Picks cells at even steps along a Z-order curve, which keeps neighbors together and so leaves no region out.
fn spread_evenly(cells: &[IVec2], count: usize) -> Vec<Vec2> {
    let z_order =
        |cell: &IVec2| (0..8).map(|bit| (cell.x >> bit & 1 | (cell.y >> bit & 1) << 1) << (2 * bit)).sum::<i32>();
    let mut cells = cells.to_vec();
    cells.sort_by_cached_key(z_order);
    (0..count).map(|index| center_of(cells[(2 * index + 1) * cells.len() / (2 * count)])).collect()
}
