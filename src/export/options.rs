//! What the user asks of an exported picture or video.

use serde::Serialize;

use super::codec::{Codec, Quality};
use super::platform::Platform;
use crate::base::Color;
use crate::scene::Shot;

#[derive(Clone, Serialize)]
pub struct ExportOptions {
    /// Whether an animated picture stops at its end.
    pub once: bool,
    /// The least alpha that a GIF shows.
    pub alpha_threshold: u8,
    /// What a GIF's partly clear pixels are blended with, and what lies behind an MP4.
    pub matte: Option<Color>,
    /// The time of a still; by default the poster's.
    pub at: Option<f64>,
    /// Whether a platform's static emote or sticker is wanted.
    pub still: bool,
    /// The size of a palette, from 2 to 256.
    pub colors: Option<usize>,
    /// From 1 to 100; by default the format's own.
    pub quality: Option<u8>,
    /// Whose limits to keep, size aside: see [`Platform::sizes`].
    pub platform: Option<&'static Platform>,
    /// Takes the place of the platform's.
    pub max_bytes: Option<u64>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            once: false,
            alpha_threshold: 128,
            matte: None,
            at: None,
            still: false,
            colors: None,
            quality: None,
            platform: None,
            max_bytes: None,
        }
    }
}

impl ExportOptions {
    pub fn byte_limit(&self) -> Option<u64> {
        self.max_bytes.or(self.platform.map(|platform| if self.still { platform.still.bytes } else { platform.bytes }))
    }

    /// Whether a loop is turned to open on its poster, which then stands for it wherever it does not play.
    pub(super) fn starts_on_poster(&self, shot: &Shot) -> bool {
        let is_chat_loop = shot.output().style.is_for_chat && shot.spec().looping == Some(true);
        !self.once && (is_chat_loop || self.platform.is_some_and(|platform| platform.shows_first_frame))
    }

    /// Whether it asks for something that an exact picture cannot give.
    pub fn is_lossy(&self) -> bool {
        self.max_bytes.is_some() || self.colors.is_some() || self.quality.is_some()
    }

    pub(super) fn quality(&self, codec: Codec) -> Quality {
        Quality { colors: self.colors, level: self.quality.unwrap_or(codec.default_level()) }
    }
}
