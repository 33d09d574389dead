//! `limber export`.

use clap::Args;

use super::options::{InputArgs, named_shots};
use super::paths::{Claims, files_for};
use crate::base::{Notes, Result};
use crate::export::{BakeOptions, bake};
use crate::formats::bake_format;
use crate::scene::Shot;

#[derive(Args)]
pub struct ExportCommand {
    #[command(flatten)]
    input: InputArgs,
    /// A .glb, .bvh or .json file; with {shot} in it, one file for each shot
    #[arg(long, short, value_name = "PATH")]
    output: String,
    /// The actor that a BVH holds [default: the one with most joints]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Leave the meshes and materials out of a GLB, for a game that has the model already
    #[arg(long)]
    animation_only: bool,
    /// Shots or clips that repeat, beside those that say so; repeats, and takes commas, * and ?
    #[arg(long = "loop", value_name = "GLOB")]
    loops: Vec<String>,
    /// Name a GLB's contents as version 0.1 did: no -loop, .mesh after each part, and no prefix on the first actor
    #[arg(long)]
    legacy_names: bool,
}

impl ExportCommand {
    pub fn run(&self) -> Result<()> {
        let format = bake_format(self.output.as_ref())?;
        let project = self.input.load_as_data()?;
        let files = files_for(&self.output, &project.shots);
        let mut claims = Claims::default();
        claims.protect(&project.files);
        files.iter().try_for_each(|(path, _)| claims.claim(path))?;
        let options = self.options(&project.shots)?;
        let notes = Notes::default();
        for (path, shots) in &files {
            bake(shots, format, &options, path, &notes)?;
            super::print(path.display())?;
        }
        notes.show();
        Ok(())
    }

    fn options(&self, shots: &[Shot]) -> Result<BakeOptions> {
        let loops = named_shots(&self.loops, shots)?;
        let Self { animation_only, legacy_names, .. } = *self;
        Ok(BakeOptions { actor: self.actor.clone(), animation_only, loops, legacy_names })
    }
}
