//! Finds the joints of a humanoid in T or A pose, whichever way its file has it stand and face.
//!
//! `upright` does so for one way of standing, from the `legs`, the `arms` and the `neck`. This file chooses the way.

mod arms;
mod body;
mod branches;
mod facing;
mod legs;
mod neck;
mod roles;
mod upright;
mod verdict;

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::surface::Surface;
use super::volume::Volume;
use facing::faces_back;
pub use roles::Joints;
pub use upright::Fit;
use upright::fit_upright;

/// The detail with which other ways of standing are first tried.
const ROUGH: f32 = 0.55;
/// The least score of a humanoid as the file has it.
const LEAST_SCORE: f32 = 0.12;
/// The factors on the score of one that is turned about y or has z up, and of one that lies any other way.
const USUAL_WAY: f32 = 0.4;
const RARE_WAY: f32 = 0.2;
/// A figure that is turned by less than these radians is meant to face along an axis.
const LEAST_YAW: f32 = 0.12;

pub struct Humanoid {
    /// Turns the model to stand along y and face +z.
    pub turn: Quat,
    /// In the model as it is turned.
    pub fit: Fit,
    /// Whether the feet or a given joint told its front from its back.
    pub has_clear_front: bool,
}

/// With a joint `given` it is a humanoid whatever it looks like. The error says why it is none.
pub fn find_humanoid(surface: &Surface, given: Joints<Option<Vec3>>) -> Result<Humanoid, &'static str> {
    let attempt = |turn: Quat| fit_turned(surface, given, turn, 1.0);
    let given_turn = turn_of_given(&given);
    let mut best = attempt(given_turn.unwrap_or_default()).ok_or("it has no surface of any size")?;
    if given_turn.is_some() {
        return Ok(best);
    }
    if best.fit.score < USUAL_WAY {
        let rough = |way: Way| Some((way, way.likelihood * fit_turned(surface, given, way.turn, ROUGH)?.fit.score));
        let mut ways: Vec<(Way, f32)> = other_ways(surface).into_par_iter().filter_map(rough).collect();
        ways.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut to_beat = best.fit.score.max(LEAST_SCORE);
        for (way, _) in ways.into_iter().take(2).filter(|way| way.1 > LEAST_SCORE / 4.0) {
            if let Some(other) = attempt(way.turn).filter(|other| way.likelihood * other.fit.score > to_beat) {
                to_beat = way.likelihood * other.fit.score;
                best = other;
            }
        }
    }
    if best.fit.score < LEAST_SCORE && given.into_list().iter().all(Option::is_none) {
        return Err(best.fit.flaw);
    }
    let yaw = yaw_of(&best.fit.joints);
    if yaw.abs() > LEAST_YAW
        && let Some(squared) = attempt(Quat::from_rotation_y(yaw) * best.turn)
        && squared.fit.score >= 0.9 * best.fit.score
    {
        best = squared;
    }
    Ok(best)
}

/// A way in which a file may have a figure stand.
#[derive(Clone, Copy)]
struct Way {
    turn: Quat,
    /// A factor on the score, for how seldom files are so.
    likelihood: f32,
}

/// Each axis up, with the sides along each other axis. With y or z up, the figure may also be turned about it.
fn other_ways(surface: &Surface) -> Vec<Way> {
    let usual = [Quat::IDENTITY, Quat::from_rotation_x(-FRAC_PI_2)];
    let rare =
        [FRAC_PI_2, PI, -FRAC_PI_2].map(Quat::from_rotation_z).into_iter().chain([Quat::from_rotation_x(FRAC_PI_2)]);
    let mut ways: Vec<Way> = usual.map(|turn| Way { turn, likelihood: USUAL_WAY }).into();
    ways.extend(rare.map(|turn| Way { turn, likelihood: RARE_WAY }));
    for tilt in usual {
        let yaw = surface.principal_yaw(tilt);
        if yaw.abs() > LEAST_YAW {
            ways.push(Way { turn: Quat::from_rotation_y(yaw) * tilt, likelihood: USUAL_WAY });
        }
    }
    let sideways = |way: Way| [way, Way { turn: Quat::from_rotation_y(FRAC_PI_2) * way.turn, ..way }];
    ways.into_iter().flat_map(sideways).skip(1).collect()
}

/// The turn about y that puts the lines between paired joints along x. It is 0 unless arms and legs agree.
fn yaw_of(joints: &Joints<Vec3>) -> f32 {
    let [arms, legs] = [joints.arms, joints.legs].map(|[left, right]| {
        let across = left.iter().sum::<Vec3>() - right.iter().sum::<Vec3>();
        libm::atan2f(across.z, across.x)
    });
    if arms * legs > 0.0 && legs.abs() > LEAST_YAW / 2.0 { arms } else { 0.0 }
}

/// Given shoulders and hips say how it stands, whatever the mesh looks like.
fn turn_of_given(given: &Joints<Option<Vec3>>) -> Option<Quat> {
    /// Directions within this cosine of an axis are along it.
    const ON_AXIS: f32 = 0.99;
    let shoulders = [given.arms[0][0]?, given.arms[1][0]?];
    let hips = [given.legs[0][0]?, given.legs[1][0]?];
    let back = shoulders[0] + shoulders[1] - hips[0] - hips[1];
    let up = (back / back.abs().max_element()).trunc().try_normalize()?;
    let left = (shoulders[0] - shoulders[1] + hips[0] - hips[1]).reject_from_normalized(up).try_normalize()?;
    let left = if left.abs().max_element() > ON_AXIS { left.round() } else { left };
    Some(crate::base::math::frame(up, left).conjugate())
}

/// Fits the model as it is after a turn, and turns it half round as well if it then faces away.
fn fit_turned(surface: &Surface, given: Joints<Option<Vec3>>, turn: Quat, detail: f32) -> Option<Humanoid> {
    let turned = surface.turned(turn);
    let volume = Volume::with_detail(&turned, detail)?;
    let given = given.map(|point| point.map(|point| turn * point));
    let middle = volume.grid.in_model(Vec3::X * body::Body::new(&volume).middle).x;
    let out = |limbs: [[Option<Vec3>; 3]; 2]| {
        limbs.map(|limb| limb.iter().flatten().map(|point| point.x - middle).sum::<f32>())
    };
    let leftward: f32 = [out(given.arms), out(given.legs)].iter().map(|[left, right]| left - right).sum();

    let mut fit = fit_upright(&volume, if leftward < 0.0 { given.with_sides_swapped() } else { given });
    let faces_back = if leftward == 0.0 { faces_back(&fit, &turned) } else { Some(leftward < 0.0) };
    if faces_back != Some(true) {
        return Some(Humanoid { turn, fit, has_clear_front: faces_back.is_some() });
    }
    let round = |point: Vec3| Vec3::new(-point.x, point.y, -point.z);
    fit.joints = fit.joints.with_sides_swapped().map(round);
    fit.unsure = fit.unsure.with_sides_swapped();
    fit.hands = [1, 0].map(|side| fit.hands[side].map(round));
    fit.soles = [1, 0].map(|side| [1, 0].map(|end| round(fit.soles[side][end])));
    Some(Humanoid { turn: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) * turn, fit, has_clear_front: true })
}
