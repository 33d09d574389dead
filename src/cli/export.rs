//! `limber export`.

use std::path::PathBuf;

use clap::Args;

use super::options::InputArgs;
use super::paths::{Claims, file_safe};
use crate::base::{Notes, Result};
use crate::export::bake;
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
}

impl ExportCommand {
    pub fn run(&self) -> Result<()> {
        let format = bake_format(self.output.as_ref())?;
        let project = self.input.load()?;
        let own_file = |shot| (self.output.replace("{shot}", &file_safe(Shot::name(shot))).into(), vec![shot]);
        let files: Vec<(PathBuf, Vec<&Shot>)> = if self.output.contains("{shot}") {
            project.shots.iter().map(own_file).collect()
        } else {
            vec![(self.output.as_str().into(), project.shots.iter().collect())]
        };
        let mut claims = Claims::default();
        claims.protect(&project.files);
        files.iter().try_for_each(|(path, _)| claims.claim(path))?;
        let notes = Notes::default();
        for (path, shots) in &files {
            bake(shots, format, self.actor.as_deref(), path, &notes)?;
            super::print(path.display())?;
        }
        notes.show();
        Ok(())
    }
}
