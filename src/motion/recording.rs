//! Motion read from a file: local transforms and dial values for one particular skeleton.

use std::sync::Arc;

use glam::{Quat, Vec4};

use super::{BindContext, Mark, Motion, Scope, Source, Timing};
use crate::base::{Result, bail, math};
use crate::curve::{Playhead, Space, Track, Value};
use crate::rig::{DialId, JointId, PerDial, Pose, Rig, Skeleton, Transform};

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
    pub(super) fn space(self) -> Space {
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
            Self::Translation(joint) => pose.joints[joint].translation = value.truncate(),
            Self::Rotation(joint) => pose.joints[joint].rotation = Quat::from_vec4(value),
            Self::Scale(joint) => pose.joints[joint].scale = value.truncate(),
            Self::Dial(dial) => pose.dials[dial] = value.x,
            Self::Travel => pose.travel.position = value.truncate(),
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
    /// The tree as the file has it. A rig may hang a loose foot under its leg instead.
    pub skeleton: Arc<Skeleton>,
    /// The names of the dials that the tracks number.
    pub dials: Arc<PerDial<String>>,
}

struct BoundRecording {
    recording: Recording,
    rig: Arc<Rig>,
    /// The index of each track that applies, and its target in the rig.
    targets: Vec<(usize, TrackTarget)>,
    /// Joints whose parent in the rig is not the file's, parents first.
    moved: Vec<JointId>,
    start: Pose,
}

impl Source for Recording {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        if context.mirror {
            bail!("an imported clip is mirrored through retarget {{ clip, from = model, to = model }}");
        }
        let rig = &context.rig;
        let own = &self.skeleton;
        let names = |skeleton: &Skeleton| skeleton.joints().iter().map(|joint| joint.name.clone()).collect::<Vec<_>>();
        let is_same_tree = names(own) == names(&rig.skeleton);
        let joint = |joint: JointId| match rig.skeleton.find(own.name(joint)) {
            _ if is_same_tree => Ok(Some(joint)),
            None if own.joints()[joint].is_bone => {
                bail!(
                    "the clip moves '{}', which this figure lacks; use retarget {{ clip, from = its_file, to = figure }}",
                    own.name(joint)
                )
            }
            found => Ok(found),
        };
        let mut targets = Vec::new();
        for (index, track) in self.tracks.iter().enumerate() {
            let target = match track.target {
                TrackTarget::Translation(node) => joint(node)?.map(TrackTarget::Translation),
                TrackTarget::Rotation(node) => joint(node)?.map(TrackTarget::Rotation),
                TrackTarget::Scale(node) => joint(node)?.map(TrackTarget::Scale),
                TrackTarget::Dial(dial) => rig.dial(&self.dials[dial]).ok().map(TrackTarget::Dial),
                TrackTarget::Travel => Some(TrackTarget::Travel),
            };
            targets.extend(target.map(|target| (index, target)));
        }
        let mut start = Pose::at_rest(&rig.skeleton, rig.limbs.len(), &rig.dials);
        let moved: Vec<JointId> = rig
            .skeleton
            .order()
            .iter()
            .copied()
            .filter(|&joint| is_same_tree && own.parent(joint) != rig.skeleton.parent(joint))
            .collect();
        for &joint in &moved {
            start.joints[joint] = own.rest()[joint];
        }
        Ok(Arc::new(BoundRecording { recording: self.clone(), rig: rig.clone(), targets, moved, start }))
    }
}

impl Motion for BoundRecording {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.start.clone();
        let mut playhead = Playhead::new(time);
        for &(index, target) in &self.targets {
            target.write(&mut pose, self.recording.tracks[index].track.read(&mut playhead));
        }
        let places: Vec<_> =
            self.moved.iter().map(|&joint| self.recording.skeleton.matrix(&pose.joints, joint)).collect();
        for (&joint, placed) in self.moved.iter().zip(places) {
            let parent = self.rig.skeleton.parent_matrix(&pose.joints, joint);
            pose.joints[joint] = Transform::nearest(&(math::safe_inverse(&parent) * placed));
        }
        pose
    }

    fn timing(&self) -> Timing {
        Timing { duration: self.recording.duration, ..Timing::default() }
    }

    fn scope(&self) -> Scope {
        let mut scope = Scope { travels: true, ..Scope::filled(&self.rig, false) };
        for &(_, target) in &self.targets {
            match target {
                TrackTarget::Translation(joint) | TrackTarget::Rotation(joint) | TrackTarget::Scale(joint) => {
                    scope.joints[joint] = true
                }
                TrackTarget::Dial(dial) => scope.dials[dial] = true,
                TrackTarget::Travel => {}
            }
        }
        for &joint in &self.moved {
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
