//! Links as constraints: XPBD with one pass in each of many small steps (Macklin and others, 2019).

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec3A;

use super::Panel;
use super::batches::{Batch, Planes};
use crate::base::simd::{self, each};

/// The stretch that one pass may leave in a link that bears a whole line of masses.
const SLACK: f32 = 0.01;
const LEAST_SUBSTEPS: f32 = 6.0;
/// Links are shortened until no squared length is over its limit's by this factor.
const FAR_OVER: f32 = 1.005;
/// The most passes of shortening in a substep, and in the last of a tick, which is the one that is seen.
pub(super) const QUICK: usize = 4;
pub(super) const THOROUGH: usize = 24;

/// Keeps a mass no further from a pin than the cloth between them is long (Kim and others, 2012).
pub(super) struct Tether {
    mass: u32,
    pin: u32,
    length: f32,
}

pub(super) fn substeps(bearing: f32, tick: f32) -> usize {
    (tick * (bearing / SLACK).sqrt()).ceil().max(LEAST_SUBSTEPS) as usize
}

/// Ties each free mass to all of a few pins; or to the nearest and to those at the ends, which bear the most.
pub(super) fn tethers(panel: &Panel, pins: &[usize], scale: f32) -> Vec<Tether> {
    let points = panel.points();
    let mut tethers = Vec::new();
    for mass in (0..panel.len()).filter(|mass| !pins.contains(mass)) {
        let distance = |pin: &usize| points[*pin].distance_squared(points[mass]);
        let nearest = pins.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        for &pin in
            pins.iter().filter(|&pin| pins.len() <= 4 || [nearest, pins.first(), pins.last()].contains(&Some(pin)))
        {
            tethers.push(Tether { mass: mass as u32, pin: pin as u32, length: panel.way_between(pin, mass) * scale });
        }
    }
    tethers
}

pub(super) fn hold(tethers: &[Tether], positions: &mut [Vec3A]) {
    for tether in tethers {
        let pin = positions[tether.pin as usize];
        let position = &mut positions[tether.mass as usize];
        let squared = position.distance_squared(pin);
        if squared > tether.length * tether.length {
            *position -= (*position - pin) * (1.0 - tether.length / squared.sqrt());
        }
    }
}

pub(super) fn project(batches: &[Batch], planes: &mut Planes, seconds: f32) {
    dispatch!(simd::level(), simd => project_with(simd, batches, planes, 1.0 / (seconds * seconds)));
}

#[inline(always)]
fn project_with<S: Simd>(simd: S, batches: &[Batch], planes: &mut Planes, per_step: f32) {
    for batch in batches {
        let apart = planes.apart(simd, batch);
        let length = apart.dot(apart).sqrt();
        // XPBD moves each end by w C / (w₁ + w₂ + α / h²): C is the stretch, w the freedom and α the compliance.
        let yielding = total_freedom(simd, batch) + per_step * batch.compliance;
        let stretch = length - f32x8::load_array(simd, batch.rest);
        planes.pull(simd, batch, apart * (stretch / (yielding * length + 1e-20)));
    }
}

/// Pulls in the links that one pass has left over `longest` times their length, as where a cloth hangs from a corner.
pub(super) fn shorten(batches: &[Batch], planes: &mut Planes, longest: f32, most_passes: usize) {
    for _ in 0..most_passes {
        if dispatch!(simd::level(), simd => shorten_once(simd, batches, planes, longest)) {
            break;
        }
    }
}

/// Returns whether all were about short enough already.
#[inline(always)]
fn shorten_once<S: Simd>(simd: S, batches: &[Batch], planes: &mut Planes, longest: f32) -> bool {
    let mut worst = f32x8::splat(simd, 0.0);
    for batch in batches {
        let apart = planes.apart(simd, batch);
        let freedom = total_freedom(simd, batch);
        // A link that cannot move counts as of no length.
        let squared = apart.dot(apart) * freedom.min(1.0);
        let limit = f32x8::load_array(simd, batch.rest) * longest;
        if squared.simd_gt(limit * limit).any_true() {
            worst = worst.max(squared - limit * limit * FAR_OVER);
            let length = squared.sqrt();
            planes.pull(simd, batch, apart * ((length - limit).max(0.0) / (freedom * length + 1e-20)));
        }
    }
    worst.simd_le(0.0).all_true()
}

#[inline(always)]
fn total_freedom<S: Simd>(simd: S, batch: &Batch) -> f32x8<S> {
    let [first, second] = each!(end in ..2 => f32x8::load_array(simd, batch.freedom[end]));
    first + second
}
