//! The window's pixels, and flat shapes to draw on them. Colors are `0xRRGGBB`.

use glam::Vec2;

use crate::base::Image;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl ScreenRect {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width: width.max(0), height: height.max(0) }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn center(self) -> Vec2 {
        Vec2::new(self.x as f32 + self.width as f32 / 2.0, self.y as f32 + self.height as f32 / 2.0)
    }

    pub fn contains(self, point: Vec2) -> bool {
        (self.x..self.right()).contains(&(point.x as i32)) && (self.y..self.bottom()).contains(&(point.y as i32))
    }

    pub fn inset(self, across: i32, down: i32) -> Self {
        Self::new(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)
    }

    pub fn centered(self, width: i32, height: i32) -> Self {
        Self::new(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)
    }

    pub fn within(self, other: Self) -> Self {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    /// Takes a strip off one side, and returns it.
    pub fn cut_top(&mut self, height: i32) -> Self {
        let strip = Self { height, ..*self };
        *self = Self::new(self.x, self.y + height, self.width, self.height - height);
        strip
    }

    pub fn cut_bottom(&mut self, height: i32) -> Self {
        self.height = (self.height - height).max(0);
        Self { y: self.bottom(), height, ..*self }
    }

    pub fn cut_left(&mut self, width: i32) -> Self {
        let strip = Self { width, ..*self };
        *self = Self::new(self.x + width, self.y, self.width - width, self.height);
        strip
    }

    pub fn cut_right(&mut self, width: i32) -> Self {
        self.width = (self.width - width).max(0);
        Self { x: self.right(), width, ..*self }
    }
}

#[derive(Default)]
pub struct Framebuffer {
    pub pixels: Vec<u32>,
    pub whole: ScreenRect,
    /// Nothing is drawn outside it.
    clip: ScreenRect,
}

/// `cover` is from 0 to 255.
#[inline]
fn mix(below: u32, above: u32, cover: u32) -> u32 {
    let cover = cover + (cover >> 7);
    let lanes = |mask: u32| (((below & mask) * (256 - cover) + (above & mask) * cover) >> 8) & mask;
    lanes(0xff00ff) | lanes(0x00ff00)
}

impl Framebuffer {
    pub fn resize(&mut self, width: usize, height: usize) {
        self.pixels.resize(width * height, 0);
        self.whole = ScreenRect::new(0, 0, width as i32, height as i32);
        self.clip = self.whole;
    }

    pub fn clip(&self) -> ScreenRect {
        self.clip
    }

    pub fn set_clip(&mut self, area: ScreenRect) {
        self.clip = area.within(self.whole);
    }

    /// Each row of an area that shows: its y, its first x, and its pixels.
    fn rows(&mut self, area: ScreenRect) -> impl Iterator<Item = (i32, i32, &mut [u32])> {
        let area = area.within(self.clip);
        let rows = (0..).zip(self.pixels.chunks_exact_mut(self.whole.width.max(1) as usize));
        let shown = rows.skip(area.y as usize).take(if area.width > 0 { area.height as usize } else { 0 });
        shown.map(move |(y, row)| (y, area.x, &mut row[area.x as usize..area.right() as usize]))
    }

    pub fn fill(&mut self, area: ScreenRect, color: u32) {
        for (.., row) in self.rows(area) {
            row.fill(color);
        }
    }

    /// Paints each pixel of an area as far as `cover` says, from 0 to 255.
    pub fn paint(&mut self, area: ScreenRect, color: u32, cover: impl Fn(i32, i32) -> u8) {
        for (y, left, row) in self.rows(area) {
            for (x, pixel) in (left..).zip(row) {
                *pixel = mix(*pixel, color, cover(x, y).into());
            }
        }
    }

    /// Paints where a signed distance from a pixel's center is negative.
    fn shape(&mut self, area: ScreenRect, color: u32, distance: impl Fn(Vec2) -> f32) {
        self.paint(area, color, |x, y| {
            ((0.5 - distance(Vec2::new(x as f32, y as f32) + 0.5)).clamp(0.0, 1.0) * 255.0) as u8
        });
    }

    pub fn rounded(&mut self, area: ScreenRect, radius: i32, color: u32) {
        let radius = radius.min(area.width / 2).min(area.height / 2);
        let center = area.center();
        let inner = area.inset(radius, radius);
        let half = Vec2::new(inner.width as f32, inner.height as f32) / 2.0;
        self.fill(area.inset(radius, 0), color);
        self.fill(area.inset(0, radius), color);
        for (x, y) in
            [(area.x, area.y), (inner.right(), area.y), (area.x, inner.bottom()), (inner.right(), inner.bottom())]
        {
            let distance = |point: Vec2| ((point - center).abs() - half).max(Vec2::ZERO).length() - radius as f32;
            self.shape(ScreenRect::new(x, y, radius, radius), color, distance);
        }
    }

    pub fn outline(&mut self, area: ScreenRect, color: u32) {
        let ScreenRect { x, y, width, height } = area;
        let sides = [[x, y, width, 1], [x, y + height - 1, width, 1], [x, y, 1, height], [x + width - 1, y, 1, height]];
        for [x, y, width, height] in sides {
            self.fill(ScreenRect::new(x, y, width, height), color);
        }
    }

    /// The pixels near some points. Those far off the window are brought nearer, to stay within an `i32`.
    fn around(from: Vec2, to: Vec2, margin: f32) -> ScreenRect {
        let [low, high] = [from.min(to) - margin - 1.0, from.max(to) + margin + 2.0]
            .map(|corner| corner.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2());
        ScreenRect::new(low.x, low.y, high.x - low.x, high.y - low.y)
    }

    /// With round ends, so that a line of no length is a disc.
    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: u32) {
        let share = |point: Vec2| ((point - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
        self.shape(Self::around(from, to, radius), color, |point| point.distance(from.lerp(to, share(point))) - radius);
    }

    pub fn disc(&mut self, center: Vec2, radius: f32, color: u32) {
        self.line(center, center, radius, color);
    }

    pub fn diamond(&mut self, center: Vec2, radius: f32, color: u32) {
        self.shape(Self::around(center, center, radius), color, |point| {
            ((point - center).abs().element_sum() - radius) * 0.707
        });
    }

    /// It points to the right.
    pub fn triangle(&mut self, center: Vec2, radius: f32, color: u32) {
        let distance =
            |point: Vec2| (-point.x - 0.6 * radius).max(0.5 * point.x + 0.866 * point.y.abs() - 0.5 * radius);
        self.shape(Self::around(center, center, radius), color, |point| distance(point - center));
    }

    /// Lays a picture over the middle of an area, each of its pixels `scale` wide.
    pub fn picture(&mut self, area: ScreenRect, image: &Image, scale: usize) {
        let area = area.centered((image.width * scale) as i32, (image.height * scale) as i32);
        let over = |pixel: &mut u32, [red, green, blue, alpha]: [u8; 4]| {
            *pixel = mix(*pixel, u32::from_be_bytes([0, red, green, blue]), alpha.into());
        };
        for (y, left, row) in self.rows(area) {
            let source = &image.pixels[(y - area.y) as usize / scale * image.width..];
            let skipped = (left - area.x) as usize;
            if scale == 1 {
                for (pixel, color) in row.iter_mut().zip(&source[skipped..]) {
                    over(pixel, *color);
                }
            } else {
                for (x, pixel) in (skipped..).zip(row) {
                    over(pixel, source[x / scale]);
                }
            }
        }
    }
}
