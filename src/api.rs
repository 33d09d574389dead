//! The public face of the library. It is a promise, so it is small.

use std::path::Path;

use crate::base::{Image, Result, names};
use crate::formats::write_pictures;
use crate::overlay::Overlaid;
use crate::project::{Project, Settings};
use crate::scene::Place;
use crate::{export, render, scene, script};

/// A Lua script that has been run, or a model file that has been read.
pub struct Script(Project);

/// One of a script's shots.
#[derive(Clone, Copy)]
pub struct Shot<'a>(pub(crate) &'a scene::Shot);

impl Script {
    /// Loads a file. `params` are names and values, as `--set` takes them.
    pub fn load(path: impl AsRef<Path>, params: &[(&str, &str)]) -> Result<Self> {
        let params = params.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        script::load(path.as_ref(), &Settings { params, ..Settings::default() }).map(Self)
    }

    /// The shots, in the order in which they were declared. A model has one for each clip.
    pub fn shots(&self) -> impl Iterator<Item = Shot<'_>> {
        self.0.shots.iter().map(Shot)
    }
}

impl<'a> Shot<'a> {
    /// The name that the script gave it.
    pub fn name(&self) -> &'a str {
        self.0.name()
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f64 {
        self.0.duration()
    }

    /// The time that stands for it in a still.
    pub fn poster(&self) -> Result<f64> {
        Ok(self.0.analysis()?.poster)
    }

    /// Where `"thing"` or `"thing.joint"` is at a time.
    pub fn position(&self, name: &str, time: f64) -> Result<[f32; 3]> {
        let place = Place::find(self.0.actors(), name)?;
        Ok(place.position(self.0.actors(), &self.0.state(time)).into())
    }

    /// The particles, masses or guide hairs of the simulated thing with this name, at a time.
    pub fn points(&self, name: &str, time: f64) -> Result<Vec<[f32; 3]>> {
        let effects = self.0.effects();
        let found = names::position("simulated thing", name, effects.iter().map(|effect| effect.spec.name.as_str()))?;
        Ok(effects[found].points(self.0.world(), &self.0.state(time), time).into_iter().map(Into::into).collect())
    }

    /// The picture at a time.
    pub fn render(&self, time: f64) -> Result<Image> {
        Ok(render::render(&Overlaid::new(self.0).frame(time)?, self.0.output().size))
    }

    /// Writes it to a file, in the format that the ending names, as `limber render -o` does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_pictures(self.0, path.as_ref(), &export::ExportOptions::default(), &|_, _| {}).map(drop)
    }
}
