//! `limber filmstrip`.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::options::InputArgs;
use super::paths::Claims;
use super::progress;
use crate::base::Result;
use crate::export::write_filmstrip;

const DEFAULT_SIDE: usize = 192;

#[derive(Args)]
pub struct FilmstripCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The picture
    #[arg(long, short, value_name = "PATH.png", default_value = "out/filmstrip.png")]
    output: PathBuf,
    /// Frames of each shot
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    frames: u16,
}

impl FilmstripCommand {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let mut claims = Claims::default();
        claims.protect(&project.files);
        claims.claim(&self.output)?;
        let side = self.input.options.settings().size.map_or(DEFAULT_SIDE, |[width, height]| width.max(height));
        progress::during("filmstrip", |progress| {
            write_filmstrip(&project.shots, &self.output, self.frames.into(), side, progress)
        })?;
        super::print(self.output.display())
    }
}
