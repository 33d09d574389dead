//! Exports what is on screen.

use std::sync::Arc;

use super::{Event, PreviewState};
use crate::base::{Result, bail};
use crate::motion::Layers;
use crate::preview::export::ExportStatus;
use crate::scene::Shot;

impl PreviewState {
    /// The shot with the user's view, and with the take that is on show.
    fn shot_on_screen(&self) -> Result<Shot> {
        let Some(shot) = self.shot() else { bail!("there is no shot to export yet") };
        let Some(camera) = self.own_camera() else { return Ok(shot.with_output(shot.output().clone())) };
        let mut spec = shot.to_spec();
        spec.scene.camera = camera;
        if let Some((performance, chosen)) = self.performance.as_ref().zip(self.actor()) {
            let Some((take, _)) = performance.take.as_ref().filter(|_| !performance.is_live()) else {
                bail!("a rehearsal cannot be exported; record it with R first");
            };
            let name = &shot.actors()[chosen].spec.name;
            for actor in spec.scene.actors.iter_mut().filter(|actor| actor.name == *name) {
                actor.motion = Layers { bottom: Some(Arc::new(take.clone())), layers: Vec::new() };
                actor.poses.clear();
            }
            (spec.scene.duration, spec.scene.looping, spec.scene.poster) =
                (Some(self.time_range().duration), None, None);
        }
        Shot::new(spec)
    }

    pub(super) fn export(&mut self) -> Result<()> {
        if matches!(self.export_status, Some(ExportStatus::Writing(_))) {
            bail!("an export is under way");
        }
        self.settle()?;
        let shot = self.shot_on_screen()?;
        let (path, choice) = ((self.setup.export_path)(shot.name()), self.export_choice);
        let events = self.events.0.clone();
        self.say(format!("writing {}…", path.with_extension(choice.ending()).display()));
        self.export_status = Some(ExportStatus::Writing(0.0));
        std::thread::spawn(move || {
            let report = |status| _ = events.send(Event::Export(status));
            report(choice.write(&shot, &path, &|done, all| report(ExportStatus::Writing(done as f32 / all as f32))));
        });
        Ok(())
    }

    pub(super) fn show_export(&mut self, status: ExportStatus) {
        if let ExportStatus::Done { text, .. } = &status {
            self.say(text);
        }
        self.export_status = Some(status);
    }
}
