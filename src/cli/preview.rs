//! `limber preview`.

use std::path::PathBuf;

use clap::Args;

use super::options::InputArgs;
use crate::base::{Result, names};
use crate::preview::{self, Setup};

#[derive(Args)]
pub struct PreviewCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Print a line of JSON for each picture shown: what it is of, and how long it took
    #[arg(long)]
    trace: bool,
}

impl PreviewCommand {
    pub fn run(&self) -> Result<()> {
        let setup = Setup {
            file: self.input.file.clone(),
            settings: self.input.options.settings(),
            export_path: |shot| PathBuf::from(format!("out/{}.gif", names::file_safe(shot))),
            is_interrupted: &super::interrupt::IS_INTERRUPTED,
        };
        let outcome = preview::open(setup, |report| if self.trace { super::print(report) } else { Ok(()) });
        // An export may still be under way.
        crate::export::discard_unfinished();
        outcome
    }
}
