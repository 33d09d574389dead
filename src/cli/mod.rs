//! The command line: one file for each command.

mod batch;
mod check;
mod choices;
mod completions;
mod encoding;
mod export;
mod filmstrip;
mod fix;
mod info;
mod init;
mod interrupt;
mod layout;
mod options;
mod paths;
mod preview;
mod progress;
mod render;
mod rig;
mod sample;
mod sheet;
mod watch;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::{Error, Result, say};

/// Character animation from Lua scripts: GIFs, stickers and sprite sheets.
#[derive(Parser)]
#[command(
    name = "limber",
    version,
    after_help = "limber FILE opens a file in the window, as limber preview FILE does."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: all cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project: a working script, with editor completion set up. In one that exists, refresh that completion
    Init(init::InitCommand),
    /// Open a window that shows each save at once
    Preview(preview::PreviewCommand),
    /// Render shots to pictures
    Render(render::RenderCommand),
    /// Find the joints of a picture or a bare mesh: print them, draw them, or write a script in which to correct them
    Rig(rig::RigCommand),
    /// Bake motion to .glb, .bvh or .json
    Export(export::ExportCommand),
    /// Render shots to a sprite sheet, with JSON for game engines
    Sheet(sheet::SheetCommand),
    /// Lay frames of each shot side by side on one labelled picture
    Filmstrip(filmstrip::FilmstripCommand),
    /// Render many files, shots, variants and formats, skipping what is unchanged
    Batch(batch::BatchCommand),
    /// Measure faults in the motion, such as sliding feet
    Check(check::CheckCommand),
    /// Mend what check finds in the clips of a model, a capture or a script, and write them out
    Fix(fix::FixCommand),
    /// List shots, clips, joints, parts and parameters
    Info(info::InfoCommand),
    /// Print world positions at exact times, as JSON
    Sample(sample::SampleCommand),
    /// Print a script that lets a shell complete commands and options
    Completions(completions::CompletionsCommand),
}

/// Runs the `limber` command with the process's arguments.
///
/// The status is 0 when done, 1 for bad input or faults found, 2 for wrong usage, and 130 after Ctrl+C.
pub fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments());
    if let Some(jobs) = cli.jobs {
        // This fails only if a host program has made the pool already, and then that one serves.
        _ = rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).build_global();
    }
    interrupt::handle(matches!(cli.command, Command::Preview(_)));
    let outcome = match cli.command {
        Command::Init(command) => command.run(),
        Command::Preview(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Rig(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Sheet(command) => command.run(),
        Command::Filmstrip(command) => command.run(),
        Command::Batch(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Fix(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Completions(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// `limber FILE` stands for `limber preview FILE`, which is also how a file that is dropped on the program comes.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let is_file = |first: &&OsString| {
        let (path, word) = (Path::new(first), first.to_string_lossy());
        (path.exists() || path.extension().is_some())
            && !word.starts_with('-')
            && word != "help"
            && !Command::has_subcommand(&word)
    };
    if let Some(file) = arguments.get(1).filter(is_file).map(Path::new) {
        // A program that is started by a drop is in no useful folder, and exports go to the current one.
        if let (Some(folder), true) = (file.parent(), file.is_absolute() && arguments.len() == 2) {
            _ = std::env::set_current_dir(folder);
        }
        arguments.insert(1, "preview".into());
    }
    arguments
}

/// Writes a result to standard output. A reader that has gone away is no error.
fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}
