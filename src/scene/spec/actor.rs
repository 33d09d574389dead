//! A figure placed in a shot, with what it plays.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::driver::DriverSpec;
use super::finish::FinishSpec;
use super::hold::HoldSpec;
use super::ik::IkSpec;
use super::physics::{RagdollSpec, RigidSpec};
use crate::base::{Color, Origin, math};
use crate::curve::{Curve, Track};
use crate::figure::{EffectSpec, Figure, SpringSpec};
use crate::mesh::Skinning;
use crate::motion::posing::StoredPose;
use crate::motion::{BindContext, Layers, Source};
use crate::rig::JointId;

/// Changes to how some parts look.
#[derive(Clone)]
pub struct Appearance {
    /// In rising order.
    pub parts: Vec<usize>,
    pub visible: Curve<bool>,
    /// Takes the place of the materials' colors.
    pub color: Option<Curve<Color>>,
    /// Multiplies them.
    pub tint: Option<Curve<Color>>,
    pub sheen: f32,
    /// In a drawing, higher is nearer the viewer.
    pub order: Option<Curve<f32>>,
}

/// What a clip does with its actor beside posing it: it moves it as a whole, and sets things around it.
pub struct Stage {
    /// From the stage's space, in which the figure's portrait is one unit square about the origin, to the figure's.
    pub square: Affine3A,
    /// Its box moves the figure on the stage, about `pivot`. Its finish is the figure's alone.
    pub moves: ActorSpec,
    pub pivot: Vec3,
    /// What the camera takes in, unless the shot chooses a framing. With nothing, it is the whole figure and its props.
    pub shown: Vec<Shown>,
    pub is_for_chat: bool,
    /// Whether it has a place for words of the user's.
    pub has_words: bool,
    pub poster: f64,
}

#[derive(Clone)]
pub enum Shown {
    /// On the stage.
    Point(Vec3),
    /// With all below it.
    Joint(JointId),
    /// A head without what stands far out from it, such as long ears.
    Face,
}

#[derive(Clone)]
pub enum StageRole {
    Figure(Arc<Stage>),
    /// On the stage of this actor.
    Prop(Arc<ActorSpec>),
}

/// The place of a caption that is fixed in the picture. Its box is then in shares of the picture's shorter side.
#[derive(Clone, Copy)]
pub struct Pin {
    /// -1 for the bottom edge, 0 for the middle and 1 for the top.
    pub edge: f32,
    pub height: f32,
}

#[derive(Clone)]
pub struct ActorSpec {
    pub name: String,
    pub figure: Arc<Figure>,
    pub motion: Layers,
    /// From the preview's side file; they go over `motion`.
    pub poses: Vec<StoredPose>,
    /// What keys trigger when it is performed live.
    pub emotes: Vec<(String, Arc<dyn Source>)>,
    pub position: Curve<Vec3>,
    pub rotation: Curve<Quat>,
    /// Plain degrees about x, y and z, after `rotation`.
    pub angles: [Curve<f32>; 3],
    pub scale: Curve<Vec3>,
    pub flip: Curve<bool>,
    pub visible: Curve<bool>,
    pub appearances: Vec<Appearance>,
    pub in_place: bool,
    /// Whether it turns to face the camera, as captions do.
    pub billboard: bool,
    pub pin: Option<Pin>,
    pub stage_role: Option<StageRole>,
    pub finish: FinishSpec,
    pub skinning: Option<Skinning>,
    pub iks: Vec<IkSpec>,
    pub holds: Vec<HoldSpec>,
    pub drivers: Vec<DriverSpec>,
    /// Whether simulated things collide with it.
    pub is_solid: bool,
    /// Whether it is part of the ground.
    pub is_ground: bool,
    pub springs: Vec<SpringSpec>,
    pub wear: Vec<EffectSpec>,
    pub rigid: Option<RigidSpec>,
    pub ragdoll: Option<RagdollSpec>,
    pub origin: Origin,
}

impl ActorSpec {
    pub fn new(name: String, figure: Arc<Figure>, origin: Origin) -> Self {
        Self {
            name,
            motion: Layers::default(),
            poses: Vec::new(),
            emotes: Vec::new(),
            position: Curve::constant(Vec3::ZERO),
            rotation: Curve::constant(Quat::IDENTITY),
            angles: [0.0; 3].map(Curve::constant),
            scale: Curve::constant(Vec3::ONE),
            flip: Curve::constant(false),
            visible: Curve::constant(true),
            appearances: Vec::new(),
            in_place: false,
            billboard: false,
            pin: None,
            stage_role: None,
            finish: FinishSpec::NONE,
            skinning: None,
            iks: Vec::new(),
            holds: Vec::new(),
            drivers: Vec::new(),
            is_solid: true,
            is_ground: false,
            springs: figure.springs.clone(),
            wear: figure.wear.clone(),
            rigid: None,
            ragdoll: None,
            figure,
            origin,
        }
    }

    pub fn turn(&self, time: f64) -> Quat {
        let angles = Vec3::from([0, 1, 2].map(|axis| self.angles[axis].at(time)));
        (math::from_degrees(angles) * self.rotation.at(time)).normalize()
    }

    /// The actor's box in the shot.
    pub fn placement(&self, time: f64) -> Affine3A {
        let own = self.own_box(time);
        match &self.stage_role {
            None => own,
            Some(StageRole::Figure(stage)) => {
                let pivot = Affine3A::from_translation(stage.pivot);
                own * stage.square * pivot * stage.moves.own_box(time) * (stage.square * pivot).inverse()
            }
            Some(StageRole::Prop(figure)) => figure.stage_placement(time) * own,
        }
    }

    /// From its stage's space to the shot's.
    pub fn stage_placement(&self, time: f64) -> Affine3A {
        self.own_box(time) * self.stage().map_or(Affine3A::IDENTITY, |stage| stage.square)
    }

    /// The stage that it is the figure of.
    pub fn stage(&self) -> Option<&Stage> {
        if let Some(StageRole::Figure(stage)) = &self.stage_role { Some(stage) } else { None }
    }

    /// The stage that it is on, if the camera shows only part of that.
    pub fn cropped_stage(&self) -> Option<&Stage> {
        let figure = if let Some(StageRole::Prop(figure)) = &self.stage_role { figure } else { self };
        figure.stage().filter(|stage| !stage.shown.is_empty())
    }

    /// Whether it is a caption or a prop on a stage, which no rule of bodies is about.
    pub fn is_decoration(&self) -> bool {
        self.pin.is_some() || matches!(self.stage_role, Some(StageRole::Prop(_)))
    }

    pub fn is_visible(&self, time: f64) -> bool {
        self.visible.at(time)
            && match &self.stage_role {
                None => true,
                Some(StageRole::Figure(stage)) => stage.moves.visible.at(time),
                Some(StageRole::Prop(figure)) => figure.visible.at(time),
            }
    }

    /// The box as its own fields have it.
    fn own_box(&self, time: f64) -> Affine3A {
        let mirror = if self.flip.at(time) { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
        Affine3A::from_scale_rotation_translation(self.scale.at(time) * mirror, self.turn(time), self.position.at(time))
    }

    /// For its figure, on level ground.
    pub fn bind_context(&self, fps: f64) -> BindContext {
        BindContext { figure: Some(self.figure.clone()), ..BindContext::new(self.figure.rig.clone(), fps) }
    }

    /// Whether its figure has all that its motion and emotes move.
    pub fn can_play(&self) -> bool {
        let context = self.bind_context(1.0);
        self.motion.bind(&context).is_ok() && self.emotes.iter().all(|(_, emote)| emote.bind(&context).is_ok())
    }

    pub fn appearances_of(&self, part: usize) -> impl Iterator<Item = &Appearance> {
        self.appearances.iter().filter(move |appearance| appearance.covers(part))
    }

    pub fn hides(&self, part: usize, time: f64) -> bool {
        self.appearances_of(part).any(|appearance| !appearance.visible.at(time))
    }

    /// Its scale at its largest.
    pub fn steady_scale(&self) -> f32 {
        let largest = self.scale.track().values().iter().map(|scale| scale.y.abs()).fold(0.0, f32::max);
        if largest > 1e-6 { largest } else { 1.0 }
    }

    /// Whether physics has taken it over.
    pub fn is_loose(&self, time: f64) -> bool {
        self.rigid.as_ref().is_some_and(|rigid| time >= rigid.start)
            || self.ragdoll.is_some_and(|ragdoll| time > ragdoll.start)
    }

    /// The parts that are hidden from start to end, in order.
    pub fn parts_left_out(&self) -> Vec<usize> {
        let never_shows =
            |appearance: &&Appearance| appearance.visible.track().is_constant() && !appearance.visible.at(0.0);
        let parts = self.appearances.iter().filter(never_shows).flat_map(|appearance| &appearance.parts);
        BTreeSet::from_iter(parts.copied()).into_iter().collect()
    }

    /// Those of the parts that show, in the shot as it starts.
    pub fn triangles_at_rest(&self) -> Vec<[Vec3; 3]> {
        let skeleton = &self.figure.rig.skeleton;
        let joints = skeleton.matrices(skeleton.rest());
        let placement = self.placement(0.0);
        let mut triangles = Vec::new();
        for (_, part) in self.figure.parts.iter().enumerate().filter(|(index, _)| !self.hides(*index, 0.0)) {
            let vertices = part.carried_vertices(skeleton, &joints);
            let corner = |vertex: u32| placement.transform_point3(vertices[vertex as usize].0);
            triangles.extend(part.mesh.triangles.iter().map(|corners| corners.map(corner)));
        }
        triangles
    }

    /// The curves that place the actor's box.
    pub fn box_tracks(&self) -> impl Iterator<Item = &Track> {
        let own =
            [self.position.track(), self.rotation.track(), self.scale.track(), self.flip.track(), self.visible.track()];
        own.into_iter().chain(self.angles.iter().map(Curve::track))
    }
}

impl Appearance {
    pub fn covers(&self, part: usize) -> bool {
        self.parts.binary_search(&part).is_ok()
    }

    /// One that changes nothing yet.
    pub fn of(mut parts: Vec<usize>) -> Self {
        parts.sort_unstable();
        Self { parts, visible: Curve::constant(true), color: None, tint: None, sheen: 0.0, order: None }
    }

    pub fn hidden(parts: Vec<usize>) -> Self {
        Self { visible: Curve::constant(false), ..Self::of(parts) }
    }
}
