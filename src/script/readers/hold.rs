//! The entries of an actor's `hold`.

use super::timebase::Timebase;
use crate::base::Result;
use crate::motion::Span;
use crate::rig::{Rig, Transform};
use crate::scene::HoldSpec;
use crate::script::value::Arg;

/// Seconds for a thing that is picked up to settle into its grip.
const PICK_UP_FADE: f64 = 0.15;

pub fn read_hold(arg: &Arg, rig: &Rig, timebase: &Timebase) -> Result<HoldSpec> {
    let ([thing], fields) =
        arg.tuple("{ \"thing\", at = \"joint\" }", &["at", "offset", "rotation", "start", "stop", "fade"])?;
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
    Ok(HoldSpec {
        thing: thing.to()?,
        socket: at.blame(rig.place(at.text()?))?,
        grip,
        span: Span { fade, ..span },
        origin: arg.origin(),
    })
}
