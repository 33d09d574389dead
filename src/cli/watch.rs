//! `limber render --watch`.

use std::sync::mpsc;

use super::options::Input;
use crate::base::Result;
use crate::preview::Reloader;
use crate::script::Project;

/// Calls `write` now and after every save, until the process is stopped. Errors are shown and outlived.
pub fn watch(input: &Input, write: impl Fn(&Project) -> Result<()>) -> Result<()> {
    let (sender, loads) = mpsc::channel();
    let _reloader =
        Reloader::start(&input.file, input.options.settings(), move |loaded| _ = sender.send(loaded.project))?;
    eprintln!("watching {}; press Ctrl+C to stop", input.file.display());
    while let Ok(next) = loads.recv() {
        // Of the saves made during a render, only the last matters.
        let outcome = loads.try_iter().last().unwrap_or(next).and_then(|project| {
            project.notes.iter().for_each(|note| eprintln!("note: {note}"));
            write(&project)
        });
        if let Err(error) = outcome {
            eprintln!("error: {error}");
        }
    }
    Ok(())
}
