//! The figure resampled to a standard size, so that no later stage depends on the picture's own.

use glam::{IVec2, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles};

use crate::art::grid::{ALL_STEPS, Grid, Mask, SIDE_STEPS, cell_at, center_of};
use crate::base::Image;

/// The figure's height in cells, unless it is very wide. Every length of the fit is in these cells.
pub const SIZE: f32 = 160.0;
/// The widest that a figure is drawn, in cells.
const MAX_WIDTH: f32 = 1.4 * SIZE;
/// Clear cells on each side of the figure.
const MARGIN: f32 = 8.0;
/// Pixels with less alpha are glow or shadow.
const FAINT_ALPHA: u8 = 64;
/// The most samples that are taken along each side of a cell.
const MAX_SAMPLES: f32 = 6.0;
/// The least share of a cell that a line must cover to be kept.
const FAINTEST_LINE: f32 = 0.04;
/// A piece with less than this share of the largest one's area is a speck or a signature.
const SPECK_SHARE: f32 = 0.02;
/// A small piece within this many cells of a larger one is a part of it, such as a floating hand.
const LARGEST_GAP: f32 = 2.5;
/// A shadow is at least this many times as wide as it is high.
const SHADOW_FLATNESS: i32 = 3;
/// Half the width of the broadest pen, in cells.
const PEN_RADIUS: f32 = 3.0;
/// A hole is the inside of a line drawing if this share of its border is a pen's line.
const PEN_SHARE: f32 = 0.8;

pub struct Canvas {
    /// Luma and two differences of color, premultiplied; and alpha. Each spans about 1.
    pub colors: Grid<Vec4>,
    pub mask: Mask,
    /// The picture's point at the canvas's top left.
    origin: Vec2,
    pixels_per_cell: f32,
}

impl Canvas {
    /// Nothing for a clear picture.
    pub fn of(image: &Image) -> Option<Self> {
        let (low, high) = painted_bounds(image)?;
        let whole = Self::resample(image, low, high);
        let (low, high) = whole.bounds()?;
        // Specks far from the figure have left it smaller than it should be.
        let is_small = high.y - low.y < 0.9 * SIZE && high.x - low.x < 0.9 * MAX_WIDTH;
        let mut canvas =
            if is_small { Self::resample(image, whole.to_picture(low), whole.to_picture(high)) } else { whole };
        canvas.fill_line_drawing();
        Some(canvas)
    }

    pub fn to_picture(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.pixels_per_cell
    }

    pub fn to_cells(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.pixels_per_cell
    }

    pub fn pixels_per_cell(&self) -> f32 {
        self.pixels_per_cell
    }

    /// The top left and bottom right corners of the figure, in cells.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let cells = self.mask.cells().filter(|&cell| self.mask[cell]);
        Some((cells.clone().reduce(IVec2::min)?.as_vec2(), cells.reduce(IVec2::max)?.as_vec2() + 1.0))
    }

    fn resample(image: &Image, low: Vec2, high: Vec2) -> Self {
        let pixels_per_cell = ((high - low) / Vec2::new(MAX_WIDTH, SIZE)).max_element();
        let origin = low - MARGIN * pixels_per_cell;
        let size = ((high - low) / pixels_per_cell + 2.0 * MARGIN).ceil().as_ivec2();
        let samples = pixels_per_cell.ceil().clamp(2.0, MAX_SAMPLES) as i32;
        // No two samples share a row or a column, so that a thin level or upright line cannot pass between them.
        let offset = |sample: IVec2| (sample.as_vec2() + center_of(sample).yx() / samples as f32) / samples as f32;
        let offsets = Grid::from_fn(IVec2::splat(samples), offset);
        let colors = Grid::from_fn(size, |cell| {
            let points = offsets.values().iter().map(|&offset| origin + (cell.as_vec2() + offset) * pixels_per_cell);
            let sum: Vec4 = points.map(|point| premultiplied(image, cell_at(point))).sum();
            opponent_colors(sum / offsets.values().len() as f32)
        });
        let mut mask = silhouette(&colors);
        drop_specks(&mut mask);
        drop_shadow(&mut mask);
        Self { colors, mask, origin, pixels_per_cell }
    }

    /// Line art on a clear ground is hollow. Gaps under a solid figure's arms are not filled, having thick borders.
    fn fill_line_drawing(&mut self) {
        let solid = self.mask.shrunk(PEN_RADIUS).grown(2.0 * PEN_RADIUS);
        let painted = self.mask.values().iter().filter(|&&is_painted| is_painted).count();
        // The first piece is the one around the figure.
        for hole in self.mask.inverse().pieces(&SIDE_STEPS).iter().skip(1) {
            let is_border = |cell: &&IVec2| SIDE_STEPS.iter().any(|&step| self.mask.has(**cell + step));
            let border = hole.iter().filter(is_border);
            let by_pen = border.clone().filter(|&&cell| !solid[cell]).count();
            if hole.len() > painted / 2 || by_pen as f32 >= PEN_SHARE * border.count() as f32 {
                for &cell in hole {
                    self.mask[cell] = true;
                    self.colors[cell] = over_white(self.colors[cell]);
                }
            }
        }
    }
}

fn painted_bounds(image: &Image) -> Option<(Vec2, Vec2)> {
    let is_painted = |pixel: &[u8; 4]| pixel[3] >= FAINT_ALPHA;
    let rows = image.pixels().chunks(image.width().max(1)).enumerate();
    let spans = rows.filter_map(|(y, row)| {
        let (first, last) = (row.iter().position(is_painted)?, row.iter().rposition(is_painted)?);
        Some((Vec2::new(first as f32, y as f32), Vec2::new(last as f32, y as f32) + 1.0))
    });
    spans.reduce(|all, span| (all.0.min(span.0), all.1.max(span.1)))
}

fn premultiplied(image: &Image, pixel: IVec2) -> Vec4 {
    let (x, y) = (pixel.x as usize, pixel.y as usize);
    if pixel.min_element() < 0 || x >= image.width() || y >= image.height() {
        return Vec4::ZERO;
    }
    let color = Vec4::from_array(image.pixels()[y * image.width() + x].map(f32::from)) / 255.0;
    // Glass counts as solid.
    let alpha = (2.0 * color.w).min(1.0);
    color.with_w(1.0) * alpha
}

fn opponent_colors(color: Vec4) -> Vec4 {
    let luma = color.xyz().dot(Vec3::new(0.3, 0.5, 0.2));
    Vec4::new(luma, 0.8 * (color.x - color.y), 0.8 * (0.5 * (color.x + color.y) - color.z), color.w)
}

fn over_white(color: Vec4) -> Vec4 {
    color + Vec4::new(1.0, 0.0, 0.0, 1.0) * (1.0 - color.w)
}

/// The cells that are half covered, and the crests of lines too thin for that.
fn silhouette(colors: &Grid<Vec4>) -> Mask {
    let alpha = |cell: IVec2| colors.get(cell).map_or(0.0, |color| color.w);
    Mask::from_fn(colors.size(), |cell| {
        let is_crest = |step: IVec2| alpha(cell) >= alpha(cell + step) && alpha(cell) > alpha(cell - step);
        alpha(cell) > 0.5 || (alpha(cell) > FAINTEST_LINE && (is_crest(IVec2::X) || is_crest(IVec2::Y)))
    })
}

/// The least and the greatest coordinates of some cells.
fn corners(cells: &[IVec2]) -> (IVec2, IVec2) {
    cells.iter().fold((IVec2::MAX, IVec2::MIN), |(low, high), &cell| (low.min(cell), high.max(cell)))
}

/// Leaves out a flat piece that lies apart under the figure.
fn drop_shadow(mask: &mut Mask) {
    let pieces = mask.pieces(&ALL_STEPS);
    let Some(largest) = pieces.iter().max_by_key(|piece| piece.len()) else { return };
    let floor = corners(largest).1.y;
    let below: Vec<_> = pieces.iter().filter(|piece| corners(piece).1.y > floor).collect();
    // Two such pieces are feet.
    if let [piece] = below[..] {
        let (low, high) = corners(piece);
        if high.x - low.x > SHADOW_FLATNESS * (high.y - low.y) {
            piece.iter().for_each(|&cell| mask[cell] = false);
        }
    }
}

fn drop_specks(mask: &mut Mask) {
    let pieces = mask.grown(LARGEST_GAP).pieces(&ALL_STEPS);
    let largest = pieces.iter().map(Vec::len).max().unwrap_or(0);
    for &cell in pieces.iter().filter(|piece| (piece.len() as f32) < SPECK_SHARE * largest as f32).flatten() {
        mask[cell] = false;
    }
}
