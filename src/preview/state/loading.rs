//! Asking for loads, and taking in what other threads have done.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Derived, Event, Gesture, PreviewState};
use crate::base::{Notes, Result, bail, say};
use crate::preview::background::Request;
use crate::preview::reload::Loaded;
use crate::project::Project;
use crate::scene::{Overlay, Shot};

/// How long a picture waits for the load of an edit, and how long the next edit does.
const PICTURE_PATIENCE: Duration = Duration::from_millis(40);
const EDIT_PATIENCE: Duration = Duration::from_secs(3);

impl PreviewState {
    /// Loads again with the edits and the choices as they are now.
    pub(super) fn reload(&mut self) {
        let edits = &self.document.edits;
        if !edits.drafts.is_empty() && self.unedited.is_none() {
            self.unedited = self.project.clone();
        }
        (self.overrides.drafts, self.overrides.params) = (Some(edits.drafts.clone()), edits.params.clone());
        self.overrides.framed_as = match &self.gesture {
            Some(Gesture::Drag(subject, _)) => Some(subject.project.clone()),
            _ => None,
        };
        self.overrides.edition += 1;
        self.awaited = Some(Instant::now());
        self.reloader.choose(&self.overrides);
    }

    /// Whether a load is about to come, and should have the processor to itself.
    pub fn awaits_load(&self) -> bool {
        self.reloader.is_hurrying() || self.awaited.is_some_and(|asked| asked.elapsed() < PICTURE_PATIENCE)
    }

    /// Waits until the project has all edits in it, since the next is made to its text.
    pub(super) fn settle(&mut self) -> Result<()> {
        let deadline = Instant::now() + EDIT_PATIENCE;
        while self.awaited.is_some() {
            if !self.receive(deadline.saturating_duration_since(Instant::now())) {
                bail!("the script is still running; try again in a moment");
            }
        }
        Ok(())
    }

    /// Waits for news for at most some time, and returns whether there was any.
    pub fn receive(&mut self, patience: Duration) -> bool {
        let Ok(first) = self.events.1.recv_timeout(patience) else { return false };
        for event in Vec::from_iter([first].into_iter().chain(self.events.1.try_iter())) {
            match event {
                Event::Loaded(loaded) => self.load(*loaded),
                Event::Background(result) => {
                    let shot = self.shot().map_or("", Shot::name).to_owned();
                    self.background.add(result, &shot);
                }
                Event::Export(status) => self.show_export(status),
            }
        }
        self.revision += 1;
        true
    }

    fn load(&mut self, Loaded { project, is_saved, edition }: Loaded) {
        self.loads += 1;
        self.is_running = false;
        self.error = project.as_ref().err().cloned();
        if self.awaited.take_if(|_| edition == self.overrides.edition).is_some() && self.gesture.is_none() {
            self.posture = None;
        }
        let project = match project {
            Ok(project) => project,
            Err(error) => return say!("error: {error}"),
        };
        let known = self.project.as_ref().map(|before| before.notes.list()).unwrap_or_default();
        let fresh: Vec<String> = project.notes.list().into_iter().filter(|note| !known.contains(note)).collect();
        Notes::from_iter(&fresh).show();
        if !fresh.is_empty() {
            self.say(fresh.join("; "));
        }
        let before = self.project.replace(Arc::new(project));
        let texts = |own: &Option<Arc<Project>>| {
            Vec::from_iter(own.iter().flat_map(|own| &own.scripts).map(|script| script.text.clone()))
        };
        if is_saved && texts(&before) != texts(&self.project) {
            // A key or a handle may now stand for another.
            self.gesture = self.gesture.take().map(|_| Gesture::Broken);
            self.posture = None;
            self.selection.clear();
        }
        if is_saved {
            self.earlier = self.unedited.take().or(before);
        }
        self.derived = Derived::default();
        let sheet = self.sheet().clone();
        self.selection.retain(|&key| sheet.has(key));
        self.attempt(Self::catch_up);
        if self.performance.is_some() {
            self.attempt(|state| state.perform().or_else(|error| state.stop_performing().and(Err(error))));
        }
        self.request_background(true);
    }

    /// Brings the edits in line with what was loaded.
    fn catch_up(&mut self) -> Result<()> {
        let edits = &mut self.document.edits;
        if !std::mem::replace(&mut self.overrides.has_all_params, true) {
            edits.params.clone_from(&self.setup.settings.params);
        }
        if self.awaited.is_some() || matches!(self.gesture, Some(Gesture::Drag(..))) {
            return Ok(());
        }
        let params = self.project.as_ref().map_or(&[][..], |project| &project.params);
        edits.params.retain(|(name, _)| params.iter().any(|param| param.name == *name && param.value != param.default));
        let dropped = self.document.catch_up()?;
        (self.overrides.drafts, self.overrides.params) =
            (Some(self.document.edits.drafts.clone()), self.document.edits.params.clone());
        self.reloader.remember(&self.overrides);
        if self.document.edits.drafts.is_empty() {
            self.unedited = None;
        }
        self.name_dropped(&dropped);
        Ok(())
    }

    pub(super) fn name_dropped(&mut self, dropped: &[String]) {
        if !dropped.is_empty() {
            let text = format!("the file has changed, and these edits no longer apply: {}", dropped.join("; "));
            Notes::from_iter([&text]).show();
            self.say(text);
        }
    }

    pub(super) fn request_background(&self, is_new: bool) {
        let (Some(project), Some(shot)) = (self.project.clone(), self.shot()) else { return };
        let figure = self.actor().map(|actor| shot.actors()[actor].spec.figure.clone());
        let emotes = figure.zip(self.performance.as_ref().map(|performance| performance.emotes.clone()));
        let wants_trails = self.overlays.contains(&Overlay::Trails);
        _ = self.requests.send(Request { project, shot: self.shot_index(), wants_trails, is_new, emotes });
    }
}
