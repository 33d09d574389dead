//! `limber render --watch`.

use std::path::Path;
use std::sync::mpsc;

use crate::base::{Result, say};
use crate::preview::Reloader;
use crate::project::{Project, Settings};
use crate::scene::Shot;

/// Calls `write` now and after every save, until the process is stopped. Errors are shown and outlived.
pub fn watch(file: &Path, settings: &Settings, write: impl Fn(&Project) -> Result<()>) -> Result<()> {
    let (sender, loads) = mpsc::channel();
    let _reloader =
        Reloader::start(file, settings.clone(), Default::default(), move |loaded| _ = sender.send(loaded.project))?;
    say!("watching {}; press Ctrl+C to stop", file.display());
    let mut earlier: Vec<Shot> = Vec::new();
    while let Ok(next) = loads.recv() {
        // Of the saves made during a render, only the last matters.
        let outcome = loads.try_iter().last().unwrap_or(next).and_then(|mut project| {
            project.notes.show();
            for shot in &mut project.shots {
                let before = earlier.iter().position(|other| other.name() == shot.name());
                shot.earlier = before.map(|index| Box::new(earlier.swap_remove(index)));
            }
            let written = write(&project);
            earlier = project.shots;
            for shot in &mut earlier {
                shot.earlier = None;
            }
            written
        });
        if let Err(error) = outcome {
            say!("error: {error}");
        }
    }
    Ok(())
}
