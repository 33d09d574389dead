//! The edges of a picture: the room that outlines, finishes and captions take there.

use glam::{Affine3A, Vec3};

use super::view::View;
use crate::frame::{Camera, Lens};
use crate::scene::camera::Room;
use crate::scene::spec::{ActorSpec, Framing, Output, Pin, Shown};
use crate::scene::world::World;

/// The share of a caption's height that the action keeps clear of. They overlap by the rest, as on a sticker.
const CAPTION_ROOM: f32 = 0.6;
/// Between a caption and the edge, as a share of the picture's shorter side.
const CAPTION_GAP: f32 = 0.01;

/// Lengths are in half heights of the picture.
pub struct PictureFrame {
    aspect: f32,
    /// The shorter side.
    side: f32,
    outline: f32,
    finish: f32,
    /// The heights of the captions at the bottom and at the top.
    captions: [f32; 2],
}

impl PictureFrame {
    pub fn new(world: &World, output: &Output) -> Self {
        let side = 2.0 * output.aspect().min(1.0);
        let pins = || world.spec.actors.iter().filter_map(|actor| actor.pin);
        let tallest = |edge: f32| pins().filter(|pin| pin.edge == edge).map(|pin| pin.height).fold(0.0, f32::max);
        Self {
            aspect: output.aspect(),
            side,
            outline: 2.0 * output.outline_width() / output.size[1] as f32,
            finish: side * world.spec.finish_reach(world.duration),
            captions: [-1.0, 1.0].map(|edge| side * tallest(edge)),
        }
    }

    pub fn room(&self, world: &World, view: &View) -> Room {
        let shows_face = |actor: &ActorSpec| {
            actor.figure.rig.roles.is_some()
                && actor.stage().is_some_and(|stage| stage.shown.iter().any(|shown| matches!(shown, Shown::Face)))
        };
        Room {
            aspect: self.aspect,
            border: self.outline + self.finish,
            captions: self.captions.map(|height| CAPTION_ROOM * height),
            is_cropped: view.is_cropped,
            is_bust: view.framing == Framing::Bust || view.is_cropped && world.spec.actors.iter().any(shows_face),
        }
    }

    /// From a pinned caption's box to the shot's space, in front of all else.
    pub fn pinned(&self, pin: Pin, camera: &Camera) -> Affine3A {
        let ahead = if matches!(camera.lens, Lens::Perspective(_)) { 2.0 * camera.near } else { 0.0 };
        let middle = camera.eye + camera.rotation * Vec3::NEG_Z * ahead;
        let meters = camera.half_height(middle);
        let side = self.side - 2.0 * self.finish;
        let rise = pin.edge * (1.0 - self.finish - side * (CAPTION_GAP + pin.height / 2.0));
        let position = middle + camera.rotation * Vec3::Y * rise * meters;
        Affine3A::from_scale_rotation_translation(Vec3::splat(side * meters), camera.rotation, position)
    }
}
