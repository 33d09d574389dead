//! Feet that slide: each is pinned where it stands, or takes a step if it has far to go.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::edit::Edit;
use crate::base::{Bounds, Result};
use crate::check::feet::{Footfall, footfalls};
use crate::check::floor::Floor;
use crate::check::seam;
use crate::motion::signal::{bridge, envelope, runs, smoothed};
use crate::rig::Limb;

/// Leg lengths of sliding that a leg can take up. Beyond that a foot steps, or the body stays with its feet.
const FURTHEST_PIN: f32 = 0.25;
/// Leg lengths a second over which a foot is on its way somewhere.
const MOVING: f32 = 0.1;
/// A person's leg lengths a second over which sliding is a dash that the figure means to make.
const DASH: f32 = 1.5;
/// A person's leg lengths that a step rises, and the seconds that it takes to.
const STEP_HEIGHT: f32 = 0.06;
const STEP_RISE: f64 = 0.06;
/// Seconds: of blur on a pin, so that a straight knee does not rattle; of blur on the body's way; over which a foot
/// that leaves loses the speed of its pin; and over which the hips come down.
const PIN_BLUR: f64 = 0.012;
const BODY_BLUR: f64 = 0.03;
const RELEASE: f64 = 0.08;
const DROP: f64 = 0.12;
/// The share of its length that a pinned leg is stretched to at most, unless it was longer.
const STRAIGHT: f32 = 0.995;

fn level(offset: Vec2) -> Vec3 {
    Vec3::new(offset.x, 0.0, offset.y)
}

/// Lifts a foot that goes a long way over the ground while another holds. In a dash, all the feet hop.
pub fn step(edit: &mut Edit) -> Result<bool> {
    let trace = edit.trace;
    let Some(floor) = trace.floor().filter(|_| trace.has_legs()) else { return Ok(false) };
    let (feet, false) = footfalls(trace, floor) else { return Ok(false) };
    let mut has_stepped = false;
    for ((_, leg, _), foot) in trace.rig.legs().zip(&feet).filter(|((_, leg, _), _)| !leg.is_stiff) {
        let is_firm = |sample: usize| foot.firm.iter().any(|stance| stance.contains(&sample));
        let speed = |sample: usize| foot.slips[sample].length() / trace.step() as f32;
        let mut moves: Vec<bool> = (0..foot.slips.len()).map(|sample| speed(sample) > MOVING).collect();
        for run in runs(&moves) {
            if !run.clone().any(|sample| is_firm(sample) && speed(sample) > DASH * trace.body.stature) {
                run.for_each(|sample| moves[sample] = foot.is_relieved(&feet, sample));
            }
        }
        let mut lifts = vec![0.0; trace.times.len()];
        for run in runs(&moves) {
            let way: Vec2 = run.clone().filter(|&sample| is_firm(sample)).map(|sample| foot.slips[sample]).sum();
            if way.length() > FURTHEST_PIN {
                run.filter(|&sample| foot.is_down(sample))
                    .for_each(|sample| lifts[sample] = STEP_HEIGHT * trace.body.stature);
                has_stepped = true;
            }
        }
        for (sample, lift) in smoothed(&lifts, edit.samples_in(STEP_RISE) / 2.0).into_iter().enumerate() {
            edit.shift_end(sample, leg, floor.in_shot(Vec3::Y * lift));
        }
    }
    Ok(has_stepped)
}

pub fn pin(edit: &mut Edit) -> Result<bool> {
    let trace = edit.trace;
    let Some(floor) = trace.floor().filter(|_| trace.has_legs()) else { return Ok(false) };
    let (mut feet, is_on_treadmill) = footfalls(trace, floor);
    if feet.iter().all(|foot| (0..foot.firm.len()).all(|stance| foot.slide(stance).is_none())) {
        return Ok(false);
    }
    let loops = edit.is_cycle || seam::loops(trace)?;
    let mut body = if is_on_treadmill { vec![Vec2::ZERO; trace.times.len()] } else { against_skating(edit, &feet) };
    let last = body.len() - 1;
    let end = if loops { body[last] } else { Vec2::ZERO };
    body.iter_mut().enumerate().for_each(|(sample, offset)| *offset -= end * sample as f32 / last as f32);
    for foot in &mut feet {
        foot.slips.iter_mut().zip(body.windows(2)).for_each(|(slip, pair)| *slip += pair[1] - pair[0]);
    }
    let pins: Vec<Vec<Vec2>> = feet.iter().map(|foot| pins(edit, foot, loops)).collect();

    let legs: Vec<&Limb> = trace.rig.legs().map(|(_, leg, _)| leg).collect();
    let needed = |sample: usize| {
        let drops = legs.iter().zip(&pins).map(|(leg, pins)| drop_to_reach(edit, floor, leg, sample, pins[sample]));
        drops.fold(0.0, f32::max)
    };
    let drops = envelope(&trace.samples().map(needed).collect::<Vec<_>>(), edit.samples_in(DROP) as usize);
    for sample in trace.samples() {
        edit.shift_body(sample, floor.in_shot(level(body[sample]).with_y(-drops[sample])));
        for (leg, pins) in legs.iter().zip(&pins) {
            edit.shift_end(sample, leg, floor.in_shot(level(pins[sample]).with_y(drops[sample])));
        }
    }
    Ok(true)
}

/// At each sample, the move of the whole body that takes back the far slides that all its planted feet share.
fn against_skating(edit: &Edit, feet: &[Footfall]) -> Vec<Vec2> {
    let mut skates = vec![false; feet[0].slips.len()];
    for foot in feet {
        let far =
            (0..foot.firm.len()).filter(|&stance| foot.slide(stance).is_some_and(|slide| slide > FURTHEST_PIN / 2.0));
        far.for_each(|stance| skates[foot.firm[stance].clone()].fill(true));
    }
    let shared = |sample: usize| {
        let slips = feet.iter().filter(|foot| skates[sample] && foot.is_down(sample)).map(|foot| foot.slips[sample]);
        slips.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    };
    let mut offsets = vec![Vec3::ZERO];
    (0..skates.len()).for_each(|sample| offsets.push(offsets[sample] - shared(sample).extend(0.0)));
    smoothed(&offsets, edit.samples_in(BODY_BLUR)).into_iter().map(Vec3::truncate).collect()
}

/// At each sample, the move of a foot that holds it still in the stances where it slides.
fn pins(edit: &Edit, foot: &Footfall, loops: bool) -> Vec<Vec2> {
    let last = foot.slips.len();
    let mut offsets = vec![Vec3::ZERO; last + 1];
    let mut known: Vec<Range<usize>> = Vec::new();
    for (index, stance) in foot.firm.iter().enumerate() {
        known.push(stance.start..stance.end + 1);
        if foot.slide(index).is_none() {
            continue;
        }
        stance.clone().for_each(|sample| offsets[sample + 1] = offsets[sample] - foot.slips[sample].extend(0.0));
        let pinned = &mut offsets[stance.start..=stance.end];
        // The middle of the slide is the least move, but a loop's ends must stay where they meet.
        let anchor = match loops {
            true if foot.is_down(0) && index == 0 => Vec3::ZERO,
            true if foot.is_down(last - 1) && index + 1 == foot.firm.len() => pinned[pinned.len() - 1],
            _ => Bounds::around(pinned.iter().copied()).center(),
        };
        pinned.iter_mut().for_each(|offset| *offset -= anchor);
    }
    if loops && known.first().is_some_and(|first| first.start > 0) {
        known.insert(0, 0..1);
    }
    if loops && known.last().is_some_and(|final_run| final_run.end <= last) {
        known.push(last..last + 1);
    }
    bridge(&mut offsets, &known, edit.samples_in(RELEASE) as f32);
    smoothed(&offsets, edit.samples_in(PIN_BLUR)).into_iter().map(Vec3::truncate).collect()
}

/// The leg lengths by which a hip must come down for its foot to make a move.
fn drop_to_reach(edit: &Edit, floor: &Floor, leg: &Limb, sample: usize, pin: Vec2) -> f32 {
    let trace = edit.trace;
    let span = floor.over(trace.position(sample, leg.upper)) - floor.over(trace.position(sample, leg.end));
    let length = STRAIGHT * leg.length(&trace.rig.skeleton, &edit.poses[sample].joints) / trace.rig.leg_length;
    let drop = span.y - Limb::height_over(span - level(pin), length.max(span.length()), 0.5);
    if leg.is_stiff { 0.0 } else { drop.clamp(0.0, pin.length()) }
}
