//! A box of cubic cells around a model. "Grid space" has one unit to a cell, and cell (0, 0, 0) spans 0 to 1.

use glam::{IVec3, Vec3};

use crate::base::Bounds;

/// The most cells along the longest side, and about the most in all. A finger is then a cell or two thick.
const MOST_ALONG: f32 = 176.0;
const MOST_CELLS: f32 = 1.1e6;
/// Empty cells on every side, so that each solid cell has all its neighbors.
const MARGIN: i32 = 2;
/// The sizes of model whose lengths can be squared in an `f32`.
const SIZES: std::ops::Range<f32> = 1e-12..1e12;

#[derive(Clone, Copy)]
pub struct Grid {
    corner: Vec3,
    /// The side of a cell, in the model's units.
    cell: f32,
    pub size: IVec3,
}

impl Grid {
    /// `detail` is 1 for the usual cells, and less for larger ones. There is no grid around nothing, or a point.
    pub fn around(bounds: Bounds, detail: f32) -> Option<Self> {
        let longest = bounds.size().max_element();
        if !SIZES.contains(&longest) {
            return None;
        }
        let shape = bounds.size() / longest;
        let cell = longest * libm::cbrtf(shape.element_product() / MOST_CELLS).max(1.0 / MOST_ALONG) / detail;
        // An odd number of cells about the middle, so that a symmetric model has symmetric cells.
        let size = 2 * ((bounds.size() / cell / 2.0).round().as_ivec3() + MARGIN) + 1;
        Some(Self { corner: bounds.center() - size.as_vec3() * cell / 2.0, cell, size })
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    /// From the model's space.
    pub fn place(&self, point: Vec3) -> Vec3 {
        (point - self.corner) / self.cell
    }

    pub fn in_model(&self, point: Vec3) -> Vec3 {
        self.corner + point * self.cell
    }

    /// What is added to an index to move one cell along each axis.
    pub fn strides(&self) -> [usize; 3] {
        [1, self.size.x, self.size.x * self.size.y].map(|stride| stride as usize)
    }

    pub fn offset(&self, step: IVec3) -> isize {
        (step.x + self.size.x * (step.y + self.size.y * step.z)) as isize
    }

    /// The cell that holds a point. One that is outside gets a cell of the margin.
    pub fn index(&self, point: Vec3) -> usize {
        self.offset(point.as_ivec3().clamp(IVec3::ZERO, self.size - 1)) as usize
    }

    /// The cell that holds a point of the surface, which rounding cannot put in the margin's outer layer.
    pub fn inner_index(&self, point: Vec3) -> usize {
        self.offset(point.as_ivec3().clamp(IVec3::ONE, self.size - 2)) as usize
    }

    pub fn coordinates(&self, index: usize) -> IVec3 {
        let index = index as i32;
        IVec3::new(index % self.size.x, index / self.size.x % self.size.y, index / (self.size.x * self.size.y))
    }

    /// The first cell of every line of cells along an axis.
    pub fn lines(&self, axis: usize) -> impl Iterator<Item = usize> + use<> {
        let strides = self.strides();
        let [inner, outer] = [[1, 2], [0, 2], [0, 1]][axis];
        let size = self.size.to_array().map(|count| count as usize);
        (0..size[outer])
            .flat_map(move |far| (0..size[inner]).map(move |near| near * strides[inner] + far * strides[outer]))
    }
}
