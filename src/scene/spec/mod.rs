//! A shot as it is described: plain data, with names that are not yet looked up.

mod actor;
mod camera;
mod driver;
mod finish;
mod guide;
mod hold;
mod ik;
mod lighting;
mod physics;
mod rule;
mod shot;

pub use actor::{ActorSpec, Appearance, Pin, Shown, Stage, StageRole};
pub use camera::{CameraSpec, FRAMINGS, FollowSpec, Framing, VIEWS};
pub use driver::{DriverInput, DriverMap, DriverSpec, DriverTarget};
pub use finish::{FinishSpec, HaloSpec, MaskSpec, ShadowSpec, WarpSpec};
pub use guide::{Guide, GuideKind, OVERLAYS, Overlay};
pub use hold::HoldSpec;
pub use ik::{IkKind, IkSpec, SplineSpec};
pub use lighting::{LightSpec, LightingSpec, RimSpec};
pub use physics::{LinkSpec, RagdollSpec, RigidSpec};
pub use rule::{RULES, Rule};
pub use shot::{Output, SceneSpec, ShotSpec};
