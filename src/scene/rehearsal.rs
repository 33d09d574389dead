//! What working on a shot asks of it beyond its frames: another motion for an actor, and overlays that come and go.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Actor, Camera, Lens, Moment, Overlay, Shot, Stroke};
use crate::motion::{Layer, Motion, Source, Stage};

impl Shot {
    /// The shot at a time, with one actor playing something else. Its IK and holds still apply; springs do not.
    pub fn moment_with(&self, actor: usize, motion: Arc<dyn Motion>, time: f64) -> Moment {
        let recast = |(index, own): (usize, &Actor)| Actor {
            spec: own.spec.clone(),
            motion: if index == actor { motion.clone() } else { own.motion.clone() },
        };
        let bodies = self.stagehand.bodies(&self.actors, time);
        self.stagehand.staged(&self.actors.iter().enumerate().map(recast).collect::<Vec<_>>(), time, &bodies)
    }

    /// A stage on which to bind more motion for an actor, on level ground.
    pub fn stage_for(&self, actor: usize) -> Stage {
        let rig = self.actors[actor].spec.figure.rig.clone();
        Stage { rig, fps: self.spec.own_fps, period: None, terrain: None, mirror: false }
    }

    /// When each of an actor's layers starts and stops.
    pub fn layer_spans(&self, actor: usize) -> Vec<[f64; 2]> {
        let span = |layer: &Layer| {
            let timing = layer.source.bind(&self.stage_for(actor)).ok().map(|motion| motion.timing());
            let ending = timing.filter(|timing| !timing.endless && timing.duration > 0.0);
            [layer.start, layer.stop.or(ending.map(|timing| layer.start + timing.duration)).unwrap_or(self.duration())]
        };
        self.actors[actor].spec.motion.layers.iter().map(span).collect()
    }

    /// Trails are not here: they are traced once, by [`Self::trail_strokes`].
    pub fn overlay(&self, overlay: Overlay, moment: &Moment, time: f64, camera: &Camera) -> Vec<Stroke> {
        match overlay {
            Overlay::Onion => self.onion_strokes(time, camera),
            Overlay::Ghost => self.earlier.iter().flat_map(|earlier| earlier.ghost_strokes(time, camera)).collect(),
            Overlay::Curves => self.graph_strokes(time, camera),
            _ => self.overlay_strokes(overlay, moment, time, camera.rotation),
        }
    }
}

impl Camera {
    /// The direction of the line of sight through a point.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        match self.lens {
            Lens::Perspective(_) => (point - self.eye).normalize_or_zero(),
            Lens::Orthographic(_) => self.rotation * Vec3::NEG_Z,
        }
    }

    /// The point that [`Self::project`] puts at `seen`, as deep in the picture as `beside`.
    pub fn unproject(&self, seen: Vec2, beside: Vec3) -> Vec3 {
        let depth = (self.rotation.conjugate() * (beside - self.eye)).z;
        let scale = match self.lens {
            Lens::Perspective(slope) => slope * -depth,
            Lens::Orthographic(half) => half,
        };
        self.eye + self.rotation * (seen * scale).extend(depth)
    }
}
