//! Loads any file as a project.

use std::path::Path;

use super::runtime::{Session, run, run_file};
use super::stock::stock_shots;
use super::{bindings, pose_file};
use crate::base::{Result, bail, names};
use crate::formats::{Reader, is_known, not_readable, reader_for};
use crate::import::is_binary;
use crate::project::{Cast, Project, Settings, load_art, load_model};
use crate::scene::{ActorSpec, ShotSpec};

/// Runs a script, or makes a shot of each clip of a model or a drawing.
pub fn load(path: &Path, settings: &Settings) -> Result<Project> {
    load_in(path, settings, &Session::default())
}

/// [`load`], with ties to whoever started it.
pub fn load_in(path: &Path, settings: &Settings, session: &Session) -> Result<Project> {
    let files = if settings.confine { session.files.confined_beside(path)? } else { session.files.clone() };
    let session = &Session { files, ..session.clone() };
    let stock = &|cast| stock_shots(cast, settings, &session.files);
    match reader_for(path) {
        _ if path.is_dir() => load_art(path, settings, stock, &session.files),
        Some(Reader::Model(_) | Reader::Script) if settings.cuts_out() => {
            bail!("--cutout and --mask are for pictures; in a script, write import(\"a.jpg\", {{ cutout = true }})")
        }
        Some(Reader::Model(_)) => load_model(path, settings, stock, &session.files),
        Some(Reader::Art(_)) => load_art(path, settings, stock, &session.files),
        Some(Reader::Take(_)) => bail!("{}: a take needs a script in which an actor plays it", path.display()),

        None if is_known(path) || holds_no_text(path, session) => Err(not_readable(path)),
        Some(Reader::Script) | None => load_script(path, settings, session),
    }
}

/// A file that cannot be read is left for the script's loader to explain.
fn holds_no_text(path: &Path, session: &Session) -> bool {
    session.files.branch().bytes(path).is_ok_and(|bytes| is_binary(&bytes))
}

fn load_script(path: &Path, settings: &Settings, session: &Session) -> Result<Project> {
    if !settings.clips.is_empty() || settings.rest {
        bail!("--clip and --rest are for models and drawings; choose among a script's shots with --shot");
    }
    let file = path.to_owned();
    let (shots, own) = run(settings, session, move |lua, host| {
        bindings::install(lua, host)?;
        run_file(lua, host, &file)?;
        let written_poses = pose_file::load(lua, host, &file)?;
        Ok((host.shots.take(), (host.params.take(), host.sources.marked_scripts(), host.written.take(), written_poses)))
    })?;
    let (params, scripts, written, written_poses) = own;
    for (name, _) in &settings.params {
        names::position("parameter", name, params.iter().map(|param| param.name.as_str()))?;
    }
    if shots.is_empty() {
        bail!("{} declares no shot; add one, as in shot {{ actor {{ figure = ... }} }}", path.display());
    }
    if settings.plays_stock() {
        let scripted = settings.apply(shots)?;
        let (ShotSpec { scene: own, output }, actor) = leading_actor(path, &scripted)?;
        let cast = Cast { name: actor.name.clone(), figure: actor.figure.clone() };
        let mut shots = stock_shots(cast, settings, &session.files)?;
        for shot in &mut shots {
            shot.output.style.clone_from(&output.style);
            shot.scene.lighting.clone_from(&own.lighting);
            shot.scene.actors[0].wear.clone_from(&actor.wear);
            shot.scene.actors[0].appearances.splice(..0, actor.appearances.iter().cloned());
        }
        return Ok(Project {
            params,
            ..Project::new(shots, &Settings { shots: Vec::new(), ..settings.clone() }, &session.files)?
        });
    }
    Ok(Project { params, scripts, written, written_poses, ..Project::new(shots, settings, &session.files)? })
}

/// The actor that stands for a script, with its shot: the first humanoid, or else figure with joints, or else prop.
fn leading_actor<'a>(path: &Path, shots: &'a [ShotSpec]) -> Result<(&'a ShotSpec, &'a ActorSpec)> {
    let actors = shots.iter().flat_map(|shot| shot.scene.actors.iter().map(move |actor| (shot, actor)));
    let rank = |(_, actor): &(_, &ActorSpec)| (actor.figure.rig.roles.is_none(), actor.figure.rig.skeleton.len() < 2);
    match actors.filter(|(_, actor)| !actor.billboard && actor.pin.is_none()).min_by_key(rank) {
        Some(leading) => Ok(leading),
        None => bail!("{} has no actor to play an emote or a meme", path.display()),
    }
}
