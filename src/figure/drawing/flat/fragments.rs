//! Gives the scraps of each region to the part that they belong with, so that none is left floating as the figure moves.

use glam::IVec2;

use super::anatomy::{Anatomy, DrawnLimb, Region};
use super::reduced::ReducedPicture;
use crate::art::grid::{ALL_STEPS, Grid, Mask, center_of};

/// As shares of an arm's width: a piece of the body is a spur if it is thinner than the first, and a piece of the body or
/// of the arm is a sliver if it is thinner than the second.
const BODY_SPUR: f32 = 0.8;
const SLIVER: f32 = 0.35;

pub fn mend_fragments(picture: &ReducedPicture, anatomy: &Anatomy, regions: &mut Grid<Option<Region>>) {
    let line_width = picture.outline.as_ref().map_or(0.0, |outline| outline.width);
    for (side, arm) in anatomy.cut_arms() {
        return_spurs(regions, arm, side);
        // The finer search finds the slivers of outline, which the coarser would join to the body's own corners.
        for radius in [BODY_SPUR * arm.radii[1], SLIVER * arm.radii[1], line_width] {
            take_spurs(regions, arm, side, radius.max(1.0));
        }
    }
    for (_, region) in Region::ALL {
        give_away_pieces(regions, region);
    }
    adopt_islands(picture, regions);
}

/// The pieces of a shape that a disk cannot get into.
fn spurs(shape: &Mask, radius: f32) -> Vec<Vec<IVec2>> {
    let solid = shape.shrunk(radius).grown(radius + 1.0);
    Mask::from_fn(shape.size(), |cell| shape[cell] && !solid[cell]).pieces(&ALL_STEPS)
}

/// The region, other than one, that has the most cells around a piece.
fn commonest_neighbor(regions: &Grid<Option<Region>>, piece: &[IVec2], own: Region) -> Option<Region> {
    let around = piece.iter().flat_map(|&cell| ALL_STEPS.map(|step| regions.get(cell + step).copied().flatten()));
    let count = |region: Region| around.clone().filter(|&other| other == Some(region)).count();
    let others =
        Region::ALL.into_iter().filter(|(_, region)| *region != own).map(|(_, region)| (count(region), region));
    others.filter(|(count, _)| *count > 0).max_by_key(|(count, _)| *count).map(|(_, region)| region)
}

/// An arm gives back the slivers that it took along the body's edge. Fingers are thin too, and stay.
fn return_spurs(regions: &mut Grid<Option<Region>>, arm: &DrawnLimb, side: usize) {
    let own = Region::Arm(side);
    let (hand, hand_radius) = arm.extremity();
    let radius = SLIVER * arm.radii[0].min(arm.radii[1]);
    for spur in spurs(&regions.map(|&region| region == Some(own)), radius) {
        let is_apart =
            |&cell: &IVec2| center_of(cell).distance(hand) > 1.5 * hand_radius && arm.distance(center_of(cell)) > 0.7;
        if let Some(neighbor) = commonest_neighbor(regions, &spur, own).filter(|_| spur.iter().all(is_apart)) {
            spur.into_iter().for_each(|cell| regions[cell] = Some(neighbor));
        }
    }
}

/// What is left sticking out of the body beside an arm goes with the arm.
fn take_spurs(regions: &mut Grid<Option<Region>>, arm: &DrawnLimb, side: usize, radius: f32) {
    let trunk = regions.map(|region| region.is_some_and(|region| !region.is_arm()));
    let from_arm = regions.map(|&region| region == Some(Region::Arm(side))).distances();
    let (hand, hand_radius) = arm.extremity();
    let is_beside = |&cell: &IVec2| {
        let point = center_of(cell);
        point.distance(hand) < 2.0 * hand_radius || arm.distance(point) < 2.0
    };
    for spur in spurs(&trunk, radius) {
        // What lies along the arm for all its length is the arm's edge, however far that is from its bones.
        let is_along = spur.iter().all(|&cell| from_arm[cell] <= 2.0 * radius + 2.0);
        if (is_along || spur.iter().all(is_beside)) && spur.iter().any(|&cell| from_arm[cell] < 2.0) {
            spur.into_iter().for_each(|cell| regions[cell] = Some(Region::Arm(side)));
        }
    }
}

/// A region keeps its large pieces, of which there are two where an arm crosses it. The rest go to what they touch.
fn give_away_pieces(regions: &mut Grid<Option<Region>>, own: Region) {
    let pieces = regions.map(|&region| region == Some(own)).pieces(&ALL_STEPS);
    let largest = pieces.iter().map(Vec::len).max().unwrap_or(0);
    for piece in pieces.into_iter().filter(|piece| 4 * piece.len() < largest) {
        if let Some(neighbor) = commonest_neighbor(regions, &piece, own) {
            piece.into_iter().for_each(|cell| regions[cell] = Some(neighbor));
        }
    }
}

/// Each island, and each faint edge, goes with the nearest cell that has a region.
fn adopt_islands(picture: &ReducedPicture, regions: &mut Grid<Option<Region>>) {
    let Some(nearest) = regions.map(Option::is_some).nearest() else {
        *regions = picture.covered.map(|&is_covered| is_covered.then_some(Region::Body));
        return;
    };
    let islands: Mask = picture.mask(|cell| picture.shape[cell] && regions[cell].is_none());
    for island in islands.pieces(&ALL_STEPS) {
        let shore = island.iter().min_by_key(|&&cell| nearest[cell].distance_squared(cell));
        let region = shore.and_then(|&cell| regions[nearest[cell]]);
        island.iter().for_each(|&cell| regions[cell] = region);
    }
    let nearest = regions.map(Option::is_some).nearest().unwrap_or(nearest);
    for cell in regions.cells().filter(|&cell| picture.covered[cell]) {
        regions[cell] = regions[nearest[cell]];
    }
}
