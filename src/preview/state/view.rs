//! The instant on show, and the camera through which it is seen.

use glam::Vec3;

use super::PreviewState;
use crate::base::{Bounds, Result};
use crate::frame::{Camera, Frame};
use crate::overlay::{Overlaid, ghost_strokes};
use crate::preview::viewpoint::Viewpoint;
use crate::scene::{Overlay, Shot, ShotState};

pub struct CurrentView<'a> {
    pub shot: &'a Shot,
    pub time: f64,
    pub shot_state: ShotState,
    pub camera: Camera,
    /// What the user's camera moves with.
    anchor: Vec3,
}

impl CurrentView<'_> {
    /// This view, for the user to change.
    pub fn viewpoint(&self) -> Viewpoint {
        let actors = self.shot.actors().iter().zip(&self.shot_state.actors);
        let subject = Bounds::around(actors.flat_map(|(actor, posed)| actor.hull_points(posed, self.time)));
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
            let shot_state = shot.world().state_with(actor, &performance.pose(time), time);
            let anchor = shot_state.actors[actor].placement.translation.into();
            return Some(CurrentView { shot, time, shot_state, camera: performance.viewpoint.camera(anchor), anchor });
        }
        let shot_state = self.posing.shot_state(shot, time).unwrap_or_else(|| shot.state(time));
        let anchor = shot.followed(&shot_state, time).ok()?;
        let camera = self.viewpoint.map_or(shot.camera(&shot_state, time).ok()?, |viewpoint| viewpoint.camera(anchor));
        Some(CurrentView { shot, time, shot_state, camera, anchor })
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
        let CurrentView { shot, time, shot_state, .. } = view;
        let overlaid = Overlaid::new(shot);
        let mut frame = overlaid.frame_from(camera, shot_state.clone(), *time)?;
        for &overlay in self.overlays.iter().filter(|overlay| !shot.spec().overlays.contains(overlay)) {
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
                    frame.strokes.extend(earlier.flat_map(|earlier| ghost_strokes(earlier, *time, &camera)));
                }
                _ => frame.strokes.extend(overlaid.strokes(overlay, shot_state, *time, &camera)),
            }
        }
        if let (Some(performance), Some(actor)) = (&self.performance, self.actor()) {
            frame.strokes.extend(performance.floor(&shot.actors()[actor].spec.placement(*time), view.anchor));
        }
        Ok(frame)
    }
}
