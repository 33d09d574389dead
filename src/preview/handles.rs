//! The points of a figure that can be picked, and the angles that bring one to where it is dragged.

use glam::Vec3;

use crate::base::{Origin, Result, math};
use crate::motion::posing::{self, Angles, PoseTarget, StoredPose};
use crate::rig::{JointId, LimbId, Rig, TwoBone};
use crate::scene::{ActorId, Shot, ShotState};

/// Body motion and planted feet move what a limb hangs from as it is let go, so the answer is found a few times over.
const ROUNDS: usize = 3;
/// They would lie under the ankles' handles.
const ROLES_WITHOUT_HANDLES: [&str; 2] = ["toe_L", "toe_R"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointHandle {
    pub actor: ActorId,
    pub joint: JointId,
    /// In the joint's space. A handle away from its joint turns that joint; one on it turns the bone above.
    offset: Vec3,
}

impl JointHandle {
    /// A humanoid has handles on its main joints and the top of its head, and other figures on every joint.
    pub fn all(shot: &Shot, time: f64) -> Vec<Self> {
        let mut handles = Vec::new();
        for (index, actor) in shot.actors().iter_enumerated().filter(|(_, actor)| actor.spec.visible.at(time)) {
            let rig = actor.rig();
            let on = |joint| Self { actor: index, joint, offset: Vec3::ZERO };
            if let Some(roles) = &rig.roles {
                handles.extend(
                    roles.named().filter(|(role, _)| !ROLES_WITHOUT_HANDLES.contains(role)).map(|(_, joint)| on(joint)),
                );
                handles.extend(rig.place("hat").map(|hat| Self { offset: hat.local.translation, ..on(hat.joint) }));
            } else if rig.skeleton.len() > 1 {
                let is_end = |joint: JointId| {
                    rig.skeleton.parent(joint).is_some_and(|parent| rig.skeleton.joints()[parent].is_bone)
                };
                handles.extend(
                    rig.skeleton.ids().filter(|&joint| rig.skeleton.joints()[joint].is_bone || is_end(joint)).map(on),
                );
            }
        }
        handles
    }

    pub fn position(&self, shot: &Shot, shot_state: &ShotState) -> Vec3 {
        let posed = &shot_state.actors[self.actor];
        (posed.to_shot() * shot.actors()[self.actor].rig().skeleton.matrix(&posed.pose.joints, self.joint))
            .transform_point3(self.offset)
    }

    /// The limb whose tip it is.
    pub fn limb(&self, rig: &Rig) -> Option<LimbId> {
        rig.limbs.position(|limb| limb.end == self.joint && self.offset == Vec3::ZERO)
    }

    /// The joint that dragging it turns; the root has none.
    pub fn pivot(&self, rig: &Rig) -> Option<JointId> {
        match rig.limbs.iter().find(|limb| limb.end == self.joint || limb.lower == self.joint) {
            _ if self.offset != Vec3::ZERO => Some(self.joint),
            Some(limb) => Some(limb.upper),
            None => rig.skeleton.parent(self.joint),
        }
    }

    /// What to store so that the handle comes as near as it can to a point of the shot.
    pub fn reach(&self, shot: &Shot, time: f64, pivot: JointId, goal: Vec3) -> Result<PoseEdit> {
        let actor = &shot.actors()[self.actor];
        let rig = shot.actors()[self.actor].rig();
        let skeleton = &rig.skeleton;
        let member = PoseTarget::turning(rig, pivot);
        let mut shot_state = shot.state(time);
        let mut asked = actor.motion.pose(time).joints;
        let mut posture = PoseEdit {
            actor: self.actor,
            time,
            target: member.name(rig).to_owned(),
            angles: member.angles(rig, &asked),
        };
        for _ in 0..ROUNDS {
            let posed = &shot_state.actors[self.actor];
            let goal = math::safe_inverse(&posed.to_shot()).transform_point3(goal);
            let mut joints = posed.pose.joints.clone();
            if let Some(limb) = self.limb(rig) {
                TwoBone::new(&rig.limbs[limb], goal).solve(skeleton, &mut joints, None);
            } else {
                let root = skeleton.position(&joints, pivot);
                let now = skeleton.matrix(&joints, self.joint).transform_point3(self.offset);
                if let (Some(from), Some(to)) = ((now - root).try_normalize(), (goal - root).try_normalize()) {
                    skeleton.turn(&mut joints, pivot, math::arc(from, to));
                }
            }
            // A settled trunk has the body's tilt in it, which is added again, so only the change is kept.
            asked[pivot].rotation =
                joints[pivot].rotation * posed.pose.joints[pivot].rotation.conjugate() * asked[pivot].rotation;
            posture.angles = member.angles(rig, if matches!(member, PoseTarget::Limb(_)) { &joints } else { &asked });
            shot_state = posture.shot_state(shot)?;
        }
        Ok(posture)
    }
}

/// One joint or limb of one actor at one time.
#[derive(Clone)]
pub struct PoseEdit {
    pub actor: ActorId,
    pub time: f64,
    pub target: String,
    pub angles: Angles,
}

impl PoseEdit {
    /// The shot as it will be once this is stored.
    pub fn shot_state(&self, shot: &Shot) -> Result<ShotState> {
        let pose = StoredPose {
            time: self.time,
            fade: 0.0,
            targets: [(self.target.clone(), self.angles)].into(),
            origin: Origin::default(),
        };
        let motion =
            posing::through(&[pose], shot.actors()[self.actor].motion.clone(), &shot.world().bind_context(self.actor))?;
        Ok(shot.world().state_with(self.actor, &motion.pose(self.time), self.time))
    }
}
