//! Measures square stills in units that run from -1 to 1, rightward and upward. With [`PLAN`] they are meters.

use glam::DVec2;

use crate::support::{assert_near, still};

pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];
pub const BLACK: Rgba = [0, 0, 0, 255];
pub const WHITE: Rgba = [255; 4];
pub const RED: Rgba = [255, 0, 0, 255];
pub const LIME: Rgba = [0, 255, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];

const SIDE: usize = 400;
pub const PIXEL: f64 = 2.0 / SIDE as f64;
pub const PLAN: &str = "camera = { view = 'front', target = { 0, 0, 0 }, height = 2 }";

#[derive(PartialEq)]
pub struct Plan(Vec<Rgba>);

pub fn is_drawn(pixel: Rgba) -> bool {
    pixel[3] >= 128
}

impl Plan {
    /// A shot with some fields, at a time.
    #[track_caller]
    pub fn of_shot(fields: &str, time: f64) -> Self {
        let script = format!("shot {{ size = {SIDE}, outline = false, {fields} }}");
        Self(still(&script, &["--at", &time.to_string()]).as_raw().as_chunks().0.to_vec())
    }

    /// Some things from the front, unlit, at the start.
    #[track_caller]
    pub fn of(things: &str) -> Self {
        Self::of_shot(&format!("{PLAN}, style = 'flat', {things}"), 0.0)
    }

    pub fn at(&self, x: f64, y: f64) -> Rgba {
        let [column, row] = [1.0 + x, 1.0 - y].map(|along| (along / PIXEL) as usize);
        Some(self.0[row * SIDE + column]).filter(|pixel| pixel[3] > 0).unwrap_or(CLEAR)
    }

    /// The centers of the pixels that pass a test.
    pub fn places(&self, test: impl Fn(Rgba) -> bool) -> Vec<DVec2> {
        let center = |index: usize| (DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) + 0.5) * PIXEL - 1.0;
        let passing = (0..self.0.len()).filter(|&index| test(self.0[index]));
        passing.map(|index| center(index) * DVec2::new(1.0, -1.0)).collect()
    }

    /// The area that is drawn, with edge pixels counted in part.
    pub fn area(&self) -> f64 {
        self.0.iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum::<f64>() * PIXEL * PIXEL
    }

    pub fn area_of(&self, color: Rgba) -> f64 {
        self.places(|pixel| pixel == color).len() as f64 * PIXEL * PIXEL
    }

    /// The left, bottom, right and top of the pixels that pass a test.
    #[track_caller]
    pub fn extent_of(&self, test: impl Fn(Rgba) -> bool) -> [f64; 4] {
        let places = self.places(test);
        let low = places.iter().copied().reduce(DVec2::min).expect("some such pixels") - PIXEL / 2.0;
        let high = places.iter().copied().reduce(DVec2::max).unwrap() + PIXEL / 2.0;
        [low.x, low.y, high.x, high.y]
    }

    #[track_caller]
    pub fn extent(&self) -> [f64; 4] {
        self.extent_of(is_drawn)
    }

    #[track_caller]
    pub fn width_of(&self, color: Rgba) -> f64 {
        let [left, _, right, _] = self.extent_of(|pixel| pixel == color);
        right - left
    }

    #[track_caller]
    pub fn assert_extent(&self, wanted: [f64; 4], tolerance: f64) {
        for (got, wanted) in self.extent().into_iter().zip(wanted) {
            assert_near(got, wanted, tolerance);
        }
    }
}
