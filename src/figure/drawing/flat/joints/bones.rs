//! Makes the joints that were found fit to be a skeleton, without moving any that was given.

use glam::Vec2;

/// Pairs of places among the roles: the left and right shoulders, and the left and right hips.
const SIDES: [[usize; 2]; 2] = [[3, 6], [9, 12]];
/// Each role's parent. The pelvis has none, and names its child the neck.
const PARENTS: [usize; 15] = [1, 0, 1, 1, 3, 4, 1, 6, 7, 0, 9, 10, 0, 12, 13];

/// Afterwards left is on the picture's right, and no bone is shorter than `least`, unless both joints were given.
pub fn make_sound(points: &mut [Vec2; 15], is_given: [bool; 15], least: f32) {
    for [left, right] in SIDES {
        if !is_given[left] {
            points[left].x = points[left].x.max(points[right].x + least);
        } else if !is_given[right] {
            points[right].x = points[right].x.min(points[left].x - least);
        }
    }
    for joint in (0..points.len()).filter(|&joint| !is_given[joint]) {
        let neighbors = (0..points.len()).filter(|&other| PARENTS[other] == joint || PARENTS[joint] == other);
        let is_clear = |&place: &Vec2| neighbors.clone().all(|other| points[other].distance(place) >= least);
        // A joint has four neighbors at most, and each is in the way of one place at most.
        let mut places = (0..5).map(|step| points[joint] - Vec2::Y * 2.0 * least * step as f32);
        points[joint] = places.find(is_clear).unwrap_or(points[joint]);
    }
}
