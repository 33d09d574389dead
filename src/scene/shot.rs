//! A shot: a scene that is built once, framed for an output, and then drawn at any time.

use std::sync::Arc;

use glam::Vec3;

use super::actor::{Actor, ActorSlice};
use super::analysis::{Analysis, Composition};
use super::camera::fit_canvas;
use super::contents::Scene;
use super::drawing_order::{Earlier, draw_things, smear_time};
use super::effects::Effect;
use super::pixel_hold::{Beat, Beats, PixelHold};
use super::spec::{Framing, Output, SceneSpec, ShotSpec};
use super::state::ShotState;
use super::timeline::Timeline;
use super::world::World;
use crate::base::{Error, Lazy, Result, limits};
use crate::frame::{Camera, Frame, Shading, Stroke, Style};

pub struct Shot {
    scene: Arc<Scene>,
    /// Made when first needed, since sampling joints needs no camera.
    analysis: Arc<Lazy<Result<Analysis>>>,
    output: Output,
    composition: Lazy<Result<Composition>>,
    /// Only the pixel style asks for them.
    beats: Lazy<Beats>,
    /// The version before the last save, for the ghost overlay.
    pub earlier: Option<Box<Shot>>,
}

impl Shot {
    pub fn new(ShotSpec { scene, mut output }: ShotSpec) -> Result<Self> {
        let origin = scene.origin.clone();
        if scene.camera.framing == Framing::Canvas {
            fit_canvas(&scene, &mut output).map_err(|error| error.at(&scene.camera.origin).at(&origin))?;
        }
        output.style.is_for_chat =
            scene.actors.iter().any(|actor| actor.stage().is_some_and(|stage| stage.is_for_chat));
        let scene = limits::check_picture(output.size[0], output.size[1]).and_then(|()| Scene::new(scene));
        let scene = Arc::new(scene.map_err(|error| error.at(&origin))?);
        Ok(Self {
            scene,
            analysis: Arc::default(),
            output,
            composition: Lazy::default(),
            beats: Lazy::default(),
            earlier: None,
        })
    }

    /// The same scene for another output. Nothing is simulated or analysed again.
    pub fn with_output(&self, output: Output) -> Self {
        let Self { scene, analysis, .. } = self;
        Self {
            scene: scene.clone(),
            analysis: analysis.clone(),
            output,
            composition: Lazy::default(),
            beats: Lazy::default(),
            earlier: None,
        }
    }

    /// Frames it as an earlier version was framed, which is quicker and keeps the camera still under an edit.
    pub fn frame_as(&mut self, earlier: &Self) {
        let counts = |shot: &Self| [shot.actors().len(), shot.effects().len(), shot.spec().camera.cuts.len()];
        if counts(earlier) == counts(self) {
            self.analysis = earlier.analysis.clone();
        }
    }

    /// Its description, from which to build a changed shot.
    pub fn to_spec(&self) -> ShotSpec {
        ShotSpec { scene: self.spec().clone(), output: self.output.clone() }
    }

    pub fn world(&self) -> &World {
        &self.scene.world
    }

    pub fn spec(&self) -> &SceneSpec {
        &self.world().spec
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    pub fn name(&self) -> &str {
        &self.spec().name
    }

    pub fn duration(&self) -> f64 {
        self.world().duration
    }

    pub fn actors(&self) -> &ActorSlice<Actor> {
        &self.world().actors
    }

    pub fn effects(&self) -> &[Effect] {
        &self.scene.effects
    }

    pub fn state(&self, time: f64) -> ShotState {
        self.world().state(time)
    }

    fn placed(&self, error: &Error) -> Error {
        error.clone().at(&self.spec().camera.origin).at(&self.spec().origin)
    }

    pub fn analysis(&self) -> Result<&Analysis> {
        self.analysis.get_or_make(|| Analysis::new(&self.scene)).as_ref().map_err(|error| self.placed(error))
    }

    /// Call it before drawing frames in parallel, or every thread would make it.
    pub fn composition(&self) -> Result<&Composition> {
        let make = || Composition::new(&self.scene, self.analysis()?, &self.output);
        self.composition.get_or_make(make).as_ref().map_err(|error| self.placed(error))
    }

    /// Whether the model's file says that the clip which this shot is named after repeats.
    pub fn plays_declared_loop(&self, actor: &Actor) -> bool {
        actor.spec.figure.loops.iter().any(|name| name == self.name())
    }

    pub fn timeline(&self, fps: f64) -> Result<Timeline> {
        let closed = self.spec().looping == Some(true) || self.composition()?.closes;
        Timeline::new(self.duration(), fps, closed)
    }

    /// Where the camera has been carried by what it follows.
    pub fn followed(&self, state: &ShotState, time: f64) -> Result<Vec3> {
        Ok(self.analysis()?.followed(self.world(), state, time))
    }

    pub fn camera(&self, state: &ShotState, time: f64) -> Result<Camera> {
        Ok(self.composition()?.camera(self.world(), self.analysis()?, state, time))
    }

    /// What a camera sees of a state. `overlays` gives lines to draw with the shot's own guides.
    pub fn frame(
        &self,
        camera: Camera,
        mut state: ShotState,
        time: f64,
        overlays: impl FnOnce(&ShotState) -> Vec<Stroke>,
    ) -> Result<Frame> {
        let world = self.world();
        let composition = self.composition()?;
        let items = Vec::from_iter(composition.floor(world, self.analysis()?, &state, time));
        let earlier = self.smeared_from(&state, time, camera)?;
        world.face_camera(&mut state, time, camera.rotation);
        composition.pin_captions(world, &camera, time, &mut state);
        let mut strokes = self.scene.guide_strokes(&state, time, camera.rotation);
        strokes.extend(overlays(&state));
        let shadow = world.spec.has_shadow().then(|| self.output.style.shadow.unwrap_or(Style::SHADOW));
        let mut frame = Frame {
            items,
            strokes,
            camera,
            background: world.spec.background.at(time),
            style: Style { shadow, ..world.spec.lighting.lit(&self.output.style, time) },
            layers: Vec::new(),
            finish: world.spec.finish.at(time),
        };
        let hold =
            (frame.style.shading == Shading::Pixel).then(|| self.pixel_hold(&state, time, camera)).transpose()?;
        draw_things(&self.scene, &state, time, earlier, hold.as_ref(), &mut frame);
        Ok(frame)
    }

    fn focus(&self, state: &ShotState, time: f64) -> Result<Vec3> {
        Ok(self.composition()?.focus(self.world(), self.analysis()?, state, time))
    }

    fn beat(&self, time: f64) -> Result<Beat> {
        let state = self.state(time);
        let joints = |(actor, posed): (&Actor, _)| actor.look(posed, time, false).placed_joints();
        let joints = self.actors().iter().zip(&state.actors).map(joints).collect();
        Ok(Beat { focus: self.focus(&state, time)?, joints })
    }

    fn pixel_hold(&self, state: &ShotState, time: f64, camera: Camera) -> Result<PixelHold<'_>> {
        Ok(PixelHold {
            camera,
            focus: self.focus(state, time)?,
            beats: self.beats.get_or_make(|| Beats::new(self.duration())).until(time, |time| self.beat(time))?,
            half_height: self.output.size[1] as f32 / 2.0,
        })
    }

    fn smeared_from(&self, state: &ShotState, time: f64, camera: Camera) -> Result<Option<Earlier>> {
        let loops = self.spec().looping == Some(true) || self.composition()?.closes;
        let Some(then) = smear_time(&self.scene, time, loops) else { return Ok(None) };
        let mut earlier = self.state(then);
        let carried = self.followed(state, time)? - self.followed(&earlier, then)?;
        self.world().face_camera(&mut earlier, then, camera.rotation);
        Ok(Some(Earlier { state: earlier, time: then, carried }))
    }
}
