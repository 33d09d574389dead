//! The mirror image of any motion: each joint turns from a neutral pose as the image of its counterpart does.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::event::BuiltInEvent;
use super::{Mark, Motion, Scope, Timing};
use crate::base::{math, names};
use crate::rig::{self, DialId, JointId, LimbId, PerDial, PerJoint, PerLimb, Pose, Rig};

const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

struct Mirrored {
    inner: Arc<dyn Motion>,
    rig: Arc<Rig>,
    /// Turns the axes in which the mirror is x = 0 into the motion's.
    facing: Quat,
    /// Each joint's orientation in a pose that is its own image, and its parent's space in that pose.
    neutral: PerJoint<Quat>,
    parents: PerJoint<Affine3A>,
    joints: PerJoint<JointId>,
    limbs: PerLimb<LimbId>,
    dials: PerDial<DialId>,
}

pub fn of(inner: Arc<dyn Motion>, rig: &Arc<Rig>) -> Arc<dyn Motion> {
    let skeleton = &rig.skeleton;
    let mut neutral = rig.roles.as_ref().map_or(skeleton.rest(), |roles| &roles.canonical).to_vec();
    let joints = rig::counterparts(skeleton, &neutral);
    let mut facing = Quat::IDENTITY;
    if let Some(roles) = rig.roles.as_ref().filter(|_| !inner.scope().standing) {
        facing = roles.facing;
        skeleton.turn(&mut neutral, roles.pelvis, facing);
    }
    let other_limb =
        |(own, limb): (LimbId, &rig::Limb)| rig.limbs.position(|it| it.upper == joints[limb.upper]).unwrap_or(own);
    let other_dial = |(own, dial): (DialId, &rig::Dial)| {
        names::opposites(&dial.name).iter().find_map(|name| rig.dials.position(|it| it.name == *name)).unwrap_or(own)
    };
    Arc::new(Mirrored {
        limbs: rig.limbs.iter_enumerated().map(other_limb).collect(),
        dials: rig.dials.iter_enumerated().map(other_dial).collect(),
        neutral: skeleton.rotations(&neutral),
        parents: skeleton.parent_matrices(&neutral),
        rig: rig.clone(),
        inner,
        facing,
        joints,
    })
}

impl Mirrored {
    fn vector(&self, vector: Vec3) -> Vec3 {
        self.facing * (self.facing.conjugate() * vector * FLIP)
    }

    /// The orientation of a joint whose counterpart has `rotation`. Both are in figure space.
    fn orientation(&self, joint: JointId, rotation: Quat) -> Quat {
        let turn = self.facing.conjugate() * rotation * self.neutral[self.joints[joint]].conjugate() * self.facing;
        self.facing * math::mirrored(turn) * self.facing.conjugate() * self.neutral[joint]
    }

    fn other_socket(&self, socket: usize) -> usize {
        let other = names::other_side(&self.rig.sockets[socket].name);
        self.rig.sockets.iter().position(|it| Some(&it.name) == other.as_ref()).unwrap_or(socket)
    }
}

impl Motion for Mirrored {
    fn pose(&self, time: f64) -> Pose {
        let source = self.inner.pose(time);
        let skeleton = &self.rig.skeleton;
        let rest = skeleton.rest();
        let turned = skeleton.rotations(&source.joints);
        let mut pose = source.clone();
        for (joint, local) in pose.joints.iter_mut_enumerated() {
            let other = self.joints[joint];
            let image = |joint: JointId| self.orientation(joint, turned[self.joints[joint]]);
            local.rotation =
                (skeleton.parent(joint).map_or(Quat::IDENTITY, image).conjugate() * image(joint)).normalize();
            let moved =
                self.parents[other].transform_vector3(source.joints[other].translation - rest[other].translation);
            local.translation = rest[joint].translation
                + math::safe_inverse(&self.parents[joint]).transform_vector3(self.vector(moved));
            let growth = source.joints[other].scale / rest[other].scale;
            local.scale = if growth.is_finite() { rest[joint].scale * growth } else { source.joints[other].scale };
        }
        for (limb, state) in pose.limbs.iter_mut_enumerated() {
            *state = source.limbs[self.limbs[limb]].clone();
            state.contact.position = self.vector(state.contact.position);
            state.contact.rotation = self.orientation(self.rig.limbs[limb].end, state.contact.rotation);
            for touch in &mut state.touches {
                touch.socket = self.other_socket(touch.socket);
                touch.offset = self.vector(touch.offset);
            }
        }
        pose.dials = self.dials.iter().map(|&other| source.dials[other]).collect();
        pose.body.angles *= Vec3::new(1.0, -1.0, -1.0);
        pose.body.shift *= FLIP;
        pose.travel.position = self.vector(pose.travel.position);
        pose.travel.heading = -pose.travel.heading;
        pose
    }

    fn timing(&self) -> Timing {
        self.inner.timing()
    }

    fn scope(&self) -> Scope {
        let own = self.inner.scope();
        Scope {
            joints: self.joints.iter().map(|&other| own.joints[other]).collect(),
            owned: self.joints.iter().map(|&other| own.owned[other]).collect(),
            limbs: self.limbs.iter().map(|&other| own.limbs[other]).collect(),
            dials: self.dials.iter().map(|&other| own.dials[other]).collect(),
            ..own
        }
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks = self.inner.marks(until);
        for mark in &mut marks {
            if let Some(leg) = BuiltInEvent::Footfall.name_in(&mark.kind).and_then(|name| self.rig.limb(name).ok()) {
                mark.kind = BuiltInEvent::Footfall.of(&self.rig.limbs[self.limbs[leg]].name);
            }
        }
        marks
    }
}
