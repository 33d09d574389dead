//! One animal's motion on another with as many legs.
//!
//! The back, the neck and the tail turn from rest as their counterparts do. Each foot moves from its place at rest as its
//! counterpart does, scaled by the length of the legs, and so is still whenever that is.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::chains::{JointSource, copy_turns, link};
use crate::base::{Result, bail, math};
use crate::motion::event::BuiltInEvent;
use crate::motion::{Mark, Motion, Scope, Timing};
use crate::rig::{Contact, Creature, JointId, JointVertices, LimbId, PerJoint, Pose, Rig, Travel};

/// Leg lengths above the ground within which a foot bears weight.
const BEARING: f32 = 0.08;

struct Animal {
    rig: Arc<Rig>,
    trunk: Creature,
    /// Left before right, and from the front to the back.
    legs: Vec<LimbId>,
    rest: PerJoint<Quat>,
}

struct RetargetedAnimal {
    motion: Arc<dyn Motion>,
    source: Animal,
    target: Animal,
    joint_sources: PerJoint<Option<JointSource>>,
}

pub fn is_animal(rig: &Rig) -> bool {
    rig.roles.is_none() && rig.legs().count() > 1
}

impl Animal {
    fn of(rig: &Arc<Rig>) -> Result<Self> {
        let mut legs: Vec<LimbId> = rig.legs().map(|(leg, ..)| leg).collect();
        let home = |leg: LimbId| rig.stance.pose.limbs[leg].contact.position;
        legs.sort_by(|&a, &b| (home(a).x < 0.0).cmp(&(home(b).x < 0.0)).then(home(b).z.total_cmp(&home(a).z)));
        let hips: Vec<JointId> = legs.iter().map(|&leg| rig.limbs[leg].upper).collect();
        let found = || Creature::around(&rig.skeleton, &JointVertices::default(), &hips);
        let Some(trunk) = rig.creature.clone().or_else(found) else {
            bail!("cannot retarget an animal whose legs do not hang from one back");
        };
        Ok(Self { rig: rig.clone(), trunk, legs, rest: rig.skeleton.rotations(rig.skeleton.rest()) })
    }

    /// Between its hips and its shoulders, from where that is at rest.
    fn displacement(&self, pose: &Pose) -> Vec3 {
        let skeleton = &self.rig.skeleton;
        let moved = |&leg: &LimbId| {
            let hip = self.rig.limbs[leg].upper;
            skeleton.position(&pose.joints, hip) - skeleton.position(skeleton.rest(), hip)
        };
        self.legs.iter().map(moved).sum::<Vec3>() / self.legs.len() as f32
    }

    fn tail_direction(&self) -> Option<Vec3> {
        let at = |joint: &JointId| self.rig.skeleton.position(self.rig.skeleton.rest(), *joint);
        (at(self.trunk.tail.last()?) - at(self.trunk.tail.first()?)).try_normalize()
    }

    /// One tail is modelled hanging, and another straight out. That is their pose and not their build.
    fn hold_tail_as(&mut self, other: &Self) {
        if let (Some(own), Some(wanted)) = (self.tail_direction(), other.tail_direction()) {
            for &joint in &self.trunk.tail {
                self.rest[joint] = math::arc(own, wanted) * self.rest[joint];
            }
        }
    }

    /// The bone between the back and a leg, if there is one.
    fn girdle(&self, leg: LimbId) -> Option<JointId> {
        let skeleton = &self.rig.skeleton;
        let parent = skeleton.parent(self.rig.limbs[leg].upper)?;
        let carried = self.legs.iter().filter(|&&leg| skeleton.is_within(self.rig.limbs[leg].upper, parent));
        (carried.count() == 1).then_some(parent)
    }
}

pub fn retargeted(motion: Arc<dyn Motion>, from: &Arc<Rig>, to: &Arc<Rig>) -> Result<Arc<dyn Motion>> {
    let (source, mut target) = (Animal::of(from)?, Animal::of(to)?);
    if source.legs.len() != target.legs.len() {
        let counts = [&source, &target].map(|animal| animal.legs.len());
        bail!(
            "cannot retarget from {} legs to {}; limber.gait makes a walk or a run for any number",
            counts[0],
            counts[1]
        );
    }
    target.hold_tail_as(&source);
    let mut joint_sources = to.skeleton.per_joint(None);
    link(&mut joint_sources, &source.trunk.back, &target.trunk.back);
    link(&mut joint_sources, &source.trunk.neck, &target.trunk.neck);
    link(&mut joint_sources, &source.trunk.tail, &target.trunk.tail);
    for (&own, &leg) in source.legs.iter().zip(&target.legs) {
        link(&mut joint_sources, source.girdle(own).as_slice(), target.girdle(leg).as_slice());
        // The thigh's turn leaves IK the plane that the leg bends in.
        link(&mut joint_sources, &[from.limbs[own].upper], &[to.limbs[leg].upper]);
    }
    // Ears, jaws and the like go by name.
    let is_of_leg = |joint: JointId| target.legs.iter().any(|&leg| to.skeleton.is_within(joint, to.limbs[leg].upper));
    for joint in to.skeleton.subtree(target.trunk.back[0]).into_iter().filter(|&joint| !is_of_leg(joint)) {
        link(&mut joint_sources, from.skeleton.find(to.skeleton.name(joint)).as_slice(), &[joint]);
    }
    Ok(Arc::new(RetargetedAnimal { motion, source, target, joint_sources }))
}

impl Motion for RetargetedAnimal {
    fn pose(&self, time: f64) -> Pose {
        let Self { source, target, .. } = self;
        let (from, to) = (&source.rig, &target.rig);
        let scale = to.leg_length / from.leg_length;
        let mut posed = self.motion.pose(time);
        from.settle(&mut posed);
        let rotations = from.skeleton.rotations(&posed.joints);
        let turns: PerJoint<Quat> =
            rotations.iter().zip(&source.rest).map(|(now, rest)| now * rest.conjugate()).collect();

        let mut pose = to.stance.pose.clone();
        copy_turns(&self.joint_sources, &turns, &target.rest, &to.skeleton, &mut pose.joints);
        let shift = source.displacement(&posed) * scale - target.displacement(&pose);
        to.shift_body(&mut pose.joints, shift);
        pose.travel = Travel { position: posed.travel.position * scale, ..posed.travel };
        pose.body.squash = posed.body.squash;
        for (&own, &leg) in source.legs.iter().zip(&target.legs) {
            let (Some(own_foot), Some(foot)) = (&from.limbs[own].foot, &to.limbs[leg].foot) else { continue };
            let (own_home, home) = (from.stance.pose.limbs[own].contact, to.stance.pose.limbs[leg].contact);
            let end = from.limbs[own].end;
            let tip = turns[end];
            // Where each foot would be if it were let down flat is what they have in common.
            let flat = from.skeleton.position(&posed.joints, end) - own_foot.roll(tip) - own_home.position;
            let height = flat.y / from.leg_length;
            let flat = if height < 0.0 { flat.with_y(0.0) } else { flat };
            pose.limbs[leg].contact = Contact {
                position: home.position + flat * scale + foot.roll(tip),
                rotation: tip * foot.flat,
                planted: 1.0 - math::smoothstep(height / BEARING),
                ..home
            };
            pose.limbs[leg].avoid = 1.0;
        }
        pose
    }

    fn timing(&self) -> Timing {
        self.motion.timing()
    }

    fn scope(&self) -> Scope {
        Scope { standing: true, travels: true, is_level: true, ..Scope::filled(&self.target.rig, true) }
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks = self.motion.marks(until);
        for mark in &mut marks {
            let name = BuiltInEvent::Footfall.name_in(&mark.kind);
            if let Some(leg) = self.source.legs.iter().position(|&leg| Some(&*self.source.rig.limbs[leg].name) == name)
            {
                mark.kind = BuiltInEvent::Footfall.of(&self.target.rig.limbs[self.target.legs[leg]].name);
            }
        }
        marks
    }
}
