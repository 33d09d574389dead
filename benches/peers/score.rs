//! How true a GIF is to the frames that it was made from.

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};

/// A still pixel flickers if a channel changes by more than this.
const UNSEEN_CHANGE: u8 = 3;

pub struct Score {
    pub bytes: u64,
    /// In decibels, over the pixels that are opaque in the source.
    pub psnr: f64,
    /// The share of the opaque pixels that stand still in the source but change in the GIF.
    pub flicker: f64,
    /// Pixels that are opaque in one and clear in the other.
    pub wrong_alpha: usize,
}

/// The picture that shows in the middle of each source frame: some encoders merge frames that repeat.
fn played(gif: &Path, count: usize, fps: f64) -> Vec<RgbaImage> {
    let (mut pictures, mut end) = (Vec::new(), 0.0);
    let mut frames = GifDecoder::new(BufReader::new(File::open(gif).unwrap())).unwrap().into_frames().peekable();
    while let Some(frame) = frames.next().map(Result::unwrap) {
        end += std::time::Duration::from(frame.delay()).as_secs_f64();
        let shown = if frames.peek().is_some() { (end * fps).round() as usize } else { count };
        pictures.resize(shown.clamp(pictures.len(), count), frame.into_buffer());
    }
    pictures
}

impl Score {
    pub fn of(gif: &Path, source: &[RgbaImage], fps: f64) -> Self {
        let shown = played(gif, source.len(), fps);
        let (mut error, mut opaque, mut wrong_alpha, mut still, mut flickering) = (0u64, 0u64, 0, 0, 0);
        for (frame, before) in (0..source.len()).map(|frame| (frame, frame.checked_sub(1))) {
            for (x, y, wanted) in source[frame].enumerate_pixels() {
                let got = shown[frame][(x, y)];
                wrong_alpha += usize::from(wanted[3].abs_diff(got[3]) == 255);
                if wanted[3] < 255 {
                    continue;
                }
                opaque += 1;
                error += (0..3).map(|channel| u64::from(wanted[channel].abs_diff(got[channel])).pow(2)).sum::<u64>();
                if let Some(before) = before.filter(|&before| source[before][(x, y)] == *wanted) {
                    let was = shown[before][(x, y)];
                    still += 1;
                    flickering += u32::from((0..4).any(|channel| was[channel].abs_diff(got[channel]) > UNSEEN_CHANGE));
                }
            }
        }
        Self {
            bytes: gif.metadata().unwrap().len(),
            psnr: 10.0 * (255.0 * 255.0 * 3.0 * opaque as f64 / error.max(1) as f64).log10(),
            flicker: f64::from(flickering) / f64::from(still.max(1)),
            wrong_alpha,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kilobytes, flicker) = (self.bytes as f64 / 1e3, 100.0 * self.flicker);
        write!(out, "{kilobytes:7.1} kB {:5.1} dB  flicker {flicker:5.2}%  wrong alpha {}", self.psnr, self.wrong_alpha)
    }
}
