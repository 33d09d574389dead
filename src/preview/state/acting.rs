//! What each action does.

use super::{Derived, PreviewState};
use crate::base::{Result, bail};
use crate::motion::MarkKind;
use crate::preview::action::{Action, DIGITS, PreviewMode};
use crate::preview::edit::Edit;
use crate::scene::{ActorId, Framing, Overlay, VIEWS};

impl PreviewState {
    pub fn act(&mut self, action: Action) -> Result<()> {
        self.revision += u64::from(!matches!(action, Action::Drag(_) | Action::Select(_) | Action::Row(_)));
        let range = self.time_range();
        let time = self.time();
        let moves_playhead = matches!(action, Action::Play | Action::Step(_) | Action::NextMark(_) | Action::Seek(_));
        if moves_playhead && self.performance.as_mut().is_some_and(|performance| !performance.review()) {
            return Ok(());
        }
        if moves_playhead
            || matches!(
                action,
                Action::Place(_) | Action::Mode(_) | Action::Back | Action::Export | Action::ExportPanel
            )
        {
            self.release_view();
        }
        match action {
            Action::Play => self.transport.toggle(range),
            Action::Step(frames) => self.transport.step(frames, range),
            Action::NextMark(way) => self.transport.seek(self.next_key(f64::from(way)), range),
            Action::Seek(time) => self.transport.seek(time, range),
            Action::Place(time) => self.transport.place(time),
            Action::Loop(ends) => self.transport.looped = ends,
            Action::LoopSelection if self.transport.looped.is_some() => self.transport.looped = None,
            Action::LoopSelection => match self.sheet().span(&self.selection) {
                None => bail!("select the keys to loop over, or drag along the ruler with Shift"),
                span => self.transport.looped = span,
            },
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
                self.choose(next.unwrap_or(ActorId::FIRST), None);
            }
            Action::Choose(actor, joint) => self.choose(actor, joint),
            Action::Hide(actor, part) => {
                toggle(&mut self.overrides.hidden, (actor, part));
                self.reload();
            }
            Action::Orbit(degrees) => self.viewpoint().into_iter().for_each(|viewpoint| viewpoint.orbit(degrees)),
            Action::Pan(by) => self.viewpoint().into_iter().for_each(|viewpoint| viewpoint.pan(by)),
            Action::Zoom(factor) => self.viewpoint().into_iter().for_each(|viewpoint| viewpoint.zoom(factor)),
            Action::KeepView => self.keep_view()?,
            Action::Pin => {
                self.pinned = self.project.clone().filter(|_| self.pinned.is_none());
                self.derived.curves.take();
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
            Action::DopeSheet => {
                self.shows_dope_sheet = !self.shows_dope_sheet || self.shows_curves();
                self.overlays.retain(|&overlay| overlay != Overlay::Curves);
            }
            Action::Snap => self.snaps ^= true,
            Action::Export => self.export()?,
            Action::ExportPanel => self.shows_export ^= true,
            Action::ExportAs(choice) => self.export_choice = choice,
            Action::Mode(mode) => self.enter(if mode == self.mode() { PreviewMode::View } else { mode })?,
            Action::Back if self.shows_help || self.asks_to_quit || self.shows_export => {
                [self.shows_help, self.asks_to_quit, self.shows_export] = [false; 3]
            }
            Action::Back if !self.selection.is_empty() => self.selection.clear(),
            Action::Back => self.enter(PreviewMode::View)?,
            Action::Quit if !self.document.edits.is_empty() => self.asks_to_quit = true,
            Action::Quit => self.is_done = true,
            Action::QuitNow { keeps_edits } => {
                self.asks_to_quit = false;
                self.is_done = !keeps_edits || self.keep()?;
            }
            Action::Set(name, text) => self.set(name, text)?,
            Action::Record if self.is_recording() => self.stop_recording()?,
            Action::Record => self.performing()?.start_recording(time)?,
            Action::NewTake => self.stop_recording().and_then(|()| self.performing()?.stand_ready())?,
            Action::Emote(emote) => self.performing()?.trigger(emote, time)?,
            Action::NextEmotes => {
                let performance = self.performing()?;
                let next = performance.first_emote + DIGITS.len();
                performance.first_emote = if next < performance.emotes.len() { next } else { 0 };
            }
            Action::Take(path) => self.show_take(path)?,
            Action::Select(keys) => self.selection = keys,
            Action::SelectAll => {
                self.selection = self.sheet().summary.iter().flat_map(|stack| stack.free.clone()).collect()
            }
            Action::Row(row) => {
                self.row = Some(row);
                self.derived.curves.take();
            }
            Action::Edit(edit) => self.edit(&edit)?,
            Action::Drag(edit) => self.drag(&edit)?,
            Action::Posture(posture) => self.show_posture(posture),
            Action::Drop => self.finish_gesture()?,
            Action::BeginPosing => self.begin_posing()?,
            Action::AddKey => self.edit(&Edit::Add { row: None, time })?,
            Action::Delete => self.delete()?,
            Action::CopyPose => self.copy_pose()?,
            Action::PastePose => self.paste_pose()?,
            Action::MirrorPose => self.mirror_pose()?,
            Action::Undo => self.document.undo().map(|()| self.show_other_edits())?,
            Action::Redo => self.document.redo().map(|()| self.show_other_edits())?,
            Action::Keep => _ = self.keep()?,
            Action::Reset => self.reset(),
            Action::Say(text) => self.say(text),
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
        self.posture = None;
        self.selection.clear();
        self.transport.looped = None;
        self.background.trails.clear();
        self.background.findings.clear();
        self.reloader.remember(&self.overrides);
        self.derived = Derived::default();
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
        self.reload();
        self.say(format!("framing: {name}"));
    }

    fn toggle(&mut self, overlay: Overlay) {
        toggle(&mut self.overlays, overlay);
        match overlay {
            Overlay::Trails => self.request_background(false),
            Overlay::Ghost if self.before().is_none() => self.say("the ghost appears after the next save"),
            _ => {}
        }
    }

    fn enter(&mut self, mode: PreviewMode) -> Result<()> {
        if mode == PreviewMode::Pose && self.project.as_ref().is_some_and(|project| project.written.is_empty()) {
            bail!("poses are kept beside a script; import this file in one");
        }
        self.stop_performing()?;
        self.mode = if mode == PreviewMode::Perform { PreviewMode::View } else { mode };
        match mode {
            PreviewMode::View | PreviewMode::Rig => {}
            PreviewMode::Pose => self.transport.seek(self.time(), self.time_range()),
            PreviewMode::Perform => self.perform().map(|()| self.request_background(false))?,
        }
        Ok(())
    }
}

fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|own| *own == item) {
        Some(index) => _ = list.remove(index),
        None => list.push(item),
    }
}
