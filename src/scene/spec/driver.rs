//! A driver as a script asks for it: a channel that follows something else in the shot instead of time.

use crate::base::{Origin, Reference};
use crate::curve::Curve;
use crate::motion::Span;

#[derive(Clone)]
pub struct DriverSpec {
    pub target: DriverTarget,
    pub by: DriverInput,
    pub map: DriverMap,
    /// Whether a rotation is copied as it is in the shot, and not as a turn from the joint's own rest.
    pub in_shot_space: bool,
    pub weight: Curve<f32>,
    pub span: Span,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum DriverTarget {
    Channel(Reference),
    /// Joints that share out the twist of the one in `by`, from the top down.
    Twist(Vec<Reference>),
}

#[derive(Clone)]
pub enum DriverInput {
    Channel(Reference),
    Distance([Reference; 2]),
    Speed(Reference),
    /// The length of the way that something has come since time 0.
    Travel(Reference),
}

/// From the number that is read to the one that is written.
#[derive(Clone)]
pub enum DriverMap {
    Identity,
    Keys(Curve<f32>),
    /// A function whose inputs are not known yet. The driver reads, and does not write.
    Unsampled,
    /// A function's values from the first input to the second, spread over [`DriverMap::SAMPLED_SPAN`].
    Sampled([f32; 2], Curve<f32>),
}

impl DriverMap {
    /// Functions are sampled as if over this many seconds, which gives 1,200 straight pieces or more.
    pub const SAMPLED_SPAN: f64 = 2.0;

    pub fn at(&self, input: f32) -> Option<f32> {
        match self {
            Self::Identity => Some(input),
            Self::Keys(curve) => Some(curve.at(input.into())),
            Self::Unsampled => None,
            Self::Sampled([least, most], curve) => {
                let share = if most > least { f64::from((input - least) / (most - least)) } else { 0.0 };
                Some(curve.at(share * Self::SAMPLED_SPAN))
            }
        }
    }
}

impl DriverSpec {
    pub fn weight_at(&self, time: f64) -> f32 {
        self.span.weigh(&self.weight, time)
    }

    pub fn sets_own_time(&self) -> bool {
        matches!(&self.target, DriverTarget::Channel(channel) if channel.name == "time")
    }
}
