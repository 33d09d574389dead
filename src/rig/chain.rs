//! Iterative IK for chains of any length.
//!
//! Both solvers start from a guess that varies smoothly with the target, so the result does too, and
//! needs no history.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{JointId, JointSlice, Limit, Skeleton, Transform};
use crate::base::math;

const MOST_ITERATIONS: usize = 200;
/// The miss that counts as a hit, as a share of the chain's length.
const TOLERANCE: f32 = 2e-5;
/// The most radians that a joint turns in one CCD sweep. Small steps make the result vary smoothly with the target.
const CCD_STEP: f32 = 0.03;
/// The least damping of the Jacobian, as a share of the chain's length.
const DAMPING: f32 = 0.03;
/// A chain whose joints stray from its line by less than this share of its length shows no side to bow to.
const LEAST_BOW: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChainSolver {
    Ccd,
    Jacobian,
}

pub struct Chain<'a> {
    /// From the root of the chain to its tip, each the parent of the next.
    pub joints: &'a [JointId],
    /// One for each joint.
    pub limits: &'a [Option<Limit>],
    pub solver: ChainSolver,
    /// In figure space.
    pub target: Vec3,
    /// A point in figure space that the chain bows toward.
    pub pole: Option<Vec3>,
}

/// The chain being solved, in the space of its root's parent.
struct ChainState<'a> {
    chain: &'a Chain<'a>,
    rest: &'a JointSlice<Transform>,
    locals: &'a mut JointSlice<Transform>,
    positions: Vec<Vec3>,
    /// The orientation of each joint's parent.
    parents: Vec<Quat>,
}

impl Chain<'_> {
    pub fn solve(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>) {
        let to_parent = math::safe_inverse(&skeleton.parent_matrix(locals, self.joints[0]));
        let mut state =
            ChainState { chain: self, rest: skeleton.rest(), locals, positions: Vec::new(), parents: Vec::new() };
        state.update();
        let length: f32 = state.positions.windows(2).map(|bone| bone[0].distance(bone[1])).sum();
        if length <= 0.0 {
            return;
        }
        let root = state.positions[0];
        let target = root + (to_parent.transform_point3(self.target) - root).clamp_length_max(length);
        state.guess(target, self.pole.map(|pole| to_parent.transform_point3(pole) - root), length);
        for _ in 0..MOST_ITERATIONS {
            if state.tip().distance(target) < TOLERANCE * length {
                break;
            }
            match self.solver {
                ChainSolver::Ccd => state.sweep(target),
                ChainSolver::Jacobian => state.damped_step(target, length),
            }
            state.update();
        }
    }
}

impl ChainState<'_> {
    fn update(&mut self) {
        self.positions.clear();
        self.parents.clear();
        let mut matrix = Affine3A::IDENTITY;
        let mut rotation = Quat::IDENTITY;
        for &joint in self.chain.joints {
            self.parents.push(rotation);
            matrix *= self.locals[joint].matrix();
            rotation = (rotation * self.locals[joint].rotation).normalize();
            self.positions.push(matrix.translation.into());
        }
    }

    fn tip(&self) -> Vec3 {
        self.positions[self.bones()]
    }

    fn bones(&self) -> usize {
        self.chain.joints.len() - 1
    }

    /// Turns one link as far as its limit allows, and returns the turn made. Positions are left stale.
    fn turn(&mut self, link: usize, turn: Quat) -> Quat {
        let joint = self.chain.joints[link];
        let parent = self.parents[link];
        let before = self.locals[joint].rotation;
        let wanted = (parent.conjugate() * turn * parent * before).normalize();
        let after = self.chain.limits[link].map_or(wanted, |limit| limit.apply(self.rest[joint].rotation, wanted));
        self.locals[joint].rotation = after;
        parent * after * before.conjugate() * parent.conjugate()
    }

    fn hinge(&self, link: usize) -> Option<Vec3> {
        match self.chain.limits[link] {
            Some(Limit::Hinge { axis, .. }) => Some(self.parents[link] * axis),
            _ => None,
        }
    }

    /// Straightens or bows the chain to about the right span, and aims it.
    fn guess(&mut self, target: Vec3, pole: Option<Vec3>, length: f32) {
        let root = self.positions[0];
        let bones = self.bones();
        let span = self.tip().distance(root);
        let distance = target.distance(root);
        let line = (self.tip() - root).normalize_or(Vec3::Y);
        let goal = (target - root).normalize_or(line);
        let bow: Vec3 = self.positions.iter().map(|&position| (position - root).reject_from_normalized(line)).sum();
        let bow = match pole {
            // The chain is bowed first and aimed after, so the pole is turned back by that aim.
            Some(pole) => math::arc(goal, line) * pole,
            None if bow.length() > LEAST_BOW * length => bow,
            None => Vec3::Z.cross(line),
        };
        let axis = math::perpendicular(bow, line).cross(line);
        let present_curl = arc_angle(span, length);
        let wanted_curl = arc_angle(distance, length);
        for link in 1..bones {
            let turn = if distance >= span {
                self.straightening(link, 1.0 - wanted_curl / present_curl.max(1e-6), line)
            } else {
                self.bowing(link, (wanted_curl - present_curl) / bones as f32, axis)
            };
            self.turn(link, turn);
        }
        self.update();
        self.turn(0, math::arc((self.tip() - root).normalize_or(line), goal));
        self.update();
    }

    /// The turn that takes a share of the bend out of a link. A bone with no length lies along `line`.
    fn straightening(&self, link: usize, share: f32, line: Vec3) -> Quat {
        let bone = |link: usize| (self.positions[link + 1] - self.positions[link]).normalize_or(line);
        math::slerp(Quat::IDENTITY, math::arc(bone(link), bone(link - 1)), share)
    }

    /// A turn of a link about `axis`. A hinge bows about its own axis instead, toward the side where it has room.
    fn bowing(&self, link: usize, angle: f32, axis: Vec3) -> Quat {
        let Some(Limit::Hinge { axis: hinge, min, max }) = self.chain.limits[link] else {
            return Quat::from_axis_angle(axis, angle);
        };
        let hinge = self.parents[link] * hinge;
        let is_lopsided = (min + max).abs() > 1e-3;
        let side = if is_lopsided { min + max } else { hinge.dot(axis) };
        Quat::from_axis_angle(hinge, angle * side.signum())
    }

    /// Cyclic coordinate descent: each joint in turn, tip first, swings the tip toward the target.
    fn sweep(&mut self, target: Vec3) {
        let mut tip = self.tip();
        for link in (0..self.bones()).rev() {
            let pivot = self.positions[link];
            let (Some(from), Some(to)) = ((tip - pivot).try_normalize(), (target - pivot).try_normalize()) else {
                continue;
            };
            let best = match self.hinge(link) {
                Some(axis) => Quat::from_axis_angle(axis, math::angle_about(from, to, axis)),
                None => math::arc(from, to),
            };
            // A joint's share goes with its leverage, so that the tip does not do all the work and curl up.
            let leverage = (pivot.distance(tip) / self.positions[0].distance(tip).max(1e-9)).min(1.0);
            let within_step = (CCD_STEP / math::rotation_vector(best).length().max(1e-9)).min(1.0);
            let share = leverage * leverage * within_step;
            tip = pivot + self.turn(link, math::slerp(Quat::IDENTITY, best, share)) * (tip - pivot);
        }
    }

    /// Damped least squares: the turns are Jᵀ(JJᵀ + λ²I)⁻¹e, with λ growing with the error e.
    ///
    /// A small turn about an axis a moves the tip by a × r, where r is the lever from the joint to the tip. That is a
    /// column of J, so JJᵀ is a sum of 3 × 3 outer products however long the chain. Lengths are shares of the chain's.
    fn damped_step(&mut self, target: Vec3, length: f32) {
        let tip = self.tip();
        let error = (target - tip) / length;
        let mut normal = Mat3::IDENTITY * (DAMPING * DAMPING + error.length());
        let lever = |state: &Self, link: usize| (tip - state.positions[link]) / length;
        for link in 0..self.bones() {
            let axes = self.hinge(link).map_or([Vec3::X, Vec3::Y, Vec3::Z], |axis| [axis, Vec3::ZERO, Vec3::ZERO]);
            for column in axes.map(|axis| axis.cross(lever(self, link))) {
                normal += Mat3::from_cols(column * column.x, column * column.y, column * column.z);
            }
        }
        let pull = normal.inverse() * error;
        for link in 0..self.bones() {
            // A row of Jᵀ gives (a × r) · pull = a · (r × pull), so one cross product serves all three axes.
            let turn = lever(self, link).cross(pull);
            let turn = self.hinge(link).map_or(turn, |axis| turn.project_onto_normalized(axis));
            self.turn(link, Quat::from_scaled_axis(turn));
        }
    }
}

/// The radians that a circular arc turns through, from its chord and its length.
///
/// chord / length = sin(θ / 2) / (θ / 2), which is about 1 − θ² / 24.
fn arc_angle(chord: f32, length: f32) -> f32 {
    (24.0 * (1.0 - chord / length).max(0.0)).sqrt()
}
