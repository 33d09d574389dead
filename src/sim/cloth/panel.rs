//! The cut of a piece of cloth, and the links that hold it together.

use glam::{Vec2, Vec3A};

/// A grid of masses, in rows from the top, each from the left. It is centered on the origin and faces +z.
#[derive(Clone, Copy)]
pub struct Panel {
    pub columns: usize,
    pub rows: usize,
    /// Its width along the top, and its height.
    pub size: Vec2,
    /// Its width along the bottom, as a factor on the top's.
    pub flare: f32,
    /// Radians that it curves about y, with its middle at -z. A whole turn joins it into a tube.
    pub wrap: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Structural,
    Shear,
    Bend,
}

impl Panel {
    pub fn is_tube(&self) -> bool {
        self.wrap >= std::f32::consts::TAU - 1e-4
    }

    /// Cells across.
    pub fn spans(&self) -> usize {
        self.columns - usize::from(!self.is_tube())
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The column and row of a mass.
    pub fn cell(&self, mass: usize) -> Vec2 {
        Vec2::new((mass % self.columns) as f32, (mass / self.columns) as f32)
    }

    pub fn point(&self, cell: Vec2) -> Vec3A {
        let (across, down) = (cell.x / self.spans() as f32 - 0.5, cell.y / (self.rows - 1) as f32);
        let width = self.size.x * (1.0 + (self.flare - 1.0) * down);
        let y = self.size.y * (0.5 - down);
        if self.wrap < 1e-3 {
            return Vec3A::new(width * across, y, 0.0);
        }
        let radius = width / self.wrap;
        let (sine, cosine) = libm::sincosf(across * self.wrap);
        Vec3A::new(radius * sine, y, -radius * cosine)
    }

    pub fn points(&self) -> Vec<Vec3A> {
        (0..self.len()).map(|mass| self.point(self.cell(mass))).collect()
    }

    /// The length of a way across the cloth between two masses: the shortest, if it is flat.
    pub fn way_between(&self, from: usize, to: usize) -> f32 {
        let (from, to) = (self.cell(from), self.cell(to));
        let pieces = if self.wrap == 0.0 { 1 } else { 12 };
        let at = |piece: usize| self.point(from.lerp(to, piece as f32 / pieces as f32));
        (0..pieces).map(|piece| at(piece).distance(at(piece + 1))).sum()
    }

    /// The mass some columns right of and rows below another, if the cloth goes that far.
    pub fn beside(&self, mass: usize, right: isize, down: isize) -> Option<usize> {
        let column = (mass % self.columns) as isize + right;
        let columns = self.columns as isize;
        let column = if self.is_tube() { column.rem_euclid(columns) } else { column };
        let row = (mass / self.columns).checked_add_signed(down).filter(|&row| row < self.rows)?;
        (0..columns).contains(&column).then(|| row * self.columns + column as usize)
    }

    /// The links, in sets that share no mass, except at the seam of a tube. Structural ones have the last word.
    pub fn passes(&self) -> Vec<(LinkKind, Vec<[usize; 2]>)> {
        use LinkKind::{Bend, Shear, Structural};
        let mut passes = Vec::new();
        for (right, down, kind) in
            [(2, 0, Bend), (0, 2, Bend), (1, 1, Shear), (-1, 1, Shear), (1, 0, Structural), (0, 1, Structural)]
        {
            let turn = |mass: usize| match down {
                0 => mass % self.columns / right as usize % 2,
                _ => mass / self.columns / down as usize % 2,
            };
            for pass in 0..2 {
                let masses = (0..self.len()).filter(|&mass| turn(mass) == pass);
                passes.push((kind, masses.filter_map(|mass| Some([mass, self.beside(mass, right, down)?])).collect()));
            }
        }
        passes
    }
}
