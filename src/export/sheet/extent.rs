//! How much room a sheet's animations need, and which of them cost the most.

use glam::Vec2;

use crate::base::{Bounds, math, names};

/// The most animations that a note blames, and the least gain in scale that is worth a note.
const MOST_BLAMED: usize = 5;
const NOTABLE_GAIN: f32 = 1.25;

/// In the camera's axes, from the pivot.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Around every frame.
    pub whole: Bounds,
    /// The greatest width, and height, of any one frame.
    pub largest: Vec2,
}

impl Extent {
    pub const EMPTY: Self = Self { whole: Bounds::EMPTY, largest: Vec2::ZERO };

    pub fn of_frame(bounds: Bounds) -> Self {
        Self { whole: bounds, largest: bounds.size().truncate() }
    }

    pub fn union(self, other: Self) -> Self {
        Self { whole: self.whole.union(other.whole), largest: self.largest.max(other.largest) }
    }
}

/// For cells of some size that hold all the shots, says which few make the rest small, if any do.
pub fn advice(shots: &[(&str, Extent)], size: [usize; 2]) -> Option<String> {
    let scale = |room: Vec2| (Vec2::new(size[0] as f32, size[1] as f32) / room).min_element();
    let without = |left_out: &[usize]| {
        let kept = shots.iter().enumerate().filter(|(index, _)| !left_out.contains(index));
        kept.map(|(_, shot)| shot.1).fold(Extent::EMPTY, Extent::union)
    };
    let all = without(&[]);
    let gain =
        |left_out: &[usize]| scale(without(left_out).whole.size().truncate()) / scale(all.whole.size().truncate());
    let tight_gain = scale(all.largest) / scale(all.whole.size().truncate());

    // Several may reach about as far, so they are ranked by their own reach and not by what each alone gains.
    let middle = |side: fn(&Bounds) -> f32| math::median(shots.iter().map(|shot| side(&shot.1.whole))).unwrap_or(0.0);
    let usual = [
        Vec2::new(middle(|own| own.min.x), middle(|own| own.min.y)),
        Vec2::new(middle(|own| own.max.x), middle(|own| own.max.y)),
    ];
    let excess = |index: &usize| {
        let Bounds { min, max } = shots[*index].1.whole;
        -scale(max.truncate().max(usual[1]) - min.truncate().min(usual[0]))
    };
    let mut ranked: Vec<usize> = (0..shots.len()).collect();
    ranked.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    let most = MOST_BLAMED.min(shots.len() / 2);
    let blamed =
        &ranked[..(1..=most).find(|&count| gain(&ranked[..count]) >= 0.97 * gain(&ranked[..most])).unwrap_or(0)];

    let mut parts = Vec::new();
    if gain(blamed) >= 1.1 && gain(blamed).max(tight_gain) >= NOTABLE_GAIN {
        let listed = names::listed(blamed.iter().map(|&index| shots[index].0));
        parts.push(format!(
            "the most room goes to {listed}, without which the sprites would be {:.1} times as large",
            gain(blamed)
        ));
    }
    if tight_gain >= NOTABLE_GAIN && tight_gain.is_finite() {
        parts.push(format!("--tight makes them all {tight_gain:.1} times as large, with nothing cut off"));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}
