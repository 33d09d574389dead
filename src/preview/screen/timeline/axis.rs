//! Where times and values fall in the window, and the numbers along them.

use egui::{Pos2, Rangef, Rect, pos2};

use crate::script::source::text::number;

/// From a range of numbers to a range of pixels, which may run either way.
#[derive(Clone, Copy)]
pub struct Axis {
    pub numbers: [f64; 2],
    pub pixels: [f32; 2],
}

impl Axis {
    /// Pixels to the unit.
    pub fn scale(self) -> f64 {
        f64::from(self.pixels[1] - self.pixels[0]) / (self.numbers[1] - self.numbers[0])
    }

    pub fn pixel(self, number: f64) -> f32 {
        self.pixels[0] + ((number - self.numbers[0]) * self.scale()).clamp(-1e5, 1e5) as f32
    }

    pub fn number(self, pixel: f32) -> f64 {
        self.numbers[0] + f64::from(pixel - self.pixels[0]) / self.scale()
    }

    /// The middle of a lane at a time.
    pub fn on(self, lane: Rect, time: f64) -> Pos2 {
        pos2(self.pixel(time), lane.center().y)
    }

    pub fn span(self, [start, stop]: [f64; 2], lane: Rect) -> Rect {
        let across = Rangef::new(self.pixel(start), self.pixel(stop).max(self.pixel(start) + 2.0));
        Rect::from_x_y_ranges(across, lane.y_range()).intersect(lane)
    }

    /// The least round step that takes some pixels.
    pub fn step(self, pixels: f64) -> f64 {
        let least = pixels / self.scale().abs();
        let power = libm::exp10(libm::log10(least).floor());
        [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
    }

    /// Round numbers that are at least some pixels apart, each with its text.
    pub fn ticks(self, pixels: f64) -> impl Iterator<Item = (f32, String)> {
        let step = self.step(pixels);
        let ticks = (self.numbers[0] / step - 1e-6).ceil() as i64..=(self.numbers[1] / step + 1e-6).floor() as i64;
        ticks.take(200).map(move |tick| (self.pixel(tick as f64 * step), number(tick as f64 * step, 6)))
    }
}
