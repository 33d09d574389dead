//! A smooth line over the ground, measured along its length.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Spot;
use crate::base::{Result, bail};

/// Pieces into which each span between two given points is cut.
const PIECES: usize = 64;

#[derive(Clone, Debug)]
pub struct Route {
    stations: Vec<Station>,
    pub closed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Station {
    /// From the start.
    distance: f64,
    spot: Spot,
}

impl Route {
    /// A centripetal Catmull-Rom spline through the points, which makes no loops or cusps. Heights are ignored.
    pub fn through(points: &[Vec3], closed: bool) -> Result<Self> {
        let mut points: Vec<Vec2> = points.iter().map(|point| point.xz()).collect();
        points.dedup();
        if closed && points.first() == points.last() {
            points.pop();
        }
        let count = points.len() as isize;
        if count < 2 + isize::from(closed) {
            bail!("a path to walk needs two points that differ in x or z, or three if it is closed");
        }
        let point = |index: isize| match index {
            _ if closed => points[index.rem_euclid(count) as usize],
            -1 => 2.0 * points[0] - points[1],
            _ if index == count => 2.0 * points[count as usize - 1] - points[count as usize - 2],
            _ => points[index as usize],
        };
        let gap = |index: isize| point(index).distance(point(index + 1)).sqrt();
        let velocity = |index: isize| {
            let (before, after) = (gap(index - 1), gap(index));
            let slopes = [(point(index) - point(index - 1)) / before, (point(index + 1) - point(index)) / after];
            (slopes[0] * after + slopes[1] * before) / (before + after)
        };
        let spans = if closed { count } else { count - 1 };
        let mut stations: Vec<Station> = Vec::new();
        for span in 0..spans {
            let from = point(span);
            let chord = point(span + 1) - point(span);
            let leave = velocity(span) * gap(span);
            let arrive = velocity(span + 1) * gap(span);
            // The Hermite cubic with those end velocities, as powers of u.
            let square = 3.0 * chord - 2.0 * leave - arrive;
            let cube = leave + arrive - 2.0 * chord;
            for piece in usize::from(span > 0)..=PIECES {
                let u = piece as f32 / PIECES as f32;
                let at = from + (leave + (square + cube * u) * u) * u;
                let ahead = leave + (2.0 * square + 3.0 * cube * u) * u;
                let start = Station { distance: 0.0, spot: Spot { at, heading: 0.0 } };
                let Station { distance, spot: last } = stations.last().copied().unwrap_or(start);
                // Headings accumulate, so that they never wrap between two stations.
                let ahead = Vec2::from_angle(last.heading).rotate(ahead);
                let heading = last.heading + libm::atan2f(ahead.x, ahead.y);
                stations
                    .push(Station { distance: distance + f64::from(at.distance(last.at)), spot: Spot { at, heading } });
            }
        }
        Ok(Self { stations, closed })
    }

    pub fn length(&self) -> f64 {
        self.stations[self.stations.len() - 1].distance
    }

    /// An open route carries straight on beyond its ends.
    pub(super) fn at(&self, distance: f64) -> Spot {
        let (first, last) = (self.stations[0].spot, self.stations[self.stations.len() - 1].spot);
        let laps = if self.closed { (distance / self.length()).floor() } else { 0.0 };
        let distance = distance - laps * self.length();
        let spot = match self.stations.partition_point(|station| station.distance <= distance) {
            0 => first.beside(Vec2::Y * distance as f32),
            next if next == self.stations.len() => last.beside(Vec2::Y * (distance - self.length()) as f32),
            next => {
                let (from, to) = (self.stations[next - 1], self.stations[next]);
                from.spot.lerp(&to.spot, ((distance - from.distance) / (to.distance - from.distance)) as f32)
            }
        };
        Spot { heading: spot.heading + laps as f32 * (last.heading - first.heading), ..spot }
    }
}
