//! Walking, running and jumping, contacts first: a plan says where the feet and the root are, and
//! the body is then fitted over them.

mod foot_path;
mod footsteps;
mod jump;
mod posture;
mod route;
mod steered;
mod stride;

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

pub use footsteps::Footstep;
pub use jump::Jump;
pub use route::Route;
pub use steered::{Intent, Steered, Steering};
pub use stride::Stride;

use super::event::BuiltInEvent;
use super::{BindContext, Mark, Motion, Scope, Source, Terrain, Timing};
use crate::base::{Error, Origin, Result};
use crate::curve::Curve;
use crate::rig::{LimbId, Pose, Rig};

const GRAVITY: f32 = 9.81;
/// The share of the lean that would balance a turn that a figure shows, and the most degrees of that lean.
const BANK_SHARE: f32 = 0.6;
const STEEPEST_BANK: f32 = 25.0;

pub enum GaitKind {
    Stride(Stride),
    Footsteps(Vec<Footstep>),
    Jump(Jump),
}

/// The dials that give a gait its character. All but `lean` are factors.
#[derive(Clone)]
pub struct Manner {
    pub bounce: Curve<f32>,
    /// Degrees forward, on top of the gait's own.
    pub lean: Curve<f32>,
    pub sway: Curve<f32>,
    pub arms: Curve<f32>,
    pub step_height: Curve<f32>,
}

pub struct Gait {
    pub kind: GaitKind,
    pub manner: Manner,
    pub origin: Origin,
}

/// A place on the ground plan of the actor's box (x and z), and a heading in radians.
#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    at: Vec2,
    heading: f32,
}

impl Spot {
    /// The spot at an offset given in this one's own axes.
    fn beside(&self, offset: Vec2) -> Self {
        Self { at: self.at + Vec2::from_angle(-self.heading).rotate(offset), ..*self }
    }

    fn lerp(&self, other: &Self, share: f32) -> Self {
        Self { at: self.at.lerp(other.at, share), heading: crate::base::math::lerp(self.heading, other.heading, share) }
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.heading)
    }

    fn raised(&self, height: f32) -> Vec3 {
        Vec3::new(self.at.x, height, self.at.y)
    }
}

/// One foot's way through the air. Spots are those of the ankle with the foot flat.
#[derive(Clone, Copy, Debug)]
struct Swing {
    lift: f64,
    land: f64,
    from: Spot,
    to: Spot,
    /// The height of the ballistic arc that the whole figure makes meanwhile.
    hop: f32,
}

/// How the body is carried at one time, before the dials.
#[derive(Clone, Copy, Default)]
struct Posture {
    /// From 0 standing to 1 in full stride.
    vigor: f32,
    /// From 0 walking to 1 running.
    run: f32,
    /// Leg lengths by which the hips would be above their standing height, if the legs allowed.
    rise: f32,
    /// Degrees forward.
    lean: f32,
    /// Degrees to its right, into a turn.
    bank: f32,
    /// Degrees that both arms swing back together.
    arms_back: f32,
}

trait GaitPlan: Send + Sync {
    fn root(&self, time: f64) -> Spot;
    /// The last step of a leg that has landed by `time`, and the one after. `leg` counts the rig's legs.
    fn steps(&self, leg: usize, time: f64) -> [Swing; 2];
    fn posture(&self, time: f64) -> Posture;
    fn timing(&self) -> Timing;
}

struct BoundGait {
    rig: Arc<Rig>,
    plan: Box<dyn GaitPlan>,
    manner: Manner,
    terrain: Option<Terrain>,
}

/// Gravity in a figure's own units, which are taken for meters unless that makes it a giant or an insect.
fn gravity_for(leg_length: f32) -> f32 {
    GRAVITY * leg_length / leg_length.clamp(0.05, 3.0)
}

/// Degrees to its right. A body balances a turn when the tangent of its lean is its acceleration over gravity.
fn bank(leftward_acceleration: f32, gravity: f32) -> f32 {
    let balancing = libm::atanf(leftward_acceleration / gravity).to_degrees();
    -balancing.clamp(-STEEPEST_BANK, STEEPEST_BANK) * BANK_SHARE
}

/// Where each leg's ankle stands at rest, as x and z.
fn homes(rig: &Rig) -> Vec<Vec2> {
    let home = |limb: LimbId| rig.stance.pose.limbs[limb].contact.position;
    rig.legs().map(|(limb, ..)| Vec2::new(home(limb).x, home(limb).z)).collect()
}

/// The index among the rig's legs of the one with a name.
fn leg_named(context: &BindContext, name: &str, origin: &Origin) -> Result<usize> {
    let legs = context.rig.legs().map(|(_, leg, _)| leg.name.as_str());
    crate::base::names::position("leg", &context.sided(name), legs).map_err(|error| error.at(origin))
}

impl Source for Gait {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        if context.rig.legs().next().is_none() {
            let cure = "name them to skeleton or import, as in limbs = { leg_L = { \"hip\", \"knee\", \"ankle\" } }";
            return Err(Error::new(format!("a gait needs legs, and {}; {cure}", context.rig.why_not_humanoid()))
                .at(&self.origin));
        }
        let plan = match &self.kind {
            GaitKind::Stride(stride) => stride.plan(context),
            GaitKind::Footsteps(steps) => footsteps::plan(steps, context),
            GaitKind::Jump(jump) => Ok(jump.plan(context)),
        };
        let plan = plan.map_err(|error| error.at(&self.origin))?;
        Ok(Arc::new(BoundGait {
            rig: context.rig.clone(),
            plan,
            manner: self.manner.clone(),
            terrain: context.terrain.clone(),
        }))
    }
}

impl Motion for BoundGait {
    fn pose(&self, time: f64) -> Pose {
        self.carry(time)
    }

    fn timing(&self) -> Timing {
        self.plan.timing()
    }

    fn scope(&self) -> Scope {
        Scope { standing: true, travels: true, ..Scope::filled(&self.rig, true) }
    }

    /// Each landing is an event named after the leg.
    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (index, (_, leg, _)) in self.rig.legs().enumerate() {
            let next = |time: f64| {
                let [_, step] = self.plan.steps(index, time + 1e-6);
                (step.land > time && step.land <= until).then_some(step)
            };
            for step in std::iter::successors(next(-2e-6), |step| next(step.land)) {
                if foot_path::vigor(&step, self.rig.leg_length) > 0.01 {
                    marks.push(Mark { time: step.land.max(0.0), kind: BuiltInEvent::Footfall.of(&leg.name) });
                }
            }
        }
        marks
    }
}
