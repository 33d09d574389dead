//! A joint's own motion: what it adds to that of the deforming joint above it. A fault shows there and nowhere else.

use glam::{Quat, Vec3, Vec3A};

use super::trace::Trace;
use crate::base::math;
use crate::rig::JointId;

pub struct JointPath {
    /// The joints whose channels make it: the joint itself, and those above it that move nothing by themselves.
    pub links: Vec<JointId>,
    /// Whether nothing deforming is above it, so that it takes in the actor's placement.
    pub is_top: bool,
    /// At each sample, the sum of its small turns so far, in radians. Unlike a rotation, that can pass a whole turn.
    pub turned: Vec<Vec3A>,
    /// The same for its moves, in leg lengths.
    pub moved: Vec<Vec3A>,
    /// The leg lengths by which a radian moves the surface.
    pub lever: f32,
}

impl JointPath {
    /// Jumps that the script asks for are left out.
    pub fn new(trace: &Trace, joint: JointId) -> Self {
        let skeleton = &trace.rig.skeleton;
        let above = skeleton.lineage(joint).skip(1).find(|above| trace.body.deforming.contains(above));
        let links: Vec<JointId> = skeleton.lineage(joint).take_while(|&link| Some(link) != above).collect();
        let scale = above.map_or(1.0, |above| skeleton.matrix(skeleton.rest(), above).matrix3.y_axis.length());
        let own = |sample: usize| {
            let posed = trace.posed(sample);
            let locals = &posed.pose.joints;
            let rotation = links.iter().fold(Quat::IDENTITY, |below, &link| locals[link].rotation * below);
            match above {
                None => {
                    let carried = trace.actor.split_placement(posed, trace.times[sample]).rotation;
                    (carried * rotation, trace.position(sample, joint) / trace.unit)
                }
                Some(_) if links.len() == 1 => (rotation, locals[joint].translation * scale / trace.rig.leg_length),
                Some(_) => {
                    let offset = Vec3::from(skeleton.relative(locals, joint, above).translation);
                    (rotation, offset * scale / trace.rig.leg_length)
                }
            }
        };
        let (mut turned, mut moved) = (vec![Vec3A::ZERO], vec![Vec3A::ZERO]);
        let mut before = own(0);
        for sample in 1..trace.times.len() {
            let now = own(sample);
            let counts = !trace.is_cut[sample - 1] && trace.shows(sample - 1) && trace.shows(sample);
            let [turn, step] = match counts && now != before {
                true => [math::rotation_vector(now.0 * before.0.conjugate()), now.1 - before.1].map(Vec3A::from),
                false => [Vec3A::ZERO; 2],
            };
            turned.push(turned[sample - 1] + turn);
            moved.push(moved[sample - 1] + step);
            before = now;
        }
        Self { links, is_top: above.is_none(), turned, moved, lever: trace.body.levers[joint] }
    }

    /// Its turns and its moves, each with the leg lengths that one unit of it stands for, unless it is still.
    pub fn signals(&self) -> impl Iterator<Item = (&[Vec3A], f32)> {
        let both = [(&self.turned[..], self.lever), (&self.moved[..], 1.0)].into_iter();
        both.filter(|(signal, size)| signal.iter().any(|value| value.length() * size > 1e-3))
    }
}

/// The paths of points that show a joint's motion in the shot, in leg lengths: three beside it, and the joints below.
///
/// A knee that snaps straight turns three joints a long way and moves next to nothing, which only these can tell.
pub fn probes(trace: &Trace, joint: JointId, samples: std::ops::Range<usize>) -> Vec<Vec<Vec3A>> {
    let skeleton = &trace.rig.skeleton;
    let rest = skeleton.matrix(skeleton.rest(), joint);
    let center = trace.body.centers[joint];
    let is_in_limb = trace.rig.limbs.iter().any(|limb| joint != limb.end && limb.joints().any(|own| own == joint));
    let mut points: Vec<(JointId, Vec3)> = Vec::new();
    if !is_in_limb {
        let reach = 0.8 * trace.body.levers[joint] * trace.rig.leg_length / rest.matrix3.y_axis.length().max(1e-9);
        points.extend(Vec3::AXES.map(|axis| (joint, axis * reach)));
        points.push((joint, 2.0 * center));
    }
    let below = trace.body.deforming.iter().filter(|&&other| skeleton.is_within(other, joint));
    points.extend(below.map(|&other| (other, Vec3::ZERO)));
    let ends = trace.rig.limbs.iter().filter(|limb| skeleton.is_within(limb.end, joint));
    points.extend(ends.map(|limb| (limb.end, 2.0 * trace.body.centers[limb.end])));
    let path = |(joint, point): (JointId, Vec3)| {
        samples.clone().map(|sample| trace.joints[sample][joint].transform_point3a(point.into()) / trace.unit).collect()
    };
    points.into_iter().map(path).collect()
}
