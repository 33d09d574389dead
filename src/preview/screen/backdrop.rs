//! What the panels are drawn over: the shot's picture, which is rendered only when it may have changed.

use egui::{Color32, Rect};

use super::stage::{Stage, in_pixels};
use super::style::{BACKDROP, PANEL};
use crate::base::Image;
use crate::preview::state::PreviewState;
use crate::render::render;

#[derive(Default)]
pub struct Backdrop {
    /// As `0xRRGGBB`, row by row.
    pub pixels: Vec<u32>,
    size: (usize, usize),
    /// The state's revision and the area of the shot; and the load, the area and the view of the rig.
    shot: Option<(u64, Rect)>,
    rig: Option<(u64, Rect, glam::Quat)>,
}

fn packed(color: Color32) -> u32 {
    u32::from_be_bytes([0, color.r(), color.g(), color.b()])
}

/// A color of straight alpha over the light ground.
#[inline]
fn over_ground([red, green, blue, alpha]: [u8; 4]) -> u32 {
    let (above, cover) = (u32::from_be_bytes([0, red, green, blue]), u32::from(alpha) + u32::from(alpha >> 7));
    let lanes = |mask: u32| (((packed(BACKDROP) & mask) * (256 - cover) + (above & mask) * cover) >> 8) & mask;
    lanes(0xff00ff) | lanes(0x00ff00)
}

impl Backdrop {
    /// `size` is in pixels, and the areas are in points of `density` pixels.
    pub fn update(
        &mut self,
        state: &PreviewState,
        size: (usize, usize),
        density: f32,
        shot_area: Option<Rect>,
        rig: Option<Stage>,
    ) {
        let (in_points, shot_area) = (shot_area.unwrap_or(Rect::ZERO), shot_area.map(|area| in_pixels(area, density)));
        if size != self.size || shot_area != self.shot.map(|shot| shot.1) {
            *self = Self { pixels: vec![packed(PANEL); size.0 * size.1], size, shot: None, rig: None };
        }
        if let Some(area) = shot_area.filter(|&area| self.shot.replace((state.revision, area)) != self.shot) {
            // Having a view means that the shot has been framed, which is all that can fail.
            let picture = state.view().and_then(|view| {
                let stage =
                    Stage::new(in_points, view.camera, view.shot.output()).in_pixels(density, view.shot.output());
                Some((render(&state.frame(&view, stage.wide_camera()).ok()?, stage.size), stage.scale))
            });
            self.lay(area, picture);
        }
        let is_new = |stage: &Stage| self.rig.replace((state.loads, stage.area, stage.camera.rotation)) != self.rig;
        if let Some(stage) =
            rig.map(|stage| Stage::filling(in_pixels(stage.area, density), stage.camera)).filter(is_new)
        {
            let frame = state.rig_view().and_then(|view| view.frame(stage.camera).ok());
            self.lay(stage.area, frame.map(|frame| (render(&frame, stage.size), 1)));
        }
    }

    /// Lays a picture that covers an area over its middle, each of its pixels some of the window's wide.
    fn lay(&mut self, area: Rect, picture: Option<(Image, usize)>) {
        let [left, top, width, height] =
            [area.left(), area.top(), area.width(), area.height()].map(|side| side as usize);
        for (y, row) in self.pixels.chunks_exact_mut(self.size.0.max(1)).skip(top).take(height).enumerate() {
            let Some(row) = row.get_mut(left..left + width) else { return };
            let Some((image, scale)) = &picture else {
                row.fill(packed(BACKDROP));
                continue;
            };
            let [across, down] = [image.width * scale - width, image.height * scale - height].map(|spare| spare / 2);
            let source = &image.pixels[(y + down) / scale * image.width..];
            if *scale == 1 {
                row.iter_mut().zip(source).for_each(|(pixel, color)| *pixel = over_ground(*color));
            } else {
                (across..).zip(row).for_each(|(x, pixel)| *pixel = over_ground(source[x / scale]));
            }
        }
    }
}
