//! A figure placed in a shot, with what it plays.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{ConstraintSpec, EffectSpec, Figure, HoldSpec, Item, ItemKind, RagdollSpec, RigidSpec, SpringSpec};
use crate::base::{Color, Origin, Result, math, noise};
use crate::curve::{Curve, Track};
use crate::mesh::{Part, Skinning};
use crate::motion::posing::{self, StoredPose};
use crate::motion::{Layers, Motion, Source, Stage};
use crate::rig::{Pose, Rig, Socket, Travel};

/// Changes to how some parts look.
#[derive(Clone)]
pub struct PartLook {
    pub parts: Vec<usize>,
    pub visible: Curve<bool>,
    /// Takes the place of the materials' colours.
    pub color: Option<Curve<Color>>,
    /// Multiplies them.
    pub tint: Option<Curve<Color>>,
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
    pub looks: Vec<PartLook>,
    pub in_place: bool,
    /// Whether it turns to face the camera, as captions do.
    pub billboard: bool,
    pub skinning: Option<Skinning>,
    pub constraints: Vec<ConstraintSpec>,
    pub holds: Vec<HoldSpec>,
    /// Whether simulated things collide with it.
    pub is_solid: bool,
    pub springs: Vec<SpringSpec>,
    pub wear: Vec<EffectSpec>,
    pub rigid: Option<RigidSpec>,
    pub ragdoll: Option<RagdollSpec>,
    pub origin: Origin,
}

pub struct Actor {
    pub spec: ActorSpec,
    pub motion: Arc<dyn Motion>,
}

/// An actor at one time.
#[derive(Clone)]
pub struct Posed {
    pub pose: Pose,
    /// From figure space to the shot's, squash aside.
    pub placement: Affine3A,
}

const BLINK_SECONDS: f64 = 0.2;
/// One blink falls somewhere in the first half of each span of this many seconds.
const BLINK_SPAN: f64 = 3.2;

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
            looks: Vec::new(),
            in_place: false,
            billboard: false,
            skinning: None,
            constraints: Vec::new(),
            holds: Vec::new(),
            is_solid: true,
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
        let mirror = if self.flip.at(time) { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
        Affine3A::from_scale_rotation_translation(self.scale.at(time) * mirror, self.turn(time), self.position.at(time))
    }

    /// Whether physics has taken it over.
    pub fn is_loose(&self, time: f64) -> bool {
        self.rigid.as_ref().is_some_and(|rigid| time >= rigid.start)
            || self.ragdoll.is_some_and(|ragdoll| time > ragdoll.start)
    }

    /// The curves that place the actor's box.
    pub fn box_tracks(&self) -> impl Iterator<Item = &Track> {
        let own =
            [self.position.track(), self.rotation.track(), self.scale.track(), self.flip.track(), self.visible.track()];
        own.into_iter().chain(self.angles.iter().map(Curve::track))
    }

    pub fn bind(self, stage: &Stage) -> Result<Actor> {
        let motion = match &self.motion {
            Layers { bottom: Some(only), layers } if layers.is_empty() => only.bind(stage),
            stack => stack.bind(stage),
        };
        let motion = motion.and_then(|motion| posing::through(&self.poses, motion, stage));
        Ok(Actor { motion: motion.map_err(|error| error.at(&self.origin))?, spec: self })
    }
}

impl Actor {
    pub fn rig(&self) -> &Rig {
        &self.spec.figure.rig
    }

    /// The actor before IK and holds. It does not blink across `end`, so that a loop has no seam.
    pub fn posed(&self, time: f64, end: f64) -> Posed {
        let mut pose = self.motion.pose(time);
        self.rig().settle(&mut pose);
        if let Some(dial) = self.spec.figure.blink {
            pose.dials[dial] = pose.dials[dial].max(self.blink(time, end));
        }
        let Travel { position, heading } = pose.travel;
        let carried = match self.spec.in_place {
            true => Affine3A::IDENTITY,
            false => Affine3A::from_rotation_translation(Quat::from_rotation_y(heading), position),
        };
        Posed { pose, placement: self.spec.placement(time) * carried }
    }

    fn blink(&self, time: f64, end: f64) -> f32 {
        let seed = self.spec.name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        let span = (time / BLINK_SPAN).floor();
        let start = (span + 0.25 + 0.25 * noise::random(seed, span as i64)) * BLINK_SPAN;
        let share = ((time - start) / BLINK_SECONDS) as f32;
        if start < end && start + BLINK_SECONDS > end {
            0.0
        } else {
            math::smoothstep(share * 3.0).min(math::smoothstep((1.0 - share) * 2.2))
        }
    }

    /// The parts that show at a time, deformed. `parts` are the figure's, or its hull.
    pub fn items(&self, posed: &Posed, time: f64, parts: &[Part], with_normals: bool) -> Vec<Item> {
        let (spec, figure) = (&self.spec, &self.spec.figure);
        if !spec.visible.at(time) {
            return Vec::new();
        }
        let matrices = figure.skin_matrices(&posed.pose, &posed.joints(self.rig()));
        let placement = posed.to_shot();
        let item = |(index, part): (usize, &Part)| {
            let looks = || spec.looks.iter().filter(move |look| look.parts.contains(&index));
            let tint =
                looks().filter_map(|look| look.tint.as_ref()).fold(Vec4::ONE, |tint, curve| tint * curve.at(time).0);
            if !figure.shows(index, &posed.pose.dials) || looks().any(|look| !look.visible.at(time)) || tint.w <= 0.0 {
                return None;
            }
            let skinning = spec.skinning.unwrap_or(part.skinning);
            Some(Item {
                mesh: part.mesh.clone(),
                vertices: part.deform(&matrices, &posed.pose.dials, &placement, skinning, with_normals),
                mirrored: part.is_mirrored(&matrices, &placement),
                partly_mirrored: part.is_partly_mirrored(&matrices),
                color: looks().filter_map(|look| look.color.as_ref()).next_back().map(|color| color.at(time)),
                tint,
                kind: if figure.flat { ItemKind::Drawing(placement.translation.into()) } else { ItemKind::Solid },
            })
        };
        parts.iter().enumerate().filter_map(item).collect()
    }
}

impl Posed {
    /// From figure space to the shot's.
    pub fn to_shot(&self) -> Affine3A {
        if self.pose.body.squash == 0.0 {
            self.placement
        } else {
            self.placement * Affine3A::from_scale(self.pose.body.scale())
        }
    }

    /// Every joint in figure space.
    pub fn joints(&self, rig: &Rig) -> Vec<Affine3A> {
        rig.skeleton.matrices(&self.pose.joints)
    }

    /// A joint's position in the shot.
    pub fn position(&self, rig: &Rig, joint: usize) -> Vec3 {
        self.to_shot().transform_point3(rig.skeleton.position(&self.pose.joints, joint))
    }

    /// A socket in the shot, with the actor's own scale and none from squash or from joints.
    pub fn socket(&self, rig: &Rig, socket: &Socket) -> Affine3A {
        let position = rig.socket_position(&self.pose.joints, socket) * self.pose.body.scale();
        let rotation = rig.skeleton.rotation(&self.pose.joints, socket.joint) * socket.local.rotation;
        self.placement * Affine3A::from_rotation_translation(rotation, position)
    }
}
