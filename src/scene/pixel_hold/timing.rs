//! When a part is drawn again, and when it steps. Lengths are in pixels.

use glam::Vec2;

/// How far a turn must move a part's far end, for it to be drawn again.
pub const LEAST_TURN: f32 = 1.0;
/// How far from its place a part may be: alone, and when its parent takes a step that way.
const LEAST_SHIFT: [f32; 2] = [0.8, 0.3];
/// A part is fast if it goes further than the first in a beat, and at rest if it goes less far than the second.
pub const FAST: f32 = 3.0;
const AT_REST: f32 = 0.01;

/// What shows of a part.
#[derive(Clone, Copy)]
pub struct Drawing {
    /// The one whose pose it has.
    pub beat: usize,
    /// The whole pixels by which it has been moved since.
    pub shift: Vec2,
}

pub struct Timing {
    /// On the last beat but one. Nothing if it turns fast then.
    pub drawing: Option<Drawing>,
    /// The whole pixels that it stepped on each beat.
    pub steps: Vec<Vec2>,
}

/// `places` are where it is seen on each beat, and `turn` gives how far its end turns between two beats.
/// `above` are the steps of the part that it hangs on.
pub fn replay(places: &[Vec2], turn: impl Fn(usize, usize) -> f32, above: &[Vec2]) -> Timing {
    let mut steps = vec![Vec2::ZERO; places.len() - 1];
    let mut drawing: Option<Drawing> = None;
    // What has been seen to move is drawn once more when it comes to rest, so a pose at rest always has one picture.
    let mut has_moved = false;
    for (beat, step) in steps.iter_mut().enumerate() {
        let ahead = turn(beat, beat + 1);
        let settles = has_moved && ahead + places[beat].distance(places[beat + 1]) < AT_REST;
        let is_fast = ahead.max(turn(beat.saturating_sub(1), beat)) > FAST;
        match drawing.as_mut().filter(|shown| !is_fast && !settles && turn(shown.beat, beat) < LEAST_TURN) {
            Some(shown) => {
                *step = step_toward(places[beat] - places[shown.beat] - shown.shift, above.get(beat));
                shown.shift += *step;
                has_moved |= *step != Vec2::ZERO;
            }
            None => {
                drawing = (!is_fast).then_some(Drawing { beat, shift: Vec2::ZERO });
                has_moved = beat > 0 && !settles;
            }
        }
    }
    Timing { drawing, steps }
}

fn step_toward(way: Vec2, parent: Option<&Vec2>) -> Vec2 {
    let is_led = (way * parent.copied().unwrap_or_default()).cmpgt(Vec2::ZERO);
    let least = Vec2::select(is_led, Vec2::splat(LEAST_SHIFT[1]), Vec2::splat(LEAST_SHIFT[0]));
    Vec2::select(way.abs().cmpge(least), way.abs().round().max(Vec2::ONE) * way.signum(), Vec2::ZERO)
}
