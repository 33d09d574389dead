//! How a drawing is jointed and layered. Points are in the drawing's own units, from its top left.

use std::sync::Arc;

use glam::Vec2;

use super::weights::WeightField;
use crate::base::{Color, Reference};
use crate::curve::Curve;
use crate::frame::BlendMode;
use crate::rig::{Joint, JointId, PerJoint};

#[derive(Clone)]
pub struct PuppetSpec {
    /// Of the canvas, in meters.
    pub height: f32,
    /// The point at the figure's origin: by default, under the middle of what is drawn.
    pub origin: Option<Vec2>,
    /// By default, as the file's medium has it.
    pub crisp: Option<bool>,
    pub joints: PerJoint<Joint>,
    /// One for each joint.
    pub pivots: PerJoint<Vec2>,
    pub layers: Vec<LayerSpec>,
    /// Whether the layers' names supply the joints, where none are given. By default, if they can.
    pub rig: Option<bool>,
    /// Pivots that take the place of those that the layers' names supply.
    pub given: Vec<GivenJoint>,
    /// Present if the layers were cut from one picture.
    pub picture: Option<PictureRig>,
}

/// A joint that the user has placed.
#[derive(Clone)]
pub struct GivenJoint {
    pub role: Reference,
    pub pivot: Vec2,
}

/// What was learned of a flat picture while it was rigged.
#[derive(Clone, Default)]
pub struct PictureRig {
    /// The side of a pixel, if it is pixel art.
    pub pixel_size: Option<f32>,
    /// The middle of its face, and the half width of its head.
    pub head_center: Vec2,
    pub head_radius: f32,
    /// The radians by which each leg is held out in the stance.
    pub leg_spread: f32,
    /// From 0 for legs too stout or too much in one piece to bend, to 1.
    pub leg_suppleness: f32,
    /// The joint that holds the cloth between the legs halfway between the thighs, so that it does not sag as they part.
    pub crotch: Option<JointId>,
    /// The roles whose joints are a guess.
    pub unsure: Vec<&'static str>,
}

/// What a script says of one layer or group.
#[derive(Clone)]
pub struct LayerSpec {
    pub layer: Reference,
    pub settings: LayerSettings,
    /// The layer outside which it does not show.
    pub clip: Option<Reference>,
    /// Each dial, with the layer that it shows in place of this one, if any.
    pub swaps: Vec<(String, Option<Reference>)>,
    /// How far it is moved on the canvas.
    pub at: Option<Vec2>,
}

/// What is left out comes from the group that a layer is in, or from the file.
#[derive(Clone, Default)]
pub struct LayerSettings {
    pub attachment: Option<Attachment>,
    pub stretch: Option<bool>,
    pub order: Option<Curve<f32>>,
    pub tint: Option<Color>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub blend: Option<BlendMode>,
    /// Toward the viewer, on top of any dome.
    pub depth: Option<f32>,
    pub dome: Option<Dome>,
    pub warps: Vec<Warp>,
}

#[derive(Clone, PartialEq)]
pub enum Attachment {
    Joint(Reference),
    Bend(Vec<Reference>),
    /// Two limbs on one layer, which part at an x. The first chain takes what is to the right of that.
    BendPair([Vec<Reference>; 2], f32),
    /// Weights that are known already, which index `joints`. `limb_end` is the last joint of the limb that the layer is.
    Weighted {
        joints: Vec<Reference>,
        field: Arc<WeightField>,
        limb_end: Option<Reference>,
    },
}

/// A bulge toward the viewer, which makes the middle of a flat head slide further than its rim as it turns.
#[derive(Clone, Copy, PartialEq)]
pub struct Dome {
    pub center: Vec2,
    pub radii: Vec2,
    pub height: f32,
}

/// A blend shape, given by some points and where they go.
#[derive(Clone)]
pub struct Warp {
    pub dial: String,
    pub pins: Vec<WarpPin>,
    /// How far from a pin its pull reaches. By default it suits their spacing.
    pub radius: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct WarpPin {
    pub from: Vec2,
    pub to: Vec2,
}

impl PuppetSpec {
    pub fn plain(height: f32, origin: Option<Vec2>) -> Self {
        Self {
            height,
            origin,
            crisp: None,
            joints: PerJoint::new(),
            pivots: PerJoint::new(),
            layers: Vec::new(),
            rig: None,
            given: Vec::new(),
            picture: None,
        }
    }
}

impl Dome {
    /// It levels out toward its rim, so that a turn folds nothing over.
    pub fn depth_at(&self, point: Vec2) -> f32 {
        let inside = (1.0 - ((point - self.center) / self.radii).length_squared()).max(0.0);
        self.height * inside * inside.sqrt()
    }
}
