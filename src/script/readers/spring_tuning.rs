//! How stiff and how damped a spring is, on a value or on a bone.

use std::f32::consts::TAU;

use crate::base::Result;
use crate::curve::Spring;
use crate::script::value::Fields;

pub const TUNING: [&str; 3] = ["frequency", "half_life", "damping"];

/// Hertz.
const USUAL_FREQUENCY: f32 = 3.0;

const FREQUENCIES: [f64; 2] = [0.001, 1000.0];

/// With a half-life it does not overshoot unless told to; with a frequency it wobbles a little.
pub fn read_tuning(fields: &Fields) -> Result<Spring> {
    let damping = |usual| fields.number("damping", [0.0, 20.0], usual);
    match fields.get("half_life") {
        Some(half_life) => {
            fields.forbid(&["frequency"], "cannot go with a half_life")?;
            Ok(Spring::with_half_life(half_life.within(0.001, 1000.0)? as f32, damping(1.0)?))
        }
        None => Ok(Spring {
            omega: TAU * fields.number("frequency", FREQUENCIES, USUAL_FREQUENCY)?,
            damping: damping(0.4)?,
        }),
    }
}
