//! How a foot is put on uneven ground: tilted to a slope, and clear of a stair's edge.

use glam::Vec2;

/// A rise of this many leg lengths between two neighboring points, which is also this share of all the change around
/// it, is a stair's edge. A slope spreads its change evenly.
const LEAST_RISER: f32 = 0.04;
const SUDDEN_SHARE: f32 = 0.6;
/// The points tried along a foot, and on each side of its place.
const POINTS: usize = 6;
const SHIFTS: i16 = 10;
/// Leg lengths that are left free before and behind a foot.
const MARGIN: f32 = 0.03;
/// And before it where the tread allows, so that the toe has room to rise before it meets the next step.
const TOE_ROOM: f32 = 0.1;

/// The share of a side slope that an animal's body rolls by. Its legs take up the rest.
pub const SIDE_SLOPE_SHARE: f32 = 0.7;

/// The ground under one figure.
pub struct Underfoot<'a> {
    /// At an x and a z.
    pub height: &'a dyn Fn(Vec2) -> f32,
    pub leg_length: f32,
}

impl Underfoot<'_> {
    /// Whether there is an edge between two points.
    pub fn has_edge(&self, from: Vec2, to: Vec2) -> bool {
        let heights: [f32; POINTS] =
            std::array::from_fn(|point| (self.height)(from.lerp(to, point as f32 / (POINTS - 1) as f32)));
        let rises = || heights.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        rises().fold(0.0, f32::max) > (LEAST_RISER * self.leg_length).max(SUDDEN_SHARE * rises().sum::<f32>())
    }

    /// The gradient of the ground from `middle - half` to `middle + half`. A foot on an edge stays level.
    pub fn gradient(&self, middle: Vec2, half: Vec2) -> f32 {
        if self.has_edge(middle - half, middle + half) {
            return 0.0;
        }
        ((self.height)(middle + half) - (self.height)(middle - half)) / (2.0 * half.length())
    }

    /// The least move along its own line that puts a whole foot on one tread. `ahead` is of unit length.
    pub fn shift_off_edge(&self, heel: Vec2, toe: Vec2, ahead: Vec2) -> Vec2 {
        let margin = ahead * MARGIN * self.leg_length;
        let (heel, toe) = (heel - margin, toe + margin);
        let shift = |step: i16| ahead * heel.distance(toe) * f32::from(step) / f32::from(SHIFTS);
        let shifts = (0..=SHIFTS).flat_map(|step| [-step, step]).skip(1).map(shift);
        // On a tread that is shorter than the foot, the heel may overhang.
        let ball = heel.midpoint(toe);
        let spans = [(heel, toe + ahead * TOE_ROOM * self.leg_length), (heel, toe), (ball, toe)];
        let clear =
            |(back, front): (Vec2, Vec2)| shifts.clone().find(|&shift| !self.has_edge(back + shift, front + shift));
        spans.into_iter().find_map(clear).unwrap_or_default()
    }
}
