//! The instant on show, and the camera through which it is seen.

use glam::Vec3;

use super::PreviewState;
use crate::base::{Bounds, Result};
use crate::frame::{Camera, Frame};
use crate::overlay::{Overlaid, ghost_strokes};
use crate::preview::viewpoint::Viewpoint;
use crate::project::Project;
use crate::scene::{CameraSpec, FollowSpec, Overlay, Shot, ShotState};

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
        let posture = self.posture.as_ref().filter(|posture| posture.time == time);
        let shot_state = posture.and_then(|posture| posture.shot_state(shot).ok()).unwrap_or_else(|| shot.state(time));
        let anchor = shot.followed(&shot_state, time).ok()?;
        let camera = self.viewpoint.map_or(shot.camera(&shot_state, time).ok()?, |viewpoint| viewpoint.camera(anchor));
        Some(CurrentView { shot, time, shot_state, camera, anchor })
    }

    /// The user's camera, taken up from the shot's if it has not been yet.
    pub fn viewpoint(&mut self) -> Option<&mut Viewpoint> {
        self.is_view_held = false;
        if self.viewpoint.is_none() && self.performance.is_none() {
            self.viewpoint = Some(self.view()?.viewpoint());
        }
        self.performance.as_mut().map(|performance| &mut performance.viewpoint).or(self.viewpoint.as_mut())
    }

    /// The shot's own camera would frame each new pose afresh, and move the figure from under the mouse.
    pub(super) fn hold_view(&mut self) {
        if self.viewpoint.is_none() {
            self.viewpoint();
            self.is_view_held = true;
        }
    }

    pub(super) fn release_view(&mut self) {
        self.viewpoint.take_if(|_| self.is_view_held);
    }

    pub fn has_own_view(&self) -> bool {
        self.viewpoint.is_some() && !self.is_view_held
    }

    /// The version that the ghost is of.
    pub(super) fn before(&self) -> Option<&Project> {
        self.pinned.as_deref().or(self.unedited.as_deref()).or(self.earlier.as_deref())
    }

    /// The user's view as a shot's camera. It goes on following the chosen actor if it moves now.
    pub(super) fn own_camera(&self) -> Option<CameraSpec> {
        let (shot, actor) = (self.shot()?, self.actor()?);
        let name = Some(shot.actors()[actor].spec.name.as_str());
        if let Some(performance) = &self.performance {
            return Some(performance.viewpoint.to_spec(name));
        }
        let anchor = |share: f64| shot.followed(&shot.state(share * shot.duration()), share * shot.duration()).ok();
        let follow = match &shot.spec().camera.follow {
            FollowSpec::Named(own) => Some(own.as_str()),
            _ => name.filter(|_| [0.0, 0.5, 1.0].into_iter().any(|share| anchor(share) != Some(Vec3::ZERO))),
        };
        Some(self.viewpoint?.to_spec(follow))
    }

    /// The view with its overlays. Curves are drawn with the timeline instead.
    pub fn frame(&self, view: &CurrentView, camera: Camera) -> Result<Frame> {
        let CurrentView { shot, time, shot_state, .. } = view;
        let overlaid = Overlaid::new(shot);
        let mut frame = overlaid.frame_from(camera, shot_state.clone(), *time)?;
        let pinned = self.pinned.as_ref().filter(|_| !self.overlays.contains(&Overlay::Ghost)).map(|_| &Overlay::Ghost);
        for &overlay in self.overlays.iter().chain(pinned).filter(|overlay| !shot.spec().overlays.contains(overlay)) {
            match overlay {
                // These show other times of the script's motion, which a performance has taken the place of.
                Overlay::Trails | Overlay::Onion | Overlay::Ghost if self.performance.is_some() => {}
                Overlay::Curves => {}
                Overlay::Trails => frame.strokes.extend(&self.background.trails),
                Overlay::Ghost => {
                    let earlier = self
                        .before()
                        .into_iter()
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
