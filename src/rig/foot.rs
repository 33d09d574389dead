//! The underside of a leg: where it pivots, and which point is lowest.

use glam::{Quat, Vec3};

use super::{JointId, JointSlice, JointVertices, Skeleton, Transform};

/// Points are offsets from the ankle in figure axes, with the foot flat.
#[derive(Clone, Debug)]
pub struct Foot {
    /// The end bone's orientation in figure space when flat.
    pub flat: Quat,
    /// The points on the ground that the foot rocks back and forward on.
    pub heel: Vec3,
    pub toe: Vec3,
    /// The joint at which the toes bend, if one carries the front of the sole, and where it is.
    pub ball: Option<(JointId, Vec3)>,
    /// Whether it has no surface, so that nothing shows if it is truly flat at rest.
    pub is_bare: bool,
    /// The points that can be lowest.
    sole: Vec<Vec3>,
}

/// Points within this share of the foot's length of the lowest are on the sole.
const SOLE_THICKNESS: f32 = 0.04;

impl Foot {
    /// Measures the foot on the joint `end`, in a pose where it is flat. Without a surface, its bones are its sole.
    pub fn measure(
        skeleton: &Skeleton,
        locals: &JointSlice<Transform>,
        end: JointId,
        vertices: &JointVertices,
    ) -> Self {
        let joints = skeleton.subtree(end);
        let ankle = skeleton.position(locals, end);
        let bones: Vec<Vec3> = joints.iter().map(|&joint| skeleton.position(locals, joint) - ankle).collect();
        let surface: Vec<Vec3> = vertices.posed(skeleton, locals, &joints).iter().map(|&point| point - ankle).collect();
        let points = if surface.is_empty() { &bones } else { &surface };
        let floor = points.iter().map(|point| point.y).fold(0.0, f32::min);
        let length = points.iter().map(|point| point.length()).fold(0.0, f32::max);
        let on_floor = |point: &&Vec3| point.y <= floor + SOLE_THICKNESS * length;

        // Bones that lie on the sole are the pivots, so that those joints stay exactly still.
        let pivots = if on_floor(&&Vec3::ZERO) || surface.is_empty() { &bones } else { points };
        let along = || pivots.iter().filter(on_floor).map(|point| point.z);
        let heel = Vec3::new(0.0, floor, along().fold(0.0, f32::min));
        let toe =
            pivots.iter().filter(on_floor).max_by(|a, b| a.z.total_cmp(&b.z)).map_or(heel, |toe| toe.with_y(floor));
        let mut sole = lowest_when_tipped(points);
        sole.extend([heel, toe]);
        let carries_front = |&(joint, at): &(JointId, Vec3)| {
            let carried = vertices.posed(skeleton, locals, &skeleton.subtree(joint));
            let front = carried.iter().map(|point| point.z - ankle.z).fold(f32::MIN, f32::max);
            0.0 < at.z && at.z < toe.z && (surface.is_empty() || front >= toe.z)
        };
        let ball = joints.iter().copied().zip(bones.iter().copied()).find(carries_front);
        Self { flat: skeleton.rotation(locals, end), heel, toe, ball, is_bare: surface.is_empty(), sole }
    }

    /// The height of the ankle above the ground when the foot is flat.
    pub fn ankle_height(&self) -> f32 {
        -self.heel.y
    }

    /// How far the ankle moves as the flat foot is tipped by a rotation, pivoting on its heel or its toe.
    /// `on_toe` is 0 for the heel and 1 for the toe.
    pub fn rock(&self, tip: Quat, on_toe: f32) -> Vec3 {
        let pivot = self.heel.lerp(self.toe, on_toe);
        pivot - tip * pivot
    }

    /// How far the ankle moves as the flat foot is tipped by a rotation, about whichever point is then lowest.
    pub fn roll(&self, tip: Quat) -> Vec3 {
        let lowest = self.sole.iter().copied().min_by(|&a, &b| (tip * a).y.total_cmp(&(tip * b).y));
        let pivot = lowest.unwrap_or_default();
        pivot.with_y(self.heel.y) - tip * pivot
    }

    /// How far behind and ahead of the ankle it reaches, with whatever overhangs its sole.
    pub fn extent(&self) -> [f32; 2] {
        self.sole.iter().fold([0.0; 2], |[back, front]: [f32; 2], point| [back.min(point.z), front.max(point.z)])
    }

    pub fn length(&self) -> f32 {
        self.heel.distance(self.toe)
    }

    /// The points that can be lowest, for an ankle position and an orientation of the end bone.
    pub fn sole(&self, ankle: Vec3, rotation: Quat) -> impl Iterator<Item = Vec3> {
        let tip = rotation * self.flat.conjugate();
        self.sole.iter().map(move |&point| ankle + tip * point)
    }

    /// The same with the toes turned about the ball, by a rotation in the axes of the flat foot.
    pub fn bent_sole(&self, ankle: Vec3, rotation: Quat, toes: Quat) -> impl Iterator<Item = Vec3> {
        let tip = rotation * self.flat.conjugate();
        self.sole.iter().map(move |&point| match self.ball {
            Some((_, ball)) if point.z > ball.z => ankle + tip * (ball + toes * (point - ball)),
            _ => ankle + tip * point,
        })
    }

    /// The same in a pose, with the toes as that has them.
    pub fn posed_sole(
        &self,
        skeleton: &Skeleton,
        locals: &JointSlice<Transform>,
        end: JointId,
    ) -> impl Iterator<Item = Vec3> {
        let bend = |locals, ball| skeleton.rotation(locals, end).conjugate() * skeleton.rotation(locals, ball);
        let toes = self.ball.map_or(Quat::IDENTITY, |(ball, _)| {
            self.flat * bend(locals, ball) * (self.flat * bend(skeleton.rest(), ball)).conjugate()
        });
        self.bent_sole(skeleton.position(locals, end), skeleton.rotation(locals, end), toes)
    }

    pub fn lowest(&self, ankle: Vec3, rotation: Quat) -> f32 {
        self.sole(ankle, rotation).map(|point| point.y).fold(f32::INFINITY, f32::min)
    }
}

/// The points that are lowest at some pitch and roll: the lower half of the convex hull.
fn lowest_when_tipped(points: &[Vec3]) -> Vec<Vec3> {
    let mut found = Vec::new();
    for pitch in (-100..=100).step_by(4) {
        for roll in [-45, -20, -8, 0, 8, 20, 45] {
            let up = crate::base::math::from_degrees(Vec3::new(pitch as f32, 0.0, roll as f32)) * Vec3::Y;
            let lowest = points.iter().map(|point| (point.dot(up), point)).reduce(|a, b| if b.0 < a.0 { b } else { a });
            let lowest = lowest.map(|(_, point)| point);
            found.extend(lowest.filter(|point| !found.contains(*point)));
        }
    }
    found
}
