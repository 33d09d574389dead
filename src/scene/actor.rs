//! An actor with its motion bound to its figure, and its state at one time.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use super::ground::GroundSpec;
use super::look::Look;
use super::pixel_hold::PixelHold;
use super::spec::{ActorSpec, DriverSpec};
use crate::base::{Lazy, Result, math, noise, typed_index};
use crate::figure::{FaceControl, JointCollider, Planes};
use crate::frame::Item;
use crate::mesh::Part;
use crate::motion::{BindContext, Footing, FootingSample, Layers, Mark, Motion, Source, posing};
use crate::rig::{JointId, PerDial, PerJoint, PerLimb, Pose, Rig, Socket, Transform, Travel};
use crate::sim::Solid;

typed_index!("actor of a shot", ActorId, PerActor, ActorSlice);

impl ActorId {
    /// The actor that a shot lists first.
    pub const FIRST: Self = Self(0);
}

/// One joint of one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActorJoint {
    pub actor: ActorId,
    pub joint: JointId,
}

pub struct Actor {
    pub spec: ActorSpec,
    pub motion: Arc<dyn Motion>,
    /// What fits its motion to uneven ground, if that does not find its own way.
    footing: Option<Footing>,
    /// How a drawn humanoid shows what it does toward the viewer.
    planes: Planes,
    /// Nothing if it leaves no part out, and so shares its figure's.
    own_colliders: Lazy<Option<Vec<JointCollider>>>,
}

/// An actor at one time.
#[derive(Clone)]
pub struct ActorState {
    pub pose: Pose,
    /// From figure space to the shot's, squash aside.
    pub placement: Affine3A,
    /// Whether it is a ragdoll by now, and so beyond IK and holds.
    pub is_limp: bool,
}

/// Samples a second at which feet are fitted to the ground, and the most in a shot.
const FOOTING_RATE: f64 = 120.0;
const MOST_FOOTING_STEPS: f64 = 60_000.0;
const BLINK_SECONDS: f64 = 0.2;
/// One blink falls somewhere in the first half of each span of this many seconds.
const BLINK_SPAN: f64 = 3.2;

impl Actor {
    pub fn new(spec: ActorSpec, context: &BindContext) -> Result<Self> {
        let bind = |context: &BindContext| match &spec.motion {
            Layers { bottom: Some(only), layers } if layers.is_empty() => only.bind(context),
            stack => stack.bind(context),
        };
        let mut motion = bind(context);
        // Where any part was made for level ground, all is played on that and then fitted as one.
        if context.terrain.is_some() && motion.as_ref().is_ok_and(|motion| motion.scope().is_level) {
            motion = bind(&BindContext { terrain: None, ..context.clone() });
        }
        let motion = motion.and_then(|motion| posing::through(&spec.poses, motion, context));
        let motion = motion.map_err(|error| error.at(&spec.origin))?;
        let drawn_humanoid = context.rig.roles.as_ref().filter(|_| spec.figure.is_flat());
        let planes = drawn_humanoid.map(|roles| Planes::of(&context.rig, roles, &*motion)).unwrap_or_default();
        Ok(Self { motion, footing: None, planes, spec, own_colliders: Lazy::default() })
    }

    /// Puts the feet of a motion that was made for level ground on an uneven one, up to the time `end`.
    pub fn follow(&mut self, ground: &GroundSpec, end: f64) {
        if ground.uneven_area().is_none() || !self.motion.scope().is_level || self.rig().legs().next().is_none() {
            return;
        }
        // Where its steps fall is then not known before the shot is evaluated.
        if self.spec.drivers.iter().any(DriverSpec::sets_own_time) {
            return;
        }
        let steps = (end * FOOTING_RATE).ceil().clamp(1.0, MOST_FOOTING_STEPS);
        let step = (end / steps).max(1e-3);
        let sample = |index: usize| {
            let state = self.posed(index as f64 * step, end);
            FootingSample::new(self.rig(), &state.pose, state.placement)
        };
        let samples: Vec<FootingSample> = (0..=steps as usize).into_par_iter().map(sample).collect();
        self.footing = Some(Footing::new(self.rig(), &samples, step, &|x, z| ground.height(x, z)));
    }

    pub fn rig(&self) -> &Rig {
        &self.spec.figure.rig
    }

    /// Its keys, jumps and events up to `end`, in time order.
    pub fn marks(&self, end: f64) -> Vec<Mark> {
        let mut marks = self.motion.marks(end);
        marks.extend(self.spec.box_tracks().flat_map(Mark::of_track));
        marks.extend(self.spec.stage().iter().flat_map(|stage| stage.moves.box_tracks()).flat_map(Mark::of_track));
        for ik in &self.spec.iks {
            let points = ik.target.iter().chain(&ik.pole).chain(ik.through()).map(|point| point.offset.track());
            marks.extend(points.chain([ik.weight.track()]).flat_map(Mark::of_track));
        }
        for driver in &self.spec.drivers {
            marks.extend(Mark::of_track(driver.weight.track()).chain(driver.span.jumps()));
        }
        marks.sort_by(|a, b| a.time.total_cmp(&b.time));
        marks.dedup_by(|a, b| a.kind == b.kind && (a.time - b.time).abs() < 1e-6);
        marks
    }

    /// The actor as its own motion has it, before anything in the shot acts on it.
    pub fn posed(&self, time: f64, end: f64) -> ActorState {
        self.in_pose(self.motion.pose(time), time, end)
    }

    /// Solves the pose's contacts, and places it. It does not blink across `end`, so that a loop has no seam.
    pub fn in_pose(&self, mut pose: Pose, time: f64, end: f64) -> ActorState {
        self.rig().settle(&mut pose);
        if let Some(footing) = &self.footing {
            footing.apply(self.rig(), &mut pose, time);
        }
        if let Some(dial) = self.spec.figure.blink {
            pose.dials[dial] = pose.dials[dial].max(self.blink(time, end));
        }
        FaceControl::apply_all(&self.spec.figure.face, &mut pose);
        let placement = self.spec.placement(time) * self.carried(&pose);
        ActorState { pose, placement, is_limp: false }
    }

    /// Where root motion has taken the figure within the actor's box.
    pub fn carried(&self, pose: &Pose) -> Affine3A {
        if self.spec.in_place { Affine3A::IDENTITY } else { pose.travel.matrix() }
    }

    pub(super) fn look<'a>(&'a self, posed: &'a ActorState, time: f64, with_normals: bool) -> Look<'a> {
        let to_shot = match self.unturned_placement(posed) {
            Some(placement) => placement * Affine3A::from_scale(posed.pose.body.scale()),
            None => posed.to_shot(),
        };
        Look::new(&self.spec, &posed.pose, self.planes, to_shot, time, with_normals)
    }

    /// A drawn humanoid keeps facing the viewer whichever way it walks, or it would be seen edge on.
    fn unturned_placement(&self, posed: &ActorState) -> Option<Affine3A> {
        let is_turned = posed.pose.travel.heading != 0.0 && !self.spec.in_place && !self.spec.billboard;
        let is_drawn_humanoid = self.spec.figure.is_flat() && self.rig().roles.is_some();
        (is_turned && is_drawn_humanoid)
            .then(|| posed.placement * Affine3A::from_rotation_y(-posed.pose.travel.heading))
    }

    /// The parts that show at a time, deformed. `parts` are the figure's, or its hull.
    pub fn items(&self, posed: &ActorState, time: f64, parts: &[Part], with_normals: bool) -> Vec<Item> {
        self.look(posed, time, with_normals).shown(parts).map(|(_, item)| item).collect()
    }

    /// What a frame draws of it.
    pub fn draw(&self, posed: &ActorState, time: f64, hold: Option<(&PixelHold, usize)>) -> Vec<Item> {
        let items = self.look(posed, time, true).held(hold).draw();
        match self.spec.figure.drawing.as_ref().and_then(|drawing| drawing.pixel_grid) {
            Some(grid) => {
                let placement = self.unturned_placement(posed).unwrap_or(posed.placement);
                items.into_iter().map(|item| grid.redraw(item, &placement)).collect()
            }
            None => items,
        }
    }

    /// About the outermost points of its surface.
    pub fn hull_points(&self, posed: &ActorState, time: f64) -> Vec<Vec3> {
        self.items(posed, time, self.spec.figure.hull(), false).iter().flat_map(Item::points).collect()
    }

    /// Those of its body, part by part, without what a model holds or wears.
    pub fn body_hull(&self, posed: &ActorState, time: f64) -> Vec<(usize, Item)> {
        let figure = &self.spec.figure;
        let look = self.look(posed, time, false);
        look.shown(figure.hull()).filter(|(part, _)| !figure.accessories.contains(part)).collect()
    }

    /// Those that a joint carries, itself or by the joints under it.
    pub fn hull_points_under(&self, joint: JointId, posed: &ActorState, time: f64) -> Vec<Vec3> {
        let hull = self.spec.figure.hull();
        let is_below = |carrier: JointId| self.rig().skeleton.lineage(carrier).any(|above| above == joint);
        let look = self.look(posed, time, false);
        let carried = |(part, item): (usize, Item)| {
            let carriers = hull[part].main_joints().into_iter().zip(item.vertices.positions);
            carriers.filter(|(carrier, _)| is_below(*carrier)).map(|(_, point)| Vec3::from(point))
        };
        look.shown(hull).flat_map(carried).collect()
    }

    /// Its figure's colliders, fitted to the parts that ever show.
    pub fn colliders(&self) -> &[JointCollider] {
        let own = self.own_colliders.get_or_make(|| {
            let left_out = self.spec.parts_left_out();
            (!left_out.is_empty()).then(|| self.spec.figure.colliders_without(&left_out))
        });
        own.as_deref().unwrap_or_else(|| self.spec.figure.colliders())
    }

    /// Its colliders in the shot, in a fixed order; `None` while one is hidden. A caption or a ghost has none.
    pub fn solids(&self, posed: &ActorState, time: f64) -> Vec<Option<Solid>> {
        if !self.spec.is_solid || self.spec.billboard {
            return Vec::new();
        }
        let shows = |collider: &JointCollider| {
            let is_hidden =
                !collider.parts.is_empty() && collider.parts.iter().all(|&part| self.spec.hides(part, time));
            self.spec.visible.at(time) && !is_hidden
        };
        let colliders = self.placed_colliders(posed).zip(self.colliders());
        colliders.map(|(solid, collider)| shows(collider).then_some(solid)).collect()
    }

    pub fn placed_colliders(&self, posed: &ActorState) -> impl Iterator<Item = Solid> {
        let joints = posed.joints(self.rig());
        let to_shot = posed.to_shot();
        let placed = move |collider: &JointCollider| Solid {
            place: to_shot * joints[collider.joint] * collider.solid.place,
            ..collider.solid
        };
        self.colliders().iter().map(placed)
    }

    /// Its placement in parts. One that is scaled to nothing has lost its rotation, which its keys still have.
    pub fn split_placement(&self, posed: &ActorState, time: f64) -> Transform {
        let mut parts = Transform::nearest(&posed.placement);
        if posed.placement.matrix3.determinant().abs() < 1e-24 {
            let heading = if self.spec.in_place { 0.0 } else { posed.pose.travel.heading };
            parts.rotation = self.spec.turn(time) * Quat::from_rotation_y(heading);
        }
        parts
    }

    /// Its placement with no flip and one steady scale.
    pub fn steady_placement(&self, posed: &ActorState, time: f64) -> Affine3A {
        Transform { scale: Vec3::splat(self.spec.steady_scale()), ..self.split_placement(posed, time) }.matrix()
    }

    /// How far its eyes are shut by themselves.
    pub fn blink(&self, time: f64, end: f64) -> f32 {
        let seed = noise::seed_of(&self.spec.name);
        let span = (time / BLINK_SPAN).floor();
        let start = (span + 0.25 + 0.25 * noise::random(seed, span as i64)) * BLINK_SPAN;
        let share = ((time - start) / BLINK_SECONDS) as f32;
        if start < end && start + BLINK_SECONDS > end {
            0.0
        } else {
            math::smoothstep(share * 3.0).min(math::smoothstep((1.0 - share) * 2.2))
        }
    }
}

impl ActorState {
    /// Holds an actor's place in a list until it has been posed.
    pub fn unposed() -> Self {
        let pose = Pose {
            joints: PerJoint::new(),
            limbs: PerLimb::new(),
            body: Default::default(),
            dials: PerDial::new(),
            travel: Travel::default(),
        };
        Self { pose, placement: Affine3A::IDENTITY, is_limp: false }
    }

    /// How much larger than its figure the actor is.
    pub fn scale(&self) -> f32 {
        self.placement.matrix3.y_axis.length()
    }

    /// From figure space to the shot's.
    pub fn to_shot(&self) -> Affine3A {
        if self.pose.body.squash == 0.0 {
            self.placement
        } else {
            self.placement * Affine3A::from_scale(self.pose.body.scale())
        }
    }

    /// Every joint in figure space.
    pub fn joints(&self, rig: &Rig) -> PerJoint<Affine3A> {
        rig.skeleton.matrices(&self.pose.joints)
    }

    /// A joint's position in the shot.
    pub fn position(&self, rig: &Rig, joint: JointId) -> Vec3 {
        self.to_shot().transform_point3(rig.skeleton.position(&self.pose.joints, joint))
    }

    /// A socket in the shot, with the actor's own scale and none from squash or from joints.
    pub fn socket(&self, rig: &Rig, socket: &Socket) -> Affine3A {
        let position = rig.socket_position(&self.pose.joints, socket) * self.pose.body.scale();
        let rotation = rig.skeleton.rotation(&self.pose.joints, socket.joint) * socket.local.rotation;
        self.placement * Affine3A::from_rotation_translation(rotation, position)
    }
}
