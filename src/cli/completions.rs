//! `limber completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::base::Result;

#[derive(Args)]
pub struct CompletionsCommand {
    /// The shell that will read it
    shell: Shell,
}

impl CompletionsCommand {
    pub fn run(&self) -> Result<()> {
        // By way of memory, since the generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "limber", &mut script);
        super::print(String::from_utf8_lossy(&script).trim_end())
    }
}
