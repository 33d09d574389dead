//! Evaluated motion, with IK and layers applied, in formats that other programs read.

mod bvh;
mod glb;
mod json;
mod losses;

use std::path::Path;

use rayon::prelude::*;

use super::file::write_file;
use crate::base::{Result, bail, limits};
use crate::scene::{Moment, Shot, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BakeFormat {
    Glb,
    Bvh,
    Json,
}

impl BakeFormat {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "glb" => Self::Glb,
            "bvh" => Self::Bvh,
            "json" => Self::Json,
            _ => bail!("cannot tell the format of {}: end it with .glb, .bvh or .json", path.display()),
        })
    }
}

/// Writes shots in the format that the ending of `path` names. `actor` picks the one actor of a BVH.
///
/// Returns notes on what the format could not carry.
pub fn bake(shots: &[&Shot], actor: Option<&str>, path: &Path) -> Result<Vec<String>> {
    let format = BakeFormat::of(path)?;
    if let Some(empty) = shots.iter().find(|shot| shot.actors.is_empty()) {
        bail!("the shot '{}' has no actor whose motion could be written", empty.name());
    }
    let mut notes = Vec::new();
    let bytes = match (format, shots) {
        (BakeFormat::Bvh, [shot]) => bvh::encode(shot, actor, &mut notes)?,
        (BakeFormat::Bvh, _) => {
            bail!(
                "a BVH holds one motion, not {}; pick one with --shot or --clip, or put {{shot}} in the path",
                shots.len()
            )
        }
        _ if actor.is_some() => bail!("--actor is for BVH, which holds one skeleton; this format takes every actor"),
        (BakeFormat::Glb, _) => glb::encode(shots, &mut notes)?,
        (BakeFormat::Json, _) => json::encode(shots)?,
    };
    notes.extend(losses::of(shots, format));
    write_file(path, &bytes)?;
    Ok(notes)
}

/// A shot at its frame rate, with both ends: engines expect a loop to repeat its first pose.
fn frames(shot: &Shot) -> Result<Vec<(f64, Moment)>> {
    let timeline = Timeline::new(shot.duration(), shot.spec.fps, false)?;
    let joints: usize = shot.actors.iter().map(|actor| actor.rig().skeleton.len()).sum();
    limits::check(timeline.frames() * joints, limits::TABLE_VALUES, "joint poses")?;
    let frame = |frame: usize| (timeline.time(frame), shot.moment(timeline.time(frame)));
    Ok((0..timeline.frames()).into_par_iter().map(frame).collect())
}
