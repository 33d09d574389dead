//! Links as constraints: XPBD with one pass in each of many small steps (Macklin and others, 2019).

use glam::Vec3A;

use super::{Link, Panel};

/// The stretch that one pass may leave in a link that bears a whole line of masses.
const SLACK: f32 = 0.01;
const LEAST_SUBSTEPS: f32 = 6.0;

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

pub(super) fn project(links: &[Link], tethers: &[Tether], freedom: &[f32], positions: &mut [Vec3A], seconds: f32) {
    for tether in tethers {
        let pin = positions[tether.pin as usize];
        let position = &mut positions[tether.mass as usize];
        let squared = position.distance_squared(pin);
        if squared > tether.length * tether.length {
            *position -= (*position - pin) * (1.0 - tether.length / squared.sqrt());
        }
    }
    let per_step = 1.0 / (seconds * seconds);
    for link in links {
        let [a, b] = link.ends.map(|end| end as usize);
        let apart = positions[b] - positions[a];
        let length = apart.length();
        // XPBD moves each end by w C / (w₁ + w₂ + α / h²): C is the stretch, w the freedom and α the compliance.
        let yielding = freedom[a] + freedom[b] + per_step * link.compliance;
        let correction = apart * ((length - link.rest) / (yielding * length + 1e-20));
        positions[a] += correction * freedom[a];
        positions[b] -= correction * freedom[b];
    }
}
