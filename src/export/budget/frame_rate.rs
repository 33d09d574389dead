//! The highest frame rate that a codec and a platform allow.

use crate::base::{Notes, Result, bail, limits};
use crate::export::codec::Codec;
use crate::export::options::ExportOptions;
use crate::scene::Shot;

/// Motion falls apart below this rate.
const LEAST_FPS: f64 = 8.0;

/// The highest frame rate that the format and the platform allow, with a note if the shot's own is higher.
pub fn rate_ceiling(shot: &Shot, codec: Codec, options: &ExportOptions, notes: &Notes) -> Result<f64> {
    let mut ceiling = codec.max_fps();
    let mut reason = format!("{} plays at most {ceiling} fps", codec.name());
    if let Some(platform) = options.platform {
        let name = platform.name;
        let duration = shot.duration();
        let timeline = shot.timeline(shot.output().fps)?;
        if duration > platform.seconds + 1e-6 {
            let limit = platform.seconds;
            bail!("it lasts {duration:.2} s, {:.2} s over {name}'s limit of {limit} s", duration - limit);
        }
        if platform.fps < ceiling {
            ceiling = platform.fps;
            reason = format!("{name} takes at most {} fps", platform.fps);
        }
        let rate = ((platform.frames - usize::from(!timeline.closed)) as f64 / duration).min(limits::FPS);
        if rate < LEAST_FPS && timeline.frames() > platform.frames {
            let fps = LEAST_FPS.min(shot.output().fps);
            let limit = platform.frames;
            let frames = shot.timeline(fps)?.frames().max(limit + 1);
            bail!("even at {fps} fps it has {frames} frames, {} over {name}'s limit of {limit}", frames - limit);
        }
        if rate < ceiling {
            ceiling = rate;
            reason = format!("{name} takes at most {} frames", platform.frames);
        }
    }

    let asked = shot.output().fps;
    if asked > ceiling + 1e-6 {
        let rounded = (ceiling * 10.0).round() / 10.0;
        notes.add(format!("{reason}: rendered at {rounded} fps in place of {asked}, with the same duration"));
    }
    Ok(ceiling)
}
