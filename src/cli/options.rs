//! The options that the commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::choices::among;
use crate::base::{Color, Error, Result, bail, limits, names};
use crate::export::Platform;
use crate::formats::Cutout;
use crate::frame::{ANTIALIASING, SHADINGS, Shading};
use crate::project::{Project, Settings, ViewChoice};
use crate::scene::{FRAMINGS, OVERLAYS, Overlay, Shot, VIEWS};
use crate::script;
use crate::script::Session;

/// One file, and what to take from it.
#[derive(Args)]
pub struct InputArgs {
    /// A Lua script, a model, a capture, a picture or a layered file
    pub file: PathBuf,
    #[command(flatten)]
    pub options: LoadArgs,
}

#[derive(Args, Clone)]
pub struct LoadArgs {
    /// A shot of the script; repeats, and takes commas, * and ?
    #[arg(long = "shot", value_name = "NAME")]
    shots: Vec<String>,
    /// A clip of the model, by name or by number from 1; repeats, and takes commas, * and ?
    #[arg(long = "clip", value_name = "NAME|N")]
    clips: Vec<String>,
    /// A stock emote for the model, the picture or the script's character to play; repeats, and takes commas, * and ?
    #[arg(long = "emote", value_name = "NAME", conflicts_with = "clips")]
    emotes: Vec<String>,
    /// Crop an emote to the face and loop its held action, as --for does; --chat=false keeps the whole of it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", requires = "emotes")]
    chat: Option<bool>,
    /// A meme to make of the picture or figure; repeats, and takes commas, * and ?
    #[arg(long = "meme", value_name = "NAME", conflicts_with_all = ["clips", "emotes", "rest"])]
    memes: Vec<String>,
    /// Words for the bottom of the picture
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// A TrueType or OpenType file for the caption, and for text whose own fonts lack a letter; repeats, in the order in which they are tried
    #[arg(long = "font", value_name = "FILE")]
    fonts: Vec<PathBuf>,
    /// A sticker's border around the silhouette: white, or --border=COLOR
    #[arg(long, value_name = "COLOR", num_args = 0..=1, require_equals = true, default_missing_value = "white", value_parser = Color::parse)]
    border: Option<Color>,
    /// The model with no clip playing
    #[arg(long, conflicts_with_all = ["clips", "emotes"])]
    rest: bool,
    #[command(flatten)]
    cutout: CutoutArgs,
    /// Parts to leave out; repeats, and takes commas, * and ?
    #[arg(long, value_name = "GLOB")]
    hide: Vec<String>,
    /// A value for one of the script's parameters; repeats
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    params: Vec<(String, String)>,
    /// Pixels: 512, or 640x360
    #[arg(long, value_parser = size)]
    size: Option<[usize; 2]>,
    /// Frames a second
    #[arg(long, value_parser = |text: &str| number(text, 0.01, limits::FPS))]
    fps: Option<f64>,
    /// Seconds; a model's clip repeats to fill them
    #[arg(long, value_parser = |text: &str| number(text, 0.0, limits::SECONDS))]
    duration: Option<f64>,
    /// A CSS color, or transparent
    #[arg(long, value_name = "COLOR", value_parser = Color::parse)]
    background: Option<Color>,
    /// How surfaces are shaded
    #[arg(long, value_parser = among("style", SHADINGS))]
    style: Option<Shading>,
    /// Let things shade themselves and each other
    #[arg(long)]
    cast_shadows: bool,
    /// Add a rim light
    #[arg(long)]
    rim: bool,
    /// Draw so many times larger, and average down [default: 4 up to 64 pixels; 2 up to 256, and for video; else 1]
    #[arg(long, value_name = "N", value_parser = among("factor", ANTIALIASING))]
    antialias: Option<usize>,
    /// three_quarter, front, back, left, right, side, top, bottom, isometric, YAW,PITCH in degrees, full, bust, face or canvas
    #[arg(long, value_parser = view, allow_hyphen_values = true)]
    view: Option<ViewChoice>,
    /// Guides to draw over the picture; ghost needs --watch; repeats
    #[arg(long = "overlay", value_name = "NAME", value_delimiter = ',', value_parser = among("overlay", OVERLAYS))]
    overlays: Vec<Overlay>,
    /// Let a script read only its own folder and those below it; use this for scripts that you did not write
    #[arg(long)]
    confine: bool,
}

#[derive(Args, Clone)]
pub struct CutoutArgs {
    /// Remove a picture's background, as --emote, --meme and rig do for an opaque one; --cutout=false keeps it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    cutout: Option<bool>,
    /// Cut a picture out by another of the same size, which is white or opaque where it is kept
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
}

impl LoadArgs {
    pub fn settings(&self) -> Settings {
        let own = self.clone();
        Settings {
            shots: own.shots,
            clips: own.clips,
            emotes: own.emotes,
            for_chat: own.chat == Some(true),
            is_small: false,
            memes: own.memes,
            caption: own.caption,
            fonts: own.fonts,
            border: own.border,
            rest: own.rest,
            keeps_axes: false,
            cutout: own.cutout.chosen(),
            hide: own.hide,
            params: own.params,
            size: own.size,
            fps: own.fps,
            duration: own.duration,
            background: own.background,
            shading: own.style,
            cast_shadows: own.cast_shadows,
            rim: own.rim,
            antialias: own.antialias,
            view: own.view,
            overlays: own.overlays,
            confine: own.confine,
        }
    }

    /// Emotes are staged for chat if they go to a platform.
    pub fn settings_for(&self, platforms: &[&Platform]) -> Settings {
        let settings = self.settings();
        let is_small = !platforms.is_empty() && platforms.iter().all(|platform| platform.is_small(settings.size));
        Settings { for_chat: self.chat.unwrap_or(!platforms.is_empty()), is_small, ..settings }
    }
}

impl CutoutArgs {
    pub fn chosen(&self) -> Option<Cutout> {
        match (self.cutout, &self.mask) {
            (Some(false), _) => Some(Cutout::Never),
            (_, Some(mask)) => Some(Cutout::Mask(mask.clone())),
            (Some(true), None) => Some(Cutout::Always),
            (None, None) => None,
        }
    }
}

impl InputArgs {
    /// For a command that gives data and no picture.
    pub fn load_as_data(&self) -> Result<Project> {
        let settings = self.options.settings();
        if settings.caption.is_some() {
            bail!("--caption is for pictures, and this command makes none");
        }
        load(&self.file, &Settings { keeps_axes: true, ..settings })
    }

    pub fn load(&self) -> Result<Project> {
        load(&self.file, &self.options.settings())
    }
}

/// Loads a file, and passes on its notes.
pub fn load(file: &Path, settings: &Settings) -> Result<Project> {
    if settings.overlays.contains(&Overlay::Ghost) {
        bail!("the ghost is the version before the last save, so it needs render --watch or preview");
    }
    let session = Session::default();
    let project = script::load_in(file, settings, &session);
    // Shown after a failure too, which they may explain.
    session.files.notes.show();
    project
}

/// The names of the shots that some patterns choose.
pub fn named_shots(patterns: &[String], shots: &[Shot]) -> Result<Vec<String>> {
    let all = shots.iter().map(Shot::name);
    let mut named = Vec::new();
    for pattern in names::split_lists(patterns, all.clone()) {
        let found = names::matching("shot or clip", pattern, all.clone())?;
        named.extend(found.into_iter().map(|shot| shots[shot].name().to_owned()));
    }
    Ok(named)
}

/// Has the shots that some patterns choose say that they loop.
pub fn make_loops(patterns: &[String], shots: &mut [Shot]) -> Result<()> {
    let named = named_shots(patterns, shots)?;
    for shot in shots.iter_mut().filter(|shot| named.iter().any(|name| name == shot.name())) {
        let mut spec = shot.to_spec();
        spec.scene.looping = Some(true);
        *shot = Shot::new(spec)?;
    }
    Ok(())
}

pub fn number(text: &str, least: f64, most: f64) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Error::new(format!("expected a number from {least} to {most}")))
}

fn assignment(text: &str) -> Result<(String, String)> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or_else(|| Error::new("expected NAME=VALUE"))
}

fn size(text: &str) -> Result<[usize; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let (Ok(width), Ok(height)) = (width.parse(), height.parse()) else {
        bail!("expected pixels, as in 512 or 640x360")
    };
    limits::check_picture(width, height).map(|()| [width, height])
}

fn view(text: &str) -> Result<ViewChoice> {
    if let Some((yaw, pitch)) = text.split_once(',') {
        return Ok(ViewChoice::From([number(yaw, -360.0, 360.0)? as f32, number(pitch, -90.0, 90.0)? as f32]));
    }
    let directions = VIEWS.map(|(name, angles)| (name, ViewChoice::From(angles)));
    let framings = FRAMINGS.map(|(name, framing)| (name, ViewChoice::Framed(framing)));
    names::choose("view", text, &[&directions[..], &framings].concat())
}
