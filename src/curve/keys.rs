//! Keys as an author writes them, checked and built into a [`Track`].

use glam::Vec4;

use super::track::{Path, Segment};
use super::{Ease, Space, Track};
use crate::base::{Result, bail};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    /// Slerp, for rotations.
    #[default]
    Linear,
    Nlerp,
    /// Catmull-Rom wherever a key gives no tangent; squad, for rotations.
    Spline,
    /// Handles in time and value, automatic wherever a key gives none.
    Bezier,
}

/// How a spline passes through one side of a key.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum KeyHandle {
    #[default]
    Unset,
    Flat,
    /// Smooth, but flat at peaks and ends, and never past a neighbor's value.
    Auto,
    /// Change per second.
    Tangent(Vec4),
    /// How far the handle reaches, forwards in time on both sides.
    Free {
        seconds: f64,
        change: Vec4,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Key {
    pub time: f64,
    pub value: Vec4,
    /// Shapes the segment that leaves this key.
    pub ease: Ease,
    pub arrive: KeyHandle,
    pub leave: KeyHandle,
}

#[derive(Clone, Debug, Default)]
pub struct Keys {
    pub keys: Vec<Key>,
    pub interpolation: Interpolation,
    /// Retimes the whole list.
    pub ease: Option<Ease>,
    /// The last key is the first again, so that a spline is smooth across the join.
    pub closed: bool,
}

/// Keys closer than this are at one time.
const SAME_TIME: f64 = 2e-6;

impl Keys {
    pub fn build(&self, space: Space) -> Result<Track> {
        if self.keys.is_empty() {
            bail!("expected at least one key");
        }
        for (index, pair) in self.keys.windows(2).enumerate() {
            let first = pair[0].time;
            let second = pair[1].time;
            let number = index + 1;
            if (second - first).abs() < SAME_TIME {
                let cure = "for a jump, give the key before it ease = \"step\"";
                bail!("keys {number} and {} are both at time {first}; {cure}", number + 1);
            }
            if second < first {
                bail!("key {} at time {second} comes after a key at {first}; list keys in time order", number + 1);
            }
        }
        if self.interpolation == Interpolation::Nlerp && space != Space::Rotation {
            bail!("\"nlerp\" interpolates rotations only");
        }
        let segments = (0..self.keys.len() - 1).map(|gap| self.segment(gap, space)).collect();
        let (times, values) = self.keys.iter().map(|key| (key.time, key.value)).unzip();
        Ok(Track { retime: self.ease.clone(), ..Track::from_segments(times, values, space, segments) })
    }

    fn segment(&self, gap: usize, space: Space) -> Segment {
        let (from, to) = (&self.keys[gap], &self.keys[gap + 1]);
        let path = match self.interpolation {
            Interpolation::Step => return Segment { path: Path::Straight, ease: Ease::Step },
            _ if space == Space::Discrete => Path::Straight,
            Interpolation::Linear => Path::Straight,
            Interpolation::Nlerp => Path::Nlerp,
            Interpolation::Spline | Interpolation::Bezier => {
                let length = to.time - from.time;
                let (leave_share, leave) = self.reach(gap, from.leave, length, space);
                let (arrive_share, arrive) = self.reach(gap + 1, to.arrive, length, space);
                if space == Space::Rotation && self.interpolation == Interpolation::Spline {
                    // Squad leaves a key at `chord + 2 log(inner)` per segment; solve that for the wanted velocity,
                    // which unlike the textbook form holds for uneven key times.
                    let chord = space.difference(from.value, to.value);
                    let first = space.advance(from.value, (leave / leave_share as f32 - chord) / 2.0);
                    Path::Squad([first, space.advance(to.value, (chord - arrive / arrive_share as f32) / 2.0)])
                } else {
                    let controls = [space.advance(from.value, leave), space.advance(to.value, -arrive)];
                    let is_free = [from.leave, to.arrive].iter().any(|handle| matches!(handle, KeyHandle::Free { .. }));
                    Path::Bezier(controls, is_free.then_some([leave_share, 1.0 - arrive_share]))
                }
            }
        };
        Segment { path, ease: from.ease.clone() }
    }

    /// A handle's share of its segment's time, and its change in value.
    fn reach(&self, key: usize, handle: KeyHandle, length: f64, space: Space) -> (f64, Vec4) {
        let velocity = match handle {
            // One that would pass the next key is shortened along its own direction: time never runs backwards.
            KeyHandle::Free { seconds, change } if seconds > length => {
                return (1.0, change * (length / seconds) as f32);
            }
            KeyHandle::Free { seconds, change } => return (seconds / length, change),
            KeyHandle::Flat => Vec4::ZERO,
            KeyHandle::Tangent(velocity) => velocity,
            KeyHandle::Unset if self.interpolation == Interpolation::Spline => self.catmull_rom_velocity(key, space),
            KeyHandle::Unset | KeyHandle::Auto => self.auto_velocity(key, space),
        };
        (1.0 / 3.0, velocity * (length / 3.0) as f32)
    }

    /// The change and the seconds of the segments before and after a key.
    fn neighbors(&self, key: usize, space: Space) -> [Option<(Vec4, f32)>; 2] {
        let gaps = self.keys.len() - 1;
        let before = key.checked_sub(1).or(self.closed.then_some(gaps - 1));
        let after = (key < gaps).then_some(key).or(self.closed.then_some(0));
        [before, after].map(|gap| {
            let (from, to) = (&self.keys[gap?], &self.keys[gap? + 1]);
            Some((space.difference(from.value, to.value), (to.time - from.time) as f32))
        })
    }

    fn catmull_rom_velocity(&self, key: usize, space: Space) -> Vec4 {
        let sides = self.neighbors(key, space).into_iter().flatten();
        let (change, seconds) = sides.fold((Vec4::ZERO, 0.0), |sum, side| (sum.0 + side.0, sum.1 + side.1));
        change / seconds
    }

    /// Fritsch and Carlson's bound: at most three times either neighboring slope keeps a segment monotone.
    fn auto_velocity(&self, key: usize, space: Space) -> Vec4 {
        let [Some(before), Some(after)] = self.neighbors(key, space) else { return Vec4::ZERO };
        let (before, after) = (before.0 / before.1, after.0 / after.1);
        let most = 3.0 * before.abs().min(after.abs());
        let velocity = self.catmull_rom_velocity(key, space).clamp(-most, most);
        Vec4::select((before * after).cmpgt(Vec4::ZERO), velocity, Vec4::ZERO)
    }
}
