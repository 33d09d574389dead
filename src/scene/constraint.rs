//! IK in a shot: chains of an actor reaching for points, or for other things in it.

use glam::{Affine3A, Quat, Vec3};

use super::{Actor, Posed};
use crate::base::{Origin, Result, bail, math, names};
use crate::curve::Curve;
use crate::motion::Span;
use crate::rig::{Chain, ChainSolver, Limb, LimbSpec, Limit, LookAt, Rig, Socket, Swivel, Transform, TwoBone};

/// A point as a script gives it: a moving point, or an offset from something named.
#[derive(Clone)]
pub struct Point {
    pub of: Option<String>,
    pub offset: Curve<Vec3>,
    pub origin: Origin,
}

/// Something in the shot: an actor, or a joint or socket of one.
#[derive(Clone)]
pub struct Place {
    pub actor: usize,
    pub socket: Option<Socket>,
}

impl Place {
    /// `name` or `name.joint`, split at the first dot.
    pub fn find(actors: &[Actor], name: &str) -> Result<Self> {
        let (name, joint) = name.split_once('.').map_or((name, None), |(name, joint)| (name, Some(joint)));
        let actor = names::position("thing in the shot", name, actors.iter().map(|actor| actor.spec.name.as_str()))?;
        Ok(Self { actor, socket: joint.map(|joint| actors[actor].rig().place(joint)).transpose()? })
    }

    pub fn position(&self, rig: &Rig, posed: &Posed) -> Vec3 {
        self.placement(rig, posed).translation.into()
    }

    pub fn placement(&self, rig: &Rig, posed: &Posed) -> Affine3A {
        self.socket.as_ref().map_or(posed.placement, |socket| posed.socket(rig, socket))
    }
}

#[derive(Clone)]
pub enum ConstraintKind {
    TwoBone {
        limb: Limb,
        soften: f32,
    },
    Chain(ChainSolver),
    /// `forward` is in the last joint's own space; `cone` is in radians.
    Look {
        forward: Vec3,
        cone: f32,
    },
}

#[derive(Clone)]
pub struct ConstraintSpec {
    pub kind: ConstraintKind,
    /// From the top of the chain to its end.
    pub joints: Vec<usize>,
    /// One for each joint.
    pub limits: Vec<Option<Limit>>,
    /// With none, the end is frozen where it is when the span starts.
    pub target: Option<Point>,
    pub pole: Option<Point>,
    /// Whether points are in the actor's box rather than the shot.
    pub in_actor_space: bool,
    /// The end bone's orientation, as a turn from the one it has standing.
    pub rotation: Option<Curve<Quat>>,
    pub weight: Curve<f32>,
    pub span: Span,
    pub origin: Origin,
}

impl ConstraintKind {
    /// Two bones as a limb: the declared one if there is one, else one that bends as `hinge` or `bend` says.
    pub fn two_bone(
        rig: &Rig,
        joints: [usize; 3],
        hinge: Option<Vec3>,
        bend: Option<Vec3>,
        soften: f32,
    ) -> Result<Self> {
        let declared = rig.limbs.iter().find(|limb| [limb.upper, limb.lower, limb.end] == joints);
        if let Some(limb) = declared.filter(|_| hinge.is_none() && bend.is_none()) {
            return Ok(Self::TwoBone { limb: limb.clone(), soften });
        }
        let skeleton = &rig.skeleton;
        let limited = match skeleton.joints()[joints[1]].limit {
            Some(Limit::Hinge { axis, min, max }) => {
                Some(rig.base.axes(joints[1]) * axis * if min + max < 0.0 { -1.0 } else { 1.0 })
            }
            _ => None,
        };
        let line = skeleton.position(skeleton.rest(), joints[2]) - skeleton.position(skeleton.rest(), joints[0]);
        let spec = LimbSpec {
            name: String::new(),
            joints,
            hinge: hinge.or(limited),
            bend,
            likely_bend: Limb::likely_bend(line),
            is_leg: false,
        };
        Ok(Self::TwoBone { limb: Limb::new(skeleton, spec)?, soften })
    }
}

pub struct Constraint {
    pub spec: ConstraintSpec,
    pub actor: usize,
    /// What the target and the pole are offsets from.
    pub places: [Option<Place>; 2],
    /// A frozen end bone in the shot's space, once known.
    pub(super) frozen: Option<Affine3A>,
}

impl Constraint {
    pub(super) fn new(spec: ConstraintSpec, actor: usize, actors: &[Actor]) -> Result<Self> {
        let place = |point: &Option<Point>| {
            let Some(Point { of: Some(name), origin, .. }) = point else { return Ok(None) };
            Place::find(actors, name).map(Some).map_err(|error| error.at(origin))
        };
        if spec.target.is_none() && matches!(spec.kind, ConstraintKind::Look { .. }) {
            bail!("a look needs a target");
        }
        Ok(Self { places: [place(&spec.target)?, place(&spec.pole)?], spec, actor, frozen: None })
    }

    pub fn top(&self) -> usize {
        self.spec.joints[0]
    }

    pub fn end(&self) -> usize {
        self.spec.joints[self.spec.joints.len() - 1]
    }

    pub fn weight(&self, time: f64) -> f32 {
        (self.spec.span.weight(time) * self.spec.weight.at(time)).clamp(0.0, 1.0)
    }

    /// The end bone in the shot's space, for freezing it there.
    pub(super) fn end_placement(&self, rig: &Rig, posed: &Posed) -> Affine3A {
        posed.socket(rig, &Socket { name: String::new(), joint: self.end(), local: Transform::IDENTITY })
    }

    /// The target and the pole in the shot's space. `locate` finds a place there.
    pub(super) fn points(&self, actor: &Actor, time: f64, locate: impl Fn(&Place) -> Vec3) -> [Option<Vec3>; 2] {
        let space = if self.spec.in_actor_space { actor.spec.placement(time) } else { Affine3A::IDENTITY };
        let point = |point: &Option<Point>, place: &Option<Place>| {
            let offset = point.as_ref()?.offset.at(time);
            Some(place.as_ref().map_or_else(
                || space.transform_point3(offset),
                |place| locate(place) + space.transform_vector3(offset),
            ))
        };
        let frozen = self.frozen.map(|frozen| frozen.translation.into());
        [point(&self.spec.target, &self.places[0]).or(frozen), point(&self.spec.pole, &self.places[1])]
    }

    /// Solves the chain and blends the angles in. `earlier` is a previous result and its age in seconds.
    pub(super) fn apply(
        &self,
        actor: &Actor,
        posed: &mut Posed,
        time: f64,
        points: [Option<Vec3>; 2],
        earlier: Option<(Swivel, f32)>,
    ) -> Option<Swivel> {
        let (spec, rig, weight) = (&self.spec, actor.rig(), self.weight(time));
        let to_figure = math::safe_inverse(&posed.to_shot());
        let [target, pole] = points.map(|point| point.map(|point| to_figure.transform_point3(point)));
        let target = target.filter(|_| weight > 0.0)?;
        let (skeleton, locals) = (&rig.skeleton, &mut posed.pose.joints);
        let before: Vec<Quat> = spec.joints.iter().map(|&joint| locals[joint].rotation).collect();
        let mut swivel = None;
        match &spec.kind {
            ConstraintKind::TwoBone { limb, soften } => {
                let limit =
                    |joint| spec.joints.iter().position(|&it| it == joint).and_then(|link| spec.limits[link].as_ref());
                let solver = TwoBone {
                    limb,
                    target,
                    pole,
                    soften: *soften,
                    upper_limit: limit(limb.upper),
                    lower_limit: limit(limb.lower),
                };
                swivel = Some(solver.solve(skeleton, locals, earlier));
            }
            &ConstraintKind::Chain(solver) => {
                Chain { joints: &spec.joints, limits: &spec.limits, solver, target, pole }.solve(skeleton, locals)
            }
            &ConstraintKind::Look { forward, cone } => {
                let up = math::perpendicular(rig.upright(self.end()) * Vec3::Y, forward);
                LookAt { joints: &spec.joints, forward, up, target, cone }.solve(skeleton, locals);
            }
        }
        if let Some(frozen) = self.frozen {
            skeleton.set_rotation(
                locals,
                self.end(),
                math::rotation_of(&(math::safe_inverse(&posed.placement) * frozen)),
            );
        } else if let Some(rotation) = &spec.rotation {
            let own_box = actor.spec.placement(time);
            // A flipped actor's hand turns as the mirror image of the number given, since a bone cannot be mirrored.
            let space = if spec.in_actor_space {
                own_box
            } else {
                Affine3A::from_scale(Vec3::new(own_box.matrix3.determinant().signum(), 1.0, 1.0))
            };
            let axes = math::rotation_of(&(math::safe_inverse(&posed.placement) * space));
            skeleton.set_rotation(locals, self.end(), axes * rotation.at(time) * rig.upright(self.end()).conjugate());
        }
        if weight < 1.0 {
            for (&joint, before) in spec.joints.iter().zip(before) {
                locals[joint].rotation = math::slerp(before, locals[joint].rotation, weight);
            }
        }
        swivel
    }
}
