//! A picture at the size at which it is analyzed, with the line that it is drawn in.

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::art::Raster;
use crate::art::grid::{Grid, Mask, center_of};
use crate::figure::drawing::weights::Lattice;

/// The most cells along a picture's longer side, and the clear cells around it.
const MOST_CELLS: i32 = 400;
const MARGIN: i32 = 2;
/// A cell is part of the figure if any of its pixels has this much alpha.
const DRAWN: u8 = 96;
/// An outline is darker than this, and colors this near to its own count as its.
const DARK: f32 = 110.0;
const SAME_INK: f32 = 45.0;
/// There is an outline if this share of the rim has ink close by. It reaches the depths that have the second share of ink.
const OUTLINED: f32 = 0.85;
const REACHED: f32 = 0.5;
/// An outline starts within so many cells of the edge, and is at most this share of the picture's size wide.
const DEEPEST_START: i32 = 5;
const WIDEST: f32 = 0.04;

pub struct ReducedPicture {
    pub lattice: Lattice,
    /// The side of a cell in pixels, and the pixel of the raster at the first cell's corner.
    pub step: i32,
    pub first: IVec2,
    /// From 0 to 255.
    pub colors: Grid<Vec3>,
    pub shape: Mask,
    /// The cells with any alpha at all.
    pub covered: Mask,
    pub outline: Option<Outline>,
}

pub struct Outline {
    pub color: Vec3,
    /// In cells.
    pub width: f32,
    /// The thin strokes of that color, inside the figure too.
    pub strokes: Mask,
}

impl ReducedPicture {
    /// `pixel_size` is that of pixel art, whose own pixels become the cells.
    pub fn new(raster: &Raster, pixel_size: Option<i32>) -> Self {
        let pixels = Grid::of_image(&raster.image);
        let [low, high] = raster.drawn.map(|corner| ((corner - raster.corner) * raster.density).round().as_ivec2());
        let step = pixel_size.unwrap_or(((high - low).max_element() + MOST_CELLS - 1) / MOST_CELLS).max(1);
        let first = low - MARGIN * step;
        let size = (high - low + step - 1) / step + 2 * MARGIN;
        let block = Grid::filled(IVec2::splat(step), ());
        let blocks = Grid::from_fn(size, |cell| {
            let mut sum = Vec4::ZERO;
            let mut most = 0;
            for &[red, green, blue, alpha] in block.cells().filter_map(|at| pixels.get(first + cell * step + at)) {
                sum += Vec3::new(red.into(), green.into(), blue.into()).extend(1.0) * f32::from(alpha);
                most = most.max(alpha);
            }
            (sum.truncate() / sum.w.max(1.0), most)
        });
        let corner = raster.corner + first.as_vec2() / raster.density;
        let colors = blocks.map(|block| block.0);
        // A picture that is faint all over still has a shape.
        let drawn = DRAWN.min(blocks.values().iter().map(|block| block.1).max().unwrap_or(0) / 2).max(1);
        let shape = blocks.map(|block| block.1 >= drawn);
        Self {
            lattice: Lattice { corner, spacing: step as f32 / raster.density, size },
            step,
            first,
            outline: Outline::find(&colors, &shape),
            covered: blocks.map(|block| block.1 > 0),
            colors,
            shape,
        }
    }

    pub fn mask(&self, is_in: impl Fn(IVec2) -> bool) -> Mask {
        Mask::from_fn(self.lattice.size, is_in)
    }

    /// The centers of some cells, on the canvas.
    pub fn points<'a>(&'a self, mask: &'a Mask) -> impl Iterator<Item = Vec2> + 'a {
        mask.cells().filter(|&cell| mask[cell]).map(|cell| self.lattice.to_canvas(center_of(cell)))
    }
}

/// The largest difference in any channel.
pub fn contrast(a: Vec3, b: Vec3) -> f32 {
    (a - b).abs().max_element()
}

impl Outline {
    fn find(colors: &Grid<Vec3>, shape: &Mask) -> Option<Self> {
        let depths = shape.inverse().distances();
        let widest = (WIDEST * shape.size().max_element() as f32).ceil() as i32;
        let mut rings = vec![Vec::new(); (DEEPEST_START + widest + 2) as usize];
        for cell in shape.cells().filter(|&cell| shape[cell]) {
            if let Some(ring) = rings.get_mut(depths[cell].round() as usize - 1) {
                ring.push(colors[cell]);
            }
        }
        let share = |ring: &[Vec3], is_in: &dyn Fn(Vec3) -> bool| {
            ring.iter().filter(|&&color| is_in(color)).count() as f32 / ring.len().max(1) as f32
        };
        let is_dark = |color: Vec3| color.element_sum() / 3.0 < DARK;
        let deepest = DEEPEST_START.min(widest);
        let near_dark = Mask::from_fn(shape.size(), |cell| shape[cell] && is_dark(colors[cell])).grown(deepest as f32);
        let inked = shape.cells().filter(|&cell| depths[cell] > 0.0 && depths[cell].round() == 1.0 && near_dark[cell]);
        if (inked.count() as f32) < OUTLINED * rings[0].len() as f32 {
            return None;
        }
        let start = (0..deepest as usize).find(|&depth| share(&rings[depth], &is_dark) >= REACHED)?;
        let mut rim = rings[start].clone();
        rim.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        let color = rim[rim.len() / 4];
        let is_ink = |other: Vec3| contrast(color, other) < SAME_INK;
        // Dark clothes go on into the figure, and a line does not.
        let width = rings[start..].iter().position(|ring| share(ring, &is_ink) < REACHED)?;
        let [outer, inner] = [start, start + width + 1].map(|depth| rings.get(depth).map(|ring| share(ring, &is_ink)));
        if width == 0 || inner? > 0.65 * outer? {
            return None;
        }
        let ink = Mask::from_fn(shape.size(), |cell| shape[cell] && is_ink(colors[cell]));
        let thickest = 1.2 * width as f32 + 0.5;
        let fills = ink.shrunk(thickest).grown(thickest);
        Some(Self {
            color,
            width: width as f32,
            strokes: Mask::from_fn(shape.size(), |cell| ink[cell] && !fills[cell]),
        })
    }
}
