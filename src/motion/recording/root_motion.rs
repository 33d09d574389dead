//! Takes a recording's way over the ground out of its joints. Played by itself it then looks the same, but it can go on
//! from where another motion ended, or be played on the spot.

use std::sync::Arc;

use glam::Vec3;

use crate::curve::{Curve, Ease, Space, Track, Value};
use crate::motion::detect::{SWAY, largest_turn, lead_in, up_axis};
use crate::motion::signal::smoothed;
use crate::motion::{Mark, Motion, Scope, Timing};
use crate::rig::{JointId, Pose, Rig};

/// Samples a second of the way.
const RATE: f64 = 30.0;
/// Leg lengths under which a figure has gone nowhere.
const LEAST_TRAVEL: f32 = 0.2;
/// Feet that go this share of the body's way have gone all of it, give or take a stride.
const WHOLE_WAY: f32 = 0.75;
/// A motion is a cycle if no joint ends more than this many radians from how it began.
const SAME_POSE: f32 = 0.05;
/// With fewer bones than this, a thing with no legs is a door or a lift, whose sliding is its act.
const FEWEST_BONES: usize = 12;

struct Travelling {
    inner: Arc<dyn Motion>,
    rig: Arc<Rig>,
    way: Curve<Vec3>,
}

/// The same motion with its travel as root motion, if it has any.
pub fn extracted(inner: Arc<dyn Motion>, rig: &Arc<Rig>) -> Arc<dyn Motion> {
    match way(&*inner, rig) {
        Some(way) => Arc::new(Travelling { inner, rig: rig.clone(), way }),
        None => inner,
    }
}

fn way(motion: &dyn Motion, rig: &Rig) -> Option<Curve<Vec3>> {
    let skeleton = &rig.skeleton;
    let (start, end) = (lead_in(motion), motion.timing().duration);
    let (first, last) = (motion.pose(start), motion.pose(end));
    let up = up_axis(rig, motion);
    let place = |pose: &Pose, joint: JointId| skeleton.position(&pose.joints, joint).reject_from_normalized(up);
    let gone = |joint: JointId| place(&last, joint) - place(&first, joint);
    let goes = |joint: &JointId| gone(*joint).length() > LEAST_TRAVEL * rig.leg_length;

    let bones = || skeleton.order().iter().copied().filter(|&joint| skeleton.joints()[joint].is_bone);
    let pelvis = rig.role_names().find(|role| role.0 == "pelvis").map(|role| role.1);
    let is_body = rig.legs().next().is_some() || bones().count() >= FEWEST_BONES;
    let slides = |&joint: &JointId| first.joints[joint].translation != last.joints[joint].translation;
    let body = pelvis.or_else(|| bones().find(slides)).filter(|body| is_body && goes(body))?;
    // A figure that falls over or sits down moves its hips, and has gone nowhere: its feet tell.
    let whole = gone(body);
    let feet: Vec<f32> = rig.legs().map(|(_, leg, _)| gone(leg.end).dot(whole) / whole.length_squared()).collect();
    if feet.iter().sum::<f32>() < WHOLE_WAY * feet.len() as f32 {
        return None;
    }
    let root = skeleton.lineage(body).skip(1).find(goes);
    let steps = ((end - start) * RATE).ceil().max(1.0) as usize;
    let times: Vec<f64> = (0..=steps).map(|step| start + (end - start) * step as f64 / steps as f64).collect();
    let path =
        |joint: JointId| times.iter().map(|&time| place(&motion.pose(time), joint) - place(&first, joint)).collect();
    let points: Vec<Vec3> = match root {
        Some(root) => path(root),
        None if largest_turn(&first, &last) < SAME_POSE => {
            (0..=steps).map(|step| whole * step as f32 / steps as f32).collect()
        }
        None => smoothed(&path(body), SWAY * RATE),
    };
    Some(Curve::new(Track::uniform(times, points.into_iter().map(Value::pack).collect(), Space::Linear, Ease::Linear)))
}

impl Motion for Travelling {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.inner.pose(time);
        pose.travel.position = self.way.at(time);
        for root in self.rig.skeleton.roots() {
            pose.joints[root].translation -= pose.travel.position;
        }
        pose
    }

    fn timing(&self) -> Timing {
        self.inner.timing()
    }

    fn scope(&self) -> Scope {
        let mut scope = self.inner.scope();
        for root in self.rig.skeleton.roots() {
            scope.joints[root] = true;
            scope.owned[root] = true;
        }
        scope
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        self.inner.marks(until)
    }
}
