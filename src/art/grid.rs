//! A value for each pixel of a picture, and the measures of shape that cutting out and rigging share.

use std::ops::{Index, IndexMut};

use glam::{IVec2, Vec2};

use crate::base::Image;

/// Rows from the top. The center of the cell at (x, y) is the point (x + 0.5, y + 0.5).
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    size: IVec2,
    cells: Vec<T>,
}

/// Which cells belong to a shape.
pub type Mask = Grid<bool>;

/// The steps to the cells that share a side with one, and to those that share a side or a corner.
pub const SIDE_STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
pub const ALL_STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

pub fn center_of(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

pub fn cell_at(point: Vec2) -> IVec2 {
    point.floor().as_ivec2()
}

/// Row after row.
fn cells_within(size: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

impl<T> Grid<T> {
    pub fn from_fn(size: IVec2, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut cells = Vec::with_capacity(size.max(IVec2::ZERO).element_product() as usize);
        for y in 0..size.y {
            cells.extend((0..size.x).map(|x| value(IVec2::new(x, y))));
        }
        Self { size, cells }
    }

    pub fn filled(size: IVec2, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, cells: vec![value; size.element_product() as usize] }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn values(&self) -> &[T] {
        &self.cells
    }

    /// Row after row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + Clone + use<T> {
        cells_within(self.size)
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.cmplt(self.size).all()
    }

    pub fn get(&self, cell: IVec2) -> Option<&T> {
        self.contains(cell).then(|| &self[cell])
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(change).collect() }
    }

    /// The cells of each connected region of one kind, in the order of their first cells. Those of no kind are left out.
    pub fn regions<K: Copy + PartialEq>(&self, steps: &[IVec2], kind: impl FnMut(&T) -> Option<K>) -> Vec<Vec<IVec2>> {
        let mut unseen = self.map(kind);
        let mut regions = Vec::new();
        for start in self.cells() {
            let own @ Some(_) = unseen[start].take() else { continue };
            let mut region = vec![start];
            let mut visited = 0;
            while let Some(&cell) = region.get(visited) {
                visited += 1;
                for next in steps.iter().map(|&step| cell + step) {
                    if unseen.get(next) == Some(&own) {
                        unseen[next] = None;
                        region.push(next);
                    }
                }
            }
            regions.push(region);
        }
        regions
    }
}

impl<T> Index<IVec2> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: IVec2) -> &T {
        &self.cells[(cell.y * self.size.x + cell.x) as usize]
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: IVec2) -> &mut T {
        &mut self.cells[(cell.y * self.size.x + cell.x) as usize]
    }
}

impl Grid<[u8; 4]> {
    pub fn of_image(image: &Image) -> Self {
        Self { size: IVec2::new(image.width as i32, image.height as i32), cells: image.pixels.clone() }
    }

    pub fn into_image(self) -> Image {
        Image { width: self.size.x as usize, height: self.size.y as usize, pixels: self.cells }
    }
}

impl Mask {
    /// False beyond the grid.
    pub fn has(&self, cell: IVec2) -> bool {
        self.contains(cell) && self[cell]
    }

    pub fn inverse(&self) -> Self {
        self.map(|&is_in| !is_in)
    }

    /// The cells of each connected piece, in the order of their first cells.
    pub fn pieces(&self, steps: &[IVec2]) -> Vec<Vec<IVec2>> {
        self.regions(steps, |&is_in| is_in.then_some(()))
    }

    /// For each cell, the nearest that is in the shape; nothing if the shape is empty.
    ///
    /// The squared distance is a sum of one term for each axis. So the nearest is first found within each column, and
    /// then each row takes the best of those (Felzenszwalb and Huttenlocher, 2012).
    pub fn nearest(&self) -> Option<Grid<IVec2>> {
        let mut rows = self.map(|_| None::<i32>);
        for cell in self.cells() {
            rows[cell] = if self[cell] { Some(cell.y) } else { rows.get(cell - IVec2::Y).copied().flatten() };
        }
        for cell in self.cells().map(|cell| cell.with_y(self.size.y - 1 - cell.y)) {
            let below = rows.get(cell + IVec2::Y).copied().flatten();
            rows[cell] = rows[cell].into_iter().chain(below).min_by_key(|row| (row - cell.y).abs());
        }
        let mut cells = Vec::with_capacity(self.cells.len());
        for y in 0..self.size.y {
            let candidates = (0..self.size.x).filter_map(|x| Some(IVec2::new(x, rows[IVec2::new(x, y)]?)));
            let envelope = lower_envelope(candidates, y);
            let mut current = 0;
            for x in 0..self.size.x {
                while envelope.get(current + 1).is_some_and(|&(_, from)| from < f64::from(x)) {
                    current += 1;
                }
                cells.push(envelope.get(current)?.0);
            }
        }
        Some(Grid { size: self.size, cells })
    }

    /// From each cell's center to that of the nearest in the shape; infinite if the shape is empty.
    pub fn distances(&self) -> Grid<f32> {
        match self.nearest() {
            Some(nearest) => Grid::from_fn(self.size, |cell| (nearest[cell] - cell).as_vec2().length()),
            None => self.map(|_| f32::INFINITY),
        }
    }

    /// The shape with all cells within a distance of it.
    pub fn grown(&self, radius: f32) -> Self {
        self.distances().map(|&distance| distance <= radius)
    }

    /// The shape without its cells that are within a distance of one outside it. The grid's edge does not count.
    pub fn shrunk(&self, radius: f32) -> Self {
        self.inverse().distances().map(|&distance| distance > radius)
    }
}

/// Of some cells from left to right, those that are the nearest somewhere along row `y`, each with the x from which it is.
fn lower_envelope(candidates: impl Iterator<Item = IVec2>, y: i32) -> Vec<(IVec2, f64)> {
    // The squared distance from (x, y) to p is x² − 2 x p.x + offset(p), so two cells tie where those lines cross.
    let offset = |cell: IVec2| (cell - IVec2::new(0, y)).as_dvec2().length_squared();
    let mut envelope: Vec<(IVec2, f64)> = Vec::new();
    for cell in candidates {
        let mut from = f64::NEG_INFINITY;
        while let Some(&(last, last_from)) = envelope.last() {
            from = (offset(cell) - offset(last)) / f64::from(2 * (cell.x - last.x));
            if from > last_from {
                break;
            }
            envelope.pop();
        }
        envelope.push((cell, from));
    }
    envelope
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_those_of_a_search_of_all_cells() {
        let mask = Mask::from_fn(IVec2::new(31, 23), |cell| (cell.x * cell.x * 7 + cell.y * 13) % 41 == 0);
        let distances = mask.distances();
        for cell in mask.cells() {
            let least = mask.cells().filter(|&other| mask[other]).map(|other| other.distance_squared(cell)).min();
            assert_eq!(distances[cell], (least.unwrap() as f32).sqrt(), "{cell}");
        }
    }

    #[test]
    fn a_diagonal_is_one_piece_only_by_its_corners() {
        let diagonal = Mask::from_fn(IVec2::splat(5), |cell| cell.x == cell.y);
        assert_eq!(diagonal.pieces(&SIDE_STEPS).len(), 5);
        assert_eq!(diagonal.pieces(&ALL_STEPS).len(), 1);
    }
}
