//! Between an area of the window and the shot that is seen in it.

use egui::{Pos2, Rect};
use glam::{Vec2, Vec3};

use crate::frame::{Camera, Lens, Shading};
use crate::scene::Output;

/// The share of an area that the shot's own picture fills.
const FILL: f32 = 0.96;

#[derive(Clone, Copy)]
pub struct Stage {
    pub area: Rect,
    /// The shot's own picture, in the middle of it.
    pub picture: Rect,
    pub camera: Camera,
    /// The pixels to render, and how many of the window's each takes each way.
    pub size: [usize; 2],
    pub scale: usize,
}

impl Stage {
    /// With the camera's picture as large as the area.
    pub fn filling(area: Rect, camera: Camera) -> Self {
        Self { area, picture: area, camera, size: [area.width() as usize, area.height() as usize], scale: 1 }
    }

    pub fn new(area: Rect, camera: Camera, output: &Output) -> Self {
        let own = egui::vec2(output.size[0] as f32, output.size[1] as f32);
        let mut zoom = FILL * (area.size() / own).min_elem();
        // Pixel art is drawn at its own size, and enlarged by a whole number.
        let scale = if output.style.shading == Shading::Pixel { (zoom as usize).max(1) } else { 1 };
        if output.style.shading == Shading::Pixel {
            zoom = zoom.min(scale as f32);
        }
        Self::covering(area, Rect::from_center_size(area.center(), own * zoom), camera, scale, output)
    }

    /// The same stage, for a screen with `density` pixels in each point.
    pub fn in_pixels(&self, density: f32, output: &Output) -> Self {
        let scale =
            if output.style.shading == Shading::Pixel { (self.scale as f32 * density).round() as usize } else { 1 };
        Self::covering(in_pixels(self.area, density), self.picture * density, self.camera, scale, output)
    }

    fn covering(area: Rect, picture: Rect, camera: Camera, scale: usize, output: &Output) -> Self {
        // An even margin keeps its pixels on the grid that an export has.
        let size = [0, 1].map(|axis| {
            let covering = (area.size()[axis] as usize).div_ceil(scale);
            covering + if scale > 1 { (covering + output.size[axis]) % 2 } else { 0 }
        });
        Self { area, picture, camera, size, scale }
    }

    /// The camera that sees the whole area.
    pub fn wide_camera(&self) -> Camera {
        let widening = (self.size[1] * self.scale) as f32 / self.picture.height();
        let lens = match self.camera.lens {
            Lens::Perspective(slope) => Lens::Perspective(slope * widening),
            Lens::Orthographic(half) => Lens::Orthographic(half * widening),
        };
        Camera { lens, ..self.camera }
    }

    /// In the units of [`Camera::project`].
    pub fn seen(&self, pixel: Pos2) -> Vec2 {
        let offset = (pixel - self.area.center()) / (self.picture.height() / 2.0);
        Vec2::new(offset.x, -offset.y)
    }

    pub fn pixel(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.camera.project(point)?;
        Some(self.area.center() + egui::vec2(seen.x, -seen.y) * self.picture.height() / 2.0)
    }

    /// A point, moved in the plane of the picture by some pixels.
    pub fn moved(&self, point: Vec3, pixels: egui::Vec2) -> Vec3 {
        self.pixel(point).map_or(point, |pixel| self.camera.unproject(self.seen(pixel + pixels), point))
    }
}

/// An area in points, as whole pixels.
pub fn in_pixels(area: Rect, density: f32) -> Rect {
    Rect::from_min_max((area.min * density).round(), (area.max * density).round())
}

/// The thing nearest to the mouse, if it is within reach. Of two at one place, it is the later.
pub fn nearest<T>(things: &[(T, Pos2)], mouse: Option<Pos2>) -> Option<&(T, Pos2)> {
    const GRASP: f32 = 9.0;
    let away = |thing: &&(T, Pos2)| mouse.map_or(f32::MAX, |mouse| thing.1.distance(mouse).round());
    things.iter().rev().filter(|thing| away(thing) <= GRASP).min_by(|a, b| away(a).total_cmp(&away(b)))
}
