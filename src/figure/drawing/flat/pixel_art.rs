//! Tells pixel art from painting.

use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::art::Raster;
use crate::art::grid::Grid;

/// Pixel art has at most so many of its own pixels on a side, and so many colors.
const MOST_PIXELS: i32 = 160;
const MOST_COLORS: usize = 256;

/// The side of its own pixels, in those of the picture, which may be an enlargement. Nothing if it is no pixel art.
pub fn pixel_size(raster: &Raster) -> Option<i32> {
    let pixels = Grid::of_image(&raster.image);
    let [low, high] = raster.drawn.map(|corner| ((corner - raster.corner) * raster.density).round().as_ivec2());
    let shown = |cell: IVec2| pixels.get(cell).copied().filter(|pixel| pixel[3] > 0);
    let mut colors = FxHashSet::default();
    // The greatest common divisor of the places where the color changes.
    let mut size = 0;
    for cell in Grid::filled(high - low + 1, ()).cells() {
        let own = shown(low + cell);
        colors.insert(own);
        for (step, place) in [(IVec2::X, cell.x), (IVec2::Y, cell.y)] {
            if shown(low + cell - step) != own {
                size = common_divisor(size, place);
            }
        }
        if colors.len() > MOST_COLORS {
            return None;
        }
    }
    // A shadow may be half clear, but smooth edges take many alphas.
    let alphas: FxHashSet<u8> = colors.iter().flatten().map(|color| color[3]).collect();
    let side = (high - low).max_element() / size.max(1);
    (alphas.len() <= 3 && (8..=MOST_PIXELS).contains(&side)).then_some(size.max(1))
}

fn common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
