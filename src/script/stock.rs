//! The stock emotes and memes, for what has no script of its own to play them.

use std::sync::Arc;

use mlua::{Function, Lua};

use super::bindings;
use super::readers::{Timebase, figure_object};
use super::runtime::{Host, Session, run};
use super::value::{Arg, Data};
use crate::base::{Origin, Result, names};
use crate::import::Files;
use crate::motion::Retime;
use crate::project::{Cast, NamedMotion, Portrait, Settings};
use crate::scene::ShotSpec;

/// The half width of the built-in character's head, and its height, for which symbols are sized.
const USUAL_HEAD: f32 = 0.27;
const USUAL_HEIGHT: f32 = 1.45;

/// A shot for each of some clips of a library. The symbols say what a fixed face cannot.
const SHOTS: &str = r#"
    local library, names, name, figure, at, radius, size = ...
    for _, clip in ipairs(names) do
      shot {
        name = clip,
        actor { name = name, figure = figure, play = require(library)[clip] },
        at and require("limber.symbols").for_emote(clip, { at = at, radius = radius, size = size, mimed = true }),
      }
    end"#;

fn library(lua: &Lua, host: &Host, name: &str) -> mlua::Result<Data> {
    Ok(host.data(&lua.globals().get::<Function>("require")?.call(name)?)?)
}

/// The entries whose names fit some patterns. `kind` is what they are, for messages.
fn choose<'a>(library: &'a Data, kind: &str, patterns: &[String]) -> Result<Vec<(&'a str, Arg<'a>)>> {
    let entries = Arg::root(library, Origin::default()).entries()?;
    let all = entries.iter().map(|(name, _)| *name);
    let mut chosen: Vec<(&str, Arg)> = Vec::new();
    for pattern in names::split_lists(patterns, all.clone()) {
        for index in names::matching(kind, pattern, all.clone())? {
            if chosen.iter().all(|(other, _)| *other != entries[index].0) {
                chosen.push(entries[index].clone());
            }
        }
    }
    Ok(chosen)
}

/// The stock emotes whose names fit some patterns.
pub fn stock_emotes(patterns: &[String]) -> Result<Vec<NamedMotion>> {
    let patterns = patterns.to_vec();
    run(&Settings::default(), &Session::default(), move |lua, host| {
        bindings::install(lua, host)?;
        let library = library(lua, host, "limber.emotes")?;
        let named = |(name, emote): (&str, Arg)| Ok((name.to_owned(), emote.motion(&Timebase::measuring())?));
        Ok(choose(&library, "emote", &patterns)?.into_iter().map(named).collect::<Result<_>>()?)
    })
}

/// A shot of each emote or meme that the settings ask for.
pub fn stock_shots(Cast { name, figure }: Cast, settings: &Settings, files: &Files) -> Result<Vec<ShotSpec>> {
    let (module, kind, patterns) = match settings.for_chat {
        _ if !settings.memes.is_empty() => {
            ("limber.memes", "meme", settings.memes.iter().map(|name| name.replace([' ', '-'], "_")).collect())
        }
        true => ("limber.chat", "emote", settings.emotes.clone()),
        false => ("limber.emotes", "emote", settings.emotes.clone()),
    };
    let is_cropped = module != "limber.emotes";
    if is_cropped && !figure.held_parts().is_empty() {
        let held = figure.held_parts().into_iter().map(|part| figure.parts[part].name.as_str());
        files.notes.add(format!("what it holds would hide its face, and is left out: {}", names::listed(held)));
    }
    let is_mimed = !is_cropped && figure.drawing.as_ref().is_some_and(|drawing| drawing.picture.is_some());
    let symbols = is_mimed.then(|| Portrait::of(&figure).map(|portrait| SymbolPlace::of(&portrait))).transpose()?;
    let words = Settings { caption: settings.caption.clone(), fonts: settings.fonts.clone(), ..Settings::default() };
    let mut shots = run(&words, &Session { files: files.clone(), ..Session::default() }, move |lua, host| {
        bindings::install(lua, host)?;
        let library = library(lua, host, module)?;
        let chosen: Vec<&str> = choose(&library, kind, &patterns)?.into_iter().map(|(name, _)| name).collect();
        let (at, radius, size) = symbols.map_or((None, 0.0, 0.0), |own| (Some(own.center), own.radius, own.size));
        lua.load(SHOTS).call::<()>((module, chosen, name, figure_object(figure), at, radius, size))?;
        Ok(host.shots.take())
    })?;
    for ShotSpec { scene, .. } in &mut shots {
        // A symbol that is scaled to nothing at the start is no seam.
        scene.looping = ((is_cropped || scene.actors.len() > 1) && settings.duration.is_none()).then_some(true);
        let motion = &mut scene.actors[0].motion;
        if let Some(once) = motion.bottom.take_if(|_| settings.duration.is_some()) {
            motion.bottom = Some(Arc::new(Retime { endless: Some(true), ..Retime::of(once, Origin::default()) }));
        }
    }
    Ok(shots)
}

/// Where the symbols of an emote go, in figure space: beside a head with this center and half width.
struct SymbolPlace {
    center: [f32; 3],
    radius: f32,
    /// A factor on the size that they have beside the built-in character.
    size: f32,
}

impl SymbolPlace {
    fn of(portrait: &Portrait) -> Self {
        let center = portrait.square.transform_point3(portrait.head);
        let radius = portrait.radii.x * portrait.square.matrix3.x_axis.x;
        if portrait.arm.is_some() {
            return Self { center: center.into(), radius, size: (center.y + radius) / USUAL_HEIGHT };
        }
        // They overlap a picture that is all head, so that it stays large.
        let size = 0.75 * radius.min(center.y) / USUAL_HEAD;
        Self { center: center.with_y(1.1 * center.y).into(), radius: 0.65 * radius, size }
    }
}
