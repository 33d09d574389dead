//! Which cells a model fills, although its surface may have holes, overlap itself or be in pieces.

use std::collections::VecDeque;

use super::super::surface::Surface;
use super::grid::Grid;

/// Points of a triangle this many cells apart leave no gap in its cells.
const SPACING: f32 = 0.6;
/// Marks a cell that is solid. The six bits below it say which ways along the axes a triangle in it faces.
const SOLID: u8 = 1 << 6;
/// A triangle faces along an axis if this much of its normal does.
const FACING: f32 = 0.1;

/// The cells that the surface passes through or encloses, joined into one piece.
pub fn solid_cells(surface: &Surface, grid: &Grid) -> Vec<bool> {
    let mut cells = shell(surface, grid);
    // The second round closes what is left between two holes.
    for _ in 0..2 {
        fill_enclosed(&mut cells, grid);
    }
    let mut solid: Vec<bool> = cells.into_iter().map(|cell| cell != 0).collect();
    bridge(&mut solid, grid);
    solid
}

fn facing_bit(axis: usize, is_forward: bool) -> u8 {
    1 << (2 * axis + usize::from(is_forward))
}

fn shell(surface: &Surface, grid: &Grid) -> Vec<u8> {
    let mut cells = vec![0; grid.count()];
    for patch in surface.patches(|point| grid.place(point), SPACING) {
        let axes = (0..3).filter(|&axis| patch.normal[axis].abs() > FACING);
        let marks = axes.fold(SOLID, |marks, axis| marks | facing_bit(axis, patch.normal[axis] > 0.0));
        patch.for_each_point(|point| cells[grid.inner_index(point)] |= marks);
    }
    cells
}

/// What is seen from an empty cell, looking both ways along each axis.
#[derive(Clone, Copy, Default)]
struct View {
    blocked: u8,
    /// The ways that end on the front of a triangle, and on the back of one.
    fronts: u8,
    backs: u8,
    has_floor: bool,
}

impl View {
    /// A hole lets nothing in, and a skirt is solid. The gap between two legs, or under an arm and a cape, stays open.
    fn is_inside(self) -> bool {
        self.blocked == 6 || self.backs >= 4 || self.blocked == 5 && (self.fronts < 3 || !self.has_floor)
    }
}

fn fill_enclosed(cells: &mut [u8], grid: &Grid) {
    let mut views = vec![View::default(); cells.len()];
    for (axis, stride) in grid.strides().into_iter().enumerate() {
        let count = grid.size[axis] as usize;
        for looks_forward in [false, true] {
            let back = facing_bit(axis, looks_forward);
            let front = facing_bit(axis, !looks_forward);
            for start in grid.lines(axis) {
                let mut seen = 0;
                for step in 0..count {
                    let index = start + stride * if looks_forward { count - 1 - step } else { step };
                    if cells[index] != 0 {
                        seen = cells[index];
                    } else if seen != 0 {
                        let view = &mut views[index];
                        view.blocked += 1;
                        view.fronts += u8::from(seen & (front | back) == front);
                        view.backs += u8::from(seen & (front | back) == back);
                        view.has_floor |= axis == 1 && !looks_forward;
                    }
                }
            }
        }
    }
    for (cell, view) in cells.iter_mut().zip(views) {
        if view.is_inside() {
            *cell |= SOLID;
        }
    }
}

/// Joins each piece to the others by the shortest thread of cells, so that a loose hand or hat belongs to something.
fn bridge(solid: &mut [bool], grid: &Grid) {
    const UNSEEN: u32 = u32::MAX;
    let mut left = solid.iter().filter(|&&is_solid| is_solid).count();
    let Some(start) = (0..solid.len()).filter(|&index| solid[index]).nth(left / 2) else { return };
    let mut came_from = vec![UNSEEN; solid.len()];
    came_from[start] = start as u32;
    // Solid cells go to the front, so that a piece is crossed at no cost.
    let mut queue = VecDeque::from([start]);
    while let Some(index) = queue.pop_front() {
        left -= usize::from(solid[index]);
        if left == 0 {
            return;
        }
        for next in grid.strides().into_iter().flat_map(|stride| [index - stride, index + stride]) {
            if came_from[next] != UNSEEN {
                continue;
            }
            came_from[next] = index as u32;
            let at = grid.coordinates(next);
            if solid[next] {
                queue.push_front(next);
                let mut thread = index;
                while !solid[thread] {
                    solid[thread] = true;
                    thread = came_from[thread] as usize;
                }
            } else if at.min_element() > 0 && (grid.size - at).min_element() > 1 {
                queue.push_back(next);
            }
        }
    }
}
