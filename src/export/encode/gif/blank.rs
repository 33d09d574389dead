//! Tells why a GIF shows nothing.

use crate::base::{Image, Result};
use crate::export::frame_source::FrameSource;
use crate::export::options::ExportOptions;

/// A note, if no pixel of any frame reaches the alpha threshold.
pub fn blank_note(source: &FrameSource, options: &ExportOptions) -> Result<Option<String>> {
    let threshold = options.alpha_threshold.max(1);
    // The probes are rendered already, and nearly always settle it.
    if source.probes()?.iter().any(|image| image.pixels.iter().any(|pixel| pixel[3] >= threshold)) {
        return Ok(None);
    }
    let highest_in = |image: &Image| image.pixels.iter().map(|pixel| pixel[3]).max().unwrap_or(0);
    let mut highest = 0;
    let keep_highest = |_, alpha: u8| {
        highest = highest.max(alpha);
        Ok(())
    };
    source.stream(&|_, _| {}, |image| Ok(highest_in(&image)), keep_highest)?;
    Ok(match highest {
        0 => Some("the GIF is blank, since nothing shows in any frame".to_owned()),
        _ if highest < threshold => Some(format!(
            "the GIF is blank, since its highest alpha is {highest} and it shows only {threshold} or more: \
             give --alpha-threshold {highest} or less, or a --background, or write .webp or .apng"
        )),
        _ => None,
    })
}
