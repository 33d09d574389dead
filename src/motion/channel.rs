//! One animated property of a clip, and what it does to a pose.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3, Vec4};

use crate::base::{Origin, math};
use crate::curve::{Space, Track};
use crate::rig::{Basis, BodyMotion, JointId, Limb, LimbId, Pose, Rig, Touch};

/// In the order of [`BodyMotion`]'s angles, shift and squash.
pub const BODY_CHANNELS: [&str; 7] = ["tilt", "turn", "roll", "sway", "lift", "lunge", "squash"];

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Rotation,
    /// `rx`, `ry` or `rz`.
    Angle(usize),
    Position,
    /// `x`, `y` or `z`.
    Offset(usize),
    Scale,
    Stretch,
    Reach,
    /// Degrees that the middle joint turns outward about the limb's line.
    Swivel,
    Plant,
    /// The weight with which a limb touches the named socket.
    Touch(String),
    /// An index into [`BODY_CHANNELS`].
    Body(usize),
    Dial(String),
    /// The weight of the named expression of the target group.
    Expression(String),
}

impl Property {
    /// The value that changes nothing, where that does not depend on the rig.
    pub fn neutral(&self) -> Vec4 {
        match self {
            Self::Rotation => Quat::IDENTITY.into(),
            Self::Scale | Self::Reach => Vec4::ONE,
            _ => Vec4::ZERO,
        }
    }

    pub fn space(&self) -> Space {
        if *self == Self::Rotation { Space::Rotation } else { Space::Linear }
    }
}

#[derive(Clone, Debug)]
pub struct Channel {
    /// A joint, a limb, `body`, or a group of dials or expressions.
    pub target: String,
    pub property: Property,
    pub track: Arc<Track>,
    /// For a channel that some poses leave out: 1 where it is given, and 0 where `track` is neutral instead.
    pub presence: Option<Arc<Track>>,
    /// Whether a joint's channel uses the bone's own axes.
    pub local: bool,
    pub origin: Origin,
}

/// A channel's value and presence at one time.
#[derive(Clone, Copy)]
pub(super) struct ChannelValue {
    pub value: Vec4,
    pub presence: f32,
}

impl ChannelValue {
    /// The value, with `base` standing in where the channel is left out.
    pub fn over(self, base: f32) -> f32 {
        self.value.x + (1.0 - self.presence) * base
    }
}

/// All the channels of one joint or limb at one time.
pub(super) struct JointChannels {
    rotation: Option<ChannelValue>,
    angles: [Option<ChannelValue>; 3],
    position: Vec3,
    scale: Vec3,
    stretch: Option<ChannelValue>,
    reach: f32,
    swivel: f32,
    plant: Option<ChannelValue>,
    /// Radians about z by which a limb is held further out, as far as it hangs.
    pub spread: f32,
    /// How far the channels that shape a limb are present.
    pub shaped: f32,
}

impl JointChannels {
    /// `mirror` reflects the values across x = 0.
    pub fn gather<'a>(readings: impl Iterator<Item = (&'a Property, ChannelValue)>, mirror: bool) -> Self {
        let mut channels = Self {
            rotation: None,
            angles: [None; 3],
            position: Vec3::ZERO,
            scale: Vec3::ONE,
            stretch: None,
            reach: 1.0,
            swivel: 0.0,
            plant: None,
            spread: 0.0,
            shaped: 0.0,
        };
        let side = if mirror { -1.0 } else { 1.0 };
        for (property, mut reading) in readings {
            if matches!(property, Property::Rotation | Property::Angle(_) | Property::Stretch | Property::Swivel) {
                channels.shaped = channels.shaped.max(reading.presence.clamp(0.0, 1.0));
            }
            match *property {
                Property::Rotation => {
                    channels.rotation =
                        Some(ChannelValue { value: reading.value * Vec4::new(1.0, side, side, 1.0), ..reading })
                }
                Property::Angle(axis) => {
                    reading.value *= if axis > 0 { side } else { 1.0 };
                    channels.angles[axis] = Some(reading);
                }
                Property::Position => channels.position += reading.value.truncate(),
                Property::Offset(axis) => channels.position[axis] += reading.value.x,
                Property::Scale => channels.scale = reading.value.truncate(),
                Property::Stretch => channels.stretch = Some(reading),
                Property::Reach => channels.reach = reading.value.x,
                Property::Swivel => channels.swivel = reading.value.x * side,
                Property::Plant => channels.plant = Some(reading),
                _ => {}
            }
        }
        channels.position.x *= side;
        channels
    }

    /// Keeps a share of the swelling and the stretching.
    pub fn tone_down(&mut self, share: f32) {
        if share != 1.0 {
            self.scale = Vec3::ONE.lerp(self.scale, share);
            self.reach = math::lerp(1.0, self.reach, share);
        }
    }

    /// Takes a joint's move for meters, and puts it in the units of a figure that is far from a person's size.
    pub fn fit_to_size(&mut self, leg_length: f32) {
        self.position *= leg_length / leg_length.clamp(0.1, 1.5);
    }

    /// `rotation`, then the plain angles, each of which is `base`'s where it is left out.
    fn turn(&self, base: Vec3) -> Quat {
        let base = base * (1.0 - self.rotation.map_or(0.0, |rotation| rotation.presence));
        let angles = [0, 1, 2].map(|axis| self.angles[axis].map_or(base[axis], |angle| angle.over(base[axis])));
        let turn = if angles == [0.0; 3] { Quat::IDENTITY } else { math::from_degrees(angles.into()) };
        self.rotation.map_or(turn, |rotation| turn * Quat::from_vec4(rotation.value).normalize())
    }

    /// Returns the turn, in the axes that it was given in.
    pub fn apply_to_joint(&self, pose: &mut Pose, basis: &Basis, joint: JointId, local: bool) -> Quat {
        let transform = &mut pose.joints[joint];
        let turn = self.turn(Vec3::ZERO);
        if local {
            transform.translation += transform.rotation * self.position;
            transform.rotation *= turn;
            transform.scale *= self.scale;
            return turn;
        }
        let axes = basis.axes(joint);
        if self.position != Vec3::ZERO {
            transform.translation += math::safe_inverse(&basis.parents[joint]).transform_vector3(self.position);
        }
        if self.scale != Vec3::ONE {
            // A bone can only scale along its own axes: each takes the factors of the figure's axes nearest to it.
            let bone = Mat3::from_quat(axes * basis.pose.joints[joint].rotation);
            transform.scale *= Vec3::from([0, 1, 2].map(|axis| (bone.col(axis) * bone.col(axis)).dot(self.scale)));
        }
        transform.rotation = (axes.conjugate() * turn * axes * transform.rotation).normalize();
        turn
    }

    pub fn apply_to_limb(&self, pose: &mut Pose, rig: &Rig, basis: &Basis, index: LimbId, base: LimbBase) {
        let limb = &rig.limbs[index];
        if self.rotation.is_some()
            || self.stretch.is_some()
            || self.swivel != 0.0
            || self.angles.iter().any(Option::is_some)
        {
            let swivel = limb.swivelling(self.swivel);
            let stretch = self.stretch.map_or(base.stretch, |stretch| stretch.over(base.stretch));
            let mut aim = self.turn(base.degrees) * swivel;
            // Where `rz` is left out, the base pose has the spread already.
            if let Some(rz) = self.angles[2].filter(|_| self.spread != 0.0) {
                aim = Quat::from_rotation_z(self.spread * rz.presence * math::smoothstep((aim * Vec3::Y).y)) * aim;
            }
            limb.write(&rig.skeleton, &mut pose.joints, limb.aimed(basis, aim, stretch));
        }
        let state = &mut pose.limbs[index];
        state.reach = self.reach.max(0.0);
        let held = 1.0 - self.shaped;
        state.contact.weight *= self.plant.map_or(held, |plant| plant.over(held)).clamp(0.0, 1.0);
        state.contact.position += self.position * rig.leg_length;
        if self.position.y > 0.0 {
            state.contact.planted *= 1.0 - math::smoothstep(self.position.y * 20.0);
        }
    }

    pub fn touch(&self, socket: usize, weight: f32, limb_length: f32) -> Touch {
        Touch { socket, weight, offset: self.position * limb_length }
    }
}

/// A limb's `rx`, `ry` and `rz` and its stretch in a basis, which channels that are left out keep.
#[derive(Clone, Copy, Default)]
pub(super) struct LimbBase {
    degrees: Vec3,
    stretch: f32,
}

pub(super) fn limb_base(rig: &Rig, basis: &Basis, limb: &Limb) -> LimbBase {
    let shape = limb.read(&rig.skeleton, &basis.pose.joints);
    let (z, y, x) = limb.aim(basis, &shape).to_euler(glam::EulerRot::ZYX);
    LimbBase { degrees: Vec3::new(x, y, z) * 1f32.to_degrees(), stretch: shape.stretch() }
}

pub(super) fn add_to_body(body: &mut BodyMotion, channel: usize, value: f32, mirror: bool) {
    let sideways = matches!(BODY_CHANNELS[channel], "turn" | "roll" | "sway");
    *body.channel(channel) += if mirror && sideways { -value } else { value };
}
