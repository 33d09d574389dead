//! Overlays that show how an actor works: its bones, its reach, its IK targets and its planted feet.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::base::Color;
use crate::frame::Stroke;
use crate::rig::{JointId, Rig, SIDES};
use crate::scene::{ActorId, ShotState, World, circle, polyline, reach_circles};

const INK: Color = Color::hex(0x2b1d3a);
const BLUE: Color = Color::hex(0x3aa0ff);
const RED: Color = Color::hex(0xff4d6d);
const GREEN: Color = Color::hex(0x19b36b);
const YELLOW: Color = Color::hex(0xffd84d);
const VIOLET: Color = Color::hex(0xa66bff);
/// The radius of the ring around a planted foot, in leg lengths.
const CONTACT_RING: f32 = 0.12;

/// The joints of a figure at rest: red on its left, blue on its right, and ringed in yellow where they are a guess.
pub fn found_joint_strokes(rig: &Rig, unsure: &[&str]) -> Vec<Stroke> {
    let Some(roles) = &rig.roles else { return Vec::new() };
    let skeleton = &rig.skeleton;
    let at = |joint: JointId| skeleton.position(skeleton.rest(), joint);
    let mut strokes = Vec::new();
    for (width, color) in [(4.5, INK), (2.0, Color::WHITE)] {
        for (_, joint) in roles.named().filter(|&(_, joint)| joint != roles.pelvis) {
            polyline(&mut strokes, &[at(skeleton.parent(joint).unwrap_or(joint)), at(joint)], width, color, true);
        }
    }
    for (role, joint) in roles.named() {
        let side = SIDES.iter().position(|side| role.ends_with(side));
        let ring = unsure.contains(&role).then_some((20.0, YELLOW));
        for (width, color) in ring.into_iter().chain([(12.0, INK), (9.0, side.map_or(GREEN, |side| [RED, BLUE][side]))])
        {
            polyline(&mut strokes, &[at(joint); 2], width, color, true);
        }
    }
    strokes
}

/// Draws over one actor at one time.
pub struct ActorOverlay<'a> {
    pub world: &'a World,
    pub state: &'a ShotState,
    pub actor: ActorId,
    pub time: f64,
    pub strokes: &'a mut Vec<Stroke>,
}

impl<'a> ActorOverlay<'a> {
    fn rig(&self) -> &'a Rig {
        self.world.actors[self.actor].rig()
    }

    fn position(&self, joint: JointId) -> Vec3 {
        self.state.actors[self.actor].position(self.rig(), joint)
    }

    fn line(&mut self, path: &[Vec3], width: f32, color: Color) {
        polyline(self.strokes, path, width, color, true);
    }

    pub fn bones(&mut self) {
        let skeleton = &self.rig().skeleton;
        let is_bone = |joint: &JointId| skeleton.joints()[*joint].is_bone && skeleton.len() > 1;
        let ends = |joint: JointId| [skeleton.parent(joint).filter(is_bone).unwrap_or(joint), joint];
        let bones: Vec<[Vec3; 2]> =
            skeleton.ids().filter(is_bone).map(|joint| ends(joint).map(|end| self.position(end))).collect();
        for (width, color) in [(4.5, INK), (2.0, Color::WHITE)] {
            for bone in &bones {
                self.line(bone, width, color);
            }
        }
        for [_, joint] in bones {
            self.line(&[joint; 2], 6.0, BLUE);
        }
    }

    /// `facing` is the camera's orientation.
    pub fn reach(&mut self, facing: Quat) {
        for circle in reach_circles(self.world, self.state, self.actor, self.time, facing) {
            self.line(&circle, 1.5, BLUE);
        }
    }

    pub fn targets(&mut self) {
        for (chain, state) in self.world.constraints.iks.iter().zip(&self.state.iks) {
            if chain.actor != self.actor || chain.spec.weight_at(self.time) <= 0.0 {
                continue;
            }
            let middle = chain.spec.joints[chain.spec.joints.len() / 2];
            for (joint, point, color) in [(chain.spec.end(), state.target, RED), (middle, state.pole, VIOLET)] {
                if let Some(point) = point {
                    self.line(&[self.position(joint), point], 1.5, color);
                    self.line(&[point; 2], 10.0, color);
                }
            }
        }
    }

    pub fn contacts(&mut self) {
        let rig = self.rig();
        let posed = &self.state.actors[self.actor];
        for (limb, leg, foot) in rig.legs() {
            let contact = &posed.pose.limbs[limb].contact;
            if contact.weight * contact.planted > 0.99 {
                let joints = &posed.pose.joints;
                let sole = foot.sole(rig.skeleton.position(joints, leg.end), rig.skeleton.rotation(joints, leg.end));
                let lowest = sole.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
                let ring = circle(lowest, CONTACT_RING * rig.leg_length, Quat::from_rotation_x(TAU / 4.0));
                let ring: Vec<Vec3> = ring.iter().map(|&point| posed.to_shot().transform_point3(point)).collect();
                self.line(&ring, 2.5, GREEN);
            }
        }
    }
}
