//! The instant on show, and the camera through which it is seen.

use std::sync::Arc;

use glam::Vec3;

use super::PreviewState;
use crate::base::{Bounds, Result};
use crate::motion::Fixed;
use crate::preview::viewpoint::Viewpoint;
use crate::scene::{Camera, Frame, Moment, Overlay, Shot};

pub struct CurrentView<'a> {
    pub shot: &'a Shot,
    pub time: f64,
    pub moment: Moment,
    pub camera: Camera,
    /// What the user's camera moves with.
    anchor: Vec3,
}

impl CurrentView<'_> {
    /// This view, for the user to change.
    pub fn viewpoint(&self) -> Viewpoint {
        let subject = Bounds::around(self.shot.outlines(&self.moment, self.time).into_iter().flatten());
        Viewpoint::of(&self.camera, subject.center(), self.anchor)
    }
}

impl PreviewState {
    /// Nothing until a load has succeeded, or if the shot cannot be framed.
    pub fn view(&self) -> Option<CurrentView<'_>> {
        let shot = self.shot()?;
        let time = self.time();
        if let Some(performance) = &self.performance {
            let actor = self.actor()?;
            let pose = Fixed::new(shot.actors[actor].rig(), performance.pose(time));
            let moment = shot.moment_with(actor, Arc::new(pose), time);
            let anchor = moment.actors[actor].placement.translation.into();
            return Some(CurrentView { shot, time, moment, camera: performance.viewpoint.camera(anchor), anchor });
        }
        let moment = self.posing.moment(shot, time).unwrap_or_else(|| shot.moment(time));
        let anchor = shot.followed(&moment, time).ok()?;
        let camera = self.viewpoint.map_or(shot.camera(&moment, time).ok()?, |viewpoint| viewpoint.camera(anchor));
        Some(CurrentView { shot, time, moment, camera, anchor })
    }

    /// The user's camera, taken up from the shot's if it has not been yet.
    pub fn viewpoint(&mut self) -> Option<&mut Viewpoint> {
        if self.viewpoint.is_none() && self.performance.is_none() {
            self.viewpoint = Some(self.view()?.viewpoint());
        }
        self.performance.as_mut().map(|performance| &mut performance.viewpoint).or(self.viewpoint.as_mut())
    }

    /// The view with its overlays. Curves are drawn with the timeline instead.
    pub fn frame(&self, view: &CurrentView, camera: Camera) -> Result<Frame> {
        let CurrentView { shot, time, moment, .. } = view;
        let mut frame = shot.frame_from(camera, moment.clone(), *time)?;
        for &overlay in self.overlays.iter().filter(|overlay| !shot.spec.overlays.contains(overlay)) {
            match overlay {
                // These show other times of the script's motion, which a performance has taken the place of.
                Overlay::Trails | Overlay::Onion | Overlay::Ghost if self.performance.is_some() => {}
                Overlay::Curves => {}
                Overlay::Trails => frame.strokes.extend(&self.background.trails),
                Overlay::Ghost => {
                    let earlier = self
                        .earlier
                        .iter()
                        .flat_map(|project| &project.shots)
                        .filter(|other| other.name() == shot.name());
                    frame.strokes.extend(earlier.flat_map(|earlier| earlier.ghost_strokes(*time, &camera)));
                }
                _ => frame.strokes.extend(shot.overlay(overlay, moment, *time, &camera)),
            }
        }
        if let (Some(performance), Some(actor)) = (&self.performance, self.actor()) {
            frame.strokes.extend(performance.floor(&shot.actors[actor].spec.placement(*time), view.anchor));
        }
        Ok(frame)
    }
}
