//! The surface that is drawn through a cloth's masses. It is finer than they are, so that its outline and its shade curve.

use glam::{Vec2, Vec3, Vec3A};

use crate::sim::Panel;

/// The most quads along a side into which a coarse cloth is divided, and the most to one of its cells.
const FINEST: usize = 56;
const MOST_DIVISIONS: usize = 3;

pub struct ClothSurface {
    panel: Panel,
    divisions: usize,
    /// Vertices in a row, and rows. A tube's seam has its vertices twice, where its picture starts over.
    size: [usize; 2],
}

impl ClothSurface {
    pub fn new(panel: &Panel) -> Self {
        let divisions = (FINEST / panel.columns.max(panel.rows)).clamp(1, MOST_DIVISIONS);
        Self { panel: *panel, divisions, size: [panel.spans(), panel.rows - 1].map(|cells| cells * divisions + 1) }
    }

    /// The triangles between the masses themselves.
    pub fn coarse_triangles(&self) -> Vec<[u32; 3]> {
        let across = self.panel.spans() + 1;
        let mass = |vertex: u32| {
            (vertex as usize / across * self.panel.columns + vertex as usize % across % self.panel.columns) as u32
        };
        grid([across, self.panel.rows]).into_iter().map(|corners| corners.map(mass)).collect()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        grid(self.size)
    }

    /// From 0 to 1, across and down.
    pub fn shares(&self) -> impl Iterator<Item = Vec2> {
        let [columns, rows] = self.size;
        let last = Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        (0..columns * rows).map(move |vertex| Vec2::new((vertex % columns) as f32, (vertex / columns) as f32) / last)
    }

    /// A value for each vertex, on Catmull-Rom splines through those of the masses.
    pub fn through(&self, masses: &[Vec3]) -> Vec<Vec3A> {
        let [columns, rows] = self.size;
        let mut across: Vec<Vec3A> = Vec::with_capacity(columns * self.panel.rows);
        for row in masses.chunks(self.panel.columns) {
            across.extend(
                (0..columns).map(|step| self.spline(step, row.len(), self.panel.is_tube(), |at| row[at].into())),
            );
        }
        let vertex = |index: usize| {
            self.spline(index / columns, self.panel.rows, false, |at| across[at * columns + index % columns])
        };
        (0..columns * rows).map(vertex).collect()
    }

    /// At a vertex along a line of `count` values. An open line goes straight on beyond its ends.
    fn spline(&self, vertex: usize, count: usize, is_closed: bool, value: impl Fn(usize) -> Vec3A) -> Vec3A {
        let cell = vertex / self.divisions;
        let t = (vertex % self.divisions) as f32 / self.divisions as f32;
        let from = value(cell % count);
        if t == 0.0 {
            return from;
        }
        let to = value((cell + 1) % count);
        let before = if cell > 0 || is_closed { value((cell + count - 1) % count) } else { 2.0 * from - to };
        let after = if cell + 2 < count || is_closed { value((cell + 2) % count) } else { 2.0 * to - from };
        let bends = [before - 2.0 * from + to, from - 2.0 * to + after];
        from.lerp(to, t) - 0.5 * t * (1.0 - t) * bends[0].lerp(bends[1], t)
    }
}

/// The diagonals alternate, so that folds have no grain.
fn grid([columns, rows]: [usize; 2]) -> Vec<[u32; 3]> {
    let quad = |cell: usize| {
        let (row, column) = (cell / (columns - 1), cell % (columns - 1));
        let [a, b, c, d] = [0, columns, columns + 1, 1].map(|step| (row * columns + column + step) as u32);
        if (row + column) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    (0..(columns - 1) * (rows - 1)).flat_map(quad).collect()
}
