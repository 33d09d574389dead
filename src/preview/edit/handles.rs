//! The points of a figure that can be dragged, and the pose that brings one to where it is wanted.

use glam::{Quat, Vec3};

use super::pose_values::{PoseValue, PoseValues, angles_of};
use crate::base::{Origin, Result, math};
use crate::motion::BODY_CHANNELS;
use crate::motion::posing::{self, PoseTarget, StoredPose};
use crate::rig::{JointId, JointSlice, LimbId, Rig, Transform, TwoBone};
use crate::scene::{ActorId, Shot, ShotState};

/// Body motion and planted feet move what a limb hangs from as it is let go, so the answer is found a few times over.
const ROUNDS: usize = 3;
/// The handle of a hand or a foot is this many times as far from its joint as its palm or its toes are.
const OUTERMOST: f32 = 1.7;
/// That of another last bone is this share of the bone before it beyond its joint.
const BEYOND: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    /// It turns the bone above.
    Joint(JointId),
    /// A point in a joint's space, which turns that joint.
    End(JointId, Vec3),
    /// It moves the whole body over its feet.
    Body,
    /// The `target` or the `pole` of one of the shot's chains.
    Ik(usize, &'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Handle {
    pub actor: ActorId,
    pub grip: Grip,
}

/// A humanoid has them on its main joints, hands, feet and the top of its head, and other figures on every joint.
fn grips(rig: &Rig) -> Vec<Grip> {
    let skeleton = &rig.skeleton;
    let mut grips = vec![Grip::Body];
    if let Some(roles) = &rig.roles {
        for (role, joint) in roles.named().filter(|&(_, joint)| joint != roles.pelvis) {
            let toe = skeleton.parent(joint).filter(|_| role.starts_with("toe"));
            grips.push(
                toe.map_or(Grip::Joint(joint), |ankle| {
                    Grip::End(ankle, skeleton.rest()[joint].translation * OUTERMOST)
                }),
            );
        }
        let palms = rig.limbs.iter().filter_map(|limb| rig.palm(limb));
        grips.extend(palms.map(|palm| Grip::End(palm.joint, palm.local.translation * OUTERMOST)));
        grips.extend(rig.place("hat").map(|hat| Grip::End(hat.joint, hat.local.translation)));
        return grips;
    }
    let is_bone = |joint: JointId| skeleton.joints()[joint].is_bone;
    for joint in
        skeleton.ids().filter(|&joint| skeleton.parent(joint).is_some_and(|parent| is_bone(parent) || is_bone(joint)))
    {
        grips.push(Grip::Joint(joint));
        let rest = &skeleton.rest()[joint];
        if is_bone(joint) && skeleton.children(joint).is_empty() && rest.translation != Vec3::ZERO {
            grips.push(Grip::End(joint, rest.rotation.conjugate() * rest.translation * BEYOND));
        }
    }
    grips
}

impl Handle {
    /// Those of IK come last, to lie on top.
    pub fn all(shot: &Shot, time: f64) -> Vec<Self> {
        let mut handles = Vec::new();
        for (actor, own) in shot.actors().iter_enumerated() {
            if own.spec.visible.at(time) && own.rig().skeleton.len() > 1 {
                handles.extend(grips(own.rig()).into_iter().map(|grip| Self { actor, grip }));
            }
        }
        for (index, chain) in shot.world().constraints.iks.iter().enumerate() {
            for (field, point) in [("target", &chain.spec.target), ("pole", &chain.spec.pole)] {
                if point.as_ref().is_some_and(|point| point.of.is_none()) && chain.spec.weight_at(time) > 0.0 {
                    handles.push(Self { actor: chain.actor, grip: Grip::Ik(index, field) });
                }
            }
        }
        handles
    }

    pub fn position(&self, shot: &Shot, shot_state: &ShotState) -> Vec3 {
        let (rig, posed) = (shot.actors()[self.actor].rig(), &shot_state.actors[self.actor]);
        match self.grip {
            Grip::Ik(chain, "target") => shot_state.iks[chain].target.unwrap_or_default(),
            Grip::Ik(chain, _) => shot_state.iks[chain].pole.unwrap_or_default(),
            _ => posed.to_shot().transform_point3(self.point(rig, &posed.pose.joints)),
        }
    }

    /// In figure space.
    fn point(&self, rig: &Rig, joints: &JointSlice<Transform>) -> Vec3 {
        match self.grip {
            Grip::Joint(joint) => rig.skeleton.position(joints, joint),
            Grip::End(joint, offset) => rig.skeleton.matrix(joints, joint).transform_point3(offset),
            Grip::Body | Grip::Ik(..) => rig.pivot_in(joints),
        }
    }

    pub fn name(&self, rig: &Rig) -> String {
        match self.grip {
            Grip::Joint(joint) => PoseTarget::Joint(joint).name(rig).to_owned(),
            Grip::End(joint, _) => format!("end of {}", PoseTarget::Joint(joint).name(rig)),
            Grip::Body => PoseTarget::Joint(rig.trunk).name(rig).to_owned(),
            Grip::Ik(_, field) => format!("IK {field}"),
        }
    }

    /// The limb whose tip it is.
    pub fn limb(&self, rig: &Rig) -> Option<LimbId> {
        rig.limbs.position(|limb| Grip::Joint(limb.end) == self.grip)
    }

    /// The joint that dragging it turns.
    pub fn pivot(&self, rig: &Rig) -> Option<JointId> {
        match self.grip {
            Grip::Joint(joint) => {
                let limb = rig.limbs.iter().find(|limb| limb.end == joint || limb.lower == joint);
                limb.map(|limb| limb.upper).or(rig.skeleton.parent(joint))
            }
            Grip::End(joint, _) => Some(joint),
            Grip::Body | Grip::Ik(..) => None,
        }
    }

    /// The pose in which it comes as near as it can to a point of the shot.
    pub fn reach(&self, shot: &Shot, time: f64, goal: Vec3) -> Result<Posture> {
        let rig = shot.actors()[self.actor].rig();
        let mut shot_state = shot.state(time);
        let mut posture = Posture { actor: self.actor, time, values: PoseValues::default() };
        let in_figure =
            |state: &ShotState| math::safe_inverse(&state.actors[self.actor].to_shot()).transform_point3(goal);
        let Some(pivot) = self.pivot(rig) else {
            let posed = &shot_state.actors[self.actor].pose;
            let offset = (in_figure(&shot_state) - self.point(rig, &posed.joints)) / rig.leg_length;
            for axis in (0..3).filter(|&axis| offset[axis].abs() > 1e-3) {
                let value = PoseValue::Number(posed.body.shift[axis] + offset[axis]);
                posture.values.set("body", BODY_CHANNELS[3 + axis], value);
            }
            return Ok(posture);
        };
        let mut asked = shot.actors()[self.actor].motion.pose(time).joints;
        for _ in 0..ROUNDS {
            let (settled, goal) = (&shot_state.actors[self.actor].pose.joints, in_figure(&shot_state));
            let mut joints = settled.clone();
            let root = rig.skeleton.position(&joints, pivot);
            if let Some(limb) = self.limb(rig) {
                TwoBone::new(&rig.limbs[limb], goal).solve(&rig.skeleton, &mut joints, None);
            } else if let Some((from, to)) =
                (self.point(rig, &joints) - root).try_normalize().zip((goal - root).try_normalize())
            {
                rig.skeleton.turn(&mut joints, pivot, math::arc(from, to));
            }
            posture.take(rig, pivot, [settled, &joints], &mut asked);
            shot_state = posture.shot_state(shot)?;
        }
        Ok(posture)
    }

    /// The pose in which its bone is twisted, its limb's middle joint swivelled, or the whole body turned.
    pub fn twist(&self, shot: &Shot, time: f64, degrees: f32) -> Posture {
        let actor = &shot.actors()[self.actor];
        let (rig, settled) = (actor.rig(), &shot.state(time).actors[self.actor].pose);
        let mut posture = Posture { actor: self.actor, time, values: PoseValues::default() };
        let Some(pivot) = self.pivot(rig) else {
            posture.values.set("body", "turn", PoseValue::Number(settled.body.angles.y + degrees));
            return posture;
        };
        let mut joints = settled.joints.clone();
        let tip = match PoseTarget::turning(rig, pivot) {
            PoseTarget::Limb(limb) => rig.skeleton.position(&joints, rig.limbs[limb].end),
            PoseTarget::Joint(_) => self.point(rig, &joints),
        };
        let axis = (tip - rig.skeleton.position(&joints, pivot)).normalize_or(Vec3::Y);
        rig.skeleton.turn(&mut joints, pivot, Quat::from_axis_angle(axis, degrees.to_radians()));
        posture.take(rig, pivot, [&settled.joints, &joints], &mut actor.motion.pose(time).joints);
        posture
    }
}

/// A change to one actor's pose at one time, which shows before it is written.
#[derive(Clone)]
pub struct Posture {
    pub actor: ActorId,
    pub time: f64,
    pub values: PoseValues,
}

impl Posture {
    /// Takes in the change of one joint or limb. `asked` is the pose before it is settled.
    fn take(
        &mut self,
        rig: &Rig,
        pivot: JointId,
        [before, after]: [&JointSlice<Transform>; 2],
        asked: &mut JointSlice<Transform>,
    ) {
        let target = PoseTarget::turning(rig, pivot);
        let leg = rig.legs().find(|(_, leg, _)| leg.end == pivot).map(|(leg, ..)| PoseTarget::Limb(leg));
        // A settled trunk has the body's tilt in it, which is added again, so only the change is kept.
        asked[pivot].rotation = after[pivot].rotation * before[pivot].rotation.conjugate() * asked[pivot].rotation;
        let is_limb = matches!(target, PoseTarget::Limb(_));
        self.values.set_angles(target.name(rig), &target.angles(rig, if is_limb { after } else { asked }));
        // A planted foot cannot turn until its leg is let go.
        leg.into_iter().for_each(|leg| self.values.set_angles(leg.name(rig), &leg.angles(rig, after)));
    }

    /// The shot as it will be once this is written, as far as angles and body motion go.
    pub fn shot_state(&self, shot: &Shot) -> Result<ShotState> {
        let targets = self.values.0.iter().filter_map(|(target, fields)| Some((target.clone(), angles_of(fields)?)));
        let (time, origin) = (self.time, Origin::default());
        let stored = StoredPose { time, fade: 0.0, ease: None, targets: targets.collect(), others: Vec::new(), origin };
        let below = shot.actors()[self.actor].motion.clone();
        let mut pose = posing::through(&[stored], below, &shot.world().bind_context(self.actor))?.pose(time);
        for (index, channel) in BODY_CHANNELS.into_iter().enumerate() {
            if let Some(value) = self.values.get("body", channel).and_then(PoseValue::number) {
                *pose.body.channel(index) = value;
            }
        }
        Ok(shot.world().state_with(self.actor, &pose, time))
    }
}
