//! Skin weights that are measured inside a picture's shape, so that a hand does not drag the hip that it hangs beside.

mod biharmonic;
mod cholesky;

use glam::{IVec2, Vec2};

use crate::art::Raster;
use crate::art::grid::{ALL_STEPS, Grid, Mask, cell_at, center_of};
use crate::base::math::{self, Segment};
use biharmonic::WeightCell;

/// Cells along the longer side of the shape.
const CELLS: f32 = 80.0;
/// A bone leaves its joints this share of the shape's half width there to bend in, and at most this share of its length.
const BEND_ROOM: f32 = 1.1;
const MOST_BEND_ROOM: f32 = 0.42;
/// The most joints that move one point.
const INFLUENCES: usize = 4;

/// Square cells over a part of the canvas.
#[derive(Clone, Copy, PartialEq)]
pub struct Lattice {
    pub corner: Vec2,
    /// The side of a cell, in the canvas's units.
    pub spacing: f32,
    pub size: IVec2,
}

/// Each joint's weight at any point of the canvas.
#[derive(PartialEq)]
pub struct WeightField {
    lattice: Lattice,
    weights: Grid<Vec<f32>>,
}

/// A shape whose cells are being given to bones, which are numbered from 0.
pub struct Skin {
    lattice: Lattice,
    shape: Mask,
    /// From each cell to the shape's edge, in cells.
    depths: Grid<f32>,
    owners: Grid<Option<usize>>,
}

impl Lattice {
    /// With one cell to spare all round.
    pub fn over([low, high]: [Vec2; 2]) -> Self {
        let spacing = (high - low).max_element().max(1e-6) / CELLS;
        Self { corner: low - spacing, spacing, size: ((high - low) / spacing).ceil().as_ivec2() + 2 }
    }

    /// From the canvas to a grid's own units.
    pub fn to_grid(self, point: Vec2) -> Vec2 {
        (point - self.corner) / self.spacing
    }

    pub fn to_canvas(self, point: Vec2) -> Vec2 {
        self.corner + point * self.spacing
    }

    /// The cells that hold any of some points.
    pub fn mask(self, points: impl Iterator<Item = Vec2>) -> Mask {
        let mut mask = Mask::filled(self.size, false);
        for point in points {
            mask[cell_at(self.to_grid(point)).clamp(IVec2::ZERO, self.size - 1)] = true;
        }
        mask
    }
}

impl Skin {
    pub fn new(lattice: Lattice, shape: Mask) -> Self {
        Self { lattice, depths: shape.inverse().distances(), owners: shape.map(|_| None), shape }
    }

    /// What a picture draws.
    pub fn of(raster: &Raster) -> Self {
        let lattice = Lattice::over(raster.drawn);
        // Finer than both the pixels and the cells, so that no cell is missed.
        let step = (1.0 / raster.density).min(lattice.spacing / 2.0);
        let counts = ((raster.drawn[1] - raster.drawn[0]) / step).ceil().as_ivec2();
        let points = Grid::filled(counts, ()).cells().map(|cell| raster.drawn[0] + center_of(cell) * step);
        Self::new(lattice, lattice.mask(points.filter(|&point| raster.color_at(point)[3] > 0)))
    }

    /// Gives a bone the cells whose centers on the canvas pass a test, whoever had them.
    pub fn give(&mut self, bone: usize, is_own: impl Fn(Vec2) -> bool) {
        for cell in self.shape.cells().filter(|&cell| self.shape[cell]) {
            if is_own(self.lattice.to_canvas(center_of(cell))) {
                self.owners[cell] = Some(bone);
            }
        }
    }

    /// Gives a bone the cells along a line between two joints, but for the room that each needs to bend.
    pub fn give_line(&mut self, bone: usize, line: Segment) {
        let room = |joint: Vec2| (BEND_ROOM * self.half_width(joint) / line.length().max(1e-9)).min(MOST_BEND_ROOM);
        let [start, end] = [room(line.from), 1.0 - room(line.to)];
        let Some(nearest) = self.shape.nearest() else { return };
        let steps = (2.0 * line.length() / self.lattice.spacing).clamp(1.0, 4.0 * CELLS) as usize;
        for step in 0..=steps {
            let cell = self.cell_near(line.at(math::lerp(start, end, step as f32 / steps as f32)));
            self.owners[nearest[cell]] = Some(bone);
        }
    }

    /// Gives the last bone of a branch all that lies beyond its joint, such as a head or a hand. `from` is its parent.
    pub fn give_end(&mut self, bone: usize, line: Segment) {
        let room = (BEND_ROOM * self.half_width(line.to)).min(MOST_BEND_ROOM * line.length()) / 2.0;
        let is_beyond = |cell: IVec2| (self.lattice.to_canvas(center_of(cell)) - line.to).dot(line.direction()) > room;
        let beyond = Mask::from_fn(self.shape.size(), |cell| self.shape[cell] && is_beyond(cell));
        let Some(start) = beyond.nearest().map(|nearest| nearest[self.cell_near(line.to)]) else { return };
        let piece = beyond.pieces(&ALL_STEPS).into_iter().find(|piece| piece.contains(&start));
        // A piece that another bone runs through is no end of its own, and then one cell must do.
        let own = piece.filter(|piece| piece.iter().all(|&cell| self.owners[cell].is_none()));
        let reach = 3.0 * room + 2.0 * self.lattice.spacing;
        if self.lattice.to_canvas(center_of(start)).distance(line.to) <= reach {
            own.unwrap_or_else(|| vec![start]).into_iter().for_each(|cell| self.owners[cell] = Some(bone));
        }
    }

    fn cell_near(&self, point: Vec2) -> IVec2 {
        cell_at(self.lattice.to_grid(point)).clamp(IVec2::ZERO, self.lattice.size - 1)
    }

    fn half_width(&self, point: Vec2) -> f32 {
        self.depths[self.cell_near(point)] * self.lattice.spacing
    }

    /// The weights of so many bones. Influence does not pass between neighboring cells that `are_joined` refuses.
    pub fn weights(&self, bones: usize, are_joined: impl Fn(IVec2, IVec2) -> bool) -> WeightField {
        let nearest = self.owners.map(Option::is_some).nearest();
        let cells = Grid::from_fn(self.shape.size(), |cell| match self.owners[cell] {
            Some(bone) => WeightCell::OnBone(bone),
            None if self.shape[cell] => {
                let nearest_bone = nearest.as_ref().and_then(|nearest| self.owners[nearest[cell]]);
                WeightCell::Free { nearest_bone: nearest_bone.unwrap_or(0) }
            }
            None => WeightCell::Outside,
        });
        let weights = biharmonic::solve(&cells, bones, are_joined);
        WeightField { lattice: self.lattice, weights }.spread_from(&self.shape)
    }
}

impl WeightField {
    /// The field as it is on some cells, and everywhere else as on the nearest of those.
    pub fn spread_from(&self, cells: &Mask) -> Self {
        let weights = match cells.nearest() {
            Some(nearest) => nearest.map(|&cell| self.weights[cell].clone()),
            None => self.weights.clone(),
        };
        Self { lattice: self.lattice, weights }
    }

    /// The heaviest bones at a point, each with its weight.
    pub fn at(&self, point: Vec2) -> Vec<(u32, f32)> {
        let place = self.lattice.to_grid(point) - 0.5;
        let first = cell_at(place);
        let across = place - first.as_vec2();
        let mut sums: Vec<(u32, f32)> = Vec::new();
        for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let share = (1.0 - (across - corner.as_vec2()).abs()).element_product();
            let weights = &self.weights[(first + corner).clamp(IVec2::ZERO, self.lattice.size - 1)];
            sums.extend((sums.len()..weights.len()).map(|bone| (bone as u32, 0.0)));
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| sum.1 += share * weight);
        }
        sums.sort_by(|a, b| b.1.total_cmp(&a.1));
        sums.truncate(INFLUENCES);
        sums
    }
}

/// The weights of a picture over a tree of joints, each with its pivot on the canvas and its parent in the same list.
pub fn over_tree(raster: &Raster, joints: &[(Vec2, Option<usize>)]) -> WeightField {
    let mut skin = Skin::of(raster);
    let lines = joints.iter().enumerate().filter_map(|(joint, &(to, parent))| {
        parent.map(|parent| (parent, joint, Segment { from: joints[parent].0, to }))
    });
    for (parent, _, line) in lines.clone() {
        skin.give_line(parent, line);
    }
    for (_, joint, line) in lines.filter(|&(_, joint, _)| joints.iter().all(|other| other.1 != Some(joint))) {
        skin.give_end(joint, line);
    }
    skin.weights(joints.len(), |_, _| true)
}
