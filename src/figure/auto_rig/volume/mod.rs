//! The inside of a model, as voxels. All points here are in grid space.

mod fill;
mod geodesic;
mod grid;
mod section;

use glam::{IVec3, Vec3};

use super::surface::Surface;
pub use geodesic::{Front, Seed};
pub use grid::Grid;
pub use section::Section;

/// A solid cell, by its place among the solid cells.
pub type Voxel = usize;

const EMPTY: u32 = u32::MAX;

/// It has at least one voxel, and all its voxels are connected.
pub struct Volume {
    pub grid: Grid,
    /// For each cell, its voxel or [`EMPTY`].
    voxels: Vec<u32>,
    /// For each voxel, its cell.
    cells: Vec<u32>,
    /// To each of the 26 neighbors of a cell: the change of index, and the distance.
    steps: Vec<(isize, f32)>,
    /// For each voxel, the distance from its center to that of the nearest empty cell.
    pub depths: Vec<f32>,
    /// The same, within its horizontal slice.
    pub slice_depths: Vec<f32>,
}

impl Volume {
    /// There is none if the surface has no triangles, or no size that can be worked with.
    pub fn of(surface: &Surface) -> Option<Self> {
        Self::with_detail(surface, 1.0)
    }

    /// `detail` is a factor on the number of cells each way.
    pub fn with_detail(surface: &Surface, detail: f32) -> Option<Self> {
        let grid = Grid::around(surface.bounds(), detail)?;
        let solid = fill::solid_cells(surface, &grid);
        let cells: Vec<u32> = (0..grid.count() as u32).filter(|&cell| solid[cell as usize]).collect();
        let mut voxels = vec![EMPTY; grid.count()];
        for (voxel, &cell) in cells.iter().enumerate() {
            voxels[cell as usize] = voxel as u32;
        }
        let around = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let steps = around.filter(|&step| step != IVec3::ZERO).map(|step| (grid.offset(step), step.as_vec3().length()));

        let mut squares: Vec<u32> = solid.iter().map(|&is_solid| if is_solid { u32::MAX } else { 0 }).collect();
        let mut depths_along = |axes: &[usize]| {
            for &axis in axes {
                squares = nearest_along(&squares, &cells, grid.strides()[axis]);
            }
            cells.iter().map(|&cell| (squares[cell as usize] as f32).sqrt()).collect()
        };
        let slice_depths = depths_along(&[2, 0]);
        let depths = depths_along(&[1]);
        Some(Self { grid, voxels, steps: steps.collect(), cells, depths, slice_depths })
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn center(&self, voxel: Voxel) -> Vec3 {
        self.grid.coordinates(self.cells[voxel] as usize).as_vec3() + 0.5
    }

    fn in_cell(&self, cell: usize) -> Option<Voxel> {
        let voxel = self.voxels[cell];
        (voxel != EMPTY).then_some(voxel as usize)
    }

    pub fn at(&self, point: Vec3) -> Option<Voxel> {
        self.in_cell(self.grid.index(point))
    }

    /// It is 0 outside.
    pub fn depth_at(&self, point: Vec3) -> f32 {
        self.at(point).map_or(0.0, |voxel| self.depths[voxel])
    }

    pub fn slice_depth_at(&self, point: Vec3) -> f32 {
        self.at(point).map_or(0.0, |voxel| self.slice_depths[voxel])
    }

    /// The voxel that holds a point, or else the nearest within some cells along each axis.
    pub fn near(&self, point: Vec3, cells: i32) -> Option<Voxel> {
        self.at(point).or_else(|| {
            let span = || -cells..=cells;
            let steps = span().flat_map(|z| span().flat_map(move |y| span().map(move |x| IVec3::new(x, y, z))));
            let distance = |voxel: &Voxel| self.center(*voxel).distance_squared(point);
            steps.filter_map(|step| self.at(point + step.as_vec3())).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    }

    /// The voxels that touch one, each with its distance.
    pub fn neighbors(&self, voxel: Voxel) -> impl Iterator<Item = (Voxel, f32)> {
        let cell = self.cells[voxel] as usize;
        self.steps
            .iter()
            .filter_map(move |&(step, length)| Some((self.in_cell(cell.wrapping_add_signed(step))?, length)))
    }

    /// How far the solid goes from a point along a unit direction.
    pub fn reach(&self, from: Vec3, direction: Vec3) -> f32 {
        const STEP: f32 = 0.25;
        let most = (self.grid.size.element_sum() as f32 / STEP) as usize;
        let inside = (0..most).take_while(|&step| self.at(from + direction * (step as f32 * STEP)).is_some());
        inside.count() as f32 * STEP
    }
}

/// One pass of an exact Euclidean distance transform, on squared distances. The margin ends every search.
fn nearest_along(squares: &[u32], cells: &[u32], stride: usize) -> Vec<u32> {
    let mut nearest = vec![0; squares.len()];
    for cell in cells.iter().map(|&cell| cell as usize) {
        let mut least = squares[cell];
        let mut step = 1;
        while step * step < least {
            let offset = step as usize * stride;
            least = least.min(squares[cell - offset].min(squares[cell + offset]).saturating_add(step * step));
            step += 1;
        }
        nearest[cell] = least;
    }
    nearest
}
