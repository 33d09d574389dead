//! What each action does.

use super::{Event, PreviewState};
use crate::base::{Result, bail};
use crate::export;
use crate::formats::{Reader, reader_for, write_pictures};
use crate::motion::MarkKind;
use crate::preview::action::{Action, DIGITS, PreviewMode};
use crate::scene::{ActorId, Framing, Overlay, VIEWS};

impl PreviewState {
    pub fn act(&mut self, action: Action) -> Result<()> {
        let range = self.time_range();
        let time = self.time();
        let moves_playhead = matches!(action, Action::Play | Action::Step(_) | Action::NextMark(_) | Action::Seek(_));
        if moves_playhead && self.performance.as_mut().is_some_and(|performance| !performance.review()) {
            return Ok(());
        }
        match action {
            Action::Play => self.transport.toggle(range),
            Action::Step(frames) => self.transport.step(frames, range),
            Action::NextMark(way) => self.transport.seek(self.next_key(f64::from(way)), range),
            Action::Seek(time) => self.transport.seek(time, range),
            Action::Faster(steps) => self.transport.faster(steps),
            Action::NextShot(way) => {
                let count = self.project.as_ref().map_or(1, |project| project.shots.len() as i32);
                self.show_shot((self.shot_index() as i32 + way).rem_euclid(count) as usize)?;
            }
            Action::Shot(index) => self.show_shot(index)?,
            Action::NextActor => {
                let next = self
                    .shot()
                    .zip(self.actor())
                    .and_then(|(shot, actor)| shot.actors().keys().find(|&other| other > actor));
                self.select(next.unwrap_or(ActorId::FIRST), None);
            }
            Action::View(None) => self.viewpoint = None,
            Action::View(Some(view)) => {
                if let Some(viewpoint) = self.viewpoint() {
                    viewpoint.face(VIEWS[view].1);
                }
                self.say(format!("{} view", VIEWS[view].0.replace('_', "-")));
            }
            Action::NextFraming => self.reframe(),
            Action::Overlay(overlay) => self.toggle(overlay),
            Action::Chat => self.shows_chat ^= true,
            Action::Help => self.shows_help ^= true,
            Action::Export => self.export()?,
            Action::Mode(mode) => self.enter(if mode == self.mode() { PreviewMode::View } else { mode })?,
            Action::Back if self.shows_help => self.shows_help = false,
            Action::Back => self.enter(PreviewMode::View)?,
            Action::Quit => self.is_done = true,
            Action::Set(name, text) => self.set(name, text)?,
            Action::Type(name) => self.typing = Some((name, String::new())),
            Action::Record if self.is_recording() => self.stop_recording()?,
            Action::Record => self.performing()?.start_recording(time)?,
            Action::NewTake => self.stop_recording().and_then(|()| self.performing()?.stand_ready())?,
            Action::Emote(emote) => self.performing()?.trigger(emote, time)?,
            Action::NextEmotes => {
                let performance = self.performing()?;
                let next = performance.first_emote + DIGITS.len();
                performance.first_emote = if next < performance.emotes.len() { next } else { 0 };
            }
            Action::Undo => self.posing.undo()?,
            Action::Redo => self.posing.redo()?,
            Action::ClearPose if self.is_posing => {
                self.check_can_store()?;
                if let (Some(project), Some(actor)) = (self.project.clone(), self.actor()) {
                    self.posing.clear(&project.shots[self.shot_index()], actor, time)?;
                }
            }
            Action::ClearPose => {}
        }
        Ok(())
    }

    /// The time of the nearest key or event on another frame, forward or back; or else the end.
    fn next_key(&self, way: f64) -> f64 {
        let range = self.time_range();
        let now = self.time();
        let times = self.marks().iter().filter(|mark| mark.kind != MarkKind::Jump).map(|mark| mark.time);
        let beyond = times.filter(|&time| (range.frame_at(time) - range.frame_at(now)) * way > 0.0);
        beyond.map(|time| time * way).fold(f64::MAX, f64::min) * way
    }

    fn show_shot(&mut self, index: usize) -> Result<()> {
        if index == self.shot_index() {
            return Ok(());
        }
        let Some(project) = self.project.clone() else { return Ok(()) };
        let Some(shot) = project.shots.get(index) else { return Ok(()) };
        shot.composition()?;
        self.stop_performing()?;
        self.overrides.shot = shot.name().to_owned();
        self.viewpoint = None;
        self.posing.posture = None;
        self.background.trails.clear();
        self.background.findings.clear();
        self.reloader.remember(&self.overrides);
        self.forget();
        self.request_background(false);
        Ok(())
    }

    fn reframe(&mut self) {
        let (framing, name) = match self.overrides.framing {
            None => (Some(Framing::Bust), "bust"),
            Some(Framing::Bust) => (Some(Framing::Face), "face"),
            Some(Framing::Face | Framing::Canvas) => (Some(Framing::Full), "whole figure"),
            Some(Framing::Full) => (None, "the script's"),
        };
        self.overrides.framing = framing;
        self.viewpoint = None;
        self.reloader.choose(&self.overrides);
        self.say(format!("framing: {name}"));
    }

    fn toggle(&mut self, overlay: Overlay) {
        match self.overlays.iter().position(|&shown| shown == overlay) {
            Some(index) => _ = self.overlays.remove(index),
            None => self.overlays.push(overlay),
        }
        match overlay {
            Overlay::Trails => self.request_background(false),
            Overlay::Ghost if self.earlier.is_none() => self.say("the ghost appears after the next save"),
            _ => {}
        }
    }

    fn set(&mut self, name: String, text: String) -> Result<()> {
        let params = self.project.iter().flat_map(|project| &project.params);
        params.filter(|param| param.name == name).try_for_each(|param| param.parse(&text).map(drop))?;
        if !self.overrides.params.iter().any(|param| param.0 == name && param.1 == text) {
            self.overrides.params.retain(|param| param.0 != name);
            self.overrides.params.push((name, text));
            self.reloader.choose(&self.overrides);
        }
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        let (Some(project), Some(shot)) = (self.project.clone(), self.shot()) else {
            bail!("there is no shot to export yet")
        };
        let index = self.shot_index();
        let path = (self.setup.export_path)(shot.name());
        let events = self.events.clone();
        self.say(format!("writing {}…", path.display()));
        std::thread::spawn(move || {
            let written = write_pictures(&project.shots[index], &path, &export::ExportOptions::default(), &|_, _| {});
            let text = written.map(|written| {
                let summary = format!("wrote {} ({} kB)", path.display(), written.bytes.div_ceil(1000));
                [vec![summary], written.notes.list()].concat().join("; ")
            });
            _ = events.send(Event::Notice(text.unwrap_or_else(|error| error.to_string())));
        });
        Ok(())
    }

    /// The side file is written from what was last loaded, so that must be all that it holds.
    pub fn check_can_store(&self) -> Result<()> {
        match self.error {
            Some(_) => bail!("poses cannot be stored until the error is mended"),
            None => Ok(()),
        }
    }

    fn enter(&mut self, mode: PreviewMode) -> Result<()> {
        if mode == PreviewMode::Pose && matches!(reader_for(&self.setup.file), Some(Reader::Model(_))) {
            bail!("poses are kept beside a script; import this model in one");
        }
        self.stop_performing()?;
        self.is_posing = mode == PreviewMode::Pose;
        match mode {
            PreviewMode::View => {}
            PreviewMode::Pose => self.transport.seek(self.time(), self.time_range()),
            PreviewMode::Perform => self.perform().map(|()| self.request_background(false))?,
        }
        Ok(())
    }
}
