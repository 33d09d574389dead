//! Between a rig's poses and a take's samples. A sample holds the pose before it is settled, so that contacts and
//! touches are solved again for whoever plays it.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{FootValues, JointValues, LimbValues, Placement, TakeSample, TouchValues};
use crate::base::{Result, math};
use crate::motion::BODY_CHANNELS;
use crate::motion::channel::add_to_body;
use crate::rig::{Contact, DialId, Foot, JointId, LimbId, LimbPose, PerJoint, Pose, Rig, Touch, Travel};

/// Values keep five decimals.
const PRECISION: f32 = 1e5;
/// Radians within which a limb already has a shape, give or take that rounding.
const SAME_SHAPE: f32 = 3e-4;

pub struct TakeMapping {
    rig: Arc<Rig>,
    /// Each joint's role if it has one, and otherwise its own name.
    names: PerJoint<String>,
    joints: FxHashMap<String, JointId>,
    dials: FxHashMap<String, DialId>,
}

fn rounded(value: f32) -> f32 {
    // Adding zero turns -0 into 0.
    (value * PRECISION).round() / PRECISION + 0.0
}

fn numbers<const N: usize>(values: impl Into<[f32; N]>) -> [f32; N] {
    values.into().map(rounded)
}

fn quaternion(rotation: Quat) -> [f32; 4] {
    numbers(if rotation.w < 0.0 { -rotation } else { rotation })
}

fn rotation(values: [f32; 4]) -> Quat {
    Vec4::from(values).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Where the ankle of a foot that stands at `home` is, once turned from flat and so rocked on its heel or toe.
/// Its home turns with it, so that a stance of another width does not slide as the figure turns over a planted foot.
fn standing(foot: &Foot, home: Vec3, turn: Quat) -> Vec3 {
    let heading = Quat::from_rotation_y(math::angle_about(Vec3::X, turn * Vec3::X, Vec3::Y));
    heading * (home + foot.rock(heading.conjugate() * turn, f32::from((turn * Vec3::Z).y < 0.0)))
}

impl TakeMapping {
    pub fn new(rig: Arc<Rig>) -> Self {
        let mut names = rig.skeleton.per_joint(String::new());
        for (name, joint) in rig.joint_names() {
            names[joint] = name.to_owned();
        }
        let joints = rig.joint_names().map(|(name, joint)| (name.to_owned(), joint)).collect();
        let dials = rig.dials.iter_enumerated().map(|(index, dial)| (dial.name.clone(), index)).collect();
        Self { rig, names, joints, dials }
    }

    pub(super) fn dial(&self, name: &str) -> Option<DialId> {
        self.dials.get(name).copied()
    }

    /// An error if the rig lacks anything that the sample names.
    pub(super) fn check(&self, sample: &TakeSample) -> Result<()> {
        sample.joints.keys().try_for_each(|name| self.rig.joint(name).map(drop))?;
        sample.limbs.keys().try_for_each(|name| self.rig.limb(name).map(drop))?;
        sample.face.keys().try_for_each(|name| self.rig.dial(name).map(drop))
    }

    pub(super) fn sample(&self, pose: &Pose) -> TakeSample {
        let rig = &*self.rig;
        let stance = &self.rig.stance;
        let mut sample = TakeSample {
            placement: Placement {
                position: numbers(pose.travel.position / rig.leg_length),
                heading: rounded(pose.travel.heading.to_degrees()),
            },
            ..TakeSample::default()
        };
        let body = [&pose.body.angles.to_array()[..], &pose.body.shift.to_array(), &[pose.body.squash]].concat();
        let body = BODY_CHANNELS.into_iter().zip(body.into_iter().map(rounded)).filter(|(_, value)| *value != 0.0);
        sample.body.extend(body.map(|(name, value)| (name.to_owned(), value)));
        let dials = rig.dials.iter().zip(&pose.dials).filter(|(dial, value)| rounded(**value - dial.rest) != 0.0);
        sample.face.extend(dials.map(|(dial, value)| (dial.name.clone(), rounded(*value))));
        for ((joint, now), rest) in pose.joints.iter_enumerated().zip(&stance.pose.joints).filter(|((_, a), b)| a != b)
        {
            let axes = stance.axes(joint);
            let turn = quaternion(axes * now.rotation * rest.rotation.conjugate() * axes.conjugate());
            let shift = stance.parents[joint].transform_vector3(now.translation - rest.translation) / rig.leg_length;
            let shift = numbers(shift);
            let scale = now.scale / rest.scale;
            let values = JointValues {
                rotation: (turn[..3] != [0.0; 3]).then_some(turn),
                position: (shift != [0.0; 3]).then_some(shift),
                scale: (scale.is_finite() && numbers(scale) != [1.0; 3]).then(|| numbers(scale)),
            };
            if values.rotation.is_some() || values.position.or(values.scale).is_some() {
                sample.joints.insert(self.names[joint].clone(), values);
            }
        }
        sample.limbs.extend(
            rig.limbs.iter_enumerated().map(|(index, limb)| (limb.name.clone(), self.limb_values(pose, index))),
        );
        sample
    }

    fn limb_values(&self, pose: &Pose, index: LimbId) -> LimbValues {
        let rig = &*self.rig;
        let limb = &self.rig.limbs[index];
        let state = &pose.limbs[index];
        let shape = limb.read(&rig.skeleton, &pose.joints);
        let length = limb.length(&rig.skeleton, &rig.stance.pose.joints);
        let contact = &state.contact;
        let home = &rig.stance.pose.limbs[index].contact;
        let foot = limb.foot.as_ref().map(|foot| {
            let height = foot.lowest(contact.position, contact.rotation) - home.floor;
            let turn = contact.rotation * foot.flat.conjugate();
            FootValues {
                weight: rounded(contact.weight),
                planted: rounded(contact.planted),
                floor: rounded((contact.floor - home.floor) / rig.leg_length),
                position: numbers(
                    (contact.position - standing(foot, home.position, turn)).with_y(height) / rig.leg_length,
                ),
                rotation: quaternion(turn),
            }
        });
        let touch = |touch: &Touch| TouchValues {
            socket: rig.sockets[touch.socket].name.clone(),
            weight: rounded(touch.weight),
            offset: numbers(touch.offset / length),
        };
        LimbValues {
            rotation: quaternion(limb.aim(&rig.stance, &shape)),
            stretch: rounded(shape.stretch()),
            reach: rounded(state.reach),
            avoid: rounded(state.avoid),
            foot,
            touches: state.touches.iter().map(touch).filter(|touch| touch.weight > 0.0).collect(),
        }
    }

    /// What the rig lacks is skipped.
    pub fn pose(&self, sample: &TakeSample) -> Pose {
        let rig = &*self.rig;
        let stance = &self.rig.stance;
        let mut pose = stance.pose.clone();
        let Placement { position, heading } = sample.placement;
        pose.travel = Travel { position: Vec3::from(position) * rig.leg_length, heading: heading.to_radians() };
        for (channel, name) in BODY_CHANNELS.into_iter().enumerate() {
            add_to_body(&mut pose.body, channel, sample.body.get(name).copied().unwrap_or(0.0), false);
        }
        for (dial, value) in sample.face.iter().filter_map(|(name, value)| Some((self.dial(name)?, value))) {
            pose.dials[dial] = *value;
        }
        for (joint, values) in sample.joints.iter().filter_map(|(name, values)| Some((*self.joints.get(name)?, values)))
        {
            let own = &mut pose.joints[joint];
            let axes = stance.axes(joint);
            if let Some(turn) = values.rotation {
                own.rotation = (axes.conjugate() * rotation(turn) * axes * own.rotation).normalize();
            }
            if let Some(shift) = values.position {
                own.translation +=
                    math::safe_inverse(&stance.parents[joint]).transform_vector3(Vec3::from(shift) * rig.leg_length);
            }
            own.scale *= values.scale.map_or(Vec3::ONE, Vec3::from);
        }
        for (index, limb) in rig.limbs.iter_enumerated() {
            if let Some(values) = sample.limbs.get(&limb.name) {
                self.set_limb(&mut pose, index, values);
            }
        }
        pose
    }

    fn set_limb(&self, pose: &mut Pose, index: LimbId, values: &LimbValues) {
        let rig = &*self.rig;
        let limb = &self.rig.limbs[index];
        let present = limb.read(&rig.skeleton, &pose.joints);
        // A capture's knee may bend a little backward, which is a stretch over 1.
        let shape =
            LimbPose { fold: PI * (1.0 - values.stretch), ..limb.aimed(&rig.stance, rotation(values.rotation), 1.0) };
        // On the figure that performed, the joints have given the shape already, and with their own twist.
        let apart = math::rotation_vector(shape.frame() * present.frame().conjugate()).length();
        if apart + (shape.fold - present.fold).abs() > SAME_SHAPE {
            limb.write(&rig.skeleton, &mut pose.joints, shape);
        }
        let state = &mut pose.limbs[index];
        let home = &rig.stance.pose.limbs[index].contact;
        state.reach = values.reach.max(0.0);
        state.avoid = values.avoid.clamp(0.0, 1.0);
        state.contact.weight = 0.0;
        if let (Some(foot), Some(values)) = (&limb.foot, &values.foot) {
            let offset = Vec3::from(values.position) * rig.leg_length;
            let turn = rotation(values.rotation);
            let rotation = turn * foot.flat;
            state.contact = Contact {
                weight: values.weight.clamp(0.0, 1.0),
                position: (standing(foot, home.position, turn) + offset)
                    .with_y(home.floor + offset.y - foot.lowest(Vec3::ZERO, rotation)),
                rotation,
                planted: values.planted.clamp(0.0, 1.0),
                floor: home.floor + values.floor * rig.leg_length,
            };
        }
        state.touches.extend(values.touches.iter().filter_map(|touch| {
            let socket = rig.sockets.iter().position(|socket| socket.name == touch.socket)?;
            let offset = Vec3::from(touch.offset) * limb.length(&rig.skeleton, &rig.stance.pose.joints);
            Some(Touch { socket, weight: touch.weight, offset })
        }));
    }

    /// The pose a share of the way from one sample to the next.
    pub fn between(&self, from: &TakeSample, to: &TakeSample, share: f32) -> Pose {
        let mut pose = self.pose(from);
        let next = self.pose(to);
        // Feet go straight from one place on the ground to the next, however the figure turns over them.
        let grounded = |pose: &Pose, limb: LimbId| {
            pose.travel.position + pose.travel.rotation() * pose.limbs[limb].contact.position
        };
        let both = self
            .rig
            .legs()
            .filter(|(limb, ..)| pose.limbs[*limb].contact.weight * next.limbs[*limb].contact.weight > 0.0);
        let feet: Vec<(LimbId, Vec3)> =
            both.map(|(limb, ..)| (limb, grounded(&pose, limb).lerp(grounded(&next, limb), share))).collect();
        pose.blend(&next, share);
        for (limb, place) in feet {
            pose.limbs[limb].contact.position = pose.travel.rotation().conjugate() * (place - pose.travel.position);
        }
        pose
    }
}
