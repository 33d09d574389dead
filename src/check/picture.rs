//! Faults in the picture: leaving the frame, and flashing.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::Finding;
use super::contrast::BACKDROPS;
use super::threshold::{Measurement, Threshold, worst};
use super::trace::Trace;
use crate::base::{Color, Image, Result, limits};
use crate::overlay::Overlaid;
use crate::render::render;
use crate::rig::JointId;
use crate::scene::{Rule, Shot};

const OUT_OF_FRAME: Threshold = Threshold {
    rule: Rule::OutOfFrame,
    limit: 0.005,
    minor: 0.0,
    unit: "picture heights",
    fault: "leaves the frame by",
    cure: "move the camera back, let it follow, or leave the framing to Limber",
};
const FLASHING: Threshold = Threshold {
    rule: Rule::Flashing,
    limit: 3.0,
    minor: 0.0,
    unit: "times a second",
    fault: "flashes",
    cure: "this can cause seizures; slow it down, lower its contrast or make it smaller",
};

/// WCAG's general flash: opposite changes of this much relative luminance, with the darker side under
/// the second figure, over the third figure's share of the picture at once.
const FLASH_CONTRAST: f32 = 0.1;
const FLASH_DARK: f32 = 0.8;
const FLASH_AREA: f32 = 0.25;
/// Pixels on a side of the pictures that are searched.
const PROBE_SIDE: usize = 16;
/// Of sRGB: its curve, roughly, and the share of each channel in luminance.
const GAMMA: f32 = 2.2;
const LUMINANCE_WEIGHTS: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
/// Seconds of a shot that are searched for flashes.
const LONGEST_SEARCH: f64 = 120.0;

pub(super) fn out_of_frame(trace: &Trace) -> Result<Option<Finding>> {
    let shot = trace.shot;
    let analysis = shot.analysis()?;
    let corner = Vec2::new(shot.output().size[0] as f32 / shot.output().size[1] as f32, 1.0);
    let farthest = |sample: usize| {
        let time = trace.times[sample];
        if !analysis.views[analysis.view_at(time)].shows_whole(shot.world(), trace.index, time) {
            return Ok(Default::default());
        }
        let camera = shot.camera(&trace.states[sample], trace.times[sample])?;
        let beyond = |point: Vec3| camera.project(point).map_or(1.0, |seen| (seen.abs() - corner).max_element() / 2.0);
        Ok(trace
            .actor
            .hull_points(trace.posed(sample), trace.times[sample])
            .into_iter()
            .map(|point| (beyond(point), point))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default())
    };
    let farthest: Vec<(f32, Vec3)> = trace.samples().into_par_iter().map(farthest).collect::<Result<_>>()?;
    let measurement = trace.worst(|sample| farthest[sample].0);
    let joint = measurement
        .map(|measurement| trace.sample_of(&measurement))
        .and_then(|sample| nearest_joint(trace, sample, farthest[sample].1));
    Ok(trace.judge(&OUT_OF_FRAME, joint, measurement))
}

/// The nearest to a point of the bones that move the surface.
fn nearest_joint(trace: &Trace, sample: usize, point: Vec3) -> Option<JointId> {
    let distance = |joint: JointId| trace.position(sample, joint).distance(point);
    trace.body.deforming.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

fn luminance(pixel: [u8; 4], backdrop: Color) -> f32 {
    let color = Color::from_bytes(pixel);
    let shown = backdrop.0.lerp(color.0, color.alpha()).truncate();
    shown.map(|channel| libm::powf(channel, GAMMA)).dot(LUMINANCE_WEIGHTS)
}

/// A change in a pixel's luminance, against the one before, that is large enough to be half a flash.
struct HalfFlash {
    /// At which it is complete.
    frame: usize,
    rose: bool,
}

fn transitions(levels: impl Iterator<Item = f32>) -> Vec<HalfFlash> {
    let mut low = f32::MAX;
    let mut high = f32::MIN;
    let mut found: Vec<HalfFlash> = Vec::new();
    for (frame, level) in levels.enumerate() {
        low = low.min(level);
        high = high.max(level);
        let rising = found.last().map(|last| last.rose);
        let rose = rising != Some(true) && level - low >= FLASH_CONTRAST && low < FLASH_DARK;
        let fell = rising != Some(false) && high - level >= FLASH_CONTRAST && level < FLASH_DARK;
        if rose || fell {
            low = level;
            high = level;
            found.push(HalfFlash { frame, rose });
        }
    }
    found
}

/// The frames at which enough of the picture gets lighter, or darker, at once.
fn swings(frames: &[&Image], backdrop: Color) -> Vec<usize> {
    let mut changed = vec![[0usize; 2]; frames.len()];
    for pixel in 0..PROBE_SIDE * PROBE_SIDE {
        for HalfFlash { frame, rose } in
            transitions(frames.iter().map(|frame| luminance(frame.pixels[pixel], backdrop)))
        {
            changed[frame][usize::from(rose)] += 1;
        }
    }
    let is_large = |pixels: &usize| *pixels as f32 >= FLASH_AREA * (PROBE_SIDE * PROBE_SIDE) as f32;
    (0..frames.len()).filter(|&frame| changed[frame].iter().any(is_large)).collect()
}

pub fn flashing(shot: &Shot) -> Result<Option<Finding>> {
    let timeline = shot.timeline(shot.output().fps.min(50.0))?;
    if timeline.frames() < 2 || shot.spec().waived.contains(&FLASHING.rule) {
        return Ok(None);
    }
    // However short a shot is, its frames are shown no faster than its frame rate allows.
    let rate = (1.0 / timeline.time(1)).min(limits::FPS);
    let count = timeline.frames().min((LONGEST_SEARCH * rate) as usize + 2);
    let overlaid = Overlaid::new(shot);
    let frames: Vec<_> = (0..count)
        .into_par_iter()
        .map(|frame| Ok(render(&overlaid.frame(timeline.time(frame))?, [PROBE_SIDE; 2])))
        .collect::<Result<_>>()?;
    // An animated picture repeats, so the search runs on past its end.
    let second = (rate.round() as usize).max(1);
    let played: Vec<&Image> = frames.iter().cycle().take(count + second + 1).collect();
    let measurements = BACKDROPS.into_iter().flat_map(|backdrop| {
        let swings = swings(&played, backdrop);
        (0..count).map(move |start| {
            let within = swings.partition_point(|&frame| frame <= start + second)
                - swings.partition_point(|&frame| frame <= start);
            Measurement { time: timeline.time(start), value: (within / 2) as f32 }
        })
    });
    Ok(FLASHING.judge(shot, None, None, worst(measurements)))
}
