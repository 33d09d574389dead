//! A figure gone limp: a body for each of its main bones, joined as the bones are.

use std::sync::OnceLock;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::rates::{RATE, rates};
use crate::base::math;
use crate::rig::{JointId, JointSlice, PerJoint, Rig, Transform};
use crate::scene::actor::{Actor, ActorId, ActorState};
use crate::scene::spec::RagdollSpec;
use crate::sim::{BodySpec, Collider, JointKind, JointSpec, PhysicsMaterial, RigidWorld, Solid};

/// Radians of twist and of swing, for the top of a limb and for any other bone.
const LIMB_LIMITS: [f32; 2] = [0.5, 1.3];
const TRUNK_LIMITS: [f32; 2] = [0.4, 0.5];
/// The most radians that an elbow or a knee folds.
const MOST_FOLD: f32 = 2.3;
/// Kilograms in a cubic meter.
const DENSITY: f32 = 900.0;

pub struct Ragdoll {
    spec: RagdollSpec,
    pub actor: ActorId,
    /// The joints that get a body, parents first.
    joints: Vec<JointId>,
    first_slot: usize,
    /// The figure as it was let go.
    start: OnceLock<ActorState>,
}

impl Ragdoll {
    pub fn new(spec: RagdollSpec, index: ActorId, actor: &Actor, first_slot: usize) -> Self {
        let rig = actor.rig();
        let collider = actor.spec.figure.colliders();
        let has_body = |joint: &JointId| match &rig.roles {
            Some(roles) => {
                [roles.pelvis, roles.head].contains(joint)
                    || roles.find("chest") == Some(*joint)
                    || rig.limbs.iter().any(|limb| [limb.upper, limb.lower].contains(joint))
            }
            None => collider.iter().any(|collider| collider.joint == *joint),
        };
        let joints = rig.skeleton.order().iter().copied().filter(has_body).collect();
        Self { spec, actor: index, joints, first_slot, start: OnceLock::new() }
    }

    pub fn reset(&mut self) {
        self.start.take();
    }

    pub fn len(&self) -> usize {
        self.joints.len()
    }

    pub fn slots(&self) -> std::ops::Range<usize> {
        self.first_slot..self.first_slot + self.len()
    }

    /// Never the very first, which has no tick before it to tell its velocity by.
    pub fn first_tick(&self) -> usize {
        (self.spec.start * RATE).ceil().max(1.0) as usize
    }

    /// The body that carries a joint: its own or the nearest above it, or else the first.
    fn carrier(&self, rig: &Rig, joint: JointId) -> usize {
        rig.skeleton.lineage(joint).find_map(|above| self.joints.iter().position(|&own| own == above)).unwrap_or(0)
    }

    /// Makes the bodies, moving as the figure did between two ticks, and returns each one's slot and number.
    /// Each starts unturned, at its joint.
    pub fn let_go(&self, actor: &Actor, posed: [&ActorState; 2], world: &mut RigidWorld) -> Vec<(usize, usize)> {
        let rig = actor.rig();
        let start = self.start.get_or_init(|| posed[1].clone());
        let [before, now] =
            posed.map(|posed| posed.joints(rig).iter().map(|joint| posed.placement * *joint).collect::<PerJoint<_>>());
        let mut solids = vec![Vec::new(); self.len()];
        for collider in actor.colliders() {
            let body = self.carrier(rig, collider.joint);
            let to_body = Affine3A::from_translation((-now[self.joints[body]].translation).into());
            solids[body].push(Solid { place: to_body * now[collider.joint] * collider.solid.place, ..collider.solid });
        }
        let volume = |solid: &Solid| {
            0.6 * solid.shape.bounds().size().element_product() * solid.place.matrix3.determinant().abs()
        };
        let volumes: Vec<f32> = solids.iter().map(|solids| solids.iter().map(volume).sum()).collect();
        let largest = volumes.iter().copied().fold(1e-9, f32::max);
        let heights = self.joints.iter().map(|&joint| now[joint].translation.y);
        let (lowest, highest) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));

        let mut bodies = Vec::new();
        for (index, &joint) in self.joints.iter().enumerate() {
            let at = now[joint].translation.into();
            let colliders = solids[index].iter().copied().map(Collider::Solid);
            // Masses are evened out, since joints come apart between a heavy head and a light arm.
            let mass = DENSITY * (volumes[index] * largest).sqrt().max(0.1 * largest);
            let material = PhysicsMaterial { mass: Some(mass), friction: 0.7, drag: 0.3, ..PhysicsMaterial::default() };
            let body =
                world.add(&BodySpec { colliders: &colliders.collect::<Vec<_>>(), place: Transform::at(at), material });
            let (velocity, spin) = rates(&Transform::nearest(&before[joint]), &Transform::nearest(&now[joint]));
            let pushed = 0.5 + 0.5 * (at.y - lowest) / (highest - lowest).max(1e-6);
            world.set_ghost(body, !actor.spec.is_solid);
            world.release(body, velocity + self.spec.push * pushed, spin);
            // Bones that overlap in the pose would otherwise fly apart.
            for &other in &bodies {
                world.ignore([other, body], world.overlap([other, body]));
            }
            if index > 0 {
                let parent = rig.skeleton.parent(joint).map_or(0, |parent| self.carrier(rig, parent));
                world.join([bodies[parent], body], &joint_at(rig, start, &now, joint, &solids[index]));
            }
            bodies.push(body);
        }
        self.slots().zip(bodies).collect()
    }

    /// Its face goes on playing.
    pub fn apply(&self, bodies: &[Transform], rig: &Rig, posed: &mut ActorState) {
        let Some(start) = self.start.get() else { return };
        let skeleton = &rig.skeleton;
        let dials = std::mem::take(&mut posed.pose.dials);
        *posed = start.clone();
        (posed.pose.dials, posed.pose.body.squash) = (dials, 0.0);
        posed.pose.limbs.iter_mut().for_each(|limb| limb.contact = Default::default());
        let locals = &mut posed.pose.joints;
        let to_figure = math::safe_inverse(&start.placement);
        for (index, (&joint, body)) in self.joints.iter().zip(&bodies[self.first_slot..]).enumerate() {
            let turn = to_figure.matrix3 * Mat3A::from_quat(body.rotation) * start.placement.matrix3;
            let turn: Quat = math::rotation_of(&Affine3A { matrix3: turn, ..Affine3A::IDENTITY });
            skeleton.set_rotation(locals, joint, turn * skeleton.rotation(&start.pose.joints, joint));
            if index == 0 || !skeleton.is_within(joint, self.joints[0]) {
                let offset = to_figure.transform_point3(body.translation) - skeleton.position(locals, joint);
                skeleton.shift(locals, joint, offset);
            }
        }
    }
}

/// A hinge for an elbow or a knee, and a ball for the rest.
fn joint_at(
    rig: &Rig,
    posed: &ActorState,
    joints: &JointSlice<Affine3A>,
    joint: JointId,
    solids: &[Solid],
) -> JointSpec {
    let at = joints[joint].translation.into();
    let locals = &posed.pose.joints;
    if let Some(limb) = rig.limbs.iter().find(|limb| limb.lower == joint) {
        let shape = limb.read(&rig.skeleton, locals);
        let parent = posed.placement * rig.skeleton.parent_matrix(locals, limb.upper);
        let axis = parent.transform_vector3(shape.hinge).normalize_or(Vec3::X) * parent.matrix3.determinant().signum();
        let limits = [(-shape.fold).min(0.0), (MOST_FOLD - shape.fold).max(0.0)];
        return JointSpec { kind: JointKind::Hinge(Some(limits)), at, axis, friction: 4.0 };
    }
    let along: Vec3 = solids.iter().map(|solid| Vec3::from(solid.place.translation)).sum();
    let limits = if rig.limbs.iter().any(|limb| limb.upper == joint) { LIMB_LIMITS } else { TRUNK_LIMITS };
    JointSpec { kind: JointKind::Ball(Some(limits)), at, axis: along.normalize_or(Vec3::Y), friction: 6.0 }
}
