//! A model used without a script: one shot for each of its clips.

use std::path::Path;
use std::sync::Arc;

use super::Project;
use super::settings::Settings;
use crate::base::{Origin, Result, bail, names};
use crate::formats::read_model;
use crate::import::{Files, stem};
use crate::motion::{Layers, Recording, Retime, Source};
use crate::scene::{ActorSpec, ShotSpec};

/// A motion, and what its shot is called.
pub type NamedMotion = (String, Arc<dyn Source>);

/// `emotes` are the stock emotes that the settings ask for.
pub fn load_model(path: &Path, settings: &Settings, emotes: Vec<NamedMotion>, files: &Files) -> Result<Project> {
    let figure = Arc::new(read_model(path, &[], files)?);
    let name = stem(path);
    if let Some((param, _)) = settings.params.first() {
        bail!("a model has no parameters, so there is no '{param}' to set");
    }
    if !emotes.is_empty() && figure.rig.roles.is_none() {
        bail!("{} cannot play an emote: {}", path.display(), figure.rig.why_not_humanoid());
    }
    let mut motions = emotes;
    if motions.is_empty() && !settings.rest {
        let names = clip_names(&figure.clips, &name);
        for clip in choose(&settings.clips, &names)? {
            motions.push((names[clip].clone(), Arc::new(figure.clips[clip].clone())));
        }
    }
    let actor = ActorSpec::new(name.replace('.', "_"), figure.clone(), Origin::default());
    let mut shots = Vec::new();
    for (title, mut motion) in motions {
        if settings.duration.is_some() {
            motion = Arc::new(Retime { endless: Some(true), ..Retime::of(motion, Origin::default()) });
        }
        let motion = Layers { bottom: Some(motion), layers: Vec::new() };
        shots.push(ShotSpec::of(title, ActorSpec { motion, ..actor.clone() }));
    }
    if shots.is_empty() {
        shots.push(ShotSpec::of(name, actor));
    }
    Ok(Project { model: Some(figure), ..Project::new(shots, settings, files)? })
}

/// A different name for each clip. One with none is named after the file.
fn clip_names(clips: &[Recording], file: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (index, clip) in clips.iter().enumerate() {
        let own = clip.name.clone().filter(|name| !name.is_empty());
        let name =
            own.unwrap_or_else(|| if clips.len() == 1 { file.to_owned() } else { format!("{file}_{}", index + 1) });
        names.push(if names.contains(&name) { format!("{name}#{}", index + 1) } else { name });
    }
    names
}

fn choose(patterns: &[String], names: &[String]) -> Result<Vec<usize>> {
    let mut chosen = Vec::new();
    for pattern in patterns {
        let found = match pattern.parse::<usize>() {
            Ok(number) if (1..=names.len()).contains(&number) => vec![number - 1],
            Ok(number) if !names.contains(pattern) => {
                bail!("there is no clip {number}: the file has {}, counted from 1", names.len())
            }
            _ => names::matching("clip", pattern, names.iter().map(String::as_str))?,
        };
        chosen.extend(found.into_iter().filter(|clip| !chosen.contains(clip)).collect::<Vec<_>>());
    }
    Ok(if patterns.is_empty() { (0..names.len()).collect() } else { chosen })
}
