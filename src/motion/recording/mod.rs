//! Motion read from a file: local transforms and dial values for one particular skeleton.

mod fitting;
mod root_motion;

use std::sync::Arc;

use glam::{Quat, Vec4};

use super::{BindContext, Mark, Motion, Scope, Source, Timing, mirror};
use crate::base::Result;
use crate::curve::{Playhead, Space, Track, Value};
use crate::rig::{DialId, JointId, PerDial, PerJoint, Pose, Rig, Skeleton, Transform};
use fitting::Fitting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackTarget {
    Translation(JointId),
    Rotation(JointId),
    Scale(JointId),
    Dial(DialId),
    /// Root motion.
    Travel,
}

impl TrackTarget {
    pub fn of_joint(joint: JointId) -> [Self; 3] {
        [Self::Translation(joint), Self::Rotation(joint), Self::Scale(joint)]
    }

    /// Runs a filter over this channel of some poses, if it moves.
    pub fn filter(self, poses: &mut [Pose], filter: impl FnOnce(&[Vec4]) -> Vec<Vec4>) {
        let values: Vec<Vec4> = poses.iter().map(|pose| self.read(pose)).collect();
        if values.iter().any(|&value| value != values[0]) {
            poses.iter_mut().zip(filter(&values)).for_each(|(pose, value)| self.write(pose, value));
        }
    }

    pub fn space(self) -> Space {
        if matches!(self, Self::Rotation(_)) { Space::Rotation } else { Space::Linear }
    }

    pub(super) fn read(self, pose: &Pose) -> Vec4 {
        match self {
            Self::Translation(joint) => pose.joints[joint].translation.pack(),
            Self::Rotation(joint) => pose.joints[joint].rotation.pack(),
            Self::Scale(joint) => pose.joints[joint].scale.pack(),
            Self::Dial(dial) => pose.dials[dial].pack(),
            Self::Travel => pose.travel.position.pack(),
        }
    }

    #[inline]
    pub(super) fn write(self, pose: &mut Pose, value: Vec4) {
        match self {
            Self::Dial(dial) => pose.dials[dial] = value.x,
            Self::Travel => pose.travel.position = value.truncate(),
            _ => self.write_joint(&mut pose.joints, value),
        }
    }

    #[inline]
    fn write_joint(self, locals: &mut PerJoint<Transform>, value: Vec4) {
        match self {
            Self::Translation(joint) => locals[joint].translation = value.truncate(),
            Self::Rotation(joint) => locals[joint].rotation = Quat::from_vec4(value),
            Self::Scale(joint) => locals[joint].scale = value.truncate(),
            Self::Dial(_) | Self::Travel => {}
        }
    }

    fn joint(self) -> Option<JointId> {
        match self {
            Self::Translation(joint) | Self::Rotation(joint) | Self::Scale(joint) => Some(joint),
            Self::Dial(_) | Self::Travel => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct RecordedTrack {
    pub target: TrackTarget,
    pub track: Track,
}

#[derive(Clone)]
pub struct Recording {
    pub name: Option<String>,
    pub duration: f64,
    pub tracks: Arc<[RecordedTrack]>,
    /// The tree as the file has it. A rig may hang some of its joints elsewhere, and add others.
    pub skeleton: Arc<Skeleton>,
    /// The names of the dials that the tracks number.
    pub dials: Arc<PerDial<String>>,
}

struct BoundRecording {
    recording: Recording,
    rig: Arc<Rig>,
    /// The index of each track that applies, and its target: one of the recording's joints, or one of the rig's dials.
    targets: Vec<(usize, TrackTarget)>,
    /// Nothing if the rig's skeleton is the recording's own.
    fitting: Option<Fitting>,
    /// With the recording's own joints.
    start: Pose,
}

impl Recording {
    /// The joints as some tracks have them at time 0.
    pub fn first_frame(skeleton: &Skeleton, tracks: &[RecordedTrack]) -> PerJoint<Transform> {
        let mut locals = skeleton.rest().to_vec();
        for RecordedTrack { target, track } in tracks {
            target.write_joint(&mut locals, track.at(0.0));
        }
        locals
    }
}

impl Source for Recording {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let rig = &context.rig;
        let in_rig = |(index, track): (usize, &RecordedTrack)| match track.target {
            TrackTarget::Dial(dial) => rig.dial(&self.dials[dial]).ok().map(|dial| (index, TrackTarget::Dial(dial))),
            target => Some((index, target)),
        };
        let targets: Vec<_> = self.tracks.iter().enumerate().filter_map(in_rig).collect();
        let mut keyed = self.skeleton.per_joint(false);
        targets.iter().filter_map(|(_, target)| target.joint()).for_each(|joint| keyed[joint] = true);
        let fitting = Fitting::new(&self.skeleton, &keyed, &rig.skeleton, &context.notes)?;
        let has_travel = targets.iter().any(|&(_, target)| target == TrackTarget::Travel);
        let start = Pose::at_rest(&self.skeleton, rig.limbs.len(), &rig.dials);
        let mut motion: Arc<dyn Motion> =
            Arc::new(BoundRecording { recording: self.clone(), rig: rig.clone(), targets, fitting, start });
        if context.root_motion && !has_travel {
            motion = root_motion::extracted(motion, rig);
        }
        Ok(if context.mirror { mirror::of(motion, rig) } else { motion })
    }
}

impl Motion for BoundRecording {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.start.clone();
        let mut playhead = Playhead::new(time);
        for &(index, target) in &self.targets {
            target.write(&mut pose, self.recording.tracks[index].track.read(&mut playhead));
        }
        if let Some(fitting) = &self.fitting {
            pose.joints = fitting.apply(&self.recording.skeleton, &pose.joints, &self.rig.skeleton);
            pose.travel.position *= fitting.scale;
        }
        pose
    }

    fn timing(&self) -> Timing {
        Timing { duration: self.recording.duration, ..Timing::default() }
    }

    fn scope(&self) -> Scope {
        let mut scope = Scope { travels: true, is_level: true, ..Scope::filled(&self.rig, false) };
        for &(_, target) in &self.targets {
            match (target, target.joint()) {
                (TrackTarget::Dial(dial), _) => scope.dials[dial] = true,
                (_, Some(joint)) if self.fitting.is_none() => scope.joints[joint] = true,
                _ => {}
            }
        }
        for joint in self.fitting.iter().flat_map(Fitting::driven) {
            scope.joints[joint] = true;
        }
        Scope { owned: scope.joints.clone(), ..scope }
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks: Vec<Mark> = Vec::new();
        let mut previous: Option<&Track> = None;
        // Most tracks of a file share their key times.
        for track in self.recording.tracks.iter().map(|track| &track.track) {
            if previous.is_none_or(|previous| previous.key_times() != track.key_times()) || !track.jumps().is_empty() {
                marks.extend(Mark::of_track(track).filter(|mark| mark.time <= until));
            }
            previous = Some(track);
        }
        marks
    }
}
