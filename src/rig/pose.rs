//! Everything that motion can say about a figure at one instant.

use glam::{Affine3A, Quat, Vec3};
use typed_index_collections::ti_vec;

use super::{Dial, DialSlice, PerDial, PerJoint, PerLimb, Skeleton, Transform};
use crate::base::math;

/// The least share of its height that squash leaves a figure, which keeps its width finite.
const FLATTEST: f32 = 0.05;

#[derive(Clone, Debug)]
pub struct Pose {
    /// Each joint in its parent's space.
    pub joints: PerJoint<Transform>,
    /// One for each of the rig's limbs.
    pub limbs: PerLimb<LimbState>,
    pub body: BodyMotion,
    /// One for each of the rig's dials.
    pub dials: PerDial<f32>,
    pub travel: Travel,
}

/// What is still to be done to a limb once all layers are mixed.
#[derive(Clone, Debug)]
pub struct LimbState {
    /// A factor on the length of both bones.
    pub reach: f32,
    pub contact: Contact,
    pub touches: Vec<Touch>,
    /// How firmly a hand is kept out of the rig's volumes, or a foot out of the floor, from 0 to 1.
    pub avoid: f32,
}

/// Where a limb's end bone must be, in figure space, whatever the body does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub weight: f32,
    pub position: Vec3,
    pub rotation: Quat,
    /// How far the foot bears weight, from 0 to 1. The body is lowered rather than let such a foot go.
    pub planted: f32,
    /// The height of the ground under the foot.
    pub floor: f32,
}

/// A limb's tip resting on one of the figure's own sockets.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub socket: usize,
    pub weight: f32,
    /// From the socket, in figure space.
    pub offset: Vec3,
}

/// Whole-figure motion, which stacks over all layers.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyMotion {
    /// Degrees of tilt (forward), turn (to its left) and roll (to its right).
    pub angles: Vec3,
    /// Leg lengths of sway (to its left), lift and lunge (forward).
    pub shift: Vec3,
    /// The share of its height lost, at constant volume; negative stretches.
    pub squash: f32,
}

/// Root motion: where figure space has been carried within the actor's box.
#[derive(Clone, Copy, Debug, Default)]
pub struct Travel {
    pub position: Vec3,
    /// Radians about y.
    pub heading: f32,
}

impl Pose {
    pub fn at_rest(skeleton: &Skeleton, limbs: usize, dials: &DialSlice<Dial>) -> Self {
        let limb = LimbState { reach: 1.0, contact: Contact::default(), touches: Vec::new(), avoid: 0.0 };
        Self {
            joints: skeleton.rest().to_vec(),
            limbs: ti_vec![limb; limbs],
            body: BodyMotion::default(),
            dials: dials.iter().map(|dial| dial.rest).collect(),
            travel: Travel::default(),
        }
    }

    /// Moves every channel a share of the way to another pose.
    pub fn blend(&mut self, other: &Self, amount: f32) {
        for (joint, other) in self.joints.iter_mut().zip(&other.joints) {
            *joint = joint.blend(other, amount);
        }
        for (limb, other) in self.limbs.iter_mut().zip(&other.limbs) {
            limb.blend(other, amount);
        }
        for (dial, &other) in self.dials.iter_mut().zip(&other.dials) {
            *dial = math::lerp(*dial, other, amount);
        }
        self.body = self.body.plus(&self.body, -amount).plus(&other.body, amount);
        self.travel.position = self.travel.position.lerp(other.travel.position, amount);
        self.travel.heading = math::lerp(self.travel.heading, other.travel.heading, amount);
    }
}

impl LimbState {
    pub fn blend(&mut self, other: &Self, amount: f32) {
        self.reach = math::lerp(self.reach, other.reach, amount);
        self.avoid = math::lerp(self.avoid, other.avoid, amount);
        self.contact = self.contact.blend(&other.contact, amount);
        self.blend_touches(&other.touches, 1.0 - amount, amount);
    }

    pub fn blend_touches(&mut self, others: &[Touch], keep: f32, add: f32) {
        for touch in &mut self.touches {
            touch.weight *= keep;
        }
        self.touches.extend(others.iter().map(|touch| Touch { weight: touch.weight * add, ..*touch }));
    }
}

/// How high a foot that is handed from one place to another steps, as a share of the distance.
const STEP_OVER: f32 = 0.25;

impl Contact {
    /// Rises from 0 to 1 as the foot is first let go, which is when it must come clear of the floor.
    pub(super) fn freedom(&self) -> f32 {
        math::smoothstep(8.0 * (1.0 - self.weight))
    }

    pub fn blend(&self, other: &Self, amount: f32) -> Self {
        let weight = math::lerp(self.weight, other.weight, amount);
        let share = if weight > 0.0 { other.weight * amount / weight } else { amount };
        let apart = (other.position - self.position).with_y(0.0).length();
        let step = Vec3::Y * (STEP_OVER * apart * 4.0 * share * (1.0 - share) * self.planted.min(other.planted));
        Self {
            weight,
            position: self.position.lerp(other.position, share) + step,
            rotation: math::slerp(self.rotation, other.rotation, share),
            planted: math::lerp(self.planted, other.planted, share),
            floor: math::lerp(self.floor, other.floor, share),
        }
    }
}

impl BodyMotion {
    pub fn plus(&self, other: &Self, amount: f32) -> Self {
        Self {
            angles: self.angles + other.angles * amount,
            shift: self.shift + other.shift * amount,
            squash: self.squash + other.squash * amount,
        }
    }

    /// The angles, the shifts and then the squash, by number.
    pub fn channel(&mut self, index: usize) -> &mut f32 {
        match index {
            0..3 => &mut self.angles[index],
            3..6 => &mut self.shift[index - 3],
            _ => &mut self.squash,
        }
    }

    /// Tilts and rolls first, so that both keep their meaning however far the figure has turned.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.angles.y.to_radians()) * math::from_degrees(self.angles.with_y(0.0))
    }

    /// The scale of figure space that `squash` stands for.
    pub fn scale(&self) -> Vec3 {
        let height = (1.0 - self.squash).max(FLATTEST);
        Vec3::splat(1.0 / height.sqrt()).with_y(height)
    }
}

impl Travel {
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.heading)
    }

    /// From figure space to the actor's box.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation(), self.position)
    }
}
