//! Making edits, taking them back, and keeping them.

use super::{Gesture, PreviewState};
use crate::base::{Result, bail};
use crate::preview::action::PreviewMode;
use crate::preview::document::Edits;
use crate::preview::edit::{Edit, PoseValues, Posture, Subject};
use crate::preview::viewpoint::camera_text;

impl PreviewState {
    /// What is on screen, as it is now.
    pub fn subject(&self) -> Option<Subject> {
        Some(Subject {
            project: self.project.clone()?,
            shot_index: self.shot_index(),
            actor_id: self.actor()?,
            sheet: self.sheet().clone(),
            script: self.setup.file.clone(),
            snaps: self.snaps,
        })
    }

    /// The same, once it is what the scripts say.
    fn settled_subject(&mut self) -> Result<Subject> {
        self.settle()?;
        match self.subject() {
            _ if self.error.is_some() => {
                bail!("nothing can be changed until the error is mended; Ctrl+Z undoes an edit")
            }
            Some(subject) if subject.project.written.is_empty() => {
                bail!("only a script can be changed; import this file in one")
            }
            Some(subject) => Ok(subject),
            None => bail!("this shot has no actor"),
        }
    }

    fn change(&mut self, edits: Edits) {
        if edits != self.document.edits {
            self.document.checkpoint();
            self.document.edits = edits;
        }
        self.reload();
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<()> {
        let subject = self.settled_subject()?;
        let edits = self.document.edits.patched(edit.patch(&subject)?)?;
        self.selection.retain(|_| edit.keeps_keys());
        self.change(edits);
        Ok(())
    }

    pub(super) fn drag(&mut self, edit: &Edit) -> Result<()> {
        if matches!(self.gesture, None | Some(Gesture::Param(_))) {
            self.gesture = Some(Gesture::Drag(self.settled_subject()?, self.document.edits.clone()));
        }
        let Some(Gesture::Drag(subject, before)) = &self.gesture else { return Ok(()) };
        let edits = before.patched(edit.patch(subject)?)?;
        if edits != self.document.edits {
            self.document.edits = edits;
            self.reload();
        }
        Ok(())
    }

    pub(super) fn show_posture(&mut self, posture: Posture) {
        if !matches!(self.gesture, Some(Gesture::Broken)) {
            (self.posture, self.gesture) = (Some(posture), Some(Gesture::Pose));
        }
    }

    pub(super) fn finish_gesture(&mut self) -> Result<()> {
        match (self.gesture.take(), self.posture.clone()) {
            (Some(Gesture::Drag(_, before)), _) => {
                let edits = std::mem::replace(&mut self.document.edits, before);
                self.change(edits);
            }
            (Some(Gesture::Pose), Some(Posture { time, values, .. })) => {
                // The body may have left the picture.
                if values.0.contains_key("body") {
                    self.release_view();
                }
                let outcome = self.edit(&Edit::Pose { time, values, is_whole: false });
                return outcome.inspect_err(|_| self.posture = None);
            }
            _ => {}
        }
        Ok(())
    }

    /// Keys do nothing meanwhile, since another shot or frame would get the edit.
    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Drag(..) | Gesture::Pose))
    }

    /// The time of the key on this frame, if there is one, or else the frame's.
    pub fn pose_time(&self) -> f64 {
        let (now, fps) = (self.time(), self.shot().map_or(1.0, |shot| shot.output().fps));
        let keys = self.sheet().summary.iter().filter(|stack| !stack.free.is_empty()).map(|stack| stack.time);
        let nearest = keys.min_by(|a, b| (a - now).abs().total_cmp(&(b - now).abs()));
        let frame = ((now * fps).round() / fps).min(self.time_range().length);
        nearest.filter(|key| (key - now).abs() < 0.55 / fps).unwrap_or(frame)
    }

    pub(super) fn begin_posing(&mut self) -> Result<()> {
        self.settled_subject()?;
        self.transport.place(self.pose_time());
        self.selection.clear();
        self.hold_view();
        Ok(())
    }

    pub(super) fn copy_pose(&mut self) -> Result<()> {
        self.settle()?;
        self.copied_pose = self.subject().map(|subject| subject.pose_at(self.pose_time()));
        self.say("pose copied");
        Ok(())
    }

    fn replace_pose(&mut self, values: impl FnOnce(&Subject, f64) -> PoseValues) -> Result<()> {
        self.begin_posing()?;
        let time = self.time();
        let values = values(&self.settled_subject()?, time);
        self.edit(&Edit::Pose { time, values, is_whole: true })
    }

    pub(super) fn paste_pose(&mut self) -> Result<()> {
        let Some(values) = self.copied_pose.clone() else { bail!("copy a pose first, with Ctrl+C") };
        self.replace_pose(|_, _| values)
    }

    pub(super) fn mirror_pose(&mut self) -> Result<()> {
        self.replace_pose(|subject, time| subject.pose_at(time).mirrored(subject.actor().rig()))
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        self.settle()?;
        match self.sheet().stored_near(self.pose_time(), 1e-3) {
            _ if !self.selection.is_empty() => self.edit(&Edit::Remove(self.selection.clone())),
            _ if self.mode() != PreviewMode::Pose => Ok(()),
            Some(key) => self.edit(&Edit::Remove(vec![key])),
            None => bail!("no pose is stored on this frame; to delete a key of the script, select it first"),
        }
    }

    pub(super) fn keep_view(&mut self) -> Result<()> {
        let Some(camera) = self.own_camera().filter(|_| self.performance.is_none()) else {
            bail!("this is the shot's camera already; drag the picture to change the view");
        };
        self.edit(&Edit::Camera(camera_text(&camera)))?;
        self.viewpoint = None;
        self.settle()
    }

    /// The moves of one slider are one step of the history.
    pub(super) fn set(&mut self, name: String, text: Option<String>) -> Result<()> {
        let param = self.project.iter().flat_map(|project| &project.params).find(|param| param.name == name);
        let value = param.zip(text.as_ref()).map(|(param, text)| param.parse(text)).transpose()?;
        let text = text.filter(|_| value.as_ref() != param.map(|param| &param.default));
        if self.document.edits.param(&name) == text.as_deref() {
            return Ok(());
        }
        if !matches!(self.gesture.replace(Gesture::Param(name.clone())), Some(Gesture::Param(last)) if last == name) {
            self.document.checkpoint();
        }
        self.document.edits.params.retain(|param| param.0 != name);
        self.document.edits.params.extend(text.map(|text| (name, text)));
        self.reload();
        Ok(())
    }

    /// After the edits have been replaced as a whole.
    pub(super) fn show_other_edits(&mut self) {
        self.gesture = None;
        self.selection.clear();
        self.reload();
    }

    /// A script that is only a draft so far goes back to how it began.
    pub(super) fn reset(&mut self) {
        let first =
            self.document.first().drafts.iter().filter(|draft| draft.path == self.setup.file && !draft.path.exists());
        self.change(Edits { drafts: first.cloned().collect(), params: Vec::new() });
        self.selection.clear();
    }

    /// Returns whether all was kept.
    pub(super) fn keep(&mut self) -> Result<bool> {
        if self.document.edits.is_empty() {
            self.say("there is nothing to keep");
            return Ok(true);
        }
        self.settle()?;
        self.gesture = None;
        if let Some(project) = self.project.as_ref().filter(|_| self.error.is_none()) {
            self.document.edits = self.document.edits.with_params_written(project)?;
        }
        let files = Vec::from_iter(self.document.edits.drafts.iter().map(|draft| draft.path.display().to_string()));
        let outcome = self.document.keep();
        self.reload();
        let dropped = outcome?;
        let locked = Vec::from_iter(self.document.edits.params.iter().map(|param| param.0.as_str())).join(", ");
        match locked.as_str() {
            "" => self.say(format!("kept in {}", files.join(" and "))),
            _ => self.say(format!("not kept: {locked}, whose default is not a plain value in the script")),
        }
        self.name_dropped(&dropped);
        Ok(dropped.is_empty() && locked.is_empty())
    }
}
