//! The picture, the handles over it, and the view at chat size.

use glam::{Vec2, Vec3};

use super::framebuffer::ScreenRect;
use super::{ACCENT, BACKDROP, Control, PANEL, Screen};
use crate::base::Result;
use crate::frame::{Camera, Lens, Shading};
use crate::overlay::Overlaid;
use crate::preview::handles::JointHandle;
use crate::preview::state::{CurrentView, PreviewState};
use crate::render::render;

/// The share of the viewport that the shot's own picture fills.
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

    fn handles(&self, state: &PreviewState, view: &CurrentView) -> Vec<(JointHandle, Vec2)> {
        let are_shown = state.is_posing || state.graph().is_some();
        let handles = if are_shown { JointHandle::all(view.shot, view.time) } else { Vec::new() };
        let placed = |handle: JointHandle| {
            Some((handle, self.pixel(&view.camera, handle.position(view.shot, &view.shot_state))?))
        };
        handles.into_iter().filter_map(placed).collect()
    }

    pub fn handle_at(&self, state: &PreviewState, view: &CurrentView, pixel: Vec2) -> Option<JointHandle> {
        let near = self.handles(state, view).into_iter().filter(|(_, place)| place.distance(pixel) < GRASP);
        near.min_by(|a, b| a.1.distance(pixel).total_cmp(&b.1.distance(pixel))).map(|(handle, _)| handle)
    }
}

impl Screen {
    pub(super) fn viewport(&mut self, state: &PreviewState, area: ScreenRect) {
        self.framebuffer.fill(area, BACKDROP);
        if area.width > 0
            && area.height > 0
            && let Some(view) = state.view()
        {
            // Having a view means that the shot has been framed, which is all that can fail.
            _ = self.picture(state, &view, area);
        }
    }

    fn picture(&mut self, state: &PreviewState, view: &CurrentView, area: ScreenRect) -> Result<()> {
        let [width, height] = view.shot.output().size.map(|side| side as f32);
        let room = [area.width, area.height].map(|side| side as usize);
        let mut zoom = FILL * (room[0] as f32 / width).min(room[1] as f32 / height);
        // Pixel art is drawn at its own size, and enlarged by a whole number.
        let scale = if view.shot.output().style.shading == Shading::Pixel { (zoom as usize).max(1) } else { 1 };
        if view.shot.output().style.shading == Shading::Pixel {
            zoom = zoom.min(scale as f32);
        }
        // An even margin keeps its pixels on the grid that an export has.
        let size = [0, 1].map(|axis| {
            let covering = room[axis].div_ceil(scale);
            covering + if scale > 1 { (covering + view.shot.output().size[axis]) % 2 } else { 0 }
        });
        let widening = (size[1] * scale) as f32 / (height * zoom);
        let lens = match view.camera.lens {
            Lens::Perspective(slope) => Lens::Perspective(slope * widening),
            Lens::Orthographic(half) => Lens::Orthographic(half * widening),
        };
        self.framebuffer.picture(area, &render(&state.frame(view, Camera { lens, ..view.camera })?, size), scale);
        if state.viewpoint.is_none() && state.performance.is_none() {
            self.framebuffer.outline(area.centered((width * zoom) as i32 + 2, (height * zoom) as i32 + 2), 0xc4bed3);
        }
        let projection = Projection { center: area.center(), half_height: height * zoom / 2.0 };
        self.control(area, Control::Viewport(projection));
        self.handles(state, view, &projection);
        if state.shows_chat { self.chat(state, view, area) } else { Ok(()) }
    }

    fn handles(&mut self, state: &PreviewState, view: &CurrentView, projection: &Projection) {
        let hovered = projection.handle_at(state, view, self.mouse);
        for (handle, place) in projection.handles(state, view) {
            let rig = view.shot.actors()[handle.actor].rig();
            let is_tip = handle.limb(rig).is_some();
            let radius = if is_tip { 5.0 } else { 3.5 } + if Some(handle) == hovered { 2.0 } else { 0.0 };
            self.framebuffer.disc(place, radius + 1.5, PANEL);
            self.framebuffer.disc(place, radius, if is_tip { ACCENT } else { 0xffffff });
        }
    }

    /// The shot as it will be posted: through its own camera, and with no overlays.
    fn chat(&mut self, state: &PreviewState, view: &CurrentView, area: ScreenRect) -> Result<()> {
        let camera =
            if state.performance.is_some() { view.camera } else { view.shot.camera(&view.shot_state, view.time)? };
        let frame = Overlaid::new(view.shot).frame_from(camera, view.shot_state.clone(), view.time)?;
        let pictures = CHAT_SIZES.map(|side| render(&frame, view.shot.output().size_within(side)));
        let mut column = area.inset(12, 12).cut_left(CHAT_SIZES.iter().map(|&side| side as i32 + 10).sum::<i32>() + 10);
        for ground in CHAT_GROUNDS.into_iter().rev() {
            let mut card = column.cut_bottom(CHAT_SIZES[2] as i32 + 16);
            column.cut_bottom(8);
            self.framebuffer.rounded(card, 8, ground);
            card.cut_left(5);
            for (side, picture) in CHAT_SIZES.into_iter().zip(&pictures) {
                self.framebuffer.picture(card.cut_left(side as i32 + 10), picture, 1);
            }
        }
        Ok(())
    }
}
