//! Writes a file with the writer that its ending calls for.

use std::path::Path;

use super::table::{Format, Writer, ending_of, list_endings, writer_for};
use crate::base::{Result, bail};
use crate::export::{
    BakeFormat, Codec, ExportOptions, Platform, Progress, Written, write_animation, write_frames, write_still,
};
use crate::scene::Shot;

/// Renders a shot to a file, or to numbered frames if `path` ends with a separator.
pub fn write_pictures(shot: &Shot, path: &Path, options: &ExportOptions, progress: Progress) -> Result<Written> {
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let writer = if is_folder { None } else { writer_for(path) };
    if let Some(platform) = options.platform {
        let (codec, still) = platform_file(platform, path, writer, options)?;
        return write_animation(shot, path, codec, &ExportOptions { still, ..options.clone() }, progress);
    }
    if options.still {
        bail!("--still is for a platform's static emote, so it needs --for; any .png is a still");
    }
    if options.at.is_some() && writer != Some(Writer::Still) {
        bail!("--at is the time of a still: write a .png, or drop it");
    }
    match writer {
        Some(Writer::Animation(codec)) => write_animation(shot, path, codec, options, progress),
        Some(Writer::Bake(_)) | None if !is_folder => bail!(
            "cannot tell the format of {}: end it with {}, or with / for a folder of PNGs",
            path.display(),
            list_endings(Format::holds_pictures)
        ),
        _ if options.is_lossy() => {
            bail!("PNG stills and frames are exact: --max-bytes, --colors and --quality are for animated formats")
        }
        _ if is_folder => write_frames(shot, path, progress),
        _ => write_still(shot, path, options.at),
    }
}

/// The codec that a path calls for on a platform, and whether it is to be a still.
fn platform_file(
    platform: &Platform,
    path: &Path,
    writer: Option<Writer>,
    options: &ExportOptions,
) -> Result<(Codec, bool)> {
    let codec = match writer {
        // Some upload forms take an APNG only under the ending of a still.
        Some(Writer::Still) => Some(Codec::Apng),
        Some(Writer::Animation(codec)) => Some(codec),
        _ => None,
    };
    let as_still =
        codec.filter(|codec| platform.still.codecs.contains(codec) && writer != Some(Writer::Animation(Codec::Apng)));
    let is_asked = options.still || options.at.is_some();
    match as_still {
        Some(codec) if is_asked || codec != platform.codec && writer == Some(Writer::Still) => Ok((codec, true)),
        _ if codec == Some(platform.codec) && !is_asked => Ok((platform.codec, false)),
        _ => {
            let stills: Vec<&str> = platform.still.codecs.iter().map(|&codec| still_ending(codec)).collect();
            let moving = ending_of(Writer::Animation(platform.codec));
            bail!(
                "{} takes .{moving} files, or .{} with --still, not {}",
                platform.name,
                stills.join(" or ."),
                path.display()
            )
        }
    }
}

pub fn still_ending(codec: Codec) -> &'static str {
    ending_of(if codec == Codec::Apng { Writer::Still } else { Writer::Animation(codec) })
}

pub fn bake_format(path: &Path) -> Result<BakeFormat> {
    let Some(Writer::Bake(format)) = writer_for(path) else {
        let endings = list_endings(|format| matches!(format.writer, Some(Writer::Bake(_))));
        bail!("cannot tell the format of {}: end it with {endings}", path.display());
    };
    Ok(format)
}
