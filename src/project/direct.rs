//! A model or a drawing used without a script: one shot for each of its clips.

use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};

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

/// `emotes` are the stock emotes that the settings ask for. A mesh with no bones is rigged to play them.
pub fn load_model(path: &Path, settings: &Settings, emotes: Vec<NamedMotion>, files: &Files) -> Result<Project> {
    let facing = (settings.keeps_axes && emotes.is_empty()).then_some(Vec3::Z);
    let mut figure = read_model(path, &ModelOptions { facing, ..ModelOptions::default() }, files)?;
    if !emotes.is_empty() && figure.rig.roles.is_none() && !figure.rig.skeleton.has_bones() {
        let rigged = rig_mesh(&figure, &MeshRigSpec::default(), &files.notes);
        figure = rigged
            .map_err(|error| error.within(format!("{} cannot play an emote", path.display())))?
            .builder()
            .finish_as_model()?;
    }
    let figure = Arc::new(figure);
    if !emotes.is_empty() && figure.rig.roles.is_none() {
        bail!("{} cannot play an emote: {}", path.display(), figure.rig.why_not_humanoid());
    }
    let motions = if emotes.is_empty() { chosen_clips(&figure, path, settings)? } else { emotes };
    let shots = shots(&figure, path, motions, settings, "model")?;
    Ok(Project { model: Some(figure), ..Project::new(shots, settings, files)? })
}

/// Where the symbols of an emote go, for a face that cannot act: beside a head with this center and half width.
#[derive(Clone, Copy)]
pub struct SymbolPlace {
    pub center: Vec3,
    pub radius: f32,
    /// A factor on the size that they have beside the built-in character.
    pub size: f32,
}

/// The canvas view of an animated drawing shows all its frames, unless clips are chosen.
///
/// `symbols` gives a shot of the comic-strip symbols for each of some emotes.
pub fn load_art(
    path: &Path,
    settings: &Settings,
    emotes: Vec<NamedMotion>,
    symbols: impl FnOnce(Vec<String>, SymbolPlace) -> Result<Vec<ShotSpec>>,
    files: &Files,
) -> Result<Project> {
    let plays_emotes = !emotes.is_empty();
    let usual_cutout = if plays_emotes { Cutout::IfOpaque } else { Cutout::Never };
    let artwork = read_art_cut_out(path, settings.cutout.as_ref().unwrap_or(&usual_cutout), files)?;
    let is_canvas = settings.view == Some(ViewChoice::Framed(Framing::Canvas));
    let spec = PuppetSpec::plain(1.0, None);
    let figure = if plays_emotes {
        rig_art(&artwork, &spec, &files.notes, |puppet| puppet.finish())
    } else {
        Puppet::new(&artwork, &spec, !is_canvas, &files.notes).and_then(Puppet::finish)
    };
    let figure = Arc::new(figure.map_err(|error| error.within(path.display().to_string()))?);
    let timeline = figure.drawing.as_ref().and_then(|drawing| drawing.timeline.as_ref()).filter(|_| !plays_emotes);
    let motions = match timeline {
        _ if plays_emotes => emotes,
        Some(all) if is_canvas && settings.clips.is_empty() => vec![(stem(path), Arc::new(all.clip.clone()) as _)],
        _ => chosen_clips(&figure, path, settings)?,
    };
    let mut shots = shots(&figure, path, motions, settings, "drawing")?;
    if let Some(place) = symbol_place(&figure) {
        let names = shots.iter().map(|shot| shot.scene.name.clone()).collect();
        for (shot, symbols) in shots.iter_mut().zip(symbols(names, place)?) {
            shot.scene.actors.extend(symbols.scene.actors);
            // A symbol that is scaled to nothing at the start is no seam.
            shot.scene.looping = settings.duration.is_none().then_some(true);
        }
    }
    for ShotSpec { scene, output } in &mut shots {
        if let Some(timeline) = timeline.filter(|_| !settings.rest) {
            scene.looping = Some(true);
            scene.poster = Some(0.0);
            output.fps = timeline.fps;
        }
    }
    Project::new(shots, settings, files)
}

/// The half width of the built-in character's head, and its height, for which symbols are sized.
const USUAL_HEAD: f32 = 0.27;
const USUAL_HEIGHT: f32 = 1.45;

/// Only a flat picture has one.
fn symbol_place(figure: &Figure) -> Option<SymbolPlace> {
    let drawing = figure.drawing.as_ref()?;
    let picture = drawing.picture.as_ref()?;
    let center = drawing.canvas.place(picture.head_center);
    let radius = drawing.canvas.place(picture.head_center + Vec2::X * picture.head_radius).x - center.x;
    let rig = &figure.rig;
    let Some(roles) = &rig.roles else {
        // They overlap a picture that is all head, so that it stays large.
        let size = 0.75 * radius.min(center.y) / USUAL_HEAD;
        return Some(SymbolPlace { center: center + Vec3::Y * 0.1 * center.y, radius: 0.65 * radius, size });
    };
    let [drawn, standing] =
        [rig.skeleton.rest(), &rig.stance.pose.joints].map(|pose| rig.skeleton.position(pose, roles.head));
    let center = center + standing - drawn;
    Some(SymbolPlace { center, radius, size: (center.y + radius) / USUAL_HEIGHT })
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
