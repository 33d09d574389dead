//! The smoothest weights over a shape that are 1 on their own bones and 0 on the others.
//!
//! Each bone's weight w minimizes Σ (Δw)² over the cells, where Δ is the Laplacian of the graph of joined cells. So
//! influence spreads only through the shape, and has no crease where it meets a bone. With the known cells moved to the
//! right-hand side, that is the linear system ΔᵀΔ w = b, whose matrix is the same for every bone. The result is then
//! bounded to 0 and 1, and the bones are made to sum to 1.

use glam::IVec2;

use super::cholesky::Skyline;
use crate::art::grid::{Grid, SIDE_STEPS};

/// How strongly a cell is drawn to its nearest bone. It settles only the islands that no bone is on.
const PULL: f64 = 1e-9;
/// Weights under this are dropped, so that a far bone does not make a part tremble.
const FAINTEST: f32 = 0.04;

#[derive(Clone, Copy, PartialEq)]
pub enum WeightCell {
    Outside,
    Free { nearest_bone: usize },
    OnBone(usize),
}

/// For each cell inside, the weight of each of `bones` bones. `are_joined` is asked about neighbors that are inside.
pub fn solve(cells: &Grid<WeightCell>, bones: usize, are_joined: impl Fn(IVec2, IVec2) -> bool) -> Grid<Vec<f32>> {
    let mut count = 0;
    let unknowns = cells.map(|cell| {
        matches!(cell, WeightCell::Free { .. }).then(|| {
            count += 1;
            count - 1
        })
    });
    let is_inside = |cell: &IVec2| cells.get(*cell).is_some_and(|&own| own != WeightCell::Outside);
    let mut matrix = Skyline::zero(count);
    let mut sides = vec![vec![0.0; count]; bones];
    for cell in cells.cells().filter(is_inside) {
        let neighbors = SIDE_STEPS.into_iter().map(|step| cell + step);
        let joined = neighbors.filter(|next| is_inside(next) && are_joined(cell, *next));
        let mut laplacian: Vec<(IVec2, f64)> = joined.map(|next| (next, -1.0)).collect();
        laplacian.push((cell, laplacian.len() as f64));
        for &(first, factor) in &laplacian {
            let Some(row) = unknowns[first] else { continue };
            for &(second, other_factor) in &laplacian {
                match (unknowns[second], cells[second]) {
                    (Some(column), _) if column <= row => matrix.add(row, column, factor * other_factor),
                    (_, WeightCell::OnBone(bone)) => sides[bone][row] -= factor * other_factor,
                    _ => {}
                }
            }
        }
        if let (Some(row), WeightCell::Free { nearest_bone }) = (unknowns[cell], cells[cell]) {
            matrix.add(row, row, PULL);
            sides[nearest_bone][row] += PULL;
        }
    }
    let factored = matrix.factor();
    sides.iter_mut().for_each(|side| factored.solve(side));
    Grid::from_fn(cells.size(), |cell| match (unknowns[cell], cells[cell]) {
        (Some(row), _) => bounded(sides.iter().map(|side| side[row] as f32)),
        (_, WeightCell::OnBone(own)) => (0..bones).map(|bone| f32::from(bone == own)).collect(),
        _ => Vec::new(),
    })
}

fn bounded(weights: impl Iterator<Item = f32>) -> Vec<f32> {
    let weights: Vec<f32> = weights.map(|weight| (weight - FAINTEST).clamp(0.0, 1.0)).collect();
    let total = weights.iter().sum::<f32>().max(1e-9);
    weights.iter().map(|weight| weight / total).collect()
}
