//! A model or a drawing used without a script: one shot for each of its clips.

use std::path::Path;
use std::sync::Arc;

use super::Project;
use super::settings::{Settings, ViewChoice};
use crate::base::{Origin, Result, bail, names};
use crate::figure::{Figure, NO_HEAD, Puppet, PuppetSpec};
use crate::formats::{read_art, read_model};
use crate::import::{Files, stem};
use crate::motion::{Layers, Recording, Retime, Source};
use crate::scene::{ActorSpec, Framing, ShotSpec};

/// A motion, and what its shot is called.
pub type NamedMotion = (String, Arc<dyn Source>);

/// `emotes` are the stock emotes that the settings ask for.
pub fn load_model(path: &Path, settings: &Settings, emotes: Vec<NamedMotion>, files: &Files) -> Result<Project> {
    let figure = Arc::new(read_model(path, &[], files)?);
    if !emotes.is_empty() && figure.rig.roles.is_none() {
        bail!("{} cannot play an emote: {}", path.display(), figure.rig.why_not_humanoid());
    }
    let motions = if emotes.is_empty() { chosen_clips(&figure, path, settings)? } else { emotes };
    let shots = shots(&figure, path, motions, settings, "model")?;
    Ok(Project { model: Some(figure), ..Project::new(shots, settings, files)? })
}

/// The canvas view of an animated drawing shows all its frames, unless clips are chosen.
pub fn load_art(path: &Path, settings: &Settings, emotes: Vec<NamedMotion>, files: &Files) -> Result<Project> {
    let artwork = read_art(path, files)?;
    let plays_emotes = !emotes.is_empty();
    let is_canvas = settings.view == Some(ViewChoice::Framed(Framing::Canvas));
    let rigs_itself = plays_emotes || !is_canvas;
    let puppet = Puppet::new(&artwork, &PuppetSpec::plain(1.0, None), rigs_itself, &files.notes);
    let figure = Arc::new(puppet.and_then(Puppet::finish).map_err(|error| error.within(path.display().to_string()))?);
    let timeline = figure.drawing.as_ref().and_then(|drawing| drawing.timeline.as_ref()).filter(|_| !plays_emotes);
    let motions = match timeline {
        _ if plays_emotes => emotes,
        Some(all) if is_canvas && settings.clips.is_empty() => vec![(stem(path), Arc::new(all.clip.clone()) as _)],
        _ => chosen_clips(&figure, path, settings)?,
    };
    let mut shots = shots(&figure, path, motions, settings, "drawing")?;
    for ShotSpec { scene, output } in &mut shots {
        if figure.rig.roles.is_none() && !scene.actors.iter().all(ActorSpec::can_play) {
            bail!("{} cannot play '{}': {NO_HEAD}", path.display(), scene.name);
        }
        if let Some(timeline) = timeline.filter(|_| !settings.rest) {
            scene.looping = Some(true);
            scene.poster = Some(0.0);
            output.fps = timeline.fps;
        }
    }
    Project::new(shots, settings, files)
}

fn chosen_clips(figure: &Figure, path: &Path, settings: &Settings) -> Result<Vec<NamedMotion>> {
    let names = clip_names(&figure.clips, &stem(path));
    let chosen = match &settings.clips[..] {
        _ if settings.rest => Vec::new(),
        // An FBX often has an empty take beside the real one.
        [] => (0..names.len()).filter(|&clip| !figure.clips[clip].tracks.is_empty()).collect(),
        patterns => choose(patterns, &names)?,
    };
    Ok(chosen.into_iter().map(|clip| (names[clip].clone(), Arc::new(figure.clips[clip].clone()) as _)).collect())
}

/// A shot of each motion, or one of the figure at rest. `kind` is what the file is, for messages.
fn shots(
    figure: &Arc<Figure>,
    path: &Path,
    motions: Vec<NamedMotion>,
    settings: &Settings,
    kind: &str,
) -> Result<Vec<ShotSpec>> {
    if let Some((param, _)) = settings.params.first() {
        bail!("a {kind} has no parameters, so there is no '{param}' to set");
    }
    let name = stem(path);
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
        // An avatar's springs would sag away from the rest pose.
        let springs = if figure.chains.bones.is_empty() { actor.springs.clone() } else { Vec::new() };
        shots.push(ShotSpec::of(name, ActorSpec { springs, ..actor }));
    }
    Ok(shots)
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
    for pattern in names::split_lists(patterns, names.iter().map(String::as_str)) {
        let found = match pattern.parse::<usize>() {
            Ok(number) if (1..=names.len()).contains(&number) => vec![number - 1],
            Ok(number) if !names.iter().any(|name| name == pattern) => {
                bail!("there is no clip {number}: the file has {}, counted from 1", names.len())
            }
            _ => names::matching("clip", pattern, names.iter().map(String::as_str))?,
        };
        chosen.extend(found.into_iter().filter(|clip| !chosen.contains(clip)).collect::<Vec<_>>());
    }
    Ok(chosen)
}
