//! Meshes the zero surface of a distance field: one vertex in each grid cell that it crosses.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::Bounds;

/// Cells along the side of a block. Only blocks near the surface are sampled.
const BLOCK: i32 = 6;
const CORNERS: usize = BLOCK as usize + 1;

/// A field that can be narrowed to the part of it that matters near a point.
pub(super) trait Field: Sync + Sized {
    /// The field as seen within a ball, or nothing if the surface cannot pass through it.
    fn near(&self, center: Vec3, radius: f32) -> Option<Self>;
    /// The signed distance, and the unit vector along which it grows.
    fn at(&self, point: Vec3) -> (f32, Vec3);
}

struct Cell {
    index: IVec3,
    position: Vec3,
    /// Whether the low corner is inside, and whether the surface crosses the edge from it along each axis.
    is_inside: bool,
    crosses: [bool; 3],
}

/// Positions on the surface, and triangles over them. The grid is symmetric about the origin.
pub(super) fn mesh(field: &impl Field, bounds: Bounds, cell: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let block_of = |point: Vec3| (point / (cell * BLOCK as f32)).floor().as_ivec3();
    let (low, high) = (block_of(bounds.min - cell), block_of(bounds.max + cell));
    let blocks: Vec<IVec3> = grid(high - low + 1).map(|offset| low + offset).collect();
    let cells: Vec<Cell> = blocks.par_iter().flat_map_iter(|&block| mesh_block(field, block * BLOCK, cell)).collect();

    let vertex_of: FxHashMap<IVec3, u32> = cells.iter().zip(0..).map(|(cell, vertex)| (cell.index, vertex)).collect();
    let mut triangles = Vec::with_capacity(2 * cells.len());
    for (cell, axis) in
        cells.iter().flat_map(|cell| (0..3).filter(|&axis| cell.crosses[axis]).map(move |axis| (cell, axis)))
    {
        let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
        let around = [IVec3::ZERO, u, u + v, v].map(|back| vertex_of.get(&(cell.index - back)).copied());
        let [Some(a), Some(b), Some(c), Some(d)] = around else { continue };
        let (b, d) = if cell.is_inside { (b, d) } else { (d, b) };
        let span = |from: u32, to: u32| cells[from as usize].position.distance_squared(cells[to as usize].position);
        triangles.extend(if span(a, c) <= span(b, d) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] });
    }
    (cells.iter().map(|cell| cell.position).collect(), triangles)
}

fn grid(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec3::new(x, y, z))))
}

fn mesh_block(field: &impl Field, origin: IVec3, cell: f32) -> Vec<Cell> {
    let half = BLOCK as f32 / 2.0;
    let Some(field) = field.near((origin.as_vec3() + half) * cell, (half * 3f32.sqrt() + 0.5) * cell) else {
        return Vec::new();
    };
    let point = |index: IVec3| (origin + index).as_vec3() * cell;
    let values: Vec<f32> = grid(IVec3::splat(BLOCK + 1)).map(|index| field.at(point(index)).0).collect();
    let value = |index: IVec3| values[(index.z as usize * CORNERS + index.y as usize) * CORNERS + index.x as usize];
    let offset = |corner: usize| IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2);

    let mesh_cell = |index: IVec3| {
        let corners: [f32; 8] = std::array::from_fn(|corner| value(index + offset(corner)));
        let is_inside = corners.map(|value| value < 0.0);
        if is_inside == [is_inside[0]; 8] {
            return None;
        }
        let edges = (0..8)
            .flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)))
            .filter(|&(from, to)| is_inside[from] != is_inside[to]);
        let (sum, count) = edges.fold((Vec3::ZERO, 0.0), |(sum, count), (from, to)| {
            let share = corners[from] / (corners[from] - corners[to]);
            (sum + point(index + offset(from)).lerp(point(index + offset(to)), share), count + 1.0)
        });
        // The mean crossing lies a little inside a curved surface; Newton's method puts it back on.
        let position = (0..2).fold(sum / count, |position, _| {
            let (distance, outward) = field.at(position);
            position - outward * distance.clamp(-cell / 2.0, cell / 2.0)
        });
        let crosses = [1, 2, 4].map(|corner| is_inside[corner] != is_inside[0]);
        Some(Cell { index: origin + index, position, is_inside: is_inside[0], crosses })
    };
    grid(IVec3::splat(BLOCK)).filter_map(mesh_cell).collect()
}
