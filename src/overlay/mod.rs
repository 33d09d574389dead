//! Lines drawn over a shot to show how it works: bones, targets, trails, the onion skin, the ghost and curves.

mod contours;
mod curves;
mod pointer;
mod rigging;

use glam::Quat;

use crate::base::{Lazy, Result};
use crate::frame::{Camera, Frame, Stroke};
use crate::scene::{BoundGuide, Overlay, Shot, ShotState, tip_trails};
pub use contours::ghost_strokes;
use contours::onion_strokes;
pub use curves::JointCurves;
pub use pointer::pointer_strokes;
use rigging::ActorOverlay;
pub use rigging::found_joint_strokes;

const MOST_TRAIL_DOTS: usize = 1000;

/// Draws a shot's frames with the overlays that it asks for.
pub struct Overlaid<'a> {
    shot: &'a Shot,
    curves: Lazy<JointCurves>,
}

impl<'a> Overlaid<'a> {
    pub fn new(shot: &'a Shot) -> Self {
        Self { shot, curves: Lazy::default() }
    }

    /// Through the shot's own camera.
    pub fn frame(&self, time: f64) -> Result<Frame> {
        let state = self.shot.state(time);
        self.frame_from(self.shot.camera(&state, time)?, state, time)
    }

    pub fn frame_from(&self, camera: Camera, state: ShotState, time: f64) -> Result<Frame> {
        let overlays = self.shot.spec().overlays.iter();
        let strokes =
            |state: &ShotState| overlays.flat_map(|&overlay| self.strokes(overlay, state, time, &camera)).collect();
        self.shot.frame(camera, state, time, strokes)
    }

    /// One overlay. Trails are not among them: a shot that asks for those has them as guides.
    pub fn strokes(&self, overlay: Overlay, state: &ShotState, time: f64, camera: &Camera) -> Vec<Stroke> {
        let shot = self.shot;
        let each_actor = |draw: &dyn Fn(&mut ActorOverlay)| {
            let mut strokes = Vec::new();
            for actor in shot.actors().keys().filter(|&actor| shot.actors()[actor].spec.visible.at(time)) {
                draw(&mut ActorOverlay { world: shot.world(), state, actor, time, strokes: &mut strokes });
            }
            strokes
        };
        match overlay {
            Overlay::Bones => each_actor(&|actor| actor.bones()),
            Overlay::Reach => each_actor(&|actor| actor.reach(camera.rotation)),
            Overlay::Targets => each_actor(&|actor| actor.targets()),
            Overlay::Contacts => each_actor(&|actor| actor.contacts()),
            Overlay::Trails => Vec::new(),
            Overlay::Onion => onion_strokes(shot, time, camera),
            Overlay::Ghost => shot.earlier.iter().flat_map(|earlier| ghost_strokes(earlier, time, camera)).collect(),
            Overlay::Curves => self.curves.get_or_make(|| JointCurves::new(shot, None)).strokes(shot, time, camera),
        }
    }
}

/// The trails overlay, for a shot that was built without it, with a dot for each frame.
pub fn trail_strokes(shot: &Shot) -> Result<Vec<Stroke>> {
    let state = shot.state(0.0);
    let mut strokes = Vec::new();
    for trail in BoundGuide::bind_all(tip_trails(shot.world()), shot.world())? {
        trail.draw(shot.world(), &state, 0.0, Quat::IDENTITY, &mut strokes);
        let Some(&line) = strokes.last() else { continue };
        let fps = shot.output().fps;
        let frames = (0..=(shot.duration() * fps) as u32).take(MOST_TRAIL_DOTS);
        strokes.extend(frames.map(|frame| Stroke {
            ends: [trail.trail_at(f64::from(frame) / fps); 2],
            width: 7.0,
            ..line
        }));
    }
    Ok(strokes)
}
