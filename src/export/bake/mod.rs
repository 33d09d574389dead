//! Evaluated motion, with IK and layers applied, in formats that other programs read.

mod bvh;
mod glb;
mod json;
mod losses;

use std::path::Path;

use rayon::prelude::*;

use super::file::write_file;
use crate::base::{Notes, Result, bail, limits};
use crate::scene::{Shot, ShotState, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BakeFormat {
    Glb,
    Bvh,
    Json,
}

#[derive(Default)]
pub struct BakeOptions {
    /// The one actor of a BVH.
    pub actor: Option<String>,
    /// The rest are for a GLB.
    pub animation_only: bool,
    /// The names of shots that repeat, beside those that say so.
    pub loops: Vec<String>,
    /// Whether nodes and animations are named as in version 0.1.
    pub legacy_names: bool,
}

/// What the format cannot carry goes into `notes`.
pub fn bake(shots: &[&Shot], format: BakeFormat, options: &BakeOptions, path: &Path, notes: &Notes) -> Result<()> {
    let actor = options.actor.as_deref();
    if format != BakeFormat::Glb && (options.animation_only || options.legacy_names || !options.loops.is_empty()) {
        bail!("--animation-only, --loop and --legacy-names are for GLB");
    }
    if let Some(empty) = shots.iter().find(|shot| shot.actors().is_empty()) {
        bail!("the shot '{}' has no actor whose motion could be written", empty.name());
    }

    let bytes = match (format, shots) {
        (BakeFormat::Bvh, [shot]) => bvh::encode(shot, actor, notes)?,
        (BakeFormat::Bvh, _) => {
            bail!(
                "a BVH holds one motion, not {}; pick one with --shot or --clip, or put {{shot}} in the path",
                shots.len()
            )
        }
        _ if actor.is_some() => bail!("--actor is for BVH, which holds one skeleton; this format takes every actor"),
        (BakeFormat::Glb, _) => glb::encode(shots, options, notes)?,
        (BakeFormat::Json, _) => json::encode(shots)?,
    };
    losses::note(shots, format, notes);
    write_file(path, &bytes)
}

/// A shot at its frame rate, with both ends: engines expect a loop to repeat its first pose.
fn frames(shot: &Shot) -> Result<Vec<(f64, ShotState)>> {
    let timeline = Timeline::new(shot.duration(), shot.output().fps, false)?;
    let joints: usize = shot.actors().iter().map(|actor| actor.rig().skeleton.len()).sum();
    limits::check(timeline.frames() * joints, limits::TABLE_VALUES, "joint poses")?;
    let frame = |frame: usize| (timeline.time(frame), shot.state(timeline.time(frame)));
    Ok((0..timeline.frames()).into_par_iter().map(frame).collect())
}
