//! Cleaning up a capture. The motion is sampled into tracks, which are worked on in the order of [`Cleanup`]'s fields.

mod edit;
mod looping;

use std::sync::Arc;

use glam::{Vec3, Vec4};

pub use edit::{EDITABLE, Edit};

use super::detect::{self, SWAY, lead_in, up_axis};
use super::signal::{reduced, smoothed, smoothed_in};
use super::{BindContext, Motion, RecordedTrack, Recording, Retime, Source, TrackTarget};
use crate::base::{Origin, Result, bail, limits};
use crate::curve::{Ease, Track};
use crate::rig::{JointId, Pose, Rig};

/// Samples a second of a motion that has no frames of its own.
const RATE: f64 = 120.0;

#[derive(Clone, Copy)]
pub enum Loop {
    /// The whole of what is left after trimming.
    Close,
    /// The best cycle of at least this many seconds.
    Find { shortest: f64 },
}

pub struct Cleanup {
    pub source: Arc<dyn Source>,
    /// By default, all but a leading T-pose.
    pub trim: Option<(f64, Option<f64>)>,
    /// The standard deviation of a Gaussian blur, in seconds.
    pub smooth: f64,
    pub looping: Option<Loop>,
    /// A loop always has its travel taken out, so that each cycle can go on from the last.
    pub root_motion: bool,
    pub edits: Vec<Edit>,
    /// The degrees that a joint may be off once keys are dropped.
    pub reduce: f32,
    pub origin: Origin,
}

/// A motion as poses `step` seconds apart; never empty.
struct Frames<'a> {
    rig: &'a Rig,
    poses: Vec<Pose>,
    step: f64,
    up: Vec3,
    /// The joint that says where the figure is: its pelvis, or else the topmost that slides.
    carrier: JointId,
}

impl Frames<'_> {
    fn values(&self, target: TrackTarget) -> Vec<Vec4> {
        self.poses.iter().map(|pose| target.read(pose)).collect()
    }

    fn targets(&self) -> impl Iterator<Item = TrackTarget> + use<> {
        let joints = self.rig.skeleton.ids().flat_map(TrackTarget::of_joint);
        joints.chain(self.rig.dials.keys().map(TrackTarget::Dial)).chain([TrackTarget::Travel])
    }

    /// Runs a filter over every channel that moves.
    fn filter(&mut self, filter: impl Fn(TrackTarget, &[Vec4]) -> Vec<Vec4>) {
        for target in self.targets() {
            target.filter(&mut self.poses, |values| filter(target, values));
        }
    }

    /// Where the figure is on the ground.
    fn whereabouts(&self, pose: &Pose) -> Vec3 {
        self.rig.skeleton.position(&pose.joints, self.carrier).reject_from_normalized(self.up)
    }

    /// Takes the figure's way over the ground out of its joints and makes it travel from the origin. A cycle's is straight.
    fn extract_travel(&mut self, is_cycle: bool) {
        let mut way: Vec<Vec3> = self.poses.iter().map(|pose| self.whereabouts(pose)).collect();
        let start = way[0];
        let end = way[way.len() - 1];
        let steps = (way.len() - 1).max(1) as f32;
        way = if is_cycle {
            (0..way.len()).map(|frame| start.lerp(end, frame as f32 / steps)).collect()
        } else {
            smoothed(&way, SWAY / self.step)
        };
        let skeleton = &self.rig.skeleton;
        let carried = self.poses[0].travel.position;
        for (pose, point) in self.poses.iter_mut().zip(way) {
            for root in skeleton.roots() {
                skeleton.shift(&mut pose.joints, root, -point);
            }
            pose.travel.position += point - start - carried;
        }
    }

    /// `tolerance` is in radians, and in leg lengths for positions.
    fn record(&self, tolerance: f32) -> Recording {
        let rig = self.rig;
        let times: Vec<f64> = (0..self.poses.len()).map(|frame| frame as f64 * self.step).collect();
        let rest = Pose::at_rest(&rig.skeleton, 0, &rig.dials);
        let track = |target: TrackTarget| {
            let values = self.values(target);
            let unit = match target {
                TrackTarget::Translation(joint) => {
                    rig.leg_length / rig.base.parents[joint].matrix3.y_axis.length().max(1e-9)
                }
                TrackTarget::Travel => rig.leg_length,
                _ => 1.0,
            };
            let moves = values.iter().any(|&value| value != target.read(&rest));
            let (times, values) = if tolerance > 0.0 {
                reduced(target.space(), &times, &values, tolerance * unit)
                    .iter()
                    .map(|&key| (times[key], values[key]))
                    .unzip()
            } else {
                (times.clone(), values)
            };
            moves.then(|| RecordedTrack { target, track: Track::uniform(times, values, target.space(), Ease::Linear) })
        };
        Recording {
            name: None,
            duration: times[times.len() - 1],
            tracks: self.targets().filter_map(track).collect(),
            skeleton: Arc::new(rig.skeleton.clone()),
            dials: Arc::new(rig.dials.iter().map(|dial| dial.name.clone()).collect()),
        }
    }
}

impl Cleanup {
    fn sample<'a>(&self, rig: &'a Rig, motion: &dyn Motion) -> Result<Frames<'a>> {
        let whole = motion.timing();
        let (start, stop) = self.trim.unwrap_or_else(|| (lead_in(motion), None));
        let stop = stop.unwrap_or(whole.duration);
        if self.trim.is_some() && (start < 0.0 || stop <= start || stop > whole.duration + 1e-3 && !whole.endless) {
            bail!("cannot trim from {start} to {stop} of a clip that lasts {:.4} s", whole.duration);
        }
        let steps = ((stop - start) / detect::frame_time(motion).unwrap_or(1.0 / RATE)).round() as usize;
        limits::check(steps.saturating_mul(rig.skeleton.len()), limits::TABLE_VALUES, "joint poses to clean")?;
        let step = if steps > 0 { (stop - start) / steps as f64 } else { 1.0 / RATE };
        let settled = |frame: usize| {
            let mut pose = motion.pose(start + frame as f64 * step);
            rig.settle(&mut pose);
            // Tracks carry no heading, so it goes into the joints.
            let heading = pose.travel.rotation();
            if pose.travel.heading != 0.0 {
                for root in rig.skeleton.roots() {
                    let root = &mut pose.joints[root];
                    root.translation = heading * root.translation;
                    root.rotation = heading * root.rotation;
                }
            }
            pose
        };
        let poses: Vec<Pose> = (0..=steps).map(settled).collect();
        let slides = |&joint: &JointId| {
            poses.iter().any(|pose| pose.joints[joint].translation != poses[0].joints[joint].translation)
        };
        let carrier = if rig.roles.is_some() {
            rig.trunk
        } else {
            rig.skeleton.order().iter().copied().find(slides).unwrap_or(rig.trunk)
        };
        Ok(Frames { rig, poses, step, up: up_axis(rig, motion), carrier })
    }

    fn build(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let motion = self.source.bind(&BindContext { period: None, root_motion: false, ..context.clone() })?;
        let mut frames = self.sample(&context.rig, &*motion)?;
        let sigma = self.smooth / frames.step;
        frames.filter(|target, values| smoothed_in(target.space(), values, sigma));
        if let Some(Loop::Find { shortest }) = self.looping {
            let (first, last) = looping::find(&frames, shortest)?;
            frames.poses = frames.poses.drain(first..=last).collect();
        }
        if self.root_motion || self.looping.is_some() {
            frames.extract_travel(self.looping.is_some());
        }
        if self.looping.is_some() {
            looping::close(&mut frames);
        }
        edit::apply(&self.edits, &mut frames)?;
        let recording = Arc::new(frames.record(self.reduce.to_radians()));
        let repeated = Retime { endless: Some(self.looping.is_some()), ..Retime::of(recording, self.origin.clone()) };
        repeated.bind(&BindContext { mirror: false, ..context.clone() })
    }
}

impl Source for Cleanup {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        self.build(context).map_err(|error| error.at(&self.origin))
    }
}
