//! One humanoid's motion on another, or one animal's: rotations are copied, travel is scaled, and the feet are put right with IK.

mod animal;
mod chains;
mod copied;
mod foot_lock;
mod grounding;
mod hands;
mod source_motion;
mod stances;
mod supports;
mod trajectory;
mod transfer;

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{BindContext, Mark, Motion, Scope, Source, Timing};
use crate::base::{Origin, Result, bail};
use crate::rig::{Contact, Foot, JointId, Limb, LimbId, LimbKind, Pose, Rig, Roles, TwoBone};
use source_motion::SourceMotion;
use trajectory::Trajectory;
use transfer::Transfer;

/// Seconds of blur on the hips and the legs. With the feet pinned, all their tremor would go to the knees.
const TREMOR: f64 = 0.018;

/// The parts other than feet that a body rests on: two hands and two knees.
const SUPPORTS: usize = 4;

pub struct Retarget {
    pub source: Arc<dyn Source>,
    pub from: Arc<Rig>,
    /// Whether arms give way to the body and hands to the floor, at the cost of their directions.
    pub avoid: bool,
    pub origin: Origin,
}

/// A rig that is known to be a humanoid.
struct Humanoid {
    rig: Arc<Rig>,
    roles: Roles,
    /// Indices of limbs, left then right.
    arms: [LimbId; 2],
    legs: [LimbId; 2],
    feet: [Foot; 2],
}

impl Humanoid {
    fn of(rig: &Arc<Rig>, which: &str) -> Result<Self> {
        let Some(roles) = rig.roles.clone() else {
            if rig.legs().count() > 2 {
                let legs = rig.legs().count();
                bail!("cannot retarget {which}: it is an animal with {legs} legs, and the other is a humanoid");
            }
            let cure = "name a humanoid's joints with import(path, { roles = { hip_L = \"...\" } }), or an animal's legs \
                        with limbs = { leg_FL = { ... } }";
            bail!("cannot retarget {which}: {}; {cure}", rig.why_not_humanoid());
        };
        let pair = |kind: LimbKind| -> Result<_> {
            let [left, right] = [0, 1].map(|side| rig.limb(&kind.name(side)));
            Ok([left?, right?])
        };
        let (arms, legs) = (pair(LimbKind::Arm)?, pair(LimbKind::Leg)?);
        let [Some(left), Some(right)] = legs.map(|leg| rig.limbs[leg].foot.clone()) else {
            bail!("cannot retarget {which}: its legs have no feet");
        };
        Ok(Self { rig: rig.clone(), roles, arms, legs, feet: [left, right] })
    }

    fn leg(&self, side: usize) -> &Limb {
        &self.rig.limbs[self.legs[side]]
    }

    fn arm(&self, side: usize) -> &Limb {
        &self.rig.limbs[self.arms[side]]
    }

    /// The wrists and then the knees, left first, each with how high it is when it rests on the floor.
    fn supports(&self) -> [(JointId, f32); SUPPORTS] {
        let [left_hand, right_hand] = [0, 1].map(|side| (self.arm(side).end, self.arm(side).radius));
        let [left_knee, right_knee] = [0, 1].map(|side| (self.leg(side).lower, self.leg(side).radius));
        [left_hand, right_hand, left_knee, right_knee]
    }

    /// From the ankle to the tip of the toe, in leg lengths.
    fn foot_size(&self) -> f32 {
        self.feet[0].toe.length() / self.rig.leg_length
    }

    /// The point between the hip joints.
    fn hips(&self, pose: &Pose) -> Vec3 {
        let [left, right] = self.roles.legs.map(|leg| self.rig.skeleton.position(&pose.joints, leg.upper));
        left.midpoint(right)
    }
}

struct Retargeted {
    source: SourceMotion,
    transfer: Transfer,
    trajectory: Trajectory,
    avoid: bool,
}

impl Retarget {
    /// Fails, naming the missing roles, unless a rig can give or take retargeted motion. `which` is "from" or "to".
    pub fn check(rig: &Arc<Rig>, which: &str) -> Result<()> {
        if animal::is_animal(rig) { Ok(()) } else { Humanoid::of(rig, &format!("{which} this figure")).map(drop) }
    }

    fn build(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let on_source = BindContext { rig: self.from.clone(), terrain: None, ..context.clone() };
        if animal::is_animal(&self.from) && animal::is_animal(&context.rig) {
            return animal::retargeted(self.source.bind(&on_source)?, &self.from, &context.rig);
        }
        let (from, to) = (Humanoid::of(&self.from, "from this figure")?, Humanoid::of(&context.rig, "to this figure")?);
        let motion = self.source.bind(&BindContext { mirror: false, root_motion: false, ..on_source });
        let motion = motion.map_err(|error| error.within("on the figure that `from` names"))?;
        let source = SourceMotion::new(from, motion, context.mirror);
        let transfer = Transfer::new(&source, to);
        let trajectory = Trajectory::new(&source, &transfer, self.avoid);
        Ok(Arc::new(Retargeted { source, transfer, trajectory, avoid: self.avoid }))
    }
}

impl Source for Retarget {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        self.build(context).map_err(|error| error.at(&self.origin))
    }
}

impl Motion for Retargeted {
    fn pose(&self, time: f64) -> Pose {
        let Timing { duration, endless, .. } = self.timing();
        let cycles = if endless { (time / duration).floor() } else { 0.0 };
        let time = (time - cycles * duration).clamp(0.0, duration);
        let target = &self.transfer.target;
        let point = self.trajectory.at(time);
        let skeleton = &target.rig.skeleton;
        let mut pose = self.transfer.pose(&self.source.at(time));
        skeleton.turn(&mut pose.joints, target.roles.pelvis, Quat::from_scaled_axis(point.lean));
        let shift = point.hips - point.travel - target.hips(&pose);
        skeleton.shift(&mut pose.joints, target.roles.pelvis, shift);
        pose.travel.position = point.travel + self.trajectory.advance * cycles as f32;
        for (side, placed) in point.feet.iter().enumerate() {
            let foot = &target.feet[side];
            let position = placed.ankle - point.travel;
            let rotation = placed.tip * foot.flat;
            TwoBone::new(target.leg(side), position).solve(skeleton, &mut pose.joints, None);
            skeleton.set_rotation(&mut pose.joints, target.leg(side).end, rotation);
            if let Some((ball, _)) = foot.ball {
                skeleton.turn(&mut pose.joints, ball, Quat::from_axis_angle(placed.tip * Vec3::X, -placed.bend));
            }
            pose.limbs[target.legs[side]].contact =
                Contact { weight: 1.0, position, rotation, planted: placed.planted, floor: 0.0 };
            pose.limbs[target.legs[side]].avoid = 1.0;
            hands::apply(target, &mut pose.joints, side, point.spreads[side]);
            let [hand, knee] = [side, side + 2].map(|support| point.pins[support].moved(-point.travel));
            supports::pin_hand(target, &mut pose.joints, side, hand, self.avoid);
            supports::pin_knee(target, &mut pose, side, knee);
        }
        pose
    }

    fn timing(&self) -> Timing {
        self.source.timing
    }

    fn scope(&self) -> Scope {
        let mut scope =
            Scope { standing: true, travels: true, is_level: true, ..Scope::filled(&self.transfer.target.rig, true) };
        for &(_, dial) in &self.transfer.dials {
            scope.dials[dial] = true;
        }
        scope
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let Timing { duration, endless, .. } = self.timing();
        let cycles = if endless { (until / duration).min(1e4) as u32 } else { 0 };
        let landings = (0..=cycles).flat_map(|cycle| {
            self.trajectory.landings.iter().map(move |mark| mark.at(mark.time + f64::from(cycle) * duration))
        });
        self.source.marks(until).into_iter().chain(landings).filter(|mark| mark.time <= until).collect()
    }
}
