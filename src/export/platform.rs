//! What chat platforms accept. Their limits change: this table is the one place that has them.

use super::pixel::over;
use super::{Film, Format};
use crate::base::{Result, bail, limits, names};
use crate::scene::{Shot, ShotSpec};

#[derive(Debug)]
pub struct Platform {
    pub name: &'static str,
    pub format: Format,
    sizes: Sizes,
    pub bytes: u64,
    pub seconds: f64,
    pub frames: usize,
    pub fps: f64,
    /// The most flashes in any second.
    pub flashes: Option<usize>,
    /// Whether the first frame stands for the whole where it does not play.
    pub shows_first_frame: bool,
    pub must_loop: bool,
}

#[derive(Debug)]
enum Sizes {
    /// One file of each.
    Squares(&'static [usize]),
    LongerSide(usize),
    UpTo(usize),
}

const KIB: u64 = 1024;

const fn platform(name: &'static str, format: Format, sizes: Sizes, bytes: u64) -> Platform {
    Platform {
        name,
        format,
        sizes,
        bytes,
        seconds: f64::INFINITY,
        frames: limits::FRAMES,
        fps: limits::FPS,
        flashes: None,
        shows_first_frame: false,
        must_loop: false,
    }
}

pub static PLATFORMS: [Platform; 8] = [
    platform("discord", Format::Gif, Sizes::Squares(&[128]), 256 * KIB),
    Platform { seconds: 5.0, ..platform("discord-sticker", Format::Apng, Sizes::Squares(&[320]), 512 * KIB) },
    Platform { frames: 50, ..platform("slack", Format::Gif, Sizes::Squares(&[128]), 128_000) },
    Platform {
        frames: 60,
        flashes: Some(3),
        shows_first_frame: true,
        ..platform("twitch", Format::Gif, Sizes::Squares(&[112, 56, 28]), 512_000)
    },
    Platform { frames: 1000, ..platform("7tv", Format::Webp, Sizes::UpTo(1000), 7 * KIB * KIB) },
    Platform { seconds: 3.0, fps: 30.0, ..platform("telegram", Format::Webm, Sizes::LongerSide(512), 256_000) },
    Platform { seconds: 3.0, must_loop: true, ..platform("signal", Format::Apng, Sizes::Squares(&[512]), 300 * KIB) },
    Platform {
        seconds: 10.0,
        shows_first_frame: true,
        ..platform("whatsapp", Format::Webp, Sizes::Squares(&[512]), 500 * KIB)
    },
];

impl Platform {
    pub fn named(name: &str) -> Result<&'static Self> {
        Ok(&PLATFORMS[names::position("platform", name, PLATFORMS.iter().map(|platform| platform.name))?])
    }

    /// The size of each file that it wants of a shot of some size.
    pub fn sizes(&self, own: [usize; 2]) -> Vec<[usize; 2]> {
        let longer = own[0].max(own[1]);
        let scaled = |to: usize| vec![own.map(|side| ((side * to + longer / 2) / longer).max(1))];
        match self.sizes {
            Sizes::Squares(sides) => sides.iter().map(|&side| [side; 2]).collect(),
            Sizes::LongerSide(side) => scaled(side),
            Sizes::UpTo(side) => scaled(side.min(longer)),
        }
    }

    /// A shot framed anew for a size. An outline under a pixel wide would break up, so it is widened.
    pub fn resize(shot: &Shot, size: [usize; 2]) -> Result<Shot> {
        let mut spec = ShotSpec { size, ..shot.spec.clone() };
        let width = spec.look.outline_width(size[0].min(size[1]));
        if spec.look.outline.is_none() && width > 0.0 && width < 1.0 {
            spec.look.outline = Some(1.0 / width);
        }
        Shot::new(spec)
    }

    pub(super) fn check_flashes(&self, film: &Film) -> Result<()> {
        let Some(limit) = self.flashes else { return Ok(()) };
        for backdrop in [[0, 0, 0, 255], [255; 4]] {
            let of_frame = |frame| {
                let image = film.image(frame)?;
                let total: f64 = image.pixels.iter().map(|&pixel| luminance(over(pixel, backdrop))).sum();
                Ok(total / image.pixels.len() as f64)
            };
            let levels = (0..film.frames()).map(of_frame).collect::<Result<Vec<f64>>>()?;
            let flashes = most_flashes(&levels, film.frames() as f64 / film.seconds());
            if flashes > limit {
                bail!(
                    "it flashes {flashes} times in a second, {} over {}'s limit of {limit}",
                    flashes - limit,
                    self.name
                );
            }
        }
        Ok(())
    }
}

/// From 0 to 1. Squaring is near enough to the sRGB curve for counting flashes.
fn luminance(pixel: [u8; 4]) -> f64 {
    [0.2126, 0.7152, 0.0722].iter().zip(pixel).map(|(weight, part)| weight * (f64::from(part) / 255.0).powi(2)).sum()
}

/// The most in any second of a loop. A flash is a rise and a fall, each of a tenth of the range or more.
fn most_flashes(levels: &[f64], fps: f64) -> usize {
    const SWING: f64 = 0.1;
    let second = fps.round() as usize;
    let (mut low, mut high, mut is_rising) = (levels[0], levels[0], None);
    let mut turns = Vec::new();
    for (frame, &level) in levels.iter().cycle().take(2 * levels.len() + second).enumerate() {
        (low, high) = (low.min(level), high.max(level));
        let (rises, falls) = (level - low >= SWING, high - level >= SWING);
        if rises && is_rising != Some(true) || falls && is_rising != Some(false) {
            (low, high, is_rising) = (level, level, Some(is_rising.map_or(rises, |was: bool| !was)));
            turns.push(frame);
        }
    }
    let within = |start: usize| turns[start..].iter().take_while(|&&frame| frame < turns[start] + second).count();
    (0..turns.len()).map(within).max().unwrap_or(0) / 2
}
