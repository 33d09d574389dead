//! The search, at one frame rate, for the quality that looks best within a number of bytes.

use std::io::Cursor;

use super::psnr::psnr;
use crate::base::Result;
use crate::export::Progress;
use crate::export::codec::{Codec, Quality};
use crate::export::encode::{encode, video};
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;

/// Decibels above which no gain can be seen.
const PERFECT: f64 = 50.0;
const PALETTES: [usize; 9] = [256, 192, 128, 96, 64, 48, 32, 24, 16];
const LEVELS: [u8; 21] = [100, 97, 94, 90, 87, 84, 80, 76, 72, 68, 64, 60, 55, 50, 45, 40, 34, 28, 20, 10, 1];

/// How much the logarithm of a video's size falls with a step of its rate factor, until two attempts tell.
const MP4_FALL: f64 = 0.1;
const WEBM_FALL: f64 = 0.043;
/// A video whose logarithm is this near the limit's is within half a decibel of the best, and ends the search.
const NEAR_ENOUGH: f64 = 0.11;
/// How far under the limit a prediction aims. To miss it by a little would cost a second encoding.
const MARGIN: f64 = 0.04;
/// The least fall that is believed, so that two attempts of one size do not send the next to the end.
const LEAST_FALL: f64 = 0.01;

/// A file that is within the limit.
pub struct Candidate {
    pub bytes: Vec<u8>,
    pub quality: Quality,
    /// In decibels.
    pub psnr: f64,
}

pub struct Search<'a> {
    codec: Codec,
    options: &'a ExportOptions,
    progress: Progress<'a>,
    limit: u64,
    /// The length of the smallest file that was too large.
    pub least_over: u64,
    /// The bytes a frame of each attempt so far.
    costs: Vec<(Quality, u64)>,
}

impl<'a> Search<'a> {
    pub fn new(codec: Codec, options: &'a ExportOptions, limit: u64, progress: Progress<'a>) -> Self {
        Self { codec, options, progress, limit, least_over: u64::MAX, costs: Vec::new() }
    }

    /// What was asked for if it fits, and else the truest of the files that do.
    pub fn best(&mut self, source: &FrameSource) -> Result<Option<Candidate>> {
        let asked = self.options.quality(self.codec);
        if self.codec.is_video() {
            return self.best_video(source, asked);
        }
        if let Some(bytes) = self.attempt(source, asked)? {
            return self.measure(source, asked, bytes).map(Some);
        }

        let mut best: Option<Candidate> = None;
        for ladder in ladders(self.codec, asked) {
            match (self.first_that_fits(source, &ladder)?, &best) {
                (Some(candidate), Some(best)) if candidate.psnr <= best.psnr => break,
                (Some(candidate), _) if candidate.psnr >= PERFECT => return Ok(Some(candidate)),
                (Some(candidate), _) => best = Some(candidate),
                (None, _) => {}
            }
        }
        Ok(best)
    }

    /// Each attempt is slow, so the next is aimed at the limit: down the ladder, sizes fall by a nearly even factor.
    fn best_video(&mut self, source: &FrameSource, asked: Quality) -> Result<Option<Candidate>> {
        let mut ladder: Vec<Quality> = (1..=asked.level).rev().map(|level| Quality { level, ..asked }).collect();
        ladder.dedup_by_key(|quality| video::rate_factor(self.codec, quality.level));
        let mut fall = if self.codec == Codec::Mp4 { MP4_FALL } else { WEBM_FALL };
        // Steps before `low` are too large, and `high` is the best that is known to fit.
        let mut low = 0;
        let mut high = ladder.len();
        let mut found = None;
        let mut step = 0;
        if self.codec == Codec::Webm {
            let excess = libm::log(video::predict_webm(source, self.options, self.progress)? / self.limit as f64);
            let factor = f64::from(video::DRAFT_FACTOR) + (excess + MARGIN) / fall;
            let finer =
                ladder.partition_point(|quality| f64::from(video::rate_factor(self.codec, quality.level)) < factor);
            step = finer.min(high - 1);
        }
        let mut last = None;
        while low < high {
            let bytes = self.encode(source, ladder[step])?;
            let excess = libm::log(bytes.len() as f64 / self.limit as f64);
            if bytes.len() as u64 > self.limit {
                low = step + 1;
            } else {
                high = step;
                found = Some(bytes);
                if -excess < NEAR_ENOUGH {
                    break;
                }
            }
            if let Some((last_step, last_excess)) = last.replace((step as f64, excess)) {
                fall = ((last_excess - excess) / (step as f64 - last_step)).max(LEAST_FALL);
            }
            step = ((step as f64 + excess / fall).ceil() as usize).min(high.saturating_sub(1)).max(low);
        }
        found.map(|bytes| self.measure(source, ladder[high], bytes)).transpose()
    }

    /// By bisection: files get smaller down a ladder.
    fn first_that_fits(&mut self, source: &FrameSource, ladder: &[Quality]) -> Result<Option<Candidate>> {
        let mut low = 0;
        let mut high = ladder.len();
        let mut found = None;
        while low < high {
            let middle = (low + high) / 2;
            match self.attempt(source, ladder[middle])? {
                Some(bytes) => {
                    high = middle;
                    found = Some(bytes);
                }
                None => low = middle + 1,
            }
        }
        found.map(|bytes| self.measure(source, ladder[high], bytes)).transpose()
    }

    fn attempt(&mut self, source: &FrameSource, quality: Quality) -> Result<Option<Vec<u8>>> {
        // At a lower rate, frames differ more and cost no less.
        let frames = source.frames() as u64;
        let hopeless = self.least_over.saturating_add(self.least_over / 20);
        if self.costs.iter().any(|&(tried, cost)| tried == quality && cost * frames > hopeless) {
            return Ok(None);
        }
        let bytes = self.encode(source, quality)?;
        Ok((bytes.len() as u64 <= self.limit).then_some(bytes))
    }

    fn encode(&mut self, source: &FrameSource, quality: Quality) -> Result<Vec<u8>> {
        let mut out = Cursor::new(Vec::new());
        encode(self.codec, source, quality, self.options, &mut out, self.progress)?;
        let length = out.get_ref().len() as u64;
        self.costs.push((quality, length / source.frames() as u64));
        if length > self.limit {
            self.least_over = self.least_over.min(length);
        }
        Ok(out.into_inner())
    }

    fn measure(&self, source: &FrameSource, quality: Quality, bytes: Vec<u8>) -> Result<Candidate> {
        // What was asked for is not weighed against anything.
        let is_asked = quality == self.options.quality(self.codec);
        let psnr = if is_asked { f64::INFINITY } else { psnr(&bytes, self.codec, source, self.options)? };
        Ok(Candidate { bytes, quality, psnr })
    }
}

/// Runs of qualities below the one asked for. Files get smaller down each run.
fn ladders(codec: Codec, asked: Quality) -> Vec<Vec<Quality>> {
    let levels = |colors| {
        let lower = LEVELS.into_iter().filter(move |&level| level <= asked.level);
        lower.map(move |level| Quality { colors, level }).collect::<Vec<_>>()
    };
    let palettes = PALETTES.into_iter().filter(|&colors| colors <= asked.colors.unwrap_or(256)).map(Some);
    let by_palette = palettes.clone().map(|colors| Quality { colors, level: 100 }).collect();
    match codec {
        Codec::Gif => palettes.step_by(2).map(levels).collect(),
        Codec::Apng => vec![by_palette],
        Codec::Webp if asked.colors.is_some() => vec![by_palette],
        _ => vec![by_palette, levels(None)],
    }
}
