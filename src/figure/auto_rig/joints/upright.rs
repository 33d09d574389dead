//! Finds a humanoid in a volume that stands along y, with its sides along x.

use glam::Vec3;

use super::super::volume::Volume;
use super::arms::{Arm, find_arms};
use super::body::Body;
use super::legs::{Leg, Legs};
use super::neck::Neck;
use super::roles::{Joints, OUTWARD};
use super::verdict::judge;

/// Arms whose lengths differ by more than this factor are not a pair, unless one holds something.
const UNEQUAL: f32 = 1.12;
/// An arm that scores less than this is a guess.
const SURE_ARM: f32 = 0.3;

/// A humanoid in the model's units. Until its facing is settled, its left is the side toward +x.
#[derive(Clone)]
pub struct Fit {
    pub joints: Joints<Vec3>,
    pub unsure: Joints<bool>,
    /// The middle of each hand, and its fingertips.
    pub hands: [[Vec3; 2]; 2],
    /// The ends of each sole, first that toward +z.
    pub soles: [[Vec3; 2]; 2],
    /// How much it looks like a humanoid, from 0 to 1.
    pub score: f32,
    /// What most lowers the score.
    pub flaw: &'static str,
}

/// There is always a fit, with usual proportions where nothing is found. Its score says what it is worth.
pub fn fit_upright(volume: &Volume, given: Joints<Option<Vec3>>) -> Fit {
    let body = &Body::new(volume);
    let given = with_mirror_images(body, given.map(|point| point.map(|point| volume.grid.place(point))));
    let legs = Legs::follow(body);
    let (arms, are_unequal) = paired(body, find_arms(body, &legs, &given.arms));

    let (shoulder, half_width) = shoulder_line(body, legs.crotch, &arms, &given);
    let neck = Neck::find(body, shoulder + 0.02 * body.height(), shoulder + 0.55 * (body.top - shoulder));
    let usual_neck = [0.15, 0.3].map(|share| core_or_middle(body, shoulder + share * (body.top - shoulder)));
    let [neck_base, head] = neck.as_ref().map_or(usual_neck, |neck| neck.joints(body, shoulder, half_width));
    let hip_height = given.pelvis.map_or_else(|| legs.hip_height(shoulder, half_width), |pelvis| pelvis.y);
    let [left, right] = [0, 1].map(|side| legs.leg(body, side, hip_height, given.legs[side]));
    let hips = left.joints[0].midpoint(right.joints[0]);

    let shortest = arms.iter().flatten().map(Arm::length).fold(f32::MAX, f32::min);
    let arm_joints = [0, 1].map(|side| match &arms[side] {
        Some(arm) => arm.joints(if are_unequal { shortest } else { arm.length() }, given.arms[side]),
        None => hanging_arm(core_or_middle(body, shoulder), OUTWARD[side] * half_width, hips.y, given.arms[side]),
    });
    // The narrowest slice under a tilted head may be the back of its rim.
    let chest = arm_joints[0][0].z.midpoint(arm_joints[1][0].z);
    let slack = 0.4 * half_width.abs();
    let [neck_base, head] =
        [neck_base, head].map(|joint| joint.with_z(chest + (joint.z - chest).min(slack).max(-slack)));
    let head = given.head.or(given.neck.map(|neck| neck + head - neck_base)).unwrap_or(head);
    let joints = Joints {
        pelvis: given.pelvis.unwrap_or(hips + Vec3::Y * 0.08 * (shoulder - hips.y)),
        neck: given.neck.unwrap_or(neck_base.with_y(neck_base.y.min(head.y - 1.0))),
        head,
        arms: arm_joints,
        legs: [left.joints, right.joints],
    };

    let has_neck = neck.as_ref().is_some_and(Neck::is_clear);
    let hides_hips = legs.has_hem || !legs.are_seen();
    let doubt = |arm: &Option<Arm>| {
        let is_guess = arm.as_ref().is_none_or(|arm| arm.score < SURE_ARM);
        [is_guess, is_guess, is_guess || are_unequal]
    };
    let leg_doubts = |leg: &Leg| {
        [hides_hips, hides_hips && leg.joints[1].y > legs.crotch, !legs.are_seen() || legs.floor > body.floor]
    };
    let unsure = Joints {
        pelvis: false,
        neck: !has_neck,
        head: !has_neck,
        arms: arms.each_ref().map(doubt),
        legs: [&left, &right].map(leg_doubts),
    };
    let (score, flaw) = judge(body, &joints, &arms, &legs, neck.as_ref());
    let in_model = |point: Vec3| volume.grid.in_model(point);
    Fit {
        joints: joints.map(in_model),
        unsure: unsure.zip(given).map(|(is_unsure, given)| is_unsure && given.is_none()),
        hands: [0, 1].map(|side| hand(arms[side].as_ref(), arm_joints[side]).map(in_model)),
        soles: [left.sole, right.sole].map(|sole| sole.map(in_model)),
        score,
        flaw,
    }
}

/// A joint that is given on one side places that of the other too, if the body is there.
fn with_mirror_images(body: &Body, given: Joints<Option<Vec3>>) -> Joints<Option<Vec3>> {
    let is_alike = |point: &Vec3| {
        let [own, other] = [*point, body.mirrored(*point)].map(|point| body.volume.depth_at(point));
        other > 0.0 && (own - other).abs() <= 1.0 + 0.25 * own
    };
    let image = |point: Option<Vec3>| point.filter(is_alike).map(|point| body.mirrored(point));
    given.zip(given.with_sides_swapped()).map(|(own, other)| own.or(image(other)))
}

/// An arm that is missing, or that a shield or a staff makes unlike the other, is that one's mirror image if it can be.
/// The flag is for arms that are still of different lengths.
fn paired(body: &Body, mut arms: [Option<Arm>; 2]) -> ([Option<Arm>; 2], bool) {
    for side in 0..2 {
        let Some(image) = arms[1 - side].as_ref().map(|arm| arm.mirrored(body)) else { continue };
        let is_worse = |own: &Arm| own.score < 0.7 * image.score || own.length() > UNEQUAL * image.length();
        if arms[side].as_ref().is_none_or(is_worse) && image.is_inside(body) {
            arms[side] = Some(image);
        }
    }
    let are_unequal = match &arms {
        [Some(left), Some(right)] => left.length().max(right.length()) > UNEQUAL * left.length().min(right.length()),
        _ => false,
    };
    (arms, are_unequal)
}

fn core_or_middle(body: &Body, y: f32) -> Vec3 {
    body.core(y).unwrap_or(Vec3::new(body.middle, y, body.volume.grid.size.z as f32 / 2.0))
}

/// The height of the shoulders, and half the width of the chest. With no arms to tell, they are just under the neck.
fn shoulder_line(body: &Body, crotch: f32, arms: &[Option<Arm>; 2], given: &Joints<Option<Vec3>>) -> (f32, f32) {
    let of_side = |side: usize| {
        let found = arms[side].as_ref().map(|arm| (arm.shoulder.y, arm.half_width));
        given.arms[side][0].map(|shoulder| (shoulder.y, (shoulder.x - body.middle).abs())).or(found)
    };
    match [0, 1].map(of_side) {
        [Some(left), Some(right)] => (left.0.midpoint(right.0), left.1.midpoint(right.1)),
        [Some(only), None] | [None, Some(only)] => only,
        [None, None] => {
            let at = |share: f32| body.floor + share * body.height();
            let found = Neck::find(body, at(0.4).max(crotch + 0.2 * body.height()), at(0.92))
                .filter(Neck::is_clear)
                .map(|neck| neck.center.y);
            let neck = given.neck.or(given.head).map(|joint| joint.y).or(found).unwrap_or(at(0.87));
            let y = neck - 0.08 * (neck - body.floor);
            (y, (0.75 * body.volume.reach(core_or_middle(body, y), Vec3::X)).max(1.0))
        }
    }
}

/// An arm that cannot be seen is taken to lie along the body, with its wrist beside the hip.
fn hanging_arm(chest: Vec3, out: f32, hip_height: f32, given: [Option<Vec3>; 3]) -> [Vec3; 3] {
    let shoulder = given[0].unwrap_or(chest + Vec3::X * out);
    let beyond_elbow = given[1].map(|elbow| shoulder.lerp(elbow, 1.9));
    let wrist = given[2].or(beyond_elbow).unwrap_or((chest + Vec3::X * 1.25 * out).with_y(hip_height));
    [shoulder, given[1].unwrap_or(shoulder.midpoint(wrist)), wrist]
}

/// One that is not seen goes straight on from the forearm.
fn hand(arm: Option<&Arm>, [shoulder, elbow, wrist]: [Vec3; 3]) -> [Vec3; 2] {
    let tip = wrist + (wrist - elbow).normalize_or_zero() * 0.35 * shoulder.distance(wrist);
    arm.and_then(|arm| arm.hand(wrist)).unwrap_or([wrist.midpoint(tip), tip])
}
