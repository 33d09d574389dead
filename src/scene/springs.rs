//! An actor's spring bones: ears, tails and antennae that lag and wobble after its motion.

use std::sync::OnceLock;

use glam::{Vec3, Vec3A};

use super::{Actor, Moment, Shot};
use crate::base::math;
use crate::sim::{Bone, Bones, Playback, Schedule, Solver, Surroundings};

/// The most seconds that springs run before the shot.
const MOST_SETTLING: f64 = 4.0;

/// Makes a joint and everything under it springy.
#[derive(Clone)]
pub struct SpringSpec {
    pub joint: usize,
    pub bone: Bone,
}

/// Made when first needed.
#[derive(Default)]
pub(super) struct Springs(OnceLock<Vec<Sprung>>);

struct Sprung {
    actor: usize,
    /// Each bone's joint, and its tip in that joint's space.
    tips: Vec<(usize, Vec3)>,
    playback: Playback<Bones>,
}

/// A bone ends at its first child. The last of a chain ends across its flesh, and is left alone if it has none.
fn tip(actor: &Actor, joint: usize) -> Option<Vec3> {
    let skeleton = &actor.rig().skeleton;
    let mut children = skeleton.children(joint).iter().map(|&child| skeleton.rest()[child].translation);
    children.find(|offset| offset.length() > 1e-6).or_else(|| {
        let solid = actor.spec.figure.bulk().iter().find(|bulk| bulk.joint == joint)?.solid;
        let thickness = solid.shape.thickness() * solid.place.matrix3.y_axis.length();
        Some(2.0 * Vec3::from(solid.place.translation)).filter(|tip| tip.length() > 0.4 * thickness)
    })
}

impl Shot {
    fn sprung(&self, index: usize) -> Option<Sprung> {
        let (actor, skeleton) = (&self.actors[index], &self.actors[index].rig().skeleton);
        let (mut tips, mut bones): (Vec<(usize, Vec3)>, Vec<Bone>) = (Vec::new(), Vec::new());
        for &joint in skeleton.order().iter().filter(|&&joint| skeleton.joints()[joint].is_bone) {
            let spec =
                skeleton.lineage(joint).find_map(|above| actor.spec.springs.iter().rfind(|spec| spec.joint == above));
            if let Some((spec, tip)) = spec.and_then(|spec| Some((spec, tip(actor, joint)?))) {
                let parent = skeleton.lineage(joint).find_map(|above| tips.iter().position(|tip| tip.0 == above));
                bones.push(Bone {
                    parent,
                    radius: spec.bone.radius.map(|radius| radius * actor.steady_scale()),
                    ..spec.bone
                });
                tips.push((joint, tip));
            }
        }
        let settling = bones.iter().map(|bone| bone.spring.settling_time()).reduce(f64::max)?.min(MOST_SETTLING);
        let schedule = Schedule::new(Bones::RATE, self.duration(), self.loops_for(Some(index), false), settling);
        let bones = Bones { bones, size: actor.rig().leg_length * actor.steady_scale() };
        Some(Sprung { actor: index, tips, playback: Playback::new(bones, schedule) })
    }

    fn around_springs(&self, sprung: &Sprung, time: f64) -> Surroundings {
        let mut moment = self.stagehand.at(&self.actors, time);
        let (_, mut around) = self.steadied(Some(sprung.actor), false, &mut moment, time, self.spec.wind.at(time));
        let (actor, posed) = (&self.actors[sprung.actor], &moment.actors[sprung.actor]);
        let (joints, to_shot) = (posed.joints(actor.rig()), posed.to_shot());
        for &(joint, tip) in &sprung.tips {
            let matrix = to_shot * joints[joint];
            around.targets.extend([matrix.translation, matrix.transform_point3a(tip.into())]);
        }
        if sprung.playback.solver.bones.iter().any(|bone| bone.radius.is_some()) {
            around.floor = self.spec.floor();
            for (index, (other, posed)) in self.actors.iter().zip(&moment.actors).enumerate() {
                let is_sprung = |joint| sprung.tips.iter().any(|tip| actor.rig().skeleton.is_within(joint, tip.0));
                let solids = other.solids(posed, time).into_iter().zip(other.spec.figure.bulk());
                around.solids.extend(
                    solids.filter(|(_, bulk)| index != sprung.actor || !is_sprung(bulk.joint)).map(|pair| pair.0),
                );
            }
        }
        around
    }

    /// Turns every spring bone to where its simulation has it.
    pub(super) fn bend_springs(&self, moment: &mut Moment, time: f64) {
        let make = || {
            (0..self.actors.len())
                .filter(|&actor| !self.actors[actor].spec.springs.is_empty())
                .filter_map(|actor| self.sprung(actor))
                .collect()
        };
        // Made outside the cell: a thread that waits for rayon may be handed work that asks for it too.
        let all = self.springs.0.get().unwrap_or_else(|| {
            let all = make();
            self.springs.0.get_or_init(|| all)
        });
        for sprung in all {
            let tips = sprung.playback.positions(time, &|time| self.around_springs(sprung, time));
            let (skeleton, pose) = (&self.actors[sprung.actor].rig().skeleton, &mut moment.actors[sprung.actor].pose);
            for (&(joint, own), tip) in sprung.tips.iter().zip(tips) {
                let matrix = skeleton.matrix(&pose.joints, joint);
                let wanted = tip / Vec3A::from(pose.body.scale()) - matrix.translation;
                if let (Some(from), Some(to)) = (matrix.transform_vector3(own).try_normalize(), wanted.try_normalize())
                {
                    skeleton.turn(&mut pose.joints, joint, math::arc(from, to.into()));
                }
            }
        }
    }
}
