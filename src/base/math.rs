//! Small pieces of mathematics. Transcendentals come from `libm`, so that every machine gets the same bits.

use glam::{Affine3A, Mat3, Mat3A, Quat, Vec2, Vec3};

/// A straight line between two points of a plane.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: Vec2,
    pub to: Vec2,
}

impl Segment {
    pub fn length(self) -> f32 {
        self.from.distance(self.to)
    }

    pub fn direction(self) -> Vec2 {
        (self.to - self.from).normalize_or(Vec2::Y)
    }

    pub fn at(self, share: f32) -> Vec2 {
        self.from.lerp(self.to, share)
    }

    pub fn distance(self, point: Vec2) -> f32 {
        let along = (point - self.from).dot(self.direction()).clamp(0.0, self.length());
        point.distance(self.from + self.direction() * along)
    }
}

/// Rises from 0 to 1 over that range of `x`, with flat ends.
pub fn smoothstep(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

pub fn lerp(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}

/// The upper of the two middle values if their number is even, and nothing if there are none.
pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// Turns about the fixed x, then y, then z.
pub fn from_degrees(angles: Vec3) -> Quat {
    let radians = angles * 1f32.to_radians();
    Quat::from_rotation_z(radians.z) * Quat::from_rotation_y(radians.y) * Quat::from_rotation_x(radians.x)
}

/// The same rotation as seen in a mirror across x = 0.
pub fn mirrored(rotation: Quat) -> Quat {
    Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

/// Axis times angle of the shortest arc; exact for tiny angles too.
pub fn rotation_vector(rotation: Quat) -> Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let sine = rotation.xyz().length();
    if sine < 1e-12 { Vec3::ZERO } else { rotation.xyz() * (2.0 * libm::atan2f(sine, rotation.w) / sine) }
}

/// Constant angular speed along the shortest arc. `amount` may lie outside 0 to 1, as overshooting eases need.
pub fn slerp(from: Quat, to: Quat, amount: f32) -> Quat {
    // Below about 7 degrees, nlerp is within 0.0004 degrees of slerp.
    if from.dot(to).abs() > 0.998 {
        return from.lerp(to, amount);
    }
    from * Quat::from_scaled_axis(rotation_vector(from.conjugate() * to) * amount)
}

/// Like [`slerp`], but along the arc that the two quaternions' signs say, which may be the longer.
pub fn slerp_as_given(from: Quat, to: Quat, amount: f32) -> Quat {
    let turn = from.conjugate() * to;
    from * Quat::from_scaled_axis(
        turn.xyz().normalize_or_zero() * (2.0 * libm::atan2f(turn.xyz().length(), turn.w) * amount),
    )
}

/// The shortest rotation from one unit vector to another; exact for tiny angles too.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let halfway = from + to;
    if halfway.length_squared() < 1e-10 {
        return Quat::from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI);
    }
    let halfway = halfway.normalize();
    let axis = from.cross(halfway);
    Quat::from_xyzw(axis.x, axis.y, axis.z, from.dot(halfway)).normalize()
}

/// The angle from one vector to another about a unit axis, in radians from -π to π.
pub fn angle_about(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    let (from, to) = (from.reject_from_normalized(axis), to.reject_from_normalized(axis));
    libm::atan2f(from.cross(to).dot(axis), from.dot(to))
}

/// The radians, from -π to π, that a rotation turns about a unit axis, once the swing of that axis is taken out.
pub fn twist_angle(rotation: Quat, axis: Vec3) -> f32 {
    2.0 * libm::atan2f(rotation.xyz().dot(axis) * rotation.w.signum(), rotation.w.abs())
}

/// An angle in degrees, with the whole turns that bring it nearest to another.
pub fn nearest_turn(degrees: f32, near: f32) -> f32 {
    degrees + 360.0 * ((near - degrees) / 360.0).round()
}

/// The unsigned angle between two vectors, in radians.
pub fn angle_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}

/// The unit vector nearest to `hint` that is at right angles to the unit vector `axis`.
pub fn perpendicular(hint: Vec3, axis: Vec3) -> Vec3 {
    let across = hint.reject_from_normalized(axis);
    if across.length_squared() > 1e-10 * hint.length_squared() {
        across.normalize()
    } else {
        axis.any_orthonormal_vector()
    }
}

/// The rotation that takes y to the unit vector `along`, and x as near as it can to `across`.
pub fn frame(along: Vec3, across: Vec3) -> Quat {
    let across = perpendicular(across, along);
    Quat::from_mat3(&Mat3::from_cols(across, along, across.cross(along))).normalize()
}

/// The rotation of a transform, ignoring scale. A mirror is taken to be along x.
pub fn rotation_of(matrix: &Affine3A) -> Quat {
    let along = Vec3::from(matrix.matrix3.y_axis).normalize_or(Vec3::Y);
    frame(along, along.cross(matrix.matrix3.z_axis.into()))
}

/// The length of the longest of a matrix's three axes.
pub fn longest_axis(matrix: &Mat3A) -> f32 {
    matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
}

/// The inverse of a transform, or the identity where it has been scaled to nothing.
pub fn safe_inverse(matrix: &Affine3A) -> Affine3A {
    Some(matrix.inverse()).filter(Affine3A::is_finite).unwrap_or(Affine3A::IDENTITY)
}

/// The time since a cycle last began. Rounding never puts the start of one at the end of the last.
pub fn within_cycle(time: f64, period: f64) -> f64 {
    (time - (time / period + 1e-9).floor() * period).max(0.0)
}
