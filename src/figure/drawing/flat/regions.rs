//! Says which part of the figure each cell of a picture shows.
//!
//! Each part starts from the cells that are surely its own, and they all spread at once. Crossing a change of color
//! takes long, so they meet along the lines of the drawing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};

use super::anatomy::{Anatomy, DrawnLimb, Region};
use super::fragments::mend_fragments;
use super::reduced::{ReducedPicture, contrast};
use crate::art::grid::{ALL_STEPS, Grid, cell_at, center_of};
use crate::base::math::Segment;

/// In half widths from its bones: what is surely a limb, and what is surely not.
const CORE: f32 = 0.6;
const BEYOND: f32 = 1.35;

/// The share of its radii that is surely the head.
const HEAD_CORE: f32 = 0.75;
/// How much slower a limb spreads beyond its own width.
const RELUCTANCE: f32 = 4.0;
/// Crossing from black to white takes as long as this share of the picture's size. Less than `NOISE` is no change.
const EDGE_COST: f32 = 0.16;
const NOISE: f32 = 6.0;

/// Nothing where the picture is clear.
pub fn find_regions(picture: &ReducedPicture, anatomy: &Anatomy) -> Grid<Option<Region>> {
    let mut regions = spread(picture, anatomy, &seeds(picture, anatomy));
    for (side, arm) in anatomy.cut_arms() {
        round_shoulder(&mut regions, arm, side);

        if let Some(outline) = &picture.outline {
            // The line between an arm and what is behind it is the arm's own.
            let inside = picture.mask(|cell| regions[cell] == Some(Region::Arm(side)) && !outline.strokes[cell]);
            let near = inside.grown(outline.width + 1.0);
            for cell in near.cells().filter(|&cell| near[cell] && outline.strokes[cell]) {
                let is_on_arm = (center_of(cell) - arm.joints[0]).dot(arm.bones()[0].direction()) > arm.radii[0];
                if is_on_arm && matches!(regions[cell], Some(Region::Body | Region::Leg(_))) {
                    regions[cell] = Some(Region::Arm(side));
                }
            }
        }
    }
    mend_fragments(picture, anatomy, &mut regions);
    regions
}

fn seeds(picture: &ReducedPicture, anatomy: &Anatomy) -> Grid<Option<Region>> {
    let Anatomy { arms, legs, crotch, .. } = anatomy;
    let torso = [arms[0].joints[0], anatomy.neck, arms[1].joints[0], legs[1].at(0.0), legs[0].at(0.0)];
    let mut seeds = Grid::from_fn(picture.lattice.size, |cell| {
        let point = center_of(cell);
        if !picture.shape[cell] {
            None
        } else if let Some((side, _)) = anatomy.cut_arms().find(|(_, arm)| arm.distance(point) < CORE) {
            Some(Region::Arm(side))
        } else if anatomy.cut_arms().any(|(_, arm)| may_be_on(arm, point)) {
            None
        } else if anatomy.head_distance(point) < HEAD_CORE {
            Some(if anatomy.is_headless() { Region::Body } else { Region::Head })
        } else {
            (is_inside(&torso, point) && anatomy.head_distance(point) > 1.2).then_some(Region::Body)
        }
    });
    let Some(nearest) = picture.shape.nearest() else { return seeds };
    // A thin or curved limb may lie beside its bones.
    let mut sow = |region: Region, path: &dyn Fn(f32) -> Vec2, [from, to]: [f32; 2]| {
        for step in 0..=100 {
            let point = path(from + (to - from) * step as f32 / 100.0);
            let cell = nearest[cell_at(point).clamp(IVec2::ZERO, nearest.size() - 1)];
            let is_covered =
                !matches!(region, Region::Arm(_)) && anatomy.cut_arms().any(|(_, arm)| may_be_on(arm, point));
            if !is_covered && seeds[cell].is_none() {
                seeds[cell] = Some(region);
            }
        }
    };
    let middle = |share: f32| legs[0].at(share).midpoint(legs[1].at(share));
    sow(Region::Body, &|share| anatomy.pelvis.lerp(anatomy.neck, share), [0.0, 0.8]);
    sow(Region::Body, &middle, [0.0, (crotch - 0.08).max(0.0)]);
    for (side, arm) in anatomy.cut_arms() {
        sow(Region::Arm(side), &|share| arm.at(share), [0.2, 1.0]);
    }
    for (side, leg) in legs.iter().enumerate() {
        sow(Region::Body, &|share| leg.at(share), [0.0, *crotch]);
        sow(Region::Leg(if anatomy.has_legs_as_one { 0 } else { side }), &|share| leg.at(share), [crotch + 0.06, 1.06]);
    }
    seeds
}

fn may_be_on(limb: &DrawnLimb, point: Vec2) -> bool {
    let (center, radius) = limb.extremity();
    limb.distance(point) < BEYOND || point.distance(center) < radius
}

/// By the number of its sides that a ray to the right crosses.
fn is_inside(polygon: &[Vec2], point: Vec2) -> bool {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| Segment { from, to });
    let crosses = |side: &Segment| {
        (side.from.y > point.y) != (side.to.y > point.y)
            && side.at((point.y - side.from.y) / (side.to.y - side.from.y)).x > point.x
    };
    sides.filter(crosses).count() % 2 == 1
}

/// Dijkstra's search from all seeds, through the figure only.
fn spread(picture: &ReducedPicture, anatomy: &Anatomy, seeds: &Grid<Option<Region>>) -> Grid<Option<Region>> {
    let edge_cost = EDGE_COST * picture.lattice.size.max_element() as f32 / 255.0;
    let mut regions = seeds.clone();
    // In sixteenths of a cell.
    let mut costs = seeds.map(|seed| if seed.is_some() { 0 } else { u32::MAX });
    let sown = seeds.cells().filter(|&cell| seeds[cell].is_some());
    let mut queue: BinaryHeap<_> = sown.map(|cell| Reverse((0, cell.to_array()))).collect();
    while let Some(Reverse((cost, cell))) = queue.pop() {
        let cell = IVec2::from(cell);
        if cost > costs[cell] {
            continue;
        }
        for step in ALL_STEPS {
            let next = cell + step;
            if !picture.shape.has(next) || costs[next] <= cost {
                continue;
            }
            let is_astray = match regions[cell] {
                Some(Region::Arm(side)) => !may_be_on(&anatomy.arms[side], center_of(next)),
                _ => false,
            };
            let change = (contrast(picture.colors[cell], picture.colors[next]) - NOISE).max(0.0);
            let length = step.as_vec2().length() * if is_astray { RELUCTANCE } else { 1.0 };
            let total = cost + (16.0 * (length + edge_cost * change)) as u32;
            if total < costs[next] {
                costs[next] = total;
                regions[next] = regions[cell];
                queue.push(Reverse((total, next.to_array())));
            }
        }
    }
    regions
}

/// An arm ends in a half disk about its shoulder, so that no corner of it sticks out as it turns.
fn round_shoulder(regions: &mut Grid<Option<Region>>, arm: &DrawnLimb, side: usize) {
    let [upper, lower] = arm.bones();
    for cell in regions.cells() {
        let point = center_of(cell);
        let is_behind = (point - upper.from).dot(upper.direction()) < 0.0;
        let is_corner = is_behind && point.distance(upper.from) > arm.radii[0];
        let is_nearest_to_shoulder = upper.distance(point) / arm.radii[0] < lower.distance(point) / arm.radii[1];
        if regions[cell] == Some(Region::Arm(side)) && is_corner && is_nearest_to_shoulder {
            regions[cell] = Some(Region::Body);
        }
    }
}
