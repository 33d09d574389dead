//! Single stages of the work, for this crate's own benchmarks. None of it is a promise.

use std::hint::black_box;

use crate::api::Shot;
use crate::base::Result;
use crate::export;
use crate::mesh::Skinning;
use crate::scene::ActorId;

/// Samples the first actor's motion at a time, and finds every joint in figure space.
pub fn poser(shot: Shot<'_>) -> impl Fn(f64) {
    let actor = &shot.0.actors()[ActorId::FIRST];
    move |time| drop(black_box(actor.rig().skeleton.matrices(&actor.motion.pose(time).joints)))
}

/// Skins the positions and normals of the first actor's first part, in its pose at a time.
pub fn skinner(shot: Shot<'_>, time: f64, dual_quaternion: bool) -> impl Fn() {
    let actor = &shot.0.actors()[ActorId::FIRST];
    let posed = shot.0.state(time).actors.swap_remove(ActorId::FIRST);
    let part = &actor.spec.figure.parts[0];
    let joints = posed.joints(actor.rig());
    let skinning = if dual_quaternion { Skinning::DualQuaternion } else { Skinning::Linear };
    move || drop(black_box(part.deform(&joints, &posed.pose.dials, &posed.placement, skinning, true)))
}

/// Renders every frame now, and encodes them as the default GIF on each call.
pub fn gif_encoder(shot: Shot<'_>) -> Result<impl Fn() -> Result<Vec<u8>>> {
    export::gif_encoder(shot.0)
}
