//! Beginning and ending a performance: which emotes it has, and which take.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::PreviewState;
use crate::base::{Error, Result, bail, names, say};
use crate::formats::{Reader, reader_for};
use crate::import::Files;
use crate::motion::Source;
use crate::preview::performance::Performance;
use crate::{import, script};

impl PreviewState {
    pub(super) fn performing(&mut self) -> Result<&mut Performance> {
        self.performance.as_mut().ok_or_else(|| Error::new("press P to perform first"))
    }

    /// Begins a performance, or moves the present one to the figure as it now is.
    pub(super) fn perform(&mut self) -> Result<()> {
        let (Some(project), Some(actor)) = (self.project.clone(), self.actor()) else {
            bail!("there is no actor to perform")
        };
        let shot = &project.shots[self.shot_index()];
        let spec = &shot.actors()[actor].spec;
        let mut emotes = spec.emotes.clone();
        if emotes.is_empty() {
            if spec.figure.rig.roles.is_some() {
                let stock = self.stock_emotes.take().map_or_else(|| script::stock_emotes(&["*".to_owned()]), Ok)?;
                emotes.clone_from(self.stock_emotes.insert(stock));
            }
            let clips = spec.figure.clips.iter().enumerate();
            emotes.extend(clips.map(|(index, clip)| {
                (
                    clip.name.clone().unwrap_or_else(|| format!("clip {}", index + 1)),
                    Arc::new(clip.clone()) as Arc<dyn Source>,
                )
            }));
        }
        let folder = self.setup.file.parent().unwrap_or(Path::new("")).join("takes");
        let stem = folder.join(format!("{}_", names::file_safe(&spec.name)));
        let imported = project.files.iter().rfind(|file| matches!(reader_for(file), Some(Reader::Take(_)))).cloned();
        let take = match &self.performance {
            Some(before) => before.take.clone(),
            // A take that cannot be read is no reason not to record another.
            None => imported
                .or_else(|| Performance::latest_take(&stem))
                .and_then(|path| Some((Files::default().read(&path, import::take::read).ok()?, path))),
        };
        let mut performance = Performance::new(shot, actor, emotes, stem, take)?;
        self.performance.iter_mut().try_for_each(|before| performance.carry_on(before))?;
        self.performance = Some(performance);
        Ok(())
    }

    pub(super) fn stop_recording(&mut self) -> Result<()> {
        let Some(path) = self.performance.as_mut().map(Performance::stop_recording).transpose()?.flatten() else {
            return Ok(());
        };
        let name = path.strip_prefix(self.setup.file.parent().unwrap_or(Path::new(""))).unwrap_or(&path);
        let text = format!("saved; use it with  play = import \"{}\"", name.display().to_string().replace('\\', "/"));
        say!("{text}");
        self.say(text);
        self.transport.seek(f64::MAX, self.time_range());
        Ok(())
    }

    pub(super) fn show_take(&mut self, path: PathBuf) -> Result<()> {
        self.stop_recording()?;
        self.performing()?.open(path)?;
        self.transport.place(0.0);
        self.transport.is_playing = true;
        Ok(())
    }

    /// Whatever is being recorded is kept.
    pub fn stop_performing(&mut self) -> Result<()> {
        self.stop_recording().map(|()| self.performance = None)
    }
}
