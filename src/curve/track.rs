//! The runtime form of keys: built once, sampled at any time without state.

use glam::{Quat, Vec4};

use super::ease::EaseTable;
use super::value::Slerp;
use super::{Ease, Space, bezier};
use crate::base::math::slerp_as_given;

/// A time this close before a key counts as on it, so that rounding cannot make a step one frame late.
const ON_KEY: f64 = 1e-6;

/// How a value gets from one key to the next.
#[derive(Clone, Debug)]
pub(super) enum Path {
    Straight,
    Nlerp,
    /// Inner control values, and their times as shares of the segment if those are not thirds.
    Bezier([Vec4; 2], Option<[f64; 2]>),
    /// Shoemake's spherical quadrangle, with its inner rotations.
    Squad([Vec4; 2]),
    /// glTF's cubic rotation: a Bézier in quaternion components, normalised.
    NormalizedBezier([Vec4; 2]),
}

#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub path: Path,
    pub ease: Ease,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub(super) space: Space,
    /// Rising, and never empty.
    pub(super) times: Vec<f64>,
    pub(super) values: Vec<Vec4>,
    /// One for each gap between keys, or a single one for all.
    pub(super) segments: Vec<Segment>,
    /// Retimes the whole track, from its first key to its last.
    pub(super) retime: Option<Ease>,
    /// Times at which the value jumps on purpose.
    pub(super) jumps: Vec<f64>,
    /// Whether the keys were sampled from a function, so that their times mean nothing to the author.
    pub(super) sampled: bool,
    /// Whether every segment is straight and not eased.
    pub(super) is_plain: bool,
    /// The mean number of gaps a second.
    pub(super) rate: f64,
}

/// One time at which to read many tracks, and the gap in which it was last found.
pub struct Playhead {
    time: f64,
    gap: u32,
    times: [f64; 2],
    slerp: Slerp,
}

impl Playhead {
    pub fn new(time: f64) -> Self {
        Self { time, gap: 0, times: [f64::NAN; 2], slerp: Slerp::default() }
    }
}

impl Track {
    pub fn constant(value: Vec4, space: Space) -> Self {
        Self::uniform(vec![0.0], vec![value], space, Ease::Linear)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let keys = size_of_val(&self.times[..]) + size_of_val(&self.values[..]);
        size_of::<Self>() + keys + size_of_val(&self.segments[..]) + size_of_val(&self.jumps[..])
    }

    /// Straight segments with one ease. `times` must rise, and match `values` in number.
    pub fn uniform(times: Vec<f64>, values: Vec<Vec4>, space: Space, ease: Ease) -> Self {
        Self::from_segments(times, values, space, vec![Segment { path: Path::Straight, ease }])
    }

    /// glTF's cubic spline: each key is an incoming tangent, a value and an outgoing tangent.
    pub fn cubic(times: Vec<f64>, keys: &[[Vec4; 3]], space: Space) -> Self {
        let segment = |(keys, times): (&[[Vec4; 3]], &[f64])| {
            let third = (times[1] - times[0]) as f32 / 3.0;
            let controls = [keys[0][1] + keys[0][2] * third, keys[1][1] - keys[1][0] * third];
            let is_rotation = space == Space::Rotation;
            let path = if is_rotation { Path::NormalizedBezier(controls) } else { Path::Bezier(controls, None) };
            Segment { path, ease: Ease::Linear }
        };
        let segments = keys.windows(2).zip(times.windows(2)).map(segment).collect();
        Self::from_segments(times, keys.iter().map(|key| key[1]).collect(), space, segments)
    }

    pub(super) fn from_segments(times: Vec<f64>, values: Vec<Vec4>, space: Space, mut segments: Vec<Segment>) -> Self {
        let is_plain = |segment: &Segment| matches!((&segment.path, &segment.ease), (Path::Straight, Ease::Linear));
        let is_plain = segments.iter().all(is_plain);
        if is_plain {
            segments = vec![Segment { path: Path::Straight, ease: Ease::Linear }];
        }
        let rate = if let [first, .., last] = times[..] { (times.len() - 1) as f64 / (last - first) } else { 0.0 };
        let steps = |gap: usize| matches!(segments[gap.min(segments.len() - 1)].ease, Ease::Step);
        let jumps = (1..times.len())
            .filter(|&key| (space == Space::Discrete || steps(key - 1)) && values[key - 1] != values[key])
            .map(|key| times[key])
            .collect();
        Self { space, times, values, segments, retime: None, jumps, sampled: false, is_plain, rate }
    }

    /// The value at a time; the ends hold.
    #[inline]
    pub fn at(&self, time: f64) -> Vec4 {
        if self.times.len() == 1 {
            return self.values[0];
        }
        match &self.retime {
            Some(ease) => self.retimed(ease, time),
            None => self.lookup(time),
        }
    }

    /// The same as [`Self::at`], but quicker if the track read before has keys at the same times.
    #[inline(always)]
    pub fn read(&self, playhead: &mut Playhead) -> Vec4 {
        let gap = playhead.gap as usize..playhead.gap as usize + 2;
        match (self.times.get(gap.clone()), self.values.get(gap)) {
            (Some(times), Some(&[from, to])) if times == playhead.times && self.is_plain && self.retime.is_none() => {
                match self.space {
                    Space::Rotation => playhead.slerp.between(from, to),
                    space => space.blend(from, to, playhead.slerp.amount),
                }
            }
            _ if self.times.len() == 1 => self.values[0],
            _ => self.seek(playhead),
        }
    }

    #[inline(never)]
    fn seek(&self, playhead: &mut Playhead) -> Vec4 {
        let time = playhead.time;
        let next = self.keys_until(playhead.time);
        if !self.is_plain || self.retime.is_some() || next == 0 || next == self.times.len() {
            return self.at(time);
        }
        let gap = next - 1;
        let share = self.share(next - 1, time).max(0.0) as f32;
        *playhead =
            Playhead { time, gap: gap as u32, times: [self.times[gap], self.times[next]], slerp: Slerp::new(share) };
        self.space.blend(self.values[gap], self.values[next], share)
    }

    /// How many keys are at or before a time. Evenly spaced ones need no search.
    #[inline]
    fn keys_until(&self, time: f64) -> usize {
        let reached = time + ON_KEY;
        let guess = ((reached - self.times[0]) * self.rate) as u32 as usize;
        match self.times.get(guess..guess + 2) {
            Some(&[start, end]) if start <= reached && reached < end => guess + 1,
            _ => self.times.partition_point(|&key| key <= reached),
        }
    }

    fn lookup(&self, time: f64) -> Vec4 {
        match self.keys_until(time) {
            0 => self.values[0],
            next if next == self.times.len() => self.values[next - 1],
            next => self.within(next - 1, self.share(next - 1, time).max(0.0)),
        }
    }

    /// An ease that overshoots runs on past the end keys, along the end segments.
    fn retimed(&self, ease: &Ease, time: f64) -> Vec4 {
        let (start, end) = (self.times[0], self.end());
        let time = start + (end - start) * ease.at(((time - start) / (end - start)).clamp(0.0, 1.0));
        if (start..=end).contains(&time) {
            return self.lookup(time);
        }
        let gap = if time < start { 0 } else { self.times.len() - 2 };
        self.along(gap, self.share(gap, time))
    }

    fn share(&self, gap: usize, time: f64) -> f64 {
        (time - self.times[gap]) / (self.times[gap + 1] - self.times[gap])
    }

    fn segment(&self, gap: usize) -> &Segment {
        &self.segments[gap.min(self.segments.len() - 1)]
    }

    #[inline]
    fn within(&self, gap: usize, share: f64) -> Vec4 {
        match &self.segment(gap).ease {
            Ease::Linear => self.along(gap, share),
            Ease::Step => self.values[gap],
            ease => self.along(gap, ease.at(share)),
        }
    }

    #[inline]
    fn along(&self, gap: usize, share: f64) -> Vec4 {
        let from = self.values[gap];
        let to = self.values[gap + 1];
        let u = share as f32;
        let de_casteljau = |space: Space, [first, second]: [Vec4; 2], u: f32| {
            let blend = |a, b| space.blend(a, b, u);
            let middle = blend(first, second);
            blend(blend(blend(from, first), middle), blend(middle, blend(second, to)))
        };
        match self.segment(gap).path {
            Path::Straight => self.space.blend(from, to, u),
            Path::Nlerp => Quat::from_vec4(from).lerp(Quat::from_vec4(to), u).into(),
            Path::Bezier(controls, Some([first, second])) if (0.0..=1.0).contains(&share) => {
                de_casteljau(self.space, controls, bezier::solve(first, second, share) as f32)
            }
            Path::Bezier(controls, _) => de_casteljau(self.space, controls, u),
            Path::NormalizedBezier(controls) => de_casteljau(Space::Linear, controls, u).normalize_or(from),
            Path::Squad([first, second]) => {
                // The inner arcs can pass a half turn, where choosing the shorter way would make a jump.
                let [from, to, first, second] = [from, to, first, second].map(Quat::from_vec4);
                let side = 1f32.copysign(from.dot(to));
                let (outer, inner) = (slerp_as_given(from, to * side, u), slerp_as_given(first, second * side, u));
                slerp_as_given(outer, inner, 2.0 * u * (1.0 - u)).into()
            }
        }
    }

    /// The time of the last key.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The times of the keys that an author or a file gave.
    pub fn key_times(&self) -> &[f64] {
        if self.sampled || self.times.len() == 1 { &[] } else { &self.times }
    }

    /// The jumps that keys ask for, as opposed to those found in a function.
    pub fn steps(&self) -> &[f64] {
        if self.sampled { &[] } else { &self.jumps }
    }

    pub fn jumps(&self) -> &[f64] {
        &self.jumps
    }

    pub fn values(&self) -> &[Vec4] {
        &self.values
    }

    pub fn is_constant(&self) -> bool {
        self.values.iter().all(|&value| value == self.values[0])
    }
}

impl EaseTable for Track {
    fn covered(&self, x: f64) -> f64 {
        f64::from(self.at(x).x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(times: &[f64], degrees: &[f32]) -> Track {
        let values = degrees.iter().map(|angle| Quat::from_rotation_z(angle.to_radians()).into()).collect();
        Track::uniform(times.to_vec(), values, Space::Rotation, Ease::Linear)
    }

    #[test]
    fn a_turn_of_any_size_goes_at_an_even_pace() {
        for (degrees, share) in (1..180).flat_map(|degrees| [0.1, 0.5, 0.8].map(|share| (degrees as f32, share))) {
            let wanted = Vec4::from(Quat::from_rotation_z(degrees.to_radians() * share as f32));
            assert!(turns(&[0.0, 1.0], &[0.0, degrees]).at(share).abs_diff_eq(wanted, 5e-7), "{degrees} at {share}");
        }
    }

    #[test]
    fn a_shared_playhead_changes_no_value() {
        let even = [0.0, 1.0, 2.0, 3.0];
        let uneven = [0.0, 1.0, 1.2, 3.0];
        let tracks = [even, even, uneven, uneven, even].map(|times| turns(&times, &[0.0, 10.0, 80.0, 85.0]));
        let step = Track::uniform(even.to_vec(), tracks[0].values.clone(), Space::Rotation, Ease::Step);
        for time in (-5..40).map(|tenth| f64::from(tenth) / 10.0) {
            let mut playhead = Playhead::new(time);
            for track in tracks.iter().chain([&step]) {
                assert_eq!(track.read(&mut playhead), track.at(time));
            }
        }
    }
}
