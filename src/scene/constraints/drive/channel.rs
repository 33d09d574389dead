//! The numbers of an evaluated actor that drivers read and write. They mean what the same channels do in a clip.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::base::{Result, math, names};
use crate::figure::FaceControl;
use crate::motion::BODY_CHANNELS;
use crate::rig::{Basis, DialId, JointId, LimbId, Rig, Transform};
use crate::scene::actor::{Actor, ActorId, ActorSlice, ActorState};
use crate::scene::graph::{Extent, Slot};
use crate::scene::place::split_actor;

/// The cosine of the turn about y under which the other two angles are lost in rounding.
const GIMBAL_LOCK: f32 = 3e-3;

/// Where a joint is `None`, the channel is that of the actor as a whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    /// Of the actor's motion, in seconds.
    Time,
    /// An index into [`BODY_CHANNELS`].
    Body(usize),
    Dial(DialId),
    Stretch(LimbId),
    LimbAngle(LimbId, usize),
    Angle(Option<JointId>, usize),
    Offset(Option<JointId>, usize),
    Scale(Option<JointId>),
    Rotation(Option<JointId>),
    Position(Option<JointId>),
}

#[derive(Clone, Copy)]
pub struct Channel {
    pub actor: ActorId,
    pub property: Property,
    /// Whether the actor's motion starts from its stance, which channels then count from.
    standing: bool,
}

impl Property {
    fn of_joint(joint: Option<JointId>) -> [(&'static str, Self); 9] {
        [
            ("rx", Self::Angle(joint, 0)),
            ("ry", Self::Angle(joint, 1)),
            ("rz", Self::Angle(joint, 2)),
            ("x", Self::Offset(joint, 0)),
            ("y", Self::Offset(joint, 1)),
            ("z", Self::Offset(joint, 2)),
            ("scale", Self::Scale(joint)),
            ("rotation", Self::Rotation(joint)),
            ("position", Self::Position(joint)),
        ]
    }

    fn of_limb(limb: LimbId) -> [(&'static str, Self); 4] {
        let angle = |axis| Self::LimbAngle(limb, axis);
        [("rx", angle(0)), ("ry", angle(1)), ("rz", angle(2)), ("stretch", Self::Stretch(limb))]
    }

    /// The names of joints and dials may have dots in them.
    fn find(rig: &Rig, name: &str) -> Result<Self> {
        if let Some(joint) = rig.find_joint(name) {
            return Ok(Self::Rotation(Some(joint)));
        }
        if let Some(dial) = name.strip_prefix("morphs.").or(name.strip_prefix("face.")) {
            return rig.dial(dial).map(Self::Dial);
        }
        let Some((target, field)) = name.rsplit_once('.') else {
            let own = [&Self::of_joint(None)[..], &[("time", Self::Time), ("", Self::Rotation(None))]].concat();
            return names::choose("channel", name, &own).map_err(|_| rig.unknown_target(name));
        };
        let mut fields = Vec::new();
        if target == "body" {
            fields.extend(BODY_CHANNELS.into_iter().enumerate().map(|(index, name)| (name, Self::Body(index))));
        }
        fields.extend(rig.find_joint(target).into_iter().flat_map(|joint| Self::of_joint(Some(joint))));
        fields.extend(rig.limb(target).into_iter().flat_map(Self::of_limb));
        if fields.is_empty() { Err(rig.unknown_target(target)) } else { names::choose("channel", field, &fields) }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Rotation(_) | Self::Position(_))
    }

    pub fn is_angle(self) -> bool {
        matches!(self, Self::Angle(..) | Self::LimbAngle(..))
    }
}

/// Degrees about x, y and z. Every rotation has two such triples, give or take whole turns. This is the one that is
/// nearest to `last`, or with none the one that has the least about the other axes.
fn angles_for(rotation: Quat, axis: usize, last: Option<Vec3>) -> Vec3 {
    let near = last.unwrap_or_default();
    let unwrapped = |angles: Vec3| Vec3::from([0, 1, 2].map(|axis| math::nearest_turn(angles[axis], near[axis])));
    // At a quarter turn about y, x and z cannot be told apart, so x stays as it was.
    let pointing = rotation * Vec3::X;
    if pointing.truncate().length() < GIMBAL_LOCK {
        let rest = rotation * Quat::from_rotation_x(-near.x.to_radians());
        let z = math::twist_angle(rest, Vec3::Z);
        let y = math::twist_angle(Quat::from_rotation_z(-z) * rest, Vec3::Y);
        return unwrapped(Vec3::new(near.x, y.to_degrees(), z.to_degrees()));
    }
    let (z, _, x) = rotation.to_euler(EulerRot::ZYX);
    let first = Vec3::new(x, libm::atan2f(-pointing.z, pointing.truncate().length()), z) * 1f32.to_degrees();
    let counts = if last.is_some() { Vec3::ONE } else { Vec3::ONE - Vec3::AXES[axis] };
    let [first, second] = [first, first * Vec3::new(1.0, -1.0, 1.0) + 180.0].map(unwrapped);
    if (second - near).abs().dot(counts) < (first - near).abs().dot(counts) { second } else { first }
}

fn with_angle(rotation: Quat, axis: usize, degrees: f32) -> Quat {
    let mut angles = angles_for(rotation, axis, None);
    angles[axis] = degrees;
    math::from_degrees(angles)
}

impl Channel {
    /// A name with no actor in front is one of the actor `own`.
    pub fn find(actors: &ActorSlice<Actor>, own: ActorId, name: &str) -> Result<Self> {
        let of = |actor: ActorId, name: &str| {
            let property = Property::find(actors[actor].rig(), name)?;
            Ok(Self { actor, property, standing: actors[actor].motion.scope().standing })
        };
        of(own, name).or_else(|error| split_actor(actors, name).map_or(Err(error), |(actor, rest)| of(actor, rest)))
    }

    pub fn slot(&self, actors: &ActorSlice<Actor>) -> Slot {
        use Property::*;
        let extent = match self.property {
            Time | Body(_) => Extent::Pose,
            Dial(dial) => Extent::Dial(dial),
            Stretch(limb) | LimbAngle(limb, _) => Extent::Local(actors[self.actor].rig().limbs[limb].upper),
            Angle(joint, _) | Offset(joint, _) | Scale(joint) | Rotation(joint) | Position(joint) => {
                joint.map_or(Extent::Placement, Extent::Local)
            }
        };
        Slot { actor: self.actor, extent }
    }

    fn basis<'a>(&self, rig: &'a Rig) -> &'a Basis {
        if self.standing { &rig.stance } else { &rig.base }
    }

    /// A joint's change from its basis in the figure's axes, or the actor's placement in the shot.
    pub fn change(&self, rig: &Rig, posed: &ActorState, joint: Option<JointId>) -> Transform {
        let Some(joint) = joint else { return Transform::nearest(&posed.placement) };
        let basis = self.basis(rig);
        let (from, to, axes) = (basis.pose.joints[joint], posed.pose.joints[joint], basis.axes(joint));
        Transform {
            rotation: axes * to.rotation * from.rotation.conjugate() * axes.conjugate(),
            translation: basis.parents[joint].transform_vector3(to.translation - from.translation),
            scale: Vec3::select(from.scale.cmpeq(Vec3::ZERO), Vec3::ONE, to.scale / from.scale),
        }
    }

    /// Edits what [`Self::change`] gives.
    pub fn edit(&self, rig: &Rig, posed: &mut ActorState, joint: Option<JointId>, edit: impl FnOnce(&mut Transform)) {
        let mut change = self.change(rig, posed, joint);
        edit(&mut change);
        let Some(joint) = joint else { return posed.placement = change.matrix() };
        let basis = self.basis(rig);
        let (from, axes) = (basis.pose.joints[joint], basis.axes(joint));
        let to_parent: Affine3A = math::safe_inverse(&basis.parents[joint]);
        posed.pose.joints[joint] = Transform {
            rotation: (axes.conjugate() * change.rotation * axes * from.rotation).normalize(),
            translation: from.translation + to_parent.transform_vector3(change.translation),
            scale: from.scale * change.scale,
        };
    }

    /// A limb's turn from hanging, as its channels give it, and its stretch.
    fn aim(&self, rig: &Rig, posed: &ActorState, limb: LimbId) -> (Quat, f32) {
        let limb = &rig.limbs[limb];
        let shape = limb.read(&rig.skeleton, &posed.pose.joints);
        let aim = limb.aim(self.basis(rig), &shape);
        (if limb.is_mirrored() { math::mirrored(aim) } else { aim }, shape.stretch())
    }

    fn set_aim(&self, rig: &Rig, posed: &mut ActorState, limb: LimbId, aim: Quat, stretch: f32) {
        let limb = &rig.limbs[limb];
        let aim = if limb.is_mirrored() { math::mirrored(aim) } else { aim };
        limb.write(&rig.skeleton, &mut posed.pose.joints, limb.aimed(self.basis(rig), aim, stretch));
    }

    /// If it is an angle: its value, and all three angles. `last` is what those were a moment before.
    pub fn angles(&self, rig: &Rig, posed: &ActorState, last: Option<Vec3>) -> Option<(f32, Vec3)> {
        let (rotation, axis) = match self.property {
            Property::LimbAngle(limb, axis) => (self.aim(rig, posed, limb).0, axis),
            Property::Angle(joint, axis) => (self.change(rig, posed, joint).rotation, axis),
            _ => return None,
        };
        let angles = angles_for(rotation, axis, last);
        Some((angles[axis], angles))
    }

    /// Its value, if it is one number. `time` is the shot's.
    pub fn read(&self, rig: &Rig, posed: &ActorState, time: f64) -> f32 {
        match self.property {
            Property::Time => time as f32,
            Property::Body(index) => *{ posed.pose.body }.channel(index),
            Property::Dial(dial) => posed.pose.dials[dial],
            Property::Stretch(limb) => self.aim(rig, posed, limb).1,
            Property::LimbAngle(..) | Property::Angle(..) => {
                self.angles(rig, posed, None).map_or(0.0, |(angle, _)| angle)
            }
            Property::Offset(joint, axis) => self.change(rig, posed, joint).translation[axis],
            Property::Scale(joint) => self.change(rig, posed, joint).scale.y,
            Property::Rotation(_) | Property::Position(_) => 0.0,
        }
    }

    /// Sets a number that can be set in a finished pose: not the time or the body's motion.
    pub fn write(&self, actor: &Actor, posed: &mut ActorState, value: f32) {
        let rig = actor.rig();
        match self.property {
            Property::Dial(dial) => FaceControl::set(&actor.spec.figure.face, &mut posed.pose, dial, value),
            Property::Stretch(limb) => self.set_aim(rig, posed, limb, self.aim(rig, posed, limb).0, value),
            Property::LimbAngle(limb, axis) => {
                let (aim, stretch) = self.aim(rig, posed, limb);
                self.set_aim(rig, posed, limb, with_angle(aim, axis, value), stretch);
            }
            Property::Angle(joint, axis) => {
                self.edit(rig, posed, joint, |change| change.rotation = with_angle(change.rotation, axis, value));
            }
            Property::Offset(joint, axis) => self.edit(rig, posed, joint, |change| change.translation[axis] = value),
            // A flipped actor stays flipped.
            Property::Scale(joint) => {
                self.edit(rig, posed, joint, |change| change.scale = change.scale.signum() * value)
            }
            Property::Time | Property::Body(_) | Property::Rotation(_) | Property::Position(_) => {}
        }
    }
}
