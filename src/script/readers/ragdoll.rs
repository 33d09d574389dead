//! An actor's `ragdoll`.

use glam::Vec3;

use super::timebase::Timebase;
use crate::base::Result;
use crate::scene::RagdollSpec;
use crate::script::value::{Arg, Data};

/// Seconds that a shot with no duration goes on after something is let go.
pub const FALL_SECONDS: f64 = 2.0;

/// A time, or `{ start =, push = }`.
pub fn read_ragdoll(arg: &Arg, timebase: &Timebase) -> Result<RagdollSpec> {
    let spec = match arg.data {
        Data::Table(_) => {
            let fields = arg.fields(&["start", "push"])?;
            let push = fields.with("push", Arg::motion_vector)?.unwrap_or_default();
            RagdollSpec { start: fields.with("start", Arg::seconds)?.unwrap_or(0.0), push }
        }
        _ => RagdollSpec { start: arg.seconds()?, push: Vec3::ZERO },
    };
    timebase.reach(spec.start + FALL_SECONDS);
    Ok(spec)
}
