//! A point that may move, or go with something named.

use glam::Vec3;

use crate::base::Origin;
use crate::curve::Curve;

/// A point as a script gives it: a moving point, or an offset from something named.
#[derive(Clone)]
pub struct PointSpec {
    pub of: Option<String>,
    pub offset: Curve<Vec3>,
    pub origin: Origin,
}
