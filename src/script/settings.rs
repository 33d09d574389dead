//! What the command line chooses and overrides.

use crate::base::{Color, Result, names};
use crate::curve::Curve;
use crate::scene::{Overlay, PartLook, ShotSpec, Style};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Patterns of the shots to keep; all if empty.
    pub shots: Vec<String>,
    /// Patterns or numbers of the clips of a model to keep; all if empty.
    pub clips: Vec<String>,
    /// Patterns of stock emotes for a model to play instead of its clips.
    pub emotes: Vec<String>,
    /// Whether a model is shown with no clip.
    pub rest: bool,
    /// Patterns of parts to leave out.
    pub hide: Vec<String>,
    /// Names of parameters and their values, as typed.
    pub params: Vec<(String, String)>,
    pub size: Option<[usize; 2]>,
    pub fps: Option<f64>,
    pub duration: Option<f64>,
    pub background: Option<Color>,
    pub style: Option<Style>,
    pub antialias: Option<usize>,
    /// Degrees of yaw and pitch.
    pub view: Option<[f32; 2]>,
    pub overlays: Vec<Overlay>,
}

impl Settings {
    /// Keeps the chosen shots, and overrides what they say.
    pub(super) fn apply(&self, shots: Vec<ShotSpec>) -> Result<Vec<ShotSpec>> {
        let mut chosen = Vec::new();
        for pattern in &self.shots {
            chosen.extend(names::matching("shot", pattern, shots.iter().map(|shot| shot.name.as_str()))?);
        }
        let kept = shots.into_iter().enumerate().filter(|(index, _)| self.shots.is_empty() || chosen.contains(index));
        let mut shots: Vec<ShotSpec> = kept.map(|(_, shot)| shot).collect();
        for pattern in &self.hide {
            let parts = shots.iter().flat_map(|shot| &shot.actors).flat_map(|actor| &actor.figure.parts);
            names::matching("part", pattern, parts.map(|part| part.name.as_str()))?;
        }
        shots.iter_mut().for_each(|shot| self.override_shot(shot));
        Ok(shots)
    }

    fn override_shot(&self, shot: &mut ShotSpec) {
        shot.size = self.size.unwrap_or(shot.size);
        shot.fps = self.fps.unwrap_or(shot.fps);
        shot.duration = self.duration.or(shot.duration);
        shot.look.antialias = self.antialias.or(shot.look.antialias);
        shot.look.style = self.style.unwrap_or(shot.look.style);
        shot.overlays.extend(&self.overlays);
        if let Some(background) = self.background {
            shot.background = Curve::constant(background);
        }
        if let Some(angles) = self.view {
            [shot.camera.yaw, shot.camera.pitch] = angles.map(|angle| Some(Curve::constant(angle)));
            (shot.camera.eye, shot.camera.target) = (None, None);
        }
        for actor in shot.actors.iter_mut().filter(|_| !self.hide.is_empty()) {
            let part_names = actor.figure.parts.iter().map(|part| part.name.as_str());
            let parts = self
                .hide
                .iter()
                .flat_map(|pattern| names::matching("part", pattern, part_names.clone()).unwrap_or_default())
                .collect();
            actor.looks.push(PartLook { parts, visible: Curve::constant(false), color: None, tint: None });
        }
    }
}
