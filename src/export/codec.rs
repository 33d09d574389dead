//! The codecs of animated pictures and video, and the one scale of quality that they share.

use serde::Serialize;

use crate::base::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Codec {
    Gif,
    Apng,
    Webp,
    Webm,
    Mp4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quality {
    /// The size of the palette, or nothing for all that the format has.
    pub colors: Option<usize>,
    /// From 1 to 100, which loses nothing to compression.
    pub level: u8,
}

impl Quality {
    /// The squared error, summed over the channels, that a pixel with a palette may gain to compress better.
    pub fn loss(self) -> u32 {
        (u32::from(100 - self.level.min(100)).pow(2) * 3).div_ceil(25)
    }

    /// The squared error that a pixel may gain for an index that is twice as common.
    pub fn worth_of_a_bit(self) -> u32 {
        self.loss() / 6
    }
}

impl Codec {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gif => "GIF",
            Self::Apng => "APNG",
            Self::Webp => "WebP",
            Self::Webm => "WebM",
            Self::Mp4 => "MP4",
        }
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Webm | Self::Mp4)
    }

    /// Browsers slow down any picture whose frames last a hundredth of a second or less.
    pub fn max_fps(self) -> f64 {
        match self {
            Self::Gif => 50.0,
            Self::Apng | Self::Webp => 90.0,
            Self::Webm | Self::Mp4 => limits::FPS,
        }
    }

    pub fn default_level(self) -> u8 {
        match self {
            Self::Gif => 87,
            Self::Apng | Self::Webp => 100,
            Self::Webm | Self::Mp4 => 75,
        }
    }
}
