//! Keeps copied arms out of a body that is stouter than the performer's, and hands out of a floor that is nearer.

use glam::{Quat, Vec3};

use super::Humanoid;
use crate::rig::{JointId, JointSlice, LimbJoints, Transform};

/// The most that an arm is swung out, and a hand tipped, in radians.
const MOST: [f32; 2] = [0.8, 1.4];
const TRIES: u16 = 28;
/// Half the thickness of a hand, as a share of the arm's length.
const PADDING: f32 = 0.07;
/// Arm lengths of depth that a radian must save: a turn that hardly helps is not worth making.
const TURN_COST: f32 = 0.02;

/// Radians by which an arm is swung outward from its shoulder, and its hand from the wrist.
pub type Spread = [f32; 2];

/// A turn that takes `line` outward, to the figure's side. It fades as the line comes to point that way already.
fn outward(target: &Humanoid, locals: &JointSlice<Transform>, side: usize, line: Vec3, angle: f32) -> Quat {
    let [left, right] = target.roles.arms.map(|arm| target.rig.skeleton.position(locals, arm.upper));
    let out = (if side == 0 { left - right } else { right - left }).normalize_or_zero();
    Quat::from_scaled_axis(line.normalize_or_zero().cross(out) * angle)
}

/// The joint that turns in each of the two stages, and the line that it turns.
fn lever(target: &Humanoid, locals: &JointSlice<Transform>, side: usize, stage: usize) -> (JointId, Vec3) {
    let LimbJoints { upper: shoulder, end: wrist, .. } = target.roles.arms[side];
    let skeleton = &target.rig.skeleton;
    match stage {
        0 => (shoulder, skeleton.position(locals, wrist) - skeleton.position(locals, shoulder)),
        _ => (wrist, skeleton.rotation(locals, wrist) * target.rig.upright(wrist) * Vec3::NEG_Y),
    }
}

pub fn apply(target: &Humanoid, locals: &mut JointSlice<Transform>, side: usize, spread: Spread) {
    for (stage, angle) in spread.into_iter().enumerate().filter(|(_, angle)| *angle > 0.0) {
        let (joint, line) = lever(target, locals, side, stage);
        let turn = outward(target, locals, side, line, angle);
        target.rig.skeleton.turn(locals, joint, turn);
    }
}

/// The least spread that clears an arm, which is also applied. The floor is y = 0.
pub fn find(target: &Humanoid, locals: &mut JointSlice<Transform>, side: usize) -> Spread {
    let rig = &target.rig;
    let wrist = target.roles.arms[side].end;
    let skeleton = &rig.skeleton;
    let arm = &rig.limbs[target.arms[side]];
    let length = arm.length(skeleton, locals);
    let carriers: Vec<_> = rig.volumes.iter().map(|volume| skeleton.matrix(locals, volume.joint)).collect();
    let in_body = |point: Vec3| {
        let ways = rig.volumes.iter().zip(&carriers).map(|(volume, carrier)| volume.way_out(carrier, point));
        ways.map(|(way, is_inside)| 0.5 * PADDING * length + if is_inside { way.length() } else { -way.length() })
            .fold(0.0, f32::max)
    };
    let in_floor = |point: Vec3| (2.0 * PADDING * length - point.y).max(0.0);
    let mut spread = [0.0; 2];
    for (stage, depth) in [&in_body as &dyn Fn(Vec3) -> f32, &in_floor].into_iter().enumerate() {
        let at = |joint: JointId| skeleton.position(locals, joint);
        let mut points = Vec::from_iter(rig.palm(arm).map(|palm| rig.socket_position(locals, palm)));
        match stage {
            0 => points.push(at(wrist)),
            _ => points.extend(
                skeleton.subtree(wrist).into_iter().skip(1).filter(|&joint| skeleton.joints()[joint].is_bone).map(at),
            ),
        }
        let (joint, line) = lever(target, locals, side, stage);
        let pivot = at(joint);
        let mut least = f32::MAX;
        for angle in (0..=TRIES).map(|step| MOST[stage] * f32::from(step) / f32::from(TRIES)) {
            let turn = outward(target, locals, side, line, angle);
            let sunk = points.iter().map(|&point| depth(pivot + turn * (point - pivot))).fold(0.0, f32::max);
            let cost = sunk + TURN_COST * length * angle;
            if cost < least {
                least = cost;
                spread[stage] = angle;
            }
            if sunk == 0.0 {
                break;
            }
        }
        let turn = outward(target, locals, side, line, spread[stage]);
        skeleton.turn(locals, joint, turn);
    }
    spread
}
