//! The entries of an actor's `hold`.

use glam::Quat;

use super::rig::Axes;
use super::timebase::Timebase;
use crate::base::Result;
use crate::motion::Span;
use crate::rig::{Rig, Transform};
use crate::scene::HoldSpec;
use crate::script::value::Arg;

/// Seconds for a thing that is picked up to settle into its grip.
const PICK_UP_FADE: f64 = 0.15;

pub fn read_hold(arg: &Arg, rig: &Rig, timebase: &Timebase) -> Result<HoldSpec> {
    let ([thing], fields) = arg.tuple(
        "{ \"thing\", at = \"joint\" }",
        &["at", "space", "grip", "offset", "rotation", "start", "stop", "fade"],
    )?;
    let at = fields.need("at")?;
    let span = fields.span()?;
    let grip = match (fields.maybe("offset")?, fields.maybe("rotation")?) {
        (None, None) => None,
        (offset, rotation) => {
            Some(Transform { rotation: rotation.unwrap_or_default(), ..Transform::at(offset.unwrap_or_default()) })
        }
    };
    let fade = fields.fade()?.unwrap_or([if span.start > 0.0 { PICK_UP_FADE } else { 0.0 }; 2]);
    timebase.reach(span.stop.unwrap_or(span.start + fade[0]));
    let mut socket = at.blame(rig.place(at.text()?))?;
    if Axes::read(&fields, Axes::Figure)? == Axes::Local {
        socket.local.rotation = Quat::IDENTITY;
    }
    let hand = rig.hand_with(socket.joint);
    let closes = fields.or("grip", hand.is_some_and(|hand| !hand.has_own_shapes))?;
    if closes && hand.is_none() {
        return Err(fields.need("grip")?.error(format!("'{}' is not on a hand with fingers", socket.name)));
    }
    Ok(HoldSpec {
        thing: thing.to()?,
        socket,
        closes_hand: closes,
        grip,
        span: Span { fade, ..span },
        origin: arg.origin(),
    })
}
