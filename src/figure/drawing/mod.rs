//! Makes a puppet of an artist's layers, and arranges them for each frame.
//!
//! A `tree` of layers takes its settings from a script's `spec`, from `auto_rig`, or from both. The `cutter` then
//! puts each layer on the `armature` as a part, and `stacking` keeps what drawing them needs in a [`LayerStack`].

mod armature;
mod auto_rig;
mod cutter;
mod flat;
mod frames;
mod groups;
mod pixel_grid;
mod puppet;
mod spec;
mod stack;
mod stacking;
mod staging;
mod tree;
mod warp;
mod weights;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::Figure;
use super::skin_matrices::{StretchNode, in_plane};
use crate::art::{Artwork, Medium};
use crate::base::{Notes, Result, bail};
use crate::motion::Recording;
use crate::rig::{JointSlice, PerJoint, Pose, Rig};
pub use auto_rig::names_a_head;
pub use flat::{find_face, rig_picture};
use pixel_grid::PixelGrid;
pub use puppet::Puppet;
use spec::PictureRig;
pub use spec::{Attachment, GivenJoint, LayerSettings, LayerSpec, PuppetSpec, Warp, WarpPin};
pub use stack::LayerStack;
pub use staging::Planes;
use staging::{stage_humanoid, stage_whole_body};

/// What a figure that is a drawing has beside its parts. These stay in the xy plane however its joints turn.
pub struct Drawing {
    pub stack: LayerStack,
    pub canvas: Canvas,
    /// Every layer and group of the file, from the back to the front.
    pub paths: Vec<LayerPath>,
    /// Whether a name that a group and a layer share means the layer.
    pub prefers_layers: bool,
    pub stretch_nodes: Vec<StretchNode>,
    /// Whether its layers' names gave it its joints.
    pub is_self_rigged: bool,
    /// Present if it was rigged as one flat picture.
    pub picture: Option<PictureRig>,
    pub pixel_grid: Option<PixelGrid>,
    pub timeline: Option<FrameTimeline>,
    /// The same drawing rigged by its layers' names, for an actor that asks more of it than one piece can do.
    pub rigged: Option<Arc<Figure>>,
}

pub struct Canvas {
    /// The top left and the bottom right, in figure space.
    pub corners: [Vec3; 2],
    /// In the drawing's own units.
    pub size: Vec2,
    pub pixels: [usize; 2],
    pub medium: Medium,
}

pub struct LayerPath {
    pub path: String,
    pub is_group: bool,
    /// In the file.
    pub is_visible: bool,
}

/// All the frames of an animated drawing, whatever its tags.
pub struct FrameTimeline {
    pub clip: Recording,
    pub fps: f64,
}

impl Canvas {
    /// From figure space to the drawing's own units.
    pub fn point_of(&self, place: Vec3) -> Vec2 {
        (place - self.corners[0]).truncate() / (self.corners[1] - self.corners[0]).truncate() * self.size
    }
}

impl Drawing {
    /// The matrices that move its parts, from the joints in figure space.
    pub fn skin_matrices(
        &self,
        rig: &Rig,
        pose: &Pose,
        joints: &JointSlice<Affine3A>,
        planes: Planes,
    ) -> PerJoint<Affine3A> {
        match (&rig.roles, &self.picture) {
            (Some(roles), picture) => {
                in_plane(rig, &self.stretch_nodes, &stage_humanoid(rig, roles, pose, joints, planes, picture.as_ref()))
            }
            (None, Some(_)) => stage_whole_body(rig, pose, joints),
            (None, None) => in_plane(rig, &self.stretch_nodes, joints),
        }
    }

    /// A figure of an artwork. `finish` may add to the puppet before it finishes it.
    ///
    /// With `rig` left open, a format that rigs on demand gives a figure in one piece, which keeps the rigged one.
    pub fn figure(
        artwork: &Artwork,
        spec: &PuppetSpec,
        notes: &Notes,
        finish: impl Fn(Puppet) -> Result<Figure>,
    ) -> Result<Figure> {
        let build = |rigs_itself: bool| finish(Puppet::new(artwork, spec, rigs_itself, notes)?);
        let can_rig = spec.joints.is_empty() && names_a_head(artwork);
        match spec.rig {
            Some(true) if !can_rig => bail!("{NO_HEAD}"),
            Some(rig) => build(rig),
            None if !can_rig || !artwork.conventions.rigs_on_demand => build(can_rig),
            None => {
                // A script that names the joints which the layers would supply gets them.
                let Ok(mut plain) = build(false) else { return build(true) };
                if let Some(drawing) = &mut plain.drawing {
                    drawing.rigged = build(true).ok().map(Arc::new);
                }
                Ok(plain)
            }
        }
    }
}

const NO_HEAD: &str = "none of its layers is named as a head or a part of one, such as \"head\", \"eyes\" or \"hair\"; \
    name them so, or use rig { } in place of drawing { }, which finds the joints in the picture itself";
