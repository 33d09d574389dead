//! `limber info`.

mod report;
mod text;

use clap::Args;

use super::options::Input;
use crate::base::Result;

#[derive(Args)]
pub struct Info {
    #[command(flatten)]
    input: Input,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let report = report::of(&project)?;
        if self.json { super::print(report) } else { super::print(text::describe(&report, &project)) }
    }
}
