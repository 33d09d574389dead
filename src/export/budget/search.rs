//! The best-looking file within limits of time, frames and bytes.

use std::io::Cursor;

use super::psnr::psnr;
use crate::base::{Result, bail, limits};
use crate::export::codec::{Format, Quality};
use crate::export::encode::video;
use crate::export::frame_source::Film;
use crate::export::{Options, Progress};
use crate::scene::Shot;

/// Decibels at which the frame rate is not lowered for a cleaner picture, and above which no gain can be seen.
const GOOD: f64 = 35.0;
const PERFECT: f64 = 50.0;
/// Video halves the resolution of colour, which costs decibels that no frame rate wins back.
const GOOD_VIDEO_LEVEL: u8 = 28;
/// Short of `GOOD`, halving the frame rate must gain this many decibels.
const WORTH_OF_DOUBLE_RATE: f64 = 4.0;
const LOWER_RATES: [f64; 6] = [30.0, 25.0, 20.0, 15.0, 12.5, 10.0];
/// Motion falls apart below this rate.
const LEAST_FPS: f64 = 8.0;
const PALETTES: [usize; 9] = [256, 192, 128, 96, 64, 48, 32, 24, 16];
const LEVELS: [u8; 21] = [100, 97, 94, 90, 87, 84, 80, 76, 72, 68, 64, 60, 55, 50, 45, 40, 34, 28, 20, 10, 1];

pub struct Fitted {
    pub bytes: Vec<u8>,
    pub frames: usize,
    pub notes: Vec<String>,
}

struct Candidate {
    bytes: Vec<u8>,
    quality: Quality,
    psnr: f64,
}

struct Search<'a> {
    format: Format,
    options: &'a Options,
    progress: Progress<'a>,
    limit: u64,
    /// The length of the smallest file that was too large.
    least_over: u64,
    /// The bytes a frame of each attempt so far.
    costs: Vec<(Quality, u64)>,
}

pub fn fit(shot: &Shot, format: Format, options: &Options, progress: Progress) -> Result<Fitted> {
    let limit = options.byte_limit().unwrap_or(u64::MAX);
    let (ceiling, mut notes) = rate_ceiling(shot, format, options)?;
    options.platform.iter().try_for_each(|platform| platform.check_flashes(shot))?;
    let first_rate = shot.spec.fps.min(ceiling);
    let rates = [first_rate].into_iter().chain(LOWER_RATES.into_iter().filter(|&fps| fps < 0.95 * first_rate));
    let mut search = Search { format, options, progress, limit, least_over: u64::MAX, costs: Vec::new() };
    let score = |candidate: &Candidate, fps: f64| candidate.psnr + WORTH_OF_DOUBLE_RATE * libm::log2(fps);
    let mut best: Option<(Candidate, f64, usize)> = None;
    for fps in rates {
        let film = film(shot, format, fps, ceiling, options)?;
        let Some(candidate) = search.best(&film)? else { continue };
        let is_good = candidate.psnr >= GOOD || format.is_video() && candidate.quality.level >= GOOD_VIDEO_LEVEL;
        let is_better = best.as_ref().is_none_or(|best| is_good || score(&candidate, fps) > score(&best.0, best.1));
        if is_better {
            best = Some((candidate, fps, film.frames()));
        }
        if is_good || !is_better {
            break;
        }
    }
    let Some((candidate, fps, frames)) = best else {
        let smallest = search.least_over;
        bail!(
            "the smallest {} has {smallest} bytes, {} over the limit of {limit}: make it shorter, smaller or plainer",
            format.name(),
            smallest - limit
        );
    };
    if candidate.quality != options.quality(format) || fps < first_rate {
        let Quality { colors, level } = candidate.quality;
        let trades = [
            (fps < first_rate).then(|| format!("{fps} fps")),
            colors.map(|colors| format!("{colors} colors")),
            (level < 100).then(|| format!("quality {level}")),
            candidate.psnr.is_finite().then(|| format!("{:.1} dB", candidate.psnr)),
        ];
        notes.push(format!("to fit {limit} bytes: {}", trades.into_iter().flatten().collect::<Vec<_>>().join(", ")));
    }
    Ok(Fitted { bytes: candidate.bytes, frames, notes })
}

/// The highest frame rate that the format and the platform allow, with a note if the shot's own is higher.
pub fn rate_ceiling(shot: &Shot, format: Format, options: &Options) -> Result<(f64, Vec<String>)> {
    let mut ceiling = (format.max_fps(), format!("{} plays at most {} fps", format.name(), format.max_fps()));
    if let Some(platform) = options.platform {
        let (name, duration, timeline) = (platform.name, shot.duration(), shot.timeline(shot.spec.fps)?);
        if duration > platform.seconds + 1e-6 {
            let limit = platform.seconds;
            bail!("it lasts {duration:.2} s, {:.2} s over {name}'s limit of {limit} s", duration - limit);
        }
        if platform.fps < ceiling.0 {
            ceiling = (platform.fps, format!("{name} takes at most {} fps", platform.fps));
        }
        let rate = ((platform.frames - usize::from(!timeline.closed)) as f64 / duration).min(limits::FPS);
        if rate < LEAST_FPS && timeline.frames() > platform.frames {
            let (fps, limit) = (LEAST_FPS.min(shot.spec.fps), platform.frames);
            let frames = shot.timeline(fps)?.frames().max(limit + 1);
            bail!("even at {fps} fps it has {frames} frames, {} over {name}'s limit of {limit}", frames - limit);
        }
        if rate < ceiling.0 {
            ceiling = (rate, format!("{name} takes at most {} frames", platform.frames));
        }
    }
    let (fps, reason) = ceiling;
    let rounded = (fps * 10.0).round() / 10.0;
    let note = format!("{reason}: rendered at {rounded} fps in place of {}, with the same duration", shot.spec.fps);
    Ok((fps, (shot.spec.fps > fps + 1e-6).then_some(note).into_iter().collect()))
}

fn film<'a>(shot: &'a Shot, format: Format, fps: f64, ceiling: f64, options: &Options) -> Result<Film<'a>> {
    let mut film = Film::for_format(shot, format, fps, ceiling)?;
    film.keep_pictures();
    if let Some(platform) = options.platform {
        if film.seconds() > platform.seconds {
            film.drop_closing_frame();
        }
        if platform.shows_first_frame && !options.once {
            film.start_on_poster()?;
        }
    }
    Ok(film)
}

impl Search<'_> {
    /// What was asked for if it fits, and else the truest of the files that do.
    fn best(&mut self, film: &Film) -> Result<Option<Candidate>> {
        let asked = self.options.quality(self.format);
        if self.format.is_video() {
            return self.best_video(film, asked);
        }
        if let Some(bytes) = self.attempt(film, asked)? {
            return self.measure(film, asked, bytes).map(Some);
        }
        let levels = |colors| {
            let lower = LEVELS.into_iter().filter(move |&level| level <= asked.level);
            lower.map(move |level| Quality { colors, level }).collect::<Vec<_>>()
        };
        let palettes = PALETTES.into_iter().filter(|&colors| colors <= asked.colors.unwrap_or(256)).map(Some);
        let by_palette = palettes.clone().map(|colors| Quality { colors, level: 100 }).collect();
        let ladders: Vec<Vec<Quality>> = match self.format {
            Format::Gif => palettes.step_by(2).map(levels).collect(),
            Format::Apng => vec![by_palette],
            Format::Webp if asked.colors.is_some() => vec![by_palette],
            _ => vec![by_palette, levels(None)],
        };
        let mut best: Option<Candidate> = None;
        for ladder in ladders {
            match (self.first_that_fits(film, &ladder)?, &best) {
                (Some(candidate), Some(best)) if candidate.psnr <= best.psnr => break,
                (Some(candidate), _) if candidate.psnr >= PERFECT => return Ok(Some(candidate)),
                (Some(candidate), _) => best = Some(candidate),
                (None, _) => {}
            }
        }
        Ok(best)
    }

    /// Each attempt is slow, so the next is aimed at the limit: down the ladder, sizes fall by a nearly even factor.
    fn best_video(&mut self, film: &Film, asked: Quality) -> Result<Option<Candidate>> {
        let mut ladder: Vec<Quality> = (1..=asked.level).rev().map(|level| Quality { level, ..asked }).collect();
        ladder.dedup_by_key(|quality| video::rate_factor(self.format, quality.level));
        // How much the logarithm of the size falls in a step, until two attempts tell.
        let mut fall = if self.format == Format::Mp4 { 0.1 } else { 0.055 };
        let (mut low, mut high, mut found) = (0, ladder.len(), None);
        let (mut step, mut last) = (if self.options.platform.is_some() { high / 3 } else { 0 }, None);
        while low < high {
            let bytes = self.encode(film, ladder[step])?;
            let excess = libm::log(bytes.len() as f64 / self.limit as f64);
            if bytes.len() as u64 > self.limit {
                low = step + 1;
            } else {
                (high, found) = (step, Some(bytes));
                if -excess < fall {
                    break;
                }
            }
            if let Some((last_step, last_excess)) = last.replace((step as f64, excess)) {
                fall = ((last_excess - excess) / (step as f64 - last_step)).max(0.01);
            }
            step = ((step as f64 + excess / fall).ceil() as usize).min(high.saturating_sub(1)).max(low);
        }
        found.map(|bytes| self.measure(film, ladder[high], bytes)).transpose()
    }

    /// By bisection: files get smaller down a ladder.
    fn first_that_fits(&mut self, film: &Film, ladder: &[Quality]) -> Result<Option<Candidate>> {
        let (mut low, mut high, mut found) = (0, ladder.len(), None);
        while low < high {
            let middle = (low + high) / 2;
            match self.attempt(film, ladder[middle])? {
                Some(bytes) => (high, found) = (middle, Some(bytes)),
                None => low = middle + 1,
            }
        }
        found.map(|bytes| self.measure(film, ladder[high], bytes)).transpose()
    }

    fn attempt(&mut self, film: &Film, quality: Quality) -> Result<Option<Vec<u8>>> {
        // At a lower rate, frames differ more and cost no less.
        let (frames, least) = (film.frames() as u64, self.least_over);
        if self.costs.iter().any(|&(tried, cost)| tried == quality && cost * frames > least.saturating_add(least / 20))
        {
            return Ok(None);
        }
        Ok(Some(self.encode(film, quality)?).filter(|bytes| bytes.len() as u64 <= self.limit))
    }

    fn encode(&mut self, film: &Film, quality: Quality) -> Result<Vec<u8>> {
        let mut out = Cursor::new(Vec::new());
        self.format.encode(film, quality, self.options, &mut out, self.progress)?;
        let length = out.get_ref().len() as u64;
        self.costs.push((quality, length / film.frames() as u64));
        if length > self.limit {
            self.least_over = self.least_over.min(length);
        }
        Ok(out.into_inner())
    }

    fn measure(&self, film: &Film, quality: Quality, bytes: Vec<u8>) -> Result<Candidate> {
        // What was asked for is not weighed against anything.
        let is_asked = quality == self.options.quality(self.format);
        let psnr = if is_asked { f64::INFINITY } else { psnr(&bytes, self.format, film, self.options)? };
        Ok(Candidate { bytes, quality, psnr })
    }
}
