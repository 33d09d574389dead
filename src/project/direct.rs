//! A model or a drawing used without a script: one shot for each of its clips.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::Project;
use super::rigging::rig_art;
use super::settings::{Settings, ViewChoice};
use crate::base::{Origin, Result, bail, names};
use crate::figure::{Figure, MeshRigSpec, ModelOptions, Puppet, PuppetSpec, rig_mesh};
use crate::formats::{Cutout, read_art_cut_out, read_model};
use crate::import::{Files, stem};
use crate::motion::{Layers, Recording, Retime, Source};
use crate::scene::{ActorSpec, Framing, ShotSpec};

/// A motion, and what its shot is called.
pub type NamedMotion = (String, Arc<dyn Source>);

/// A figure that is to play the stock emotes or memes that the settings ask for.
pub struct Cast {
    pub name: String,
    pub figure: Arc<Figure>,
}

/// Gives a shot of each of those.
pub type StockShots<'a> = &'a dyn Fn(Cast) -> Result<Vec<ShotSpec>>;

/// A mesh with no bones is rigged if it is to play emotes.
pub fn load_model(path: &Path, settings: &Settings, stock: StockShots, files: &Files) -> Result<Project> {
    let plays_emotes = !settings.emotes.is_empty();
    let facing = (settings.keeps_axes && !settings.plays_stock()).then_some(Vec3::Z);
    let mut figure = read_model(path, &ModelOptions { facing, ..ModelOptions::default() }, files)?;
    if plays_emotes && figure.rig.roles.is_none() && !figure.rig.skeleton.has_bones() {
        let rigged = rig_mesh(&figure, &MeshRigSpec::default(), &files.notes);
        figure = rigged
            .map_err(|error| error.within(format!("{} cannot play an emote", path.display())))?
            .builder()
            .finish_as_model()?;
    }
    let figure = Arc::new(figure);
    if plays_emotes && figure.rig.roles.is_none() {
        bail!("{} cannot play an emote: {}", path.display(), figure.rig.why_not_humanoid());
    }
    refuse_params(settings, "model")?;
    let shots = if settings.plays_stock() {
        stock(Cast { name: actor_name(path), figure: figure.clone() })?
    } else {
        shots(&figure, path, chosen_clips(&figure, path, settings)?, settings)
    };
    Ok(Project { model: Some(figure), ..Project::new(shots, settings, files)? })
}

/// The canvas view of an animated drawing shows all its frames, unless clips are chosen.
pub fn load_art(path: &Path, settings: &Settings, stock: StockShots, files: &Files) -> Result<Project> {
    let usual_cutout = if settings.plays_stock() { Cutout::IfOpaque } else { Cutout::Never };
    let artwork = read_art_cut_out(path, settings.cutout.as_ref().unwrap_or(&usual_cutout), files)?;
    let is_canvas = settings.view == Some(ViewChoice::Framed(Framing::Canvas));
    let spec = PuppetSpec::plain(1.0, None);
    let figure = if settings.emotes.is_empty() {
        Puppet::new(&artwork, &spec, !is_canvas, &files.notes).and_then(Puppet::finish)
    } else {
        rig_art(&artwork, &spec, &files.notes, |puppet| puppet.finish())
    };
    let figure = Arc::new(figure.map_err(|error| error.within(path.display().to_string()))?);
    refuse_params(settings, "drawing")?;
    if settings.plays_stock() {
        return Project::new(stock(Cast { name: actor_name(path), figure })?, settings, files);
    }
    let timeline = figure.drawing.as_ref().and_then(|drawing| drawing.timeline.as_ref());
    let motions = match timeline {
        Some(all) if is_canvas && settings.clips.is_empty() => vec![(stem(path), Arc::new(all.clip.clone()) as _)],
        _ => chosen_clips(&figure, path, settings)?,
    };
    let mut shots = shots(&figure, path, motions, settings);
    for ShotSpec { scene, output } in &mut shots {
        if let Some(timeline) = timeline.filter(|_| !settings.rest) {
            scene.looping = Some(true);
            scene.poster = Some(0.0);
            output.fps = timeline.fps;
        }
    }
    Project::new(shots, settings, files)
}

/// `kind` is what the file is.
fn refuse_params(settings: &Settings, kind: &str) -> Result<()> {
    match settings.params.first() {
        Some((param, _)) => bail!("a {kind} has no parameters, so there is no '{param}' to set"),
        None => Ok(()),
    }
}

fn actor_name(path: &Path) -> String {
    stem(path).replace('.', "_")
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

/// A shot of each motion, or one of the figure at rest.
fn shots(figure: &Arc<Figure>, path: &Path, motions: Vec<NamedMotion>, settings: &Settings) -> Vec<ShotSpec> {
    let actor = ActorSpec::new(actor_name(path), figure.clone(), Origin::default());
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
        shots.push(ShotSpec::of(stem(path), ActorSpec { springs, ..actor }));
    }
    shots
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
