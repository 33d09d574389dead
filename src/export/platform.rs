//! What chat platforms accept. Their limits change: this table is the one place that has them.

use serde::Serialize;

use super::codec::Codec;
use crate::base::{Result, bail, limits};
use crate::check::{Finding, flashing};
use crate::scene::{Output, Shot};

#[derive(Serialize)]
pub struct Platform {
    pub name: &'static str,
    pub codec: Codec,
    sizes: Sizes,
    pub bytes: u64,
    pub seconds: f64,
    pub frames: usize,
    pub fps: f64,
    /// Whether it refuses what `check` reports as flashing.
    pub bans_flashing: bool,
    /// Whether the first frame stands for the whole where it does not play.
    pub shows_first_frame: bool,
    pub must_loop: bool,
    /// Whether it refuses an animation of one frame.
    pub needs_two_frames: bool,
    pub still: Still,
    /// The pixels on a side at which a message shows it.
    pub shown_at: usize,
}

/// Its static emote or sticker, which has the same sizes.
#[derive(Serialize)]
pub struct Still {
    /// The usual one first. [`Codec::Apng`] stands for PNG.
    pub codecs: &'static [Codec],
    pub bytes: u64,
}

const PNG: &[Codec] = &[Codec::Apng];
const PNG_OR_WEBP: &[Codec] = &[Codec::Apng, Codec::Webp];
/// The pixels at which an emote is shown in a line of chat, and a sticker.
const EMOTE: usize = 28;
const STICKER: usize = 160;

#[derive(Serialize)]
enum Sizes {
    /// One file of each.
    Squares(&'static [usize]),
    LongerSide(usize),
    UpTo(usize),
}

const KIB: u64 = 1024;

const fn platform(name: &'static str, codec: Codec, sizes: Sizes, bytes: u64) -> Platform {
    Platform {
        name,
        codec,
        sizes,
        bytes,
        seconds: f64::INFINITY,
        frames: limits::FRAMES,
        fps: limits::FPS,
        bans_flashing: false,
        shows_first_frame: false,
        must_loop: false,
        needs_two_frames: false,
        still: Still { codecs: PNG, bytes },
        shown_at: EMOTE,
    }
}

static PLATFORMS: [Platform; 8] = [
    Platform {
        still: Still { codecs: PNG_OR_WEBP, bytes: 256 * KIB },
        shown_at: 22,
        ..platform("discord", Codec::Gif, Sizes::Squares(&[128]), 256 * KIB)
    },
    Platform {
        seconds: 5.0,
        shown_at: STICKER,
        ..platform("discord-sticker", Codec::Apng, Sizes::Squares(&[320]), 512 * KIB)
    },
    Platform { frames: 50, shown_at: 22, ..platform("slack", Codec::Gif, Sizes::Squares(&[128]), 128_000) },
    Platform {
        frames: 60,
        bans_flashing: true,
        shows_first_frame: true,
        still: Still { codecs: PNG, bytes: 100_000 },
        ..platform("twitch", Codec::Gif, Sizes::Squares(&[112, 56, 28]), 512_000)
    },
    Platform {
        frames: 1000,
        still: Still { codecs: PNG_OR_WEBP, bytes: 7 * KIB * KIB },
        shown_at: 32,
        ..platform("7tv", Codec::Webp, Sizes::UpTo(1000), 7 * KIB * KIB)
    },
    Platform {
        seconds: 3.0,
        fps: 30.0,
        still: Still { codecs: PNG_OR_WEBP, bytes: 512_000 },
        shown_at: STICKER,
        ..platform("telegram", Codec::Webm, Sizes::LongerSide(512), 256_000)
    },
    Platform {
        seconds: 3.0,
        must_loop: true,
        still: Still { codecs: PNG_OR_WEBP, bytes: 300 * KIB },
        shown_at: STICKER,
        ..platform("signal", Codec::Apng, Sizes::Squares(&[512]), 300 * KIB)
    },
    Platform {
        seconds: 10.0,
        shows_first_frame: true,
        needs_two_frames: true,
        still: Still { codecs: &[Codec::Webp], bytes: 100 * KIB },
        shown_at: STICKER,
        ..platform("whatsapp", Codec::Webp, Sizes::Squares(&[512]), 500 * KIB)
    },
];

impl Platform {
    pub fn by_name() -> impl Iterator<Item = (&'static str, &'static Self)> {
        PLATFORMS.iter().map(|platform| (platform.name, platform))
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

    /// Whether none of its files is over 128 pixels. The user may have given a `size`.
    pub fn is_small(&self, size: Option<[usize; 2]>) -> bool {
        matches!(self.sizes, Sizes::Squares(sides) if sides.iter().chain(size.iter().flatten()).all(|&side| side <= 128))
    }

    /// A shot framed anew for a size. An outline under a pixel wide would break up, so it is widened.
    pub fn resize(shot: &Shot, size: [usize; 2]) -> Shot {
        let mut output = Output { size, is_size_chosen: true, ..shot.output().clone() };
        let width = output.outline_width();
        if output.style.outline.is_none() && width > 0.0 && width < 1.0 {
            output.style.outline = Some(1.0 / width);
        }
        shot.with_output(output)
    }

    pub(super) fn check_flashes(&self, shot: &Shot) -> Result<()> {
        if let Some(Finding { value, limit, .. }) = if self.bans_flashing { flashing(shot)? } else { None } {
            bail!("it flashes {value} times a second, {} over {}'s limit of {limit}", value - limit, self.name);
        }
        Ok(())
    }
}
