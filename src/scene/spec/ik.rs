//! IK as a script asks for it: a chain of an actor's joints, and what it reaches for.

use glam::{Quat, Vec3};

use crate::base::{Origin, Result};
use crate::curve::Curve;
use crate::figure::PointSpec;
use crate::motion::Span;
use crate::rig::{ChainSolver, JointId, Limb, LimbJoints, LimbSpec, Limit, Rig};

#[derive(Clone)]
pub enum IkKind {
    TwoBone {
        limb: Box<Limb>,
        soften: f32,
    },
    Chain(ChainSolver),
    Spline(Box<SplineSpec>),
    /// `forward` is in the last joint's own space; `cone` is in radians.
    Look {
        forward: Vec3,
        cone: f32,
    },
}

/// A curve that a chain lies along. It ends at the chain's target.
#[derive(Clone)]
pub struct SplineSpec {
    /// The points before the target.
    pub through: Vec<PointSpec>,
    /// Meters from the first point to the top of the chain. With none, the curve starts where that top is.
    pub along: Option<Curve<f32>>,
    /// Degrees by which the end is turned about the curve.
    pub twist: Curve<f32>,
}

#[derive(Clone)]
pub struct IkSpec {
    pub kind: IkKind,
    /// From the top of the chain to its end.
    pub joints: Vec<JointId>,
    /// One for each joint.
    pub limits: Vec<Option<Limit>>,
    /// With none, the end is frozen where it is when the span starts.
    pub target: Option<PointSpec>,
    /// Whether the target is a thing as it is held. Its offset and the rotation are then in the thing's own axes.
    pub is_target_held: bool,
    /// Whether the hips and the spine go along when the limb falls short.
    pub whole_body: bool,
    pub pole: Option<PointSpec>,
    /// Whether points are in the actor's box rather than the shot.
    pub in_actor_space: bool,
    /// The end bone's orientation, as a turn from the one it has standing.
    pub rotation: Option<Curve<Quat>>,
    pub weight: Curve<f32>,
    pub span: Span,
    pub origin: Origin,
}

impl IkKind {
    /// Two bones as a limb: the declared one if there is one, else one that bends as `hinge` or `bend` says.
    pub fn two_bone(
        rig: &Rig,
        joints: LimbJoints,
        hinge: Option<Vec3>,
        bend: Option<Vec3>,
        soften: f32,
    ) -> Result<Self> {
        let declared = rig.limbs.iter().find(|limb| [limb.upper, limb.lower, limb.end] == joints.all());
        if let (Some(limb), None, None) = (declared, hinge, bend) {
            return Ok(Self::TwoBone { limb: Box::new(limb.clone()), soften });
        }
        let skeleton = &rig.skeleton;
        let limited = match skeleton.joints()[joints.lower].limit {
            Some(Limit::Hinge { axis, min, max }) => {
                Some(rig.base.axes(joints.lower) * axis * if min + max < 0.0 { -1.0 } else { 1.0 })
            }
            _ => None,
        };
        let line = skeleton.position(skeleton.rest(), joints.end) - skeleton.position(skeleton.rest(), joints.upper);
        let spec = LimbSpec {
            name: String::new(),
            joints,
            hinge: hinge.or(limited),
            bend,
            likely_bend: Limb::likely_bend(line),
            is_leg: false,
        };
        Ok(Self::TwoBone { limb: Box::new(Limb::new(skeleton, spec)?), soften })
    }
}

impl IkSpec {
    /// The points of a spline before its target.
    pub fn through(&self) -> &[PointSpec] {
        if let IkKind::Spline(spline) = &self.kind { &spline.through } else { &[] }
    }

    pub fn top(&self) -> JointId {
        self.joints[0]
    }

    pub fn end(&self) -> JointId {
        self.joints[self.joints.len() - 1]
    }

    pub fn weight_at(&self, time: f64) -> f32 {
        self.span.weigh(&self.weight, time)
    }
}
