//! What each kind of effect is made from, and drawn from.

use glam::{Affine3A, Vec3};

use crate::curve::Curve;
use crate::figure::EffectSpec;
use crate::frame::{Camera, Lens};
use crate::scene::place::Place;
use crate::scene::world::World;
use crate::sim::{Schedule, SurroundingsAt};

/// What each kind is made from.
pub struct EffectContext<'a> {
    pub world: &'a World,
    pub spec: &'a EffectSpec,
    pub place: Option<&'a Place>,
    /// The anchor's scale while it is simulated.
    pub scale: f32,
    pub looped: bool,
}

impl EffectContext<'_> {
    pub fn schedule(&self, rate: f64, usual_settle: f64) -> Schedule {
        Schedule::new(rate, self.world.duration, self.looped, self.spec.settle.unwrap_or(usual_settle))
    }
}

/// What each kind is drawn from.
pub struct DrawContext<'a> {
    pub time: f64,
    pub anchor: Affine3A,
    pub camera: Camera,
    pub surroundings: SurroundingsAt<'a>,
}

impl DrawContext<'_> {
    /// The width of a stroke that looks `width` wide at a point.
    pub fn stroke_width(&self, width: f32, point: Vec3) -> f32 {
        let half_height = match self.camera.lens {
            Lens::Orthographic(half) => half,
            Lens::Perspective(slope) => slope * self.camera.eye.distance(point).max(self.camera.near),
        };
        (256.0 * width / half_height).min(512.0)
    }
}

impl EffectContext<'_> {
    pub fn wind(&self) -> &Curve<Vec3> {
        self.spec.wind.as_ref().unwrap_or(&self.world.spec.wind)
    }
}
