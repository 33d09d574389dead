//! The fixed step of rigid bodies, and velocities from one step to the next.

use glam::Vec3;

use crate::base::math;
use crate::rig::Transform;

/// Steps a second.
pub const RATE: f64 = 240.0;
/// What is keyed to move faster than this many meters a second has been cut to a new place.
pub const CUT_SPEED: f32 = 60.0;

/// The velocity and spin that take something from one place to the next in a tick.
pub fn rates(from: &Transform, to: &Transform) -> (Vec3, Vec3) {
    let turn = math::rotation_vector(to.rotation * from.rotation.conjugate());
    let velocity = (to.translation - from.translation) * RATE as f32;
    if velocity.length() > CUT_SPEED || turn.length() > 1.0 {
        (Vec3::ZERO, Vec3::ZERO)
    } else {
        (velocity, turn * RATE as f32)
    }
}
