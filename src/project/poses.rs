//! Poses dragged in the preview, which are kept in a side file: `main.poses.lua` beside `main.lua`.

use std::path::{Path, PathBuf};

use crate::base::{Notes, Origin};
use crate::motion::posing::{Angles, StoredPose};
use crate::scene::ShotSpec;

/// Times closer than this are one frame's.
const SAME_TIME: f64 = 4e-4;
/// Seconds over which a pose eases in and out by default.
pub const POSE_FADE: f64 = 0.25;

#[derive(Clone, Default)]
pub struct PoseFile(pub Vec<PoseEntry>);

#[derive(Clone)]
pub struct PoseEntry {
    pub shot: String,
    pub actor: String,
    pub pose: StoredPose,
}

impl PoseEntry {
    pub fn is_at(&self, shot: &str, actor: &str, time: f64) -> bool {
        self.shot == shot && self.actor == actor && (self.pose.time - time).abs() < SAME_TIME
    }
}

impl PoseFile {
    pub fn path(script: &Path) -> PathBuf {
        script.with_extension("poses.lua")
    }

    /// Sets one joint or limb in the pose of a frame, which is made if need be.
    pub fn store(&mut self, shot: &str, actor: &str, time: f64, target: &str, angles: Angles) {
        let index = self.0.iter().position(|entry| entry.is_at(shot, actor, time)).unwrap_or_else(|| {
            let pose = StoredPose { time, fade: POSE_FADE, targets: Default::default(), origin: Origin::default() };
            self.0.push(PoseEntry { shot: shot.to_owned(), actor: actor.to_owned(), pose });
            self.0.len() - 1
        });
        self.0[index].pose.targets.insert(target.to_owned(), angles);
        self.0.sort_by(|a, b| (&a.shot, &a.actor).cmp(&(&b.shot, &b.actor)).then(a.pose.time.total_cmp(&b.pose.time)));
    }

    /// Returns whether the frame had a pose.
    pub fn remove(&mut self, shot: &str, actor: &str, time: f64) -> bool {
        let before = self.0.len();
        self.0.retain(|entry| !entry.is_at(shot, actor, time));
        self.0.len() < before
    }

    /// Hands each pose to its actor. `path` is the side file's.
    pub fn hand_out(&self, shots: &mut [ShotSpec], path: &Path, notes: &Notes) {
        for PoseEntry { shot, actor, pose } in &self.0 {
            let mut actors =
                shots.iter_mut().filter(|spec| spec.scene.name == *shot).flat_map(|spec| &mut spec.scene.actors);
            match actors.find(|spec| spec.name == *actor) {
                Some(spec) => spec.poses.push(pose.clone()),
                // Not an error: a parameter may have left the actor out.
                None => notes.add(format_args!(
                    "{}:{}: this pose is not used: no shot '{shot}' has an actor '{actor}'",
                    path.display(),
                    pose.origin.line()
                )),
            }
        }
    }
}
