//! Loads any file as a project.

use std::path::Path;

use super::readers::Timebase;
use super::runtime::{Session, run, run_file};
use super::value::Arg;
use super::{bindings, pose_file};
use crate::base::{Origin, Result, bail, names};
use crate::formats::{Reader, is_known, not_readable, reader_for};
use crate::import::is_binary;
use crate::project::{NamedMotion, Project, Settings, SymbolPlace, load_art, load_model};
use crate::scene::ShotSpec;

/// Runs a script, or makes a shot of each clip of a model or a drawing.
pub fn load(path: &Path, settings: &Settings) -> Result<Project> {
    load_in(path, settings, &Session::default())
}

/// [`load`], with ties to whoever started it.
pub fn load_in(path: &Path, settings: &Settings, session: &Session) -> Result<Project> {
    let emotes = || if settings.emotes.is_empty() { Ok(Vec::new()) } else { stock_emotes(&settings.emotes) };
    let files = if settings.confine { session.files.confined_beside(path)? } else { session.files.clone() };
    let session = &Session { files, ..session.clone() };
    match reader_for(path) {
        _ if path.is_dir() => load_art(path, settings, emotes()?, emote_symbols, &session.files),
        Some(Reader::Model(_) | Reader::Script) if settings.cuts_out() => {
            bail!("--cutout and --mask are for pictures; in a script, write import(\"a.jpg\", {{ cutout = true }})")
        }
        Some(Reader::Model(_)) => load_model(path, settings, emotes()?, &session.files),
        Some(Reader::Art(_)) => load_art(path, settings, emotes()?, emote_symbols, &session.files),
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
    if !settings.clips.is_empty() || !settings.emotes.is_empty() || settings.rest {
        bail!("--clip, --emote and --rest are for models and drawings; choose among a script's shots with --shot");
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
    Ok(Project { params, scripts, written, written_poses, ..Project::new(shots, settings, &session.files)? })
}

/// The stock emotes whose names fit some patterns.
pub fn stock_emotes(patterns: &[String]) -> Result<Vec<NamedMotion>> {
    let patterns = patterns.to_vec();
    run(&Settings::default(), &Session::default(), move |lua, host| {
        bindings::install(lua, host)?;
        let library = host.data(&lua.load("return require 'limber.emotes'").eval()?)?;
        let emotes = Arg::root(&library, Origin::default()).entries()?;
        let mut chosen: Vec<NamedMotion> = Vec::new();
        for pattern in names::split_lists(&patterns, emotes.iter().map(|(name, _)| *name)) {
            for index in names::matching("emote", pattern, emotes.iter().map(|(name, _)| *name))? {
                let (name, emote) = &emotes[index];
                if chosen.iter().all(|(other, _)| other != name) {
                    chosen.push(((*name).to_owned(), emote.motion(&Timebase::measuring())?));
                }
            }
        }
        Ok(chosen)
    })
}

/// For each of some stock emotes, a shot of the symbols that say what a fixed face cannot.
fn emote_symbols(emotes: Vec<String>, place: SymbolPlace) -> Result<Vec<ShotSpec>> {
    const SHOTS: &str = r#"
        local emotes, at, radius, size = ...
        local options = { at = at, radius = radius, size = size, mimed = true }
        for _, name in ipairs(emotes) do
          shot { name = name, duration = 2, require("limber.symbols").for_emote(name, options) }
        end"#;
    run(&Settings::default(), &Session::default(), move |lua, host| {
        bindings::install(lua, host)?;
        lua.load(SHOTS).call::<()>((emotes, place.center.to_array(), place.radius, place.size))?;
        Ok(host.shots.take())
    })
}
