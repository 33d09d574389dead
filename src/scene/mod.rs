//! A shot, and its evaluation at a time into a frame.
//!
//! From the bottom up: `spec` describes it. A [`World`] is its actors and the `graph` of `constraints` that poses
//! them. A scene adds `effects` and guides. `analysis` goes over all of that once, and a [`Shot`] frames it.

mod actor;
mod analysis;
mod camera;
mod constraints;
mod contents;
mod drawing_order;
mod effects;
mod graph;
mod ground;
mod guides;
mod holding;
mod look;
mod physics;
mod pixel_hold;
mod place;
mod shot;
mod sim_space;
mod smear;
mod spec;
mod state;
mod timeline;
mod top_surface;
mod world;

pub use actor::{Actor, ActorId, ActorJoint, ActorState};
pub use effects::Effect;
pub use ground::{GroundSpec, Heightfield};
pub use guides::{BoundGuide, circle, polyline, reach_circles, tip_trails};
pub use place::Place;
pub use shot::Shot;
pub use spec::{
    ActorSpec, Appearance, CameraSpec, DriverInput, DriverMap, DriverSpec, DriverTarget, FRAMINGS, FinishSpec,
    FollowSpec, Framing, Guide, GuideKind, HaloSpec, HoldSpec, IkKind, IkSpec, LightSpec, LightingSpec, LinkSpec,
    MaskSpec, OVERLAYS, Output, Overlay, Pin, RULES, RagdollSpec, RigidSpec, RimSpec, Rule, SceneSpec, ShadowSpec,
    ShotSpec, Shown, SplineSpec, Stage, StageRole, VIEWS, WarpSpec,
};
pub use state::ShotState;
pub use timeline::Timeline;
pub use top_surface::TopSurface;
pub use world::World;
