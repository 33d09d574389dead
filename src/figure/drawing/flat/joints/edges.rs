//! How near each cell is to an edge that runs in each direction.

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::art::grid::Grid;

/// The directions of a line that are told apart, in half a turn.
pub const HEADINGS: usize = 12;
/// The step in color across an edge that has half the full strength.
const HALF_CONTRAST: f32 = 0.09;
/// The share of an edge's strength that is lost with each cell of distance from it.
const FALLOFF: f32 = 0.3;
/// An edge counts for headings up to this many steps from its own.
const HEADING_TOLERANCE: f32 = 2.2;

/// For each heading, from 0 to 255.
pub type Strengths = [u8; HEADINGS];

/// The direction of a line, from 0 to `HEADINGS`. It is measured around a diamond, which is within 5° of the angle.
fn exact_heading(along: Vec2) -> f32 {
    let cosine = along.x / (along.x.abs() + along.y.abs()).max(f32::MIN_POSITIVE);
    (1.0 - cosine * along.y.signum()) * 0.5 * HEADINGS as f32
}

pub fn heading_of(along: Vec2) -> usize {
    (exact_heading(along) + 0.5) as usize % HEADINGS
}

/// The unit vector of a heading.
pub fn direction_of(heading: usize) -> Vec2 {
    let x = 1.0 - 2.0 * heading as f32 / HEADINGS as f32;
    Vec2::new(x, 1.0 - x.abs()).normalize()
}

pub fn edge_strengths(colors: &Grid<Vec4>) -> Grid<Strengths> {
    let tensors = Grid::from_fn(colors.size(), |cell| structure_tensor(colors, cell));
    let mut strengths = Grid::from_fn(colors.size(), |cell| {
        let around = |step: IVec2| tensors.get(cell + step).copied().unwrap_or_default();
        let neighbors = around(IVec2::X) + around(IVec2::NEG_X) + around(IVec2::Y) + around(IVec2::NEG_Y);
        strengths_of(tensors[cell], tensors[cell] + neighbors)
    });
    spread(&mut strengths);
    strengths
}

/// The sums of gx², gy² and gx gy over the channels, where g is the Sobel gradient (Di Zenzo, 1986).
fn structure_tensor(colors: &Grid<Vec4>, cell: IVec2) -> Vec3 {
    let color = |x: i32, y: i32| colors.get(cell + IVec2::new(x, y)).copied().unwrap_or_default();
    let column = |x: i32| (color(x, -1) + 2.0 * color(x, 0) + color(x, 1)) / 4.0;
    let row = |y: i32| (color(-1, y) + 2.0 * color(0, y) + color(1, y)) / 4.0;
    let (gx, gy) = (column(1) - column(-1), row(1) - row(-1));
    Vec3::new(gx.dot(gx), gy.dot(gy), gx.dot(gy))
}

/// The contrast is the cell's own. The direction is that of its neighborhood, which evens out a staircase of pixels.
fn strengths_of(own: Vec3, smoothed: Vec3) -> Strengths {
    let squared_contrast = own.x + own.y;
    let strength = squared_contrast / (squared_contrast + HALF_CONTRAST * HALF_CONTRAST);
    if strength < 0.05 {
        return [0; HEADINGS];
    }
    // (gx² − gy², 2 gx gy) lies at twice the gradient's angle, so the gradient bisects it and the x axis.
    let doubled = Vec2::new(smoothed.x - smoothed.y, 2.0 * smoothed.z).normalize_or(Vec2::X);
    let own_heading = exact_heading((doubled + Vec2::X).normalize_or(Vec2::Y).perp());
    std::array::from_fn(|heading| {
        let turn = (heading as f32 - own_heading).abs();
        let turn = turn.min(HEADINGS as f32 - turn) / HEADING_TOLERANCE;
        (255.0 * strength * (1.0 - turn * turn)) as u8
    })
}

/// Lets each edge count nearby, by the two sweeps of a chamfer transform.
fn spread(strengths: &mut Grid<Strengths>) {
    let last = strengths.size() - 1;
    for sense in [1, -1] {
        for cell in strengths.cells().map(|cell| if sense > 0 { cell } else { last - cell }) {
            for step in [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(-1, 1)] {
                let Some(&behind) = strengths.get(cell - step * sense) else { continue };
                let loss = (255.0 * FALLOFF * step.as_vec2().length()) as u8;
                for (own, other) in strengths[cell].iter_mut().zip(behind) {
                    *own = other.saturating_sub(loss).max(*own);
                }
            }
        }
    }
}
