//! The best-looking file within a budget of bytes: frame rate is traded against the quality of each frame.

use super::frame_rate::rate_ceiling;
use super::search::{Candidate, Search};
use crate::base::{Notes, Result, bail};
use crate::export::Progress;
use crate::export::codec::{Codec, Quality};
use crate::export::encode::gif::blank_note;
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;
use crate::scene::Shot;

/// Decibels at which the frame rate is not lowered for a cleaner picture.
const GOOD: f64 = 35.0;
/// Video halves the resolution of color, which costs decibels that no frame rate wins back.
const GOOD_VIDEO_LEVEL: u8 = 28;
/// Short of `GOOD`, halving the frame rate must gain this many decibels.
const WORTH_OF_DOUBLE_RATE: f64 = 4.0;
const LOWER_RATES: [f64; 6] = [30.0, 25.0, 20.0, 15.0, 12.5, 10.0];
/// A lower rate saves too little to try unless it is under this share of the first.
const NOTABLY_LOWER: f64 = 0.95;

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub frames: usize,
}

/// The best file at one frame rate.
struct AtRate {
    candidate: Candidate,
    fps: f64,
    frames: usize,
    note: Option<String>,
}

pub fn encode_within(
    shot: &Shot,
    codec: Codec,
    options: &ExportOptions,
    notes: &Notes,
    progress: Progress,
) -> Result<Encoded> {
    let limit = options.byte_limit().unwrap_or(u64::MAX);
    let ceiling = if options.still { codec.max_fps() } else { rate_ceiling(shot, codec, options, notes)? };
    if let (Some(platform), false) = (options.platform, options.still) {
        platform.check_flashes(shot)?;
    }
    let first_rate = shot.output().fps.min(ceiling);
    let lower_rates = LOWER_RATES.into_iter().filter(|&fps| fps < NOTABLY_LOWER * first_rate && !options.still);

    // The rate falls until the picture is good, or until falling gains nothing.
    let mut search = Search::new(codec, options, limit, progress);
    let mut best: Option<AtRate> = None;
    for fps in [first_rate].into_iter().chain(lower_rates) {
        let source = frame_source(shot, codec, fps, ceiling, options)?;
        let Some(candidate) = search.best(&source)? else { continue };
        let found = AtRate { candidate, fps, frames: source.frames(), note: note_on(&source, codec, options)? };
        let is_good = found.is_good(codec);
        if !is_good && best.as_ref().is_some_and(|best| found.score() <= best.score()) {
            break;
        }
        best = Some(found);
        if is_good {
            break;
        }
    }

    let Some(best) = best else {
        let smallest = search.least_over;
        bail!(
            "the smallest {} has {smallest} bytes, {} over the limit of {limit}: make it shorter, smaller or plainer",
            if options.still { "still" } else { codec.name() },
            smallest - limit
        );
    };
    if best.candidate.quality != options.quality(codec) || best.fps < first_rate {
        notes.add(format!("to fit {limit} bytes: {}", best.describe(first_rate)));
    }
    notes.extend(best.note);
    Ok(Encoded { bytes: best.candidate.bytes, frames: best.frames })
}

impl AtRate {
    fn is_good(&self, codec: Codec) -> bool {
        self.candidate.psnr >= GOOD || codec.is_video() && self.candidate.quality.level >= GOOD_VIDEO_LEVEL
    }

    /// In decibels.
    fn score(&self) -> f64 {
        self.candidate.psnr + WORTH_OF_DOUBLE_RATE * libm::log2(self.fps)
    }

    /// What was given up, for the user.
    fn describe(&self, first_rate: f64) -> String {
        let Quality { colors, level } = self.candidate.quality;
        let psnr = self.candidate.psnr;
        let trades = [
            (self.fps < first_rate).then(|| format!("{} fps", self.fps)),
            colors.map(|colors| format!("{colors} colors")),
            (level < 100).then(|| format!("quality {level}")),
            psnr.is_finite().then(|| format!("{psnr:.1} dB")),
        ];
        trades.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn frame_source<'a>(
    shot: &'a Shot,
    codec: Codec,
    fps: f64,
    ceiling: f64,
    options: &ExportOptions,
) -> Result<FrameSource<'a>> {
    if options.still {
        return FrameSource::still(shot, options.at.unwrap_or(shot.analysis()?.poster));
    }
    let mut source = FrameSource::for_codec(shot, codec, fps, ceiling)?;
    source.keep_pictures();
    if let Some(platform) = options.platform {
        if source.seconds() > platform.seconds {
            source.drop_closing_frame();
        }
        if platform.needs_two_frames && source.frames() == 1 {
            source.double_only_frame();
        }
    }
    if options.starts_on_poster(shot) {
        source.start_on_poster()?;
    }
    Ok(source)
}

/// What the user would not expect of the frames.
fn note_on(source: &FrameSource, codec: Codec, options: &ExportOptions) -> Result<Option<String>> {
    match options.platform {
        Some(platform) if source.is_doubled() => {
            Ok(Some(format!("{} refuses an animation of one frame, so the picture is written twice", platform.name)))
        }
        _ if codec == Codec::Gif => blank_note(source, options),
        _ => Ok(None),
    }
}
