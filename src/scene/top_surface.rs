//! Models as seen from straight above: the height of their highest triangle at any x and z.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::base::Bounds;

/// The most cells along a side of the grid that the triangles are sorted into.
const MOST_CELLS: f32 = 128.0;
/// The share of a triangle by which a point may be outside it, so that none falls between two.
const SLACK: f32 = 1e-5;

pub struct TopSurface {
    triangles: Vec<[Vec3; 3]>,
    bounds: Bounds,
    side: i32,
    /// Row by row, the triangles whose boxes touch each cell.
    cells: Vec<Vec<u32>>,
}

impl TopSurface {
    /// Nothing if no triangle shows from above.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Option<Self> {
        triangles.retain(|&[a, b, c]| (b - a).xz().perp_dot((c - a).xz()).abs() > 1e-6 * a.distance(b) * a.distance(c));
        let bounds = Some(Bounds::around(triangles.iter().flatten().copied())).filter(|bounds| !bounds.is_empty())?;
        let side = (triangles.len() as f32).sqrt().ceil().min(MOST_CELLS) as i32;
        let mut surface = Self { triangles, bounds, side, cells: vec![Vec::new(); (side * side) as usize] };
        for index in 0..surface.triangles.len() {
            let own = Bounds::around(surface.triangles[index]);
            let (first, last) = (surface.cell(own.min.xz()), surface.cell(own.max.xz()));
            for cell in (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| row * side + column)) {
                surface.cells[cell as usize].push(index as u32);
            }
        }
        Some(surface)
    }

    fn cell(&self, at: Vec2) -> IVec2 {
        let place = (at - self.bounds.min.xz()) / self.bounds.size().xz() * self.side as f32;
        place.as_ivec2().clamp(IVec2::ZERO, IVec2::splat(self.side - 1))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.triangles[..]) + self.cells.iter().map(|cell| size_of_val(&cell[..])).sum::<usize>()
    }

    pub fn lowest(&self) -> f32 {
        self.bounds.min.y
    }

    /// The two corners, in x and z, of what it covers.
    pub fn area(&self) -> [Vec2; 2] {
        [self.bounds.min.xz(), self.bounds.max.xz()]
    }

    pub fn at(&self, point: Vec2) -> Option<f32> {
        let cell = self.cell(point);
        let height = |&index: &u32| {
            let [a, b, c] = self.triangles[index as usize];
            let (first, second, way) = ((b - a).xz(), (c - a).xz(), point - a.xz());
            let [u, v] = [way.perp_dot(second), first.perp_dot(way)].map(|area| area / first.perp_dot(second));
            (u.min(v).min(1.0 - u - v) >= -SLACK).then_some(a.y + u * (b.y - a.y) + v * (c.y - a.y))
        };
        self.cells[(cell.y * self.side + cell.x) as usize].iter().filter_map(height).reduce(f32::max)
    }
}
