//! Meshes the zero surface of a distance field: one vertex in each grid cell that it crosses.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::Bounds;

/// Cells along the side of a block. Only blocks near the surface are sampled.
const BLOCK: i32 = 6;
const CORNERS: usize = BLOCK as usize + 1;
/// The corners of a cell that each edge joins. A corner's bits are its x, y and z.
const EDGES: [[i32; 2]; 12] =
    [[0, 1], [0, 2], [0, 4], [1, 3], [1, 5], [2, 3], [2, 6], [3, 7], [4, 5], [4, 6], [5, 7], [6, 7]];

/// A field that can be narrowed to the part of it that matters near a point.
pub(super) trait Field: Sync + Sized {
    /// The field as seen within a ball, or nothing if the surface cannot pass through it.
    fn near(&self, center: Vec3, radius: f32) -> Option<Self>;
    /// The signed distance, and the unit vector along which it grows.
    fn at(&self, point: Vec3) -> (f32, Vec3);
    /// The share of a distance outside that is surely free of the surface.
    fn sure_share(&self) -> f32;
}

struct CrossedCell {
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
    let cells: Vec<CrossedCell> =
        blocks.par_iter().flat_map_iter(|&block| mesh_block(field, block * BLOCK, cell)).collect();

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

fn mesh_block(field: &impl Field, origin: IVec3, cell: f32) -> Vec<CrossedCell> {
    let half = BLOCK as f32 / 2.0;
    let Some(field) = field.near((origin.as_vec3() + half) * cell, (half * 3f32.sqrt() + 0.5) * cell) else {
        return Vec::new();
    };
    let point = |index: IVec3| (origin + index).as_vec3() * cell;
    let mut values = [[[f32::NAN; CORNERS]; CORNERS]; CORNERS];
    let mut value = |index: IVec3| {
        let known = &mut values[index.z as usize][index.y as usize][index.x as usize];
        if known.is_nan() {
            *known = field.at(point(index)).0;
        }
        *known
    };
    let rows = inside_corners(&mut value, field.sure_share() / cell);
    let mut cells = Vec::new();
    for (y, z) in (0..BLOCK as usize).flat_map(|z| (0..BLOCK as usize).map(move |y| (y, z))) {
        for x in 0..BLOCK {
            let pair = |row: u8| row >> x & 3;
            let inside = pair(rows[z][y])
                | pair(rows[z][y + 1]) << 2
                | pair(rows[z + 1][y]) << 4
                | pair(rows[z + 1][y + 1]) << 6;
            if inside == 0 || inside == u8::MAX {
                continue;
            }
            let index = IVec3::new(x, y as i32, z as i32);
            let is_inside = |corner: i32| inside >> corner & 1 != 0;
            let mut sum = Vec3::ZERO;
            let mut count = 0.0;
            for edge in EDGES.into_iter().filter(|&[from, to]| is_inside(from) != is_inside(to)) {
                let [from, to] = edge.map(|corner| index + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
                let share = value(from) / (value(from) - value(to));
                sum += point(from).lerp(point(to), if share > 0.0 { share.min(1.0) } else { 0.0 });
                count += 1.0;
            }
            // The mean crossing lies a little inside a curved surface; Newton's method puts it back on.
            let position = (0..2).fold(sum / count, |position, _| {
                let (distance, outward) = field.at(position);
                position - outward * distance.clamp(-cell / 2.0, cell / 2.0)
            });
            let crosses = [1, 2, 4].map(|corner| is_inside(corner) != is_inside(0));
            cells.push(CrossedCell { index: origin + index, position, is_inside: is_inside(0), crosses });
        }
    }
    cells
}

/// For each row along x, a bit for each corner that is inside. Corners that are surely outside are passed over.
fn inside_corners(mut value: impl FnMut(IVec3) -> f32, cells_per_unit: f32) -> [[u8; CORNERS]; CORNERS] {
    let mut rows = [[0u8; CORNERS]; CORNERS];
    for (z, rows) in (0..).zip(&mut rows) {
        for (y, row) in (0..).zip(rows) {
            let mut x = 0;
            while x <= BLOCK {
                let distance = value(IVec3::new(x, y, z));
                *row |= u8::from(distance < 0.0) << x;
                x += 1 + ((distance * cells_per_unit) as i32).clamp(0, BLOCK);
            }
        }
    }
    rows
}
