//! The pixel style's colors, and for each of them a ramp of shades among the others.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::base::Color;
use crate::frame::Style;

/// How much a difference of hue or saturation counts, beside one of lightness.
const CHROMA_WEIGHT: f32 = 1.7;
/// The lightness of a shade and a highlight, as factors on their color's.
const STEPS: [f32; 2] = [0.8, 1.14];
/// A factor does nothing for black, which needs a highlight most, to show its form against the outline.
const DARKEST_HIGHLIGHT: f32 = 0.41;
/// How far a color may be from the ideal shade or highlight. With none so near, the tone is left out.
const MOST_OFF: [f32; 2] = [0.2, 0.085];

/// Ramps from dark to light, each shifting toward violet in its shadows: neutrals, skin and wood,
/// red, orange and yellow, green, teal, blue, violet and pink.
const BUILT_IN: [u32; 34] = [
    0x2b1d3a, 0x4a4860, 0x777592, 0xa6a6bd, 0xd5cbdf, 0xffffff, 0x57302f, 0x8a5238, 0xbd7f57, 0xdba295, 0xffd6b3,
    0xfff1d6, 0x8c2347, 0xd23f52, 0xff7a6e, 0xd9702f, 0xffa53f, 0xffcf45, 0x155c58, 0x4a9c4a, 0x9bd86b, 0x86ad7e,
    0xc7e8b4, 0x22838c, 0x4fd1c0, 0xa9f0d1, 0x294585, 0x3d78c6, 0x74b8ff, 0xbfe6ff, 0x5d3591, 0x9a66db, 0xd6589f,
    0xffadb5,
];

/// An index into a palette.
pub type Swatch = u16;

/// The steps of a ramp.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// The outline's color, whatever the ramp.
    Ink,
    Shade,
    Base,
    Highlight,
}

pub struct Palette {
    colors: Vec<[u8; 4]>,
    /// In Oklab.
    places: Vec<Vec3>,
    /// The way that the style's shade shifts a hue.
    shift: Vec3,
    ink: Swatch,
    nearest: FxHashMap<u32, Swatch>,
    ramps: Vec<Option<[Swatch; 4]>>,
}

/// Lightness, and two axes of color weighted by [`CHROMA_WEIGHT`]. The matrices are Björn Ottosson's.
fn oklab(color: Color) -> Vec3 {
    let linear = color.to_linear().truncate();
    let rows = |rows: [[f32; 3]; 3], of: Vec3| Vec3::from(rows.map(|row| Vec3::from(row).dot(of)));
    let cones = rows([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]], linear);
    let place =
        rows([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]], cones.map(libm::cbrtf));
    place * Vec3::new(1.0, CHROMA_WEIGHT, CHROMA_WEIGHT)
}

impl Palette {
    pub fn new(style: &Style) -> Self {
        let mut colors = style.palette.clone().unwrap_or_else(|| BUILT_IN.map(Color::hex).to_vec());
        colors.truncate(Swatch::MAX.into());
        let places: Vec<Vec3> = colors.iter().map(|&color| oklab(color)).collect();
        Self {
            ink: closest(&places, oklab(style.outline_color), |_| true).unwrap_or(0),
            places,
            ramps: vec![None; colors.len()],
            colors: colors.iter().map(|color| color.with_alpha(1.0).to_bytes()).collect(),
            shift: oklab(style.shade).with_x(0.0) * 0.5,
            nearest: FxHashMap::default(),
        }
    }

    pub fn color(&self, swatch: Swatch) -> [u8; 4] {
        self.colors[usize::from(swatch)]
    }

    pub fn lightness(&self, swatch: Swatch) -> f32 {
        self.places[usize::from(swatch)].x
    }

    pub fn distance(&self, one: Swatch, other: Swatch) -> f32 {
        self.places[usize::from(one)].distance(self.places[usize::from(other)])
    }

    /// A color paled a little toward the one that it lies on, and in that one's hue.
    pub fn between(&self, color: Swatch, under: Swatch) -> Swatch {
        let [own, under] = [color, under].map(|swatch| self.places[usize::from(swatch)]);
        closest(&self.places, under.with_x(own.lerp(under, 0.35).x), |place| place.x < under.x).unwrap_or(color)
    }

    pub fn nearest(&mut self, [red, green, blue, _]: [u8; 4]) -> Swatch {
        let find = || closest(&self.places, oklab(Color::from_bytes([red, green, blue, 255])), |_| true).unwrap_or(0);
        *self.nearest.entry(u32::from_le_bytes([red, green, blue, 0])).or_insert_with(find)
    }

    pub fn toned(&mut self, base: Swatch, tone: Tone) -> Swatch {
        let own = self.places[usize::from(base)];
        let step = |index: usize| {
            let is_darker = STEPS[index] < 1.0;
            let ideal = own.with_x(own.x * STEPS[index]) * if is_darker { Vec3::ONE } else { Vec3::new(1.0, 0.8, 0.8) };
            let ideal = if is_darker { ideal + self.shift } else { ideal.with_x(ideal.x.max(DARKEST_HIGHLIGHT)) };
            // At least a third of the way, or it would not be seen as a step.
            let least = own.x + (ideal.x - own.x) / 3.0;
            let suits = |other: Vec3| (other.x < least) == is_darker && other.distance(ideal) < MOST_OFF[index];
            closest(&self.places, ideal, suits).unwrap_or(base)
        };
        self.ramps[usize::from(base)].get_or_insert_with(|| [self.ink, step(0), base, step(1)])[tone as usize]
    }
}

fn closest(places: &[Vec3], to: Vec3, suits: impl Fn(Vec3) -> bool) -> Option<Swatch> {
    let suitable = (0..).zip(places).filter(|(_, place)| suits(**place));
    suitable.min_by(|a, b| a.1.distance_squared(to).total_cmp(&b.1.distance_squared(to))).map(|(swatch, _)| swatch)
}
