//! What the command line chooses and overrides.

use std::path::PathBuf;

use serde::Serialize;

use super::caption::TextSpec;
use crate::art::text::{Font, Fonts};
use crate::base::{Color, Origin, Result, limits, names};
use crate::curve::Curve;
use crate::formats::Cutout;
use crate::frame::{Halo, Shading};
use crate::import::Files;
use crate::scene::{ActorSpec, Appearance, CameraSpec, Framing, HaloSpec, Overlay, ShotSpec};

#[derive(Clone, Default, Serialize)]
pub struct Settings {
    /// Patterns of the shots to keep; all if empty.
    pub shots: Vec<String>,
    /// Patterns or numbers of the clips of a model to keep; all if empty.
    pub clips: Vec<String>,
    /// Patterns of stock emotes for a model to play instead of its clips.
    pub emotes: Vec<String>,
    /// Whether those are staged for chat.
    pub for_chat: bool,
    /// Whether all that is made of it will be as small as an emoji.
    pub is_small: bool,
    /// Patterns of memes, likewise.
    pub memes: Vec<String>,
    /// Words for the bottom of each picture, and the files of the fonts to try for them.
    pub caption: Option<String>,
    pub fonts: Vec<PathBuf>,
    /// The color of a sticker's border.
    pub border: Option<Color>,
    /// Whether a model is shown with no clip.
    pub rest: bool,
    /// Whether a model that plays only its own clips keeps the facing that it has in its file, as data should.
    pub keeps_axes: bool,
    /// What is done with a picture's background, if that was chosen.
    pub cutout: Option<Cutout>,
    /// Patterns of parts to leave out.
    pub hide: Vec<String>,
    /// Names of parameters and their values, as typed.
    pub params: Vec<(String, String)>,
    pub size: Option<[usize; 2]>,
    pub fps: Option<f64>,
    pub duration: Option<f64>,
    pub background: Option<Color>,
    pub shading: Option<Shading>,
    pub cast_shadows: bool,
    pub rim: bool,
    pub antialias: Option<usize>,
    pub view: Option<ViewChoice>,
    pub overlays: Vec<Overlay>,
    /// Whether nothing outside the file's own folder may be read.
    pub confine: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ViewChoice {
    /// Degrees of yaw and pitch.
    From([f32; 2]),
    Framed(Framing),
}

impl Settings {
    /// Whether a picture was asked to be cut out, which no other kind of file can be.
    pub fn cuts_out(&self) -> bool {
        matches!(self.cutout, Some(Cutout::Always | Cutout::Mask(_)))
    }

    /// Whether the figure plays stock emotes or memes, in place of its own clips or shots.
    pub fn plays_stock(&self) -> bool {
        !self.emotes.is_empty() || !self.memes.is_empty()
    }

    pub fn read_fonts(&self, files: &Files) -> Result<Vec<Font>> {
        let read = |path: &PathBuf| Font::new(files.bytes(path)?).map_err(|error| error.within(path.display()));
        self.fonts.iter().map(read).collect()
    }

    /// At the bottom of each shot, unless a stage has shown it already.
    pub fn add_caption(&self, shots: &mut [ShotSpec], files: &Files) -> Result<()> {
        let Some(words) = &self.caption else { return Ok(()) };
        limits::check(words.len(), limits::TEXT_BYTES, "bytes of --caption")?;
        let fonts = Fonts::new(self.read_fonts(files)?, &files.notes);
        let text = TextSpec::caption(words).build(fonts, &files.notes).map_err(|error| error.within("--caption"))?;
        for ShotSpec { scene, .. } in shots {
            if scene.actors.iter().any(|actor| actor.stage().is_some_and(|stage| stage.has_words)) {
                continue;
            }
            let taken = scene.actors.iter().filter(|actor| actor.name.starts_with("caption")).count();
            let mut actor =
                ActorSpec::new(format!("caption{}", "_".repeat(taken)), text.figure.clone(), Origin::default());
            text.perform(&mut actor, None, || 0.0);
            scene.actors.push(actor);
        }
        Ok(())
    }

    /// Keeps the chosen shots, and overrides what they say.
    pub fn apply(&self, shots: Vec<ShotSpec>) -> Result<Vec<ShotSpec>> {
        let mut chosen = Vec::new();
        let shot_names = shots.iter().map(|shot| shot.scene.name.as_str());
        for pattern in names::split_lists(&self.shots, shot_names.clone()) {
            chosen.extend(names::matching("shot", pattern, shot_names.clone())?);
        }
        let kept = shots.into_iter().enumerate().filter(|(index, _)| self.shots.is_empty() || chosen.contains(index));
        let mut shots: Vec<ShotSpec> = kept.map(|(_, shot)| shot).collect();
        let hide = self.patterns_to_hide(&shots)?;
        shots.iter_mut().for_each(|shot| self.override_shot(shot, &hide));
        Ok(shots)
    }

    /// Each must fit a part of some shot.
    fn patterns_to_hide(&self, shots: &[ShotSpec]) -> Result<Vec<&str>> {
        if self.hide.is_empty() {
            return Ok(Vec::new());
        }
        let figures = shots.iter().flat_map(|shot| &shot.scene.actors).map(|actor| &actor.figure);
        let part_names: Vec<&str> =
            figures.flat_map(|figure| (0..figure.parts.len()).flat_map(|part| figure.part_names(part))).collect();
        let patterns = names::split_lists(&self.hide, part_names.iter().copied());
        for pattern in &patterns {
            names::matching("part", pattern, part_names.iter().copied())?;
        }
        Ok(patterns)
    }

    fn override_shot(&self, ShotSpec { scene, output }: &mut ShotSpec, hide: &[&str]) {
        output.size = self.size.unwrap_or(output.size);
        output.is_size_chosen |= self.size.is_some();
        output.fps = self.fps.unwrap_or(output.fps);
        output.style.antialias = self.antialias.or(output.style.antialias);
        output.style.shading = self.shading.unwrap_or(output.style.shading);
        output.style.cast_shadows |= self.cast_shadows;
        output.style.shadow_follows_light |= self.cast_shadows;
        if self.rim {
            scene.lighting.rim.get_or_insert_default();
        }
        scene.duration = self.duration.or(scene.duration);
        scene.overlays.extend(&self.overlays);
        if let Some(background) = self.background {
            scene.background = Curve::constant(background);
        }
        if let Some(color) = self.border {
            scene.finish.border = Some(HaloSpec::constant(Halo { color, ..HaloSpec::BORDER }));
        }
        match self.view {
            Some(ViewChoice::From([yaw, pitch])) => {
                scene.camera.yaw = Some(Curve::constant(yaw));
                scene.camera.pitch = Some(Curve::constant(pitch));
                scene.camera.eye = None;
                scene.camera.target = None;
                scene.camera.aim = None;
                scene.camera.cuts.clear();
            }
            Some(ViewChoice::Framed(framing)) => scene.camera = CameraSpec::framing(framing),
            None => {}
        }
        for actor in &mut scene.actors {
            let figure = actor.figure.clone();
            let hidden = hide.iter().filter_map(|pattern| figure.find_parts(pattern).ok());
            actor.appearances.extend(hidden.map(Appearance::hidden));
        }
    }
}
