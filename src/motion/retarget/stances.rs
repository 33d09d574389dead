//! When a performer's foot is on the ground, and how far above it otherwise. Lengths are in leg lengths.

use std::ops::Range;

use glam::Vec3;

use super::source_motion::Sole;
use crate::base::math;
use crate::motion::signal::{bridge, dead_zone, despiked, runs, samples_away, smoothed};

/// Leg lengths a second that a planted foot may creep at, and the share of the body's speed that adds to that.
const CREEP: f32 = 0.35;
const CREEP_SHARE: f32 = 0.12;
/// A still foot higher than this above the floor is being held in the air.
const NEAR_FLOOR: f32 = 0.12;
/// Seconds: a shorter stance is a foot changing direction, and a shorter gap is noise.
const BRIEF: f64 = 0.05;
/// A foot that wanders further than this in one stance means to.
const WANDER: f32 = 0.08;
/// The least height of a step, and the seconds in which a foot rises to it.
const STEP_HEIGHT: f32 = 0.025;
const LIFTING: f32 = 0.07;

pub struct Stances {
    pub spans: Vec<Range<usize>>,
    /// Above the ground as the stances show it: captured floors are rarely level.
    pub clearance: Vec<f32>,
    /// How far the foot has slid on purpose from the middle of its stance.
    pub slide: Vec<Vec3>,
    /// Seconds to the nearest stance.
    pub away: Vec<f32>,
}

pub fn speeds(points: impl Iterator<Item = Vec3>, step: f64) -> Vec<f32> {
    let points = smoothed(&despiked(&points.collect::<Vec<_>>()), 0.015 / step);
    let speed = |index: usize| {
        let (before, after) = (index.saturating_sub(1), (index + 1).min(points.len() - 1));
        points[before].distance(points[after]) / (step as f32 * (after - before).max(1) as f32)
    };
    (0..points.len()).map(speed).collect()
}

impl Stances {
    /// `step` is the seconds between samples.
    pub fn find(soles: &[Sole], hips: &[Vec3], floor: f32, step: f64) -> Self {
        let [heel, toe] =
            [|sole: &Sole| sole.heel, |sole: &Sole| sole.toe].map(|at| speeds(soles.iter().map(at), step));
        let body = speeds(hips.iter().map(|hips| hips.with_y(0.0)), step);
        let is_down = |index: usize| {
            heel[index].min(toe[index]) < CREEP + CREEP_SHARE * body[index] && soles[index].lowest < floor + NEAR_FLOOR
        };
        let is_down: Vec<bool> = (0..soles.len()).map(is_down).collect();
        let spans = stance_spans(soles, &is_down, step);

        let heights = smoothed(&despiked(&soles.iter().map(|sole| sole.lowest).collect::<Vec<_>>()), 0.02 / step);
        let mut ground = if spans.is_empty() { vec![floor; soles.len()] } else { heights.clone() };
        bridge(&mut ground, &spans, (0.06 / step) as f32);
        let mut clearance: Vec<f32> =
            heights.iter().zip(&ground).map(|(height, ground)| (height - ground).max(0.0)).collect();
        let slide = slides(soles, &spans, step);
        let away: Vec<f32> = (0..soles.len()).map(|index| seconds_away(&spans, index, step)).collect();
        let pace = smoothed(
            &body.iter().zip(&toe).map(|(body, toe)| (3.0 * body).min(2.0 * toe)).collect::<Vec<_>>(),
            0.1 / step,
        );
        // A foot that is being carried along must not scuff, however uneven the captured floor.
        if !spans.is_empty() {
            for index in 0..soles.len() {
                let carried = math::smoothstep(pace[index]) * math::smoothstep(away[index] / LIFTING);
                clearance[index] = libm::hypotf(clearance[index], STEP_HEIGHT * carried);
            }
        }
        Self { spans, clearance, slide, away }
    }

    /// 1 in a stance, falling to 0 over some seconds on either side.
    pub fn weight(&self, index: usize, seconds: f32) -> f32 {
        1.0 - math::smoothstep(self.away[index] / seconds)
    }

    /// How far the foot bears the body. On a treadmill it never rests, so its height must tell.
    pub fn support(&self, index: usize, seconds: f32) -> f32 {
        if self.spans.is_empty() { self.nearness(index, NEAR_FLOOR) } else { self.weight(index, seconds) }
    }

    /// 1 on the ground, falling to 0 at a height.
    pub fn nearness(&self, index: usize, height: f32) -> f32 {
        1.0 - math::smoothstep(self.clearance[index] / height)
    }
}

/// The runs for which a foot is down, joined across gaps that are brief or in which it goes nowhere.
fn stance_spans(soles: &[Sole], is_down: &[bool], step: f64) -> Vec<Range<usize>> {
    let brief = ((BRIEF / step) as usize).min(soles.len());
    let stays = |gap: Range<usize>| {
        let is_near = |index: usize| soles[index].toe.distance(soles[gap.start].toe) < WANDER;
        gap.len() < 6 * brief && gap.clone().filter(|&index| !is_near(index)).count() < brief && is_near(gap.end - 1)
    };
    let mut spans: Vec<Range<usize>> = Vec::new();
    for run in runs(is_down) {
        match spans.last_mut() {
            Some(last) if run.start - last.end < brief || stays(last.end - 1..run.start + 1) => last.end = run.end,
            _ => spans.push(run),
        }
    }
    spans.retain(|span| span.len() >= brief);
    spans
}

/// See [`Stances::slide`].
fn slides(soles: &[Sole], spans: &[Range<usize>], step: f64) -> Vec<Vec3> {
    let mut slide = vec![Vec3::ZERO; soles.len()];
    for span in spans {
        let toes: Vec<Vec3> = soles[span.clone()].iter().map(|sole| sole.toe.with_y(0.0)).collect();
        let middle = mean(&toes);
        for (slide, toe) in slide[span.clone()].iter_mut().zip(smoothed(&despiked(&toes), 0.04 / step)) {
            *slide = (toe - middle).normalize_or_zero() * dead_zone(toe.distance(middle), WANDER);
        }
    }
    slide
}

pub fn seconds_away(spans: &[Range<usize>], index: usize, step: f64) -> f32 {
    samples_away(spans, index).map_or(f32::INFINITY, |samples| samples as f32 * step as f32)
}

/// Summed as offsets from the first, which keeps their precision far from the origin.
pub fn mean(points: &[Vec3]) -> Vec3 {
    points[0] + points.iter().map(|&point| point - points[0]).sum::<Vec3>() / points.len() as f32
}
