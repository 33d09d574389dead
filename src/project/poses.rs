//! Poses dragged in the preview, which are kept in a side file: `main.poses.lua` beside `main.lua`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::{Notes, Result, bail, names};
use crate::motion::posing::StoredPose;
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

    pub fn is_one(path: &Path) -> bool {
        path.to_string_lossy().to_lowercase().ends_with(".poses.lua")
    }

    /// The poses of one actor of one shot. Either may be left out where that leaves no doubt.
    pub fn of(self, shot: Option<&str>, actor: Option<&str>) -> Result<Vec<StoredPose>> {
        let label = |entry: &PoseEntry| format!("{{ shot = \"{}\", actor = \"{}\" }}", entry.shot, entry.actor);
        let fits = |entry: &&PoseEntry| {
            shot.is_none_or(|shot| shot == entry.shot) && actor.is_none_or(|actor| actor == entry.actor)
        };
        if BTreeSet::from_iter(self.0.iter().filter(fits).map(label)).len() != 1 {
            let all = BTreeSet::from_iter(self.0.iter().map(label));
            bail!("say whose poses to take, with one of {}", names::listed(all.iter().map(String::as_str)));
        }
        Ok(self.0.iter().filter(fits).map(|entry| entry.pose.clone()).collect())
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
