//! What the colors of the picture say about a body: the two sides match, and hands match the face.

use glam::{Vec2, Vec3};

use super::body::{ARMS, BEND, Body, END, LEGS, ROOT, TIP};
use super::evidence::Evidence;
use super::shape::{Ellipse, ramp};
use super::terms::{Tally, Term};

/// The distance between two colors from which they are wholly unlike.
const UNLIKE: f32 = 0.3;
/// The radii in cells between which a stroke becomes an arm with flesh.
const STROKE_RADII: [f32; 2] = [1.5, 3.0];
/// How unlike the face the hand of such an arm is taken to be.
const INK_UNLIKENESS: f32 = 0.3;
/// How far past a hand its color should have stopped, in cells.
const BEYOND: f32 = 3.0;
/// From the top of the skin that shows to the top of the head, as a share of the head's half-width.
const SCALP: f32 = 0.3;
/// Where skin shows in a head, in its radii from its middle: the cheeks and the nose.
const SKIN_PLACES: [Vec2; 3] = [Vec2::new(-0.4, 0.4), Vec2::new(0.4, 0.4), Vec2::new(0.0, 0.25)];

/// From 0 to 1.
fn unlikeness(a: Vec3, b: Vec3) -> f32 {
    (a.distance_squared(b) * (1.0 / (UNLIKE * UNLIKE))).min(1.0)
}

/// The commonest color in the lower half of a head.
fn complexion(head: Ellipse, evidence: &Evidence) -> Vec3 {
    let places = (-2..=2).flat_map(|x| (0..4).map(move |y| Vec2::new(0.25 * x as f32, 0.2 * y as f32)));
    let colors = places.map(|place| evidence.color(head.center + place * head.radii));
    let rarity = |color: Vec3| colors.clone().map(|other| unlikeness(color, other)).sum::<f32>();
    colors.clone().min_by(|&a, &b| rarity(a).total_cmp(&rarity(b))).unwrap_or_default()
}

/// The fitted head stretches up to cover some of a hat. This brings its top down toward the brow, until it is round.
pub fn without_hat(head: Ellipse, evidence: &Evidence) -> Ellipse {
    let skin = complexion(head, evidence);
    let is_skin = |x: f32, y: f32| unlikeness(evidence.color(Vec2::new(x, y)), skin) < 0.5;
    let (top, chin) = (head.center.y - head.radii.y, head.center.y + head.radii.y);
    let mut rows = (0..head.radii.y as usize).map(|row| top + row as f32);
    let brow = rows.find(|&y| [-0.3, 0.0, 0.3].iter().any(|across| is_skin(head.center.x + across * head.radii.x, y)));
    let crown = brow.unwrap_or(head.center.y) - SCALP * head.radii.x;
    let half_height = 0.5 * (chin - crown.min(chin - 2.0 * head.radii.x).max(top));
    Ellipse { center: head.center.with_y(chin - half_height), radii: head.radii.with_y(half_height), ..head }
}

pub fn judge_colors(body: &Body, evidence: &Evidence, tally: &mut impl Tally) {
    let [arms, legs] = [ARMS, LEGS].map(|pair| {
        pair.map(|limb| {
            let joints = body.limbs[limb].joints;
            [ROOT, BEND, END].map(|joint| evidence.color(joints[joint].lerp(joints[joint + 1], 0.6)))
        })
    });
    for joint in [ROOT, BEND] {
        tally.add(Term::ArmsUnlike, unlikeness(arms[0][joint], arms[1][joint]));
        tally.add(Term::LegsUnlike, unlikeness(legs[0][joint], legs[1][joint]));
    }
    tally.add(Term::HandsUnlike, unlikeness(arms[0][END], arms[1][END]));
    tally.add(Term::FeetUnlike, unlikeness(legs[0][END], legs[1][END]));

    let skin = SKIN_PLACES.map(|place| evidence.color(body.head.center + place * body.head.radii));
    let unlike_skin = |color: Vec3| skin.iter().map(|&skin| unlikeness(color, skin)).fold(1.0, f32::min);
    for (side, [upper, fore, hand]) in arms.into_iter().enumerate() {
        let fingers = evidence.color(body.limbs[ARMS[side]].joints[TIP]);
        let chest = evidence.color(body.trunk().point(0.35).lerp(body.limbs[ARMS[side]].joints[ROOT], 0.5));
        let wrist = evidence.color(body.limbs[ARMS[side]].joints[END]);
        // An arm that is one stroke of a pen has the color of the ink, which tells nothing.
        let is_fleshed = ramp(body.limbs[ARMS[side]].radius(), STROKE_RADII);
        // The fingers are often hidden, in a pocket or behind the head.
        let places = [wrist, hand, fingers].map(unlike_skin);
        let unlike = 0.25 * (places[1] + places[2]) + 0.5 * places.into_iter().fold(1.0, f32::min);
        tally.add(Term::HandUnlikeFace, INK_UNLIKENESS + is_fleshed * (unlike - INK_UNLIKENESS));
        let palm = body.limbs[ARMS[side]].bone(END);
        let beyond = palm.ends[1] + palm.direction() * (palm.radii[1] + BEYOND);
        let is_inside = ramp(evidence.at(beyond).depth, [-1.0, 1.0]);
        tally.add(Term::HandGoesOn, is_inside * (1.0 - unlikeness(evidence.color(beyond), fingers)));
        tally.add(Term::HandMottled, 0.5 * (unlikeness(hand, fingers) + unlikeness(wrist, hand)));
        tally.add(Term::SleeveUnlikeChest, unlikeness(upper, chest).min(unlike_skin(upper)));
        tally.add(Term::ForearmUnlikeArm, unlikeness(fore, upper).min(unlikeness(fore, hand)));
        tally.add(Term::HandLikeThigh, 1.0 - unlikeness(hand, legs[side][ROOT]));
    }
    let [chest, belly, seat] = [0.2, 0.55, 0.92].map(|place| evidence.color(body.trunk().point(place)));
    tally.add(Term::ChestLikeFace, 1.0 - unlike_skin(chest));
    tally.add(Term::SeatUnlikeThighs, unlikeness(seat, legs[0][ROOT]).min(unlikeness(seat, legs[1][ROOT])));
    tally.add(Term::BellyLikeThighs, 1.0 - unlikeness(belly, legs[0][ROOT]).max(unlikeness(belly, legs[1][ROOT])));
}
