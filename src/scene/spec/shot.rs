//! A shot is a scene, and the pictures that are wanted of it.

use std::sync::Arc;

use glam::Vec3;

use super::actor::ActorSpec;
use super::camera::CameraSpec;
use super::finish::{FinishSpec, MOST_FINISH_REACH};
use super::guide::{Guide, Overlay};
use super::lighting::LightingSpec;
use super::rule::Rule;
use crate::base::{Color, Origin};
use crate::curve::Curve;
use crate::figure::EffectSpec;
use crate::frame::Style;
use crate::scene::ground::GroundSpec;
use crate::sim::Floor;

#[derive(Clone)]
pub struct ShotSpec {
    pub scene: SceneSpec,
    pub output: Output,
}

/// How a scene becomes pictures. Nothing that moves or is simulated depends on it.
#[derive(Clone)]
pub struct Output {
    pub size: [usize; 2],
    /// Whether a script or an option gave the size.
    pub is_size_chosen: bool,
    pub fps: f64,
    pub style: Style,
}

#[derive(Clone)]
pub struct SceneSpec {
    pub name: String,
    pub duration: Option<f64>,
    /// The shortest that it can be by default: the end of the last key or span outside any clip.
    pub least_duration: f64,
    /// The script's own frame rate, which sets how long a held frame is at any rate of output.
    pub own_fps: f64,
    pub looping: Option<bool>,
    pub poster: Option<f64>,
    pub background: Curve<Color>,
    /// Whether there is a shadow; by default, if there is a ground or a solid background to take it.
    pub shadow: Option<bool>,
    pub camera: CameraSpec,
    pub lighting: LightingSpec,
    pub finish: FinishSpec,
    pub actors: Vec<ActorSpec>,
    pub effects: Vec<EffectSpec>,
    pub gravity: Vec3,
    pub wind: Curve<Vec3>,
    pub ground: Option<GroundSpec>,
    pub guides: Vec<Guide>,
    pub overlays: Vec<Overlay>,
    /// Rules of `check` that do not apply.
    pub waived: Vec<Rule>,
    pub origin: Origin,
}

const DEFAULT_FPS: f64 = 25.0;

impl ShotSpec {
    /// A shot of one actor, with every default.
    pub fn of(name: String, actor: ActorSpec) -> Self {
        let scene = SceneSpec { actors: vec![actor], ..SceneSpec::new(name, Origin::default()) };
        Self { scene, output: Output::default() }
    }
}

impl Default for Output {
    fn default() -> Self {
        Self { size: [512; 2], is_size_chosen: false, fps: DEFAULT_FPS, style: Style::default() }
    }
}

impl Output {
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    /// In pixels.
    pub fn outline_width(&self) -> f32 {
        self.style.outline_width(self.size[0].min(self.size[1]))
    }

    /// The size of the picture when its longer side is `side`.
    pub fn size_within(&self, side: usize) -> [usize; 2] {
        let longer = self.size[0].max(self.size[1]);
        self.size.map(|own| (own * side / longer).max(1))
    }
}

impl SceneSpec {
    pub fn new(name: String, origin: Origin) -> Self {
        Self {
            name,
            duration: None,
            least_duration: 0.0,
            own_fps: DEFAULT_FPS,
            looping: None,
            poster: None,
            background: Curve::constant(Color::CLEAR),
            shadow: None,
            camera: CameraSpec::default(),
            lighting: LightingSpec::default(),
            finish: FinishSpec::NONE,
            actors: Vec::new(),
            effects: Vec::new(),
            gravity: Vec3::new(0.0, -9.81, 0.0),
            wind: Curve::constant(Vec3::ZERO),
            ground: None,
            guides: Vec::new(),
            overlays: Vec::new(),
            waived: Vec::new(),
            origin,
        }
    }

    /// Whether anything shows through the background at any time.
    pub fn has_clear_background(&self) -> bool {
        self.background.track().values().iter().any(|color| color.w < 1.0)
    }

    /// The share of the picture's shorter side that must stay clear on each side, for the finishes.
    pub fn finish_reach(&self, duration: f64) -> f32 {
        let of_actor = |actor: &ActorSpec| {
            actor.finish.reach(duration) + actor.stage().map_or(0.0, |stage| stage.moves.finish.reach(duration))
        };
        (self.finish.reach(duration) + self.actors.iter().map(of_actor).fold(0.0, f32::max)).min(MOST_FINISH_REACH)
    }

    /// Whether its actors are drawn differently for another camera: turned, smeared, or in another order.
    pub fn depends_on_view(&self) -> bool {
        let depends = |actor: &ActorSpec| {
            actor.billboard
                || actor.stage_role.is_some()
                || actor.finish.smear.is_some()
                || actor.finish.at(0.0).is_some()
        };
        self.finish.smear.is_some() || self.actors.iter().any(depends)
    }

    pub fn visible_ground(&self) -> Option<&GroundSpec> {
        self.ground.as_ref().filter(|ground| ground.visible)
    }

    pub fn has_shadow(&self) -> bool {
        self.shadow.unwrap_or(self.visible_ground().is_some() || !self.has_clear_background())
    }

    /// The ground as simulations see it.
    pub fn floor(&self) -> Option<Floor> {
        let ground = self.ground.clone()?;
        let Some(area) = ground.uneven_area() else { return Some(Floor::Level) };
        Some(Floor::Hills(Arc::new(move |x, z| ground.height(x, z)), area))
    }
}
