//! The options of `render` and `batch` that say how pictures are encoded.

use clap::{Args, value_parser};

use crate::base::{Color, Error, Result};
use crate::export::{self, Platform};
use crate::formats::{Writer, ending_of, still_ending};

#[derive(Args)]
pub struct EncodingArgs {
    /// Search for the best-looking file of at most this size: 256000, 256k or 250KiB
    #[arg(long, value_name = "N", value_parser = bytes)]
    max_bytes: Option<u64>,
    /// From 1 to 100 [default: 87 for GIF, 100 (lossless) for WebP, 75 for video]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    quality: Option<u8>,
    /// The size of the palette, from 2 to 256; an APNG or WebP has none by default
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(2..=256))]
    colors: Option<u16>,
    /// With --for, make the platform's static emote or sticker
    #[arg(long)]
    still: bool,
    /// Play once instead of repeating
    #[arg(long)]
    once: bool,
    /// In a GIF, the least alpha (1 to 255) that is drawn
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u8).range(1..))]
    alpha_threshold: u8,
    /// In a GIF, the color that partly clear pixels are blended with
    #[arg(long, value_name = "COLOR", value_parser = Color::parse)]
    matte: Option<Color>,
}

impl EncodingArgs {
    pub fn options(&self, platform: Option<&'static Platform>) -> export::ExportOptions {
        let &Self { max_bytes, quality, colors, still, once, alpha_threshold, matte } = self;
        let colors = colors.map(usize::from);
        export::ExportOptions { once, alpha_threshold, matte, at: None, still, colors, quality, platform, max_bytes }
    }

    /// Of the files for a platform.
    pub fn ending(&self, platform: &Platform) -> &'static str {
        if self.still { still_ending(platform.still.codecs[0]) } else { ending_of(Writer::Animation(platform.codec)) }
    }
}

/// The size of each file to make of a shot. A size given on the command line overrides the platform's.
pub fn sizes(own: [usize; 2], platform: Option<&Platform>, is_given: bool) -> Vec<[usize; 2]> {
    match platform {
        Some(platform) if !is_given => platform.sizes(own),
        _ => vec![own],
    }
}

fn bytes(text: &str) -> Result<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = match unit.to_lowercase().trim_end_matches('b') {
        "" => 1.0,
        "k" => 1e3,
        "m" => 1e6,
        "ki" => 1024.0,
        "mi" => 1024.0 * 1024.0,
        _ => 0.0,
    };
    let bytes = number.trim().parse().map_or(0, |number: f64| (number * factor) as u64);
    if bytes > 0 {
        Ok(bytes)
    } else {
        Err(Error::new("expected a number of bytes, as in 256000, 256k, 250KiB or 1.5M"))
    }
}
