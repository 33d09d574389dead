//! Finds a humanoid's joints in one flat picture.
//!
//! A body of capsules is fitted to the picture. Its cost is a weighted sum of the faults in `terms`: outline that it
//! does not follow, sides with no edge under them, colors that do not match, and unlikely proportions. `search` looks
//! for the cheapest body, and `verdict` says how far to believe it.

mod anneal;
mod body;
mod bones;
mod canvas;

mod colors;
mod consensus;
mod doubt;
mod edges;
mod evidence;
mod eyes;
mod fit;
mod loss;
mod parts;
mod prior;
mod proposals;
mod ribbons;
mod search;
mod shape;
mod starts;
mod terms;
mod verdict;

use glam::Vec2;

use self::body::Pins;
use self::canvas::{Canvas, SIZE};
use self::evidence::Evidence;
use self::eyes::{Eyes, FACE_RINGS, find_eyes};
use self::fit::Fit;
use self::shape::ramp;
use crate::base::Image;
use crate::rig::FOUND_ROLES;

/// In the canvas's cells.
const SHORTEST_BONE: f32 = 1.0;
/// The least score of a pair of spots that is taken for eyes.
const LIKELY_EYES: f32 = 0.12;

/// A humanoid in a picture, in pixels from its top left.
#[derive(Clone, Debug)]
pub struct FoundJoints {
    /// In the order of [`FOUND_ROLES`]. `neck` is the base of the neck, and `head` is the point that the head turns about.
    pub points: [Vec2; 15],
    /// The middle of the head, and half its width and height, without hats, ears or loose hair.
    pub head_center: Vec2,
    pub head_radii: Vec2,
    /// The roles that may well be wrong.
    pub unsure: Vec<&'static str>,
}

/// The middle of the eyes and the distance between them, in a picture whose head has about this middle and these radii.
pub fn find_face(image: &Image, center: Vec2, radii: Vec2) -> Option<(Vec2, f32)> {
    let canvas = Canvas::of(image)?;
    let pixels = canvas.pixels_per_cell();
    // A whole figure may have been taken for the head, so eyes may be high in it, but seldom low or to one side.
    let score = |eyes: &Eyes| {
        let place = (canvas.to_picture(eyes.middle) - center) / radii;
        let span = eyes.span * pixels / radii.x;
        eyes.strength
            * eyes.parting
            * (0.3 + 0.7 * ramp(eyes.fullness, [0.1, 0.3]))
            * ramp(place.x.abs(), [0.6, 0.1])
            * ramp(place.y, [0.5, 0.0])
            * ramp(span, [0.1, 0.5])
            * ramp(span, [1.5, 1.1])
    };
    let best = find_eyes(&canvas, &FACE_RINGS).into_iter().max_by(|a, b| score(a).total_cmp(&score(b)))?;
    (score(&best) > LIKELY_EYES).then(|| (canvas.to_picture(best.middle), best.span * pixels))
}

/// Nothing for a picture with no limbs, unless joints of limbs are given; and nothing for a clear picture.
/// `given` is in the order of [`FOUND_ROLES`].
pub fn find_joints(image: &Image, given: &[Option<Vec2>; 15]) -> Option<FoundJoints> {
    let given = given.map(|point| point.filter(|point| point.is_finite()));
    let canvas = Canvas::of(image)?;
    let evidence = Evidence::of(&canvas)?;
    // A joint far outside the picture steers the fit from just outside it.
    let to_pin = |point: Vec2| canvas.to_cells(point).clamp(Vec2::splat(-SIZE), Vec2::splat(2.0 * SIZE));
    let pins = Pins::new(given.map(|point| point.map(to_pin)));
    if !pins.has_limbs() && verdict::is_lump(&evidence) {
        return None;
    }
    let candidates = search::search(&evidence, &pins);
    let fit = Fit::new(&evidence, &pins, candidates.first()?.body);
    if !pins.has_limbs() && !verdict::is_humanoid(&fit) {
        return None;
    }
    let found = consensus::agreed_points(&candidates, &evidence);
    let mut points = std::array::from_fn(|role| given[role].unwrap_or(canvas.to_picture(found[role])));
    let is_given = given.map(|point| point.is_some());
    bones::make_sound(&mut points, is_given, SHORTEST_BONE * canvas.pixels_per_cell());
    let is_doubtful = doubt::doubtful_roles(&fit, &candidates);
    let head = colors::without_hat(fit.body.head, &evidence);
    Some(FoundJoints {
        points,
        head_center: canvas.to_picture(head.center),
        head_radii: head.radii * canvas.pixels_per_cell(),
        unsure: (0..FOUND_ROLES.len())
            .filter(|&role| is_doubtful[role] && !is_given[role])
            .map(|role| FOUND_ROLES[role])
            .collect(),
    })
}

#[cfg(test)]
mod tests;
