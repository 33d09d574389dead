//! Draws a spot in whole pixels.

use glam::{IVec2, Vec2};

use crate::art::grid::Grid;
use crate::render::pixel_art::palette::Swatch;
use crate::render::pixel_art::tally::Tally;

/// An arch is at least so many pixels wide, and fills at most this share of its box.
const ARCH_WIDTH: f32 = 2.4;
const ARCH_FILL: f32 = 0.55;
/// The fewest pixels in a wide spot that has room for a tongue, and in a tall one for a glint; and the least area of those.
const ROOMY: [usize; 2] = [5, 8];
const LEAST_GLINT: f32 = 0.5;

type Tallies = Grid<Tally<Swatch>>;

/// `colors` are the samples of its box, `scale` to a pixel. That box is stretched to whole pixels.
pub fn pixels(colors: &Grid<Option<Swatch>>, scale: f32, main: Swatch) -> Vec<(IVec2, Swatch)> {
    let extent = colors.size().as_vec2();
    let fill = colors.values().iter().flatten().count() as f32 / extent.element_product();
    // An arch must keep its two rows and its thin legs, and an upright eye stay narrow.
    let (bias, cover) = if extent.x > ARCH_WIDTH * scale && fill < ARCH_FILL {
        (Vec2::new(0.0, 0.3), 0.38)
    } else {
        (Vec2::new(if extent.y > 1.2 * extent.x { -0.45 } else { 0.0 }, 0.0), 0.43)
    };
    let size = (extent / scale + bias).round().max(Vec2::ONE);
    let mut tallies = Grid::filled(size.as_ivec2(), Tally::default());
    for (sample, color) in colors.cells().filter_map(|sample| Some((sample, colors[sample]?))) {
        tallies[((sample.as_vec2() + 0.5) * size / extent).as_ivec2()].add(color, (size / extent).element_product());
    }
    // Each step along it has a pixel, so that a thin stroke stays whole.
    let along = usize::from(size.y > size.x);
    let shows = |&pixel: &IVec2| {
        let across = tallies.cells().filter(|other| other[along] == pixel[along]);
        tallies[pixel].total() >= cover || fullest(&tallies, across, |_| true) == Some(pixel)
    };
    let shown: Vec<IVec2> = tallies.cells().filter(shows).collect();
    let mut colored = tallies.map(|_| main);
    if shown.len() >= ROOMY[along] {
        color_inside(&mut colored, &tallies, &shown);
    }
    shown.into_iter().map(|pixel| (pixel, colored[pixel])).collect()
}

fn fullest(tallies: &Tallies, pixels: impl Iterator<Item = IVec2>, counts: impl Fn(Swatch) -> bool) -> Option<IVec2> {
    pixels.max_by(|&a, &b| tallies[a].sum(&counts).total_cmp(&tallies[b].sum(&counts)))
}

/// Every color of some size gets a pixel. The top row stays, as a lash or a lip: a glint there would bite a corner off.
fn color_inside(colored: &mut Grid<Swatch>, tallies: &Tallies, shown: &[IVec2]) {
    let main = colored[IVec2::ZERO];
    let inside = || shown.iter().copied().filter(|pixel| pixel.y > 0);
    inside().for_each(|pixel| colored[pixel] = tallies[pixel].most().unwrap_or(main));
    for inner in shown.iter().flat_map(|&pixel| tallies[pixel].things()).filter(|&color| color != main) {
        let area: f32 = tallies.values().iter().map(|tally| tally.sum(|color| color == inner)).sum();
        if let Some(pixel) = fullest(tallies, inside(), |color| color == inner).filter(|_| area >= LEAST_GLINT) {
            colored[pixel] = inner;
        }
    }
}
