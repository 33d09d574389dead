//! Which actors are held all the time, and so can be children of a bone.

use crate::rig::JointId;
use crate::scene::{ActorId, Shot};

/// The actor and the joint that carry a thing from the start of a shot to its end.
pub fn steady_holder(shot: &Shot, thing: ActorId) -> Option<(ActorId, JointId)> {
    let mut holds = shot.world().constraints.holds.iter().filter(|hold| hold.thing == thing);
    let (Some(hold), None) = (holds.next(), holds.next()) else { return None };
    let span = hold.spec.span;
    let lasts = span.start <= 0.0 && span.stop.is_none_or(|stop| stop > shot.duration());
    // A holder hides by being scaled to nothing, which would take its children along.
    let visible = &shot.actors()[hold.holder].spec.visible;
    let always_shows = visible.track().is_constant() && visible.at(0.0);
    (lasts && always_shows && hold.holder != thing).then_some((hold.holder, hold.spec.socket.joint))
}
