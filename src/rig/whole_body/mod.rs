//! IK for a humanoid's whole body: the hips and the spine bring a limb within reach of its target.
//!
//! A [`Lean`] is nine numbers. `model` turns any nine into a body that is within its joints' limits, has its feet where
//! they were and its center of mass over them. So what is left to solve has no constraints, and is smooth: the least
//! lean that brings each limb near enough. The limbs themselves are solved afterwards, as any two bones are.

mod model;

use glam::Vec3;
use nalgebra::{SMatrix, SVector};

use super::{JointSlice, Limb, Rig, Roles, Transform, TwoBone};
use model::{Body, FREEDOMS};

/// The rounds of Levenberg and Marquardt's method, and the step under which it has arrived.
const MOST_ROUNDS: usize = 80;
const ARRIVED: f64 = 1e-4;
/// The step of the finite differences.
const NUDGE: f64 = 1e-6;
/// The most that a lean changes in a second. Only a change from one way of reaching to another is as fast.
const FASTEST: f32 = 6.0;

/// How far a body has moved each of its freedoms, before their limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lean([f64; FREEDOMS]);

/// A limb, and the point of figure space that it reaches for.
pub struct Reach<'a> {
    pub limb: &'a Limb,
    pub target: Vec3,
    pub weight: f32,
}

pub struct WholeBody<'a> {
    pub rig: &'a Rig,
    pub roles: &'a Roles,
    pub reaches: &'a [Reach<'a>],
}

impl WholeBody<'_> {
    /// Moves the hips and the spine, and keeps the feet where they are. `earlier` is a result and its age in seconds.
    pub fn solve(&self, locals: &mut JointSlice<Transform>, earlier: Option<(Lean, f32)>) -> Lean {
        let skeleton = &self.rig.skeleton;
        let body = Body::new(self.rig, self.roles, locals, self.reaches);
        let mut lean = least_squares(|lean| body.residuals(lean));
        // A target that passes behind the back is reached first one way round and then the other.
        if let Some((Lean(earlier), age)) = earlier {
            let change = lean - SVector::from(earlier);
            lean -= change * (1.0 - f64::from(FASTEST * age) / change.norm().max(1e-12)).max(0.0);
        }

        let feet = self.rig.legs().map(|(_, leg, _)| {
            let turns = [leg.upper, leg.end].map(|joint| skeleton.rotation(locals, joint));
            (leg, skeleton.position(locals, leg.end), turns)
        });
        let feet: Vec<_> = feet.collect();
        body.pose(&lean.into(), skeleton, locals);
        for (leg, ankle, [thigh, foot]) in feet {
            // Starting from the thigh as it was keeps the knee over the foot, however the hips have turned.
            skeleton.set_rotation(locals, leg.upper, thigh);
            TwoBone::new(leg, ankle).solve(skeleton, locals, None);
            skeleton.set_rotation(locals, leg.end, foot);
        }
        Lean(lean.into())
    }
}

/// The numbers for which the squares of the residuals have the least sum. It always starts from zero, so that the
/// same pose and targets give the same body, and a loop closes.
fn least_squares<const N: usize>(residuals: impl Fn(&[f64; FREEDOMS]) -> [f64; N]) -> SVector<f64, FREEDOMS> {
    let at = |point: SVector<f64, FREEDOMS>| SVector::from(residuals(&point.into()));
    let mut point = SVector::zeros();
    let mut here = at(point);
    let mut damping = 1.0;
    for _ in 0..MOST_ROUNDS {
        let mut slopes = SMatrix::<f64, N, FREEDOMS>::zeros();
        for freedom in 0..FREEDOMS {
            let mut nudged = point;
            nudged[freedom] += NUDGE;
            slopes.set_column(freedom, &((at(nudged) - here) / NUDGE));
        }
        let (normal, downhill) = (slopes.tr_mul(&slopes), -slopes.tr_mul(&here));
        loop {
            let Some(factors) = (normal + SMatrix::identity() * damping).cholesky() else { return point };
            let step = factors.solve(&downhill);
            if step.norm() < ARRIVED || !step.norm().is_finite() {
                return point;
            }
            let there = at(point + step);
            // Of the gain that the linear model promises, the share that comes true sets the damping (Nielsen's rule).
            let gain = (here.norm_squared() - there.norm_squared()) / step.dot(&(step * damping + downhill));
            if gain > 0.0 {
                let excess = 2.0 * gain - 1.0;
                damping *= (1.0 - excess * excess * excess).max(1.0 / 3.0);
                (point, here) = (point + step, there);
                break;
            }
            damping *= 4.0;
        }
    }
    point
}
