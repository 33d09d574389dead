//! An animated drawing's frames, as clips that step one dial.

use std::sync::Arc;

use crate::curve::{Ease, Space, Track, Value};
use crate::motion::{RecordedTrack, Recording, TrackTarget};
use crate::rig::{DialId, Rig};

/// Seconds by which a frame starts early, so that a time which is rounded down still finds it.
const LEAD: f64 = 1e-4;

/// A clip that shows some frames in turn, each for its own time.
pub fn frame_clip(name: Option<String>, frames: &[usize], seconds: &[f64], rig: &Rig, dial: DialId) -> Recording {
    let mut times = Vec::new();
    let mut duration: f64 = 0.0;
    for &frame in frames {
        times.push((duration - LEAD).max(0.0));
        duration += seconds[frame].max(2.0 * LEAD);
    }
    let values = frames.iter().map(|&frame| (frame as f32).pack()).collect();
    let track = Track::uniform(times, values, Space::Linear, Ease::Step);
    Recording {
        name,
        duration,
        tracks: Arc::new([RecordedTrack { target: TrackTarget::Dial(dial), track }]),
        skeleton: Arc::new(rig.skeleton.clone()),
        dials: Arc::new(rig.dials.iter().map(|dial| dial.name.clone()).collect()),
    }
}

/// The lowest rate at which every frame starts on a frame of the output, if a GIF can keep it.
pub fn natural_fps(seconds: &[f64]) -> f64 {
    const SHORTEST_MILLISECONDS: u64 = 20;
    let lengths: Vec<u64> = seconds.iter().map(|seconds| (seconds * 1e3).round() as u64).collect();
    let shortest = lengths.iter().copied().min().unwrap_or(0).min(1000);
    let step = (SHORTEST_MILLISECONDS..=shortest).rfind(|step| lengths.iter().all(|length| length % step == 0));
    1e3 / step.unwrap_or(SHORTEST_MILLISECONDS) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_natural_rate_divides_every_frame() {
        assert_eq!(natural_fps(&[0.1, 0.1]), 10.0);
        assert_eq!(natural_fps(&[0.1, 0.15]), 20.0);
        assert_eq!(natural_fps(&[0.1, 0.107]), 50.0);
    }
}
