//! Filters and statistics on grids.

use std::ops::{Add, Mul};

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::art::grid::{Grid, Mask, SIDE_STEPS, center_of};

/// Passes of smoothing at each scale of [`inpaint`].
const RELAXATIONS: usize = 6;

/// A number or a color.
pub trait Blend: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}

impl Blend for f32 {}
impl Blend for Vec3 {}

/// As [`Grid::from_fn`], for a grid that is not empty. Its plain loops are several times faster on cheap values.
pub fn tabulate<T: Copy>(size: IVec2, value: impl Fn(IVec2) -> T) -> Grid<T> {
    let mut grid = Grid::filled(size, value(IVec2::ZERO));
    for y in 0..size.y {
        for x in 0..size.x {
            grid[IVec2::new(x, y)] = value(IVec2::new(x, y));
        }
    }
    grid
}

/// The cells along a grid's edge, clockwise from the top left.
pub fn border(size: IVec2) -> Vec<IVec2> {
    let last = size - 1;
    let top = (0..size.x).map(|x| IVec2::new(x, 0));
    let right = (1..size.y).map(|y| IVec2::new(last.x, y));
    let bottom = (0..last.x).rev().map(|x| IVec2::new(x, last.y));
    let left = (1..last.y).rev().map(|y| IVec2::new(0, y));
    top.chain(right).chain(bottom).chain(left).collect()
}

/// Cells between one and the grid's nearest edge.
pub fn inset(cell: IVec2, size: IVec2) -> i32 {
    cell.min(size - 1 - cell).min_element()
}

pub fn is_corner(cell: IVec2, size: IVec2) -> bool {
    cell.min(size - 1 - cell) == IVec2::ZERO
}

/// The steps to all cells of a square around one.
pub fn window(radius: i32) -> impl Iterator<Item = IVec2> + Clone {
    (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| IVec2::new(x, y)))
}

/// The first cell of the box around some, and the box's size.
pub fn bounds(cells: &[IVec2]) -> (IVec2, IVec2) {
    let low = cells.iter().copied().reduce(IVec2::min).unwrap_or_default();
    let high = cells.iter().copied().fold(low, IVec2::max);
    (low, high - low + 1)
}

/// The value that a share of all are below; 0 if there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}

/// The median of each channel.
pub fn median_color(colors: &Grid<Vec3>, cells: &[IVec2]) -> Vec3 {
    Vec3::from([0, 1, 2].map(|channel| quantile(cells.iter().map(|&cell| colors[cell][channel]), 0.5)))
}

/// The share of some things that pass a test; 0 if there are none.
pub fn share<T>(things: impl IntoIterator<Item = T>, mut passes: impl FnMut(T) -> bool) -> f32 {
    let count = |(passed, all), thing| (passed + usize::from(passes(thing)), all + 1);
    let (passed, all): (usize, usize) = things.into_iter().fold((0, 0), count);
    passed as f32 / all.max(1) as f32
}

pub fn paint(mask: &mut Mask, cells: &[IVec2], value: bool) {
    for &cell in cells {
        mask[cell] = value;
    }
}

/// Adds to a mask all the open cells that can be reached from some seeds, by steps through open cells.
pub fn flood(mask: &mut Mask, seeds: impl IntoIterator<Item = IVec2>, is_open: impl Fn(IVec2) -> bool) {
    let mut pending: Vec<IVec2> = seeds.into_iter().collect();
    while let Some(cell) = pending.pop() {
        if mask.get(cell) == Some(&false) && is_open(cell) {
            mask[cell] = true;
            pending.extend(SIDE_STEPS.map(|step| cell + step));
        }
    }
}

/// Beyond the grid, the value at its edge.
pub fn clamped<T: Copy>(grid: &Grid<T>, cell: IVec2) -> T {
    grid[cell.max(IVec2::ZERO).min(grid.size() - 1)]
}

/// Bilinear interpolation at a point.
pub fn sample<T: Blend>(grid: &Grid<T>, point: Vec2) -> T {
    let point = (point - 0.5).max(Vec2::ZERO);
    let cell = point.as_ivec2();
    let past = point - cell.as_vec2();
    let row = |start: IVec2| clamped(grid, start) * (1.0 - past.x) + clamped(grid, start + IVec2::X) * past.x;
    row(cell) * (1.0 - past.y) + row(cell + IVec2::Y) * past.y
}

/// For each cell, what `pick` (a minimum or a maximum) makes of those within some steps along an axis.
pub fn extreme_along<T: Copy>(grid: &Grid<T>, axis: IVec2, radius: i32, pick: impl Fn(T, T) -> T) -> Grid<T> {
    let size = grid.size();
    // What is filtered as one run of memory, and the values from one cell to the next along the axis.
    let (length, step) = if axis == IVec2::X { (size.x, 1) } else { (size.element_product(), size.x) };
    let mut values = grid.values().to_vec();
    for run in values.chunks_mut(length as usize) {
        let mut reached = 0;
        // Each pass widens the window by up to its own radius, so the passes are few however wide it gets.
        while reached < radius {
            let stride = (reached + 1).min(radius - reached);
            let shift = (stride * step) as usize;
            let joined = run.len().saturating_sub(shift);
            for index in 0..joined {
                run[index] = pick(run[index], run[index + shift]);
            }
            for index in (0..joined).rev() {
                run[index + shift] = pick(run[index + shift], run[index]);
            }
            reached += stride;
        }
    }
    tabulate(size, |cell| values[(cell.y * size.x + cell.x) as usize])
}

/// [`extreme_along`] both axes: over a square.
pub fn extreme<T: Copy>(grid: &Grid<T>, radius: i32, pick: impl Fn(T, T) -> T + Copy) -> Grid<T> {
    extreme_along(&extreme_along(grid, IVec2::X, radius, pick), IVec2::Y, radius, pick)
}

/// A binomial blur of three cells each way.
pub fn blurred<T: Blend>(values: &Grid<T>) -> Grid<T> {
    let along = |grid: &Grid<T>, axis: IVec2| {
        let mix = |cell| (clamped(grid, cell - axis) + clamped(grid, cell + axis)) * 0.25 + grid[cell] * 0.5;
        tabulate(grid.size(), mix)
    };
    along(&along(values, IVec2::X), IVec2::Y)
}

/// The known colors, continued smoothly over the other cells.
pub fn inpaint(colors: &Grid<Vec3>, known: &Mask) -> Grid<Vec3> {
    let weighted = tabulate(colors.size(), |cell| if known[cell] { colors[cell].extend(1.0) } else { Vec4::ZERO });
    pull_push(&weighted, 0)
}

/// Fills the cells of no weight from a copy of half the size. Each is a sum of colors, with their number as its `w`.
fn pull_push(sums: &Grid<Vec4>, halvings: usize) -> Grid<Vec3> {
    let size = sums.size();
    if size.max_element() <= 1 {
        return sums.map(|sum| sum.truncate() / sum.w.max(1.0));
    }
    let quad = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
    let halved = tabulate((size + 1) / 2, |cell| quad.iter().filter_map(|&step| sums.get(cell * 2 + step)).sum());
    let coarse = pull_push(&halved, halvings + 1);
    let is_known = |cell: IVec2| sums[cell].w > 0.0;
    let mut colors = tabulate(size, |cell| {
        if is_known(cell) { sums[cell].truncate() / sums[cell].w } else { sample(&coarse, center_of(cell) / 2.0) }
    });
    // The finest scales are most of the work, and are smooth enough as they are.
    for _ in 0..if halvings < 2 { 0 } else { RELAXATIONS } {
        for cell in sums.cells().filter(|&cell| !is_known(cell)) {
            colors[cell] = SIDE_STEPS.iter().map(|&step| clamped(&colors, cell + step)).sum::<Vec3>() / 4.0;
        }
    }
    colors
}
