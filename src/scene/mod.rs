//! A shot, and its evaluation at a time into a [`Frame`] of plain data.

mod actor;
mod bulk;
mod camera;
mod constraint;
mod contours;
mod effects;
mod figure;
mod frame;
mod framing;
mod graph;
mod ground;
mod guides;
mod hold;
mod look;
mod physics;
mod rehearsal;
mod shot;
mod springs;
mod stagehand;
mod steady;
mod survey;
mod timeline;

pub use actor::{Actor, ActorSpec, PartLook, Posed};
pub use camera::{Camera, CameraSpec, Framing, Lens, VIEWS};
pub use constraint::{Constraint, ConstraintKind, ConstraintSpec, Place, Point};
pub use effects::{
    Burst, ClothSpec, Effect, EffectKind, EffectSpec, Facing, Fit, FurSpec, Gravity, HairSpec, Hanger, ParticleSpec,
    Pin, Trail,
};
pub use figure::{Figure, Swap};
pub use frame::{Frame, Item, ItemKind, Stroke};
pub use graph::Graph;
pub use ground::{GroundSpec, Heightfield};
pub use guides::{Guide, GuideKind, OVERLAYS, Overlay};
pub use hold::HoldSpec;
pub use look::{ANTIALIASING, Look, STYLES, Style};
pub use physics::{LinkSpec, RagdollSpec, RigidSpec};
pub use shot::{Shot, ShotSpec};
pub use springs::SpringSpec;
pub use stagehand::Moment;
pub use timeline::Timeline;
