//! The picture, the handles over it, and the view at chat size.

use glam::{Vec2, Vec3};

use super::{ACCENT, BACKDROP, Control, PANEL, Rect, Screen};
use crate::base::Result;
use crate::preview::background::fitted;
use crate::preview::handles::Handle;
use crate::preview::state::Sight;
use crate::preview::state::Studio;
use crate::render::render;
use crate::scene::{Camera, Lens, Style};

/// The share of the stage that the shot's own picture fills.
const FILL: f32 = 0.96;
/// Pixels within which a handle is picked.
const GRASP: f32 = 10.0;
/// An emoji within a line, one by itself, and a sticker.
const CHAT_SIZES: [usize; 3] = [22, 48, 128];
const CHAT_GROUNDS: [u32; 2] = [0x313338, 0xffffff];

/// Between the window's pixels and the units of [`Camera::project`].
#[derive(Clone, Copy)]
pub struct Projection {
    center: Vec2,
    /// Of the shot's own picture, in the window's pixels.
    half_height: f32,
}

impl Projection {
    pub fn seen(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.center) / self.half_height * Vec2::new(1.0, -1.0)
    }

    fn pixel(&self, camera: &Camera, point: Vec3) -> Option<Vec2> {
        camera.project(point).map(|seen| self.center + seen * Vec2::new(1.0, -1.0) * self.half_height)
    }

    fn handles(&self, studio: &Studio, sight: &Sight) -> Vec<(Handle, Vec2)> {
        let are_shown = studio.is_posing || studio.graph().is_some();
        let handles = if are_shown { Handle::all(sight.shot, sight.time) } else { Vec::new() };
        let placed =
            |handle: Handle| Some((handle, self.pixel(&sight.camera, handle.position(sight.shot, &sight.moment))?));
        handles.into_iter().filter_map(placed).collect()
    }

    pub fn handle_at(&self, studio: &Studio, sight: &Sight, pixel: Vec2) -> Option<Handle> {
        let near = self.handles(studio, sight).into_iter().filter(|(_, place)| place.distance(pixel) < GRASP);
        near.min_by(|a, b| a.1.distance(pixel).total_cmp(&b.1.distance(pixel))).map(|(handle, _)| handle)
    }
}

impl Screen {
    pub(super) fn stage(&mut self, studio: &Studio, area: Rect) {
        self.canvas.fill(area, BACKDROP);
        if area.width > 0
            && area.height > 0
            && let Some(sight) = studio.sight()
        {
            // Having a sight means that the shot has been surveyed, which is all that can fail.
            _ = self.picture(studio, &sight, area);
        }
    }

    fn picture(&mut self, studio: &Studio, sight: &Sight, area: Rect) -> Result<()> {
        let [width, height] = sight.shot.spec.size.map(|side| side as f32);
        let room = [area.width, area.height].map(|side| side as usize);
        let mut zoom = FILL * (room[0] as f32 / width).min(room[1] as f32 / height);
        // Pixel art is drawn at its own size, and enlarged by a whole number.
        let scale = if sight.shot.spec.look.style == Style::Pixel { (zoom as usize).max(1) } else { 1 };
        if sight.shot.spec.look.style == Style::Pixel {
            zoom = zoom.min(scale as f32);
        }
        // An even margin keeps its pixels on the grid that an export has.
        let size = [0, 1].map(|axis| {
            let covering = room[axis].div_ceil(scale);
            covering + if scale > 1 { (covering + sight.shot.spec.size[axis]) % 2 } else { 0 }
        });
        let widening = (size[1] * scale) as f32 / (height * zoom);
        let lens = match sight.camera.lens {
            Lens::Perspective(slope) => Lens::Perspective(slope * widening),
            Lens::Orthographic(half) => Lens::Orthographic(half * widening),
        };
        self.canvas.picture(area, &render(&studio.frame(sight, Camera { lens, ..sight.camera })?, size), scale);
        if studio.viewpoint.is_none() && studio.performance.is_none() {
            self.canvas.outline(area.centered((width * zoom) as i32 + 2, (height * zoom) as i32 + 2), 0xc4bed3);
        }
        let projection = Projection { center: area.center(), half_height: height * zoom / 2.0 };
        self.control(area, Control::Stage(projection));
        self.handles(studio, sight, &projection);
        if studio.shows_chat { self.chat(studio, sight, area) } else { Ok(()) }
    }

    fn handles(&mut self, studio: &Studio, sight: &Sight, projection: &Projection) {
        let hovered = projection.handle_at(studio, sight, self.mouse);
        for (handle, place) in projection.handles(studio, sight) {
            let rig = sight.shot.actors[handle.actor].rig();
            let is_tip = handle.limb(rig).is_some();
            let radius = if is_tip { 5.0 } else { 3.5 } + if Some(handle) == hovered { 2.0 } else { 0.0 };
            self.canvas.disc(place, radius + 1.5, PANEL);
            self.canvas.disc(place, radius, if is_tip { ACCENT } else { 0xffffff });
        }
    }

    /// The shot as it will be posted: through its own camera, and with no overlays.
    fn chat(&mut self, studio: &Studio, sight: &Sight, area: Rect) -> Result<()> {
        let camera =
            if studio.performance.is_some() { sight.camera } else { sight.shot.camera(&sight.moment, sight.time)? };
        let frame = sight.shot.frame_from(camera, sight.moment.clone(), sight.time)?;
        let pictures = CHAT_SIZES.map(|side| render(&frame, fitted(sight.shot, side)));
        let mut column = area.inset(12, 12).cut_left(CHAT_SIZES.iter().map(|&side| side as i32 + 10).sum::<i32>() + 10);
        for ground in CHAT_GROUNDS.into_iter().rev() {
            let mut card = column.cut_bottom(CHAT_SIZES[2] as i32 + 16);
            column.cut_bottom(8);
            self.canvas.rounded(card, 8, ground);
            card.cut_left(5);
            for (side, picture) in CHAT_SIZES.into_iter().zip(&pictures) {
                self.canvas.picture(card.cut_left(side as i32 + 10), picture, 1);
            }
        }
        Ok(())
    }
}
