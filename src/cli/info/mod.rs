//! `limber info`.

mod report;
mod text;

use clap::Args;

use super::options::InputArgs;
use crate::base::Result;

#[derive(Args)]
pub struct InfoCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

impl InfoCommand {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load()?;
        let report = report::of(&project)?;
        if self.json { super::print(report) } else { super::print(text::describe(&report, &project)) }
    }
}
