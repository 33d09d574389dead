//! Writes a file with the writer that its ending calls for.

use std::path::Path;

use super::table::{Format, Writer, ending_of, list_endings, writer_for};
use crate::base::{Result, bail};
use crate::export::{BakeFormat, Codec, ExportOptions, Progress, Written, write_animation, write_frames, write_still};
use crate::scene::Shot;

/// Renders a shot to a file, or to numbered frames if `path` ends with a separator.
pub fn write_pictures(shot: &Shot, path: &Path, options: &ExportOptions, progress: Progress) -> Result<Written> {
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let writer = if is_folder { None } else { writer_for(path) };
    if options.at.is_some() && options.platform.is_some() {
        bail!("--at is the time of a still, and --for makes an animation: drop one of them");
    }
    if options.at.is_some() && writer != Some(Writer::Still) {
        bail!("--at is the time of a still: write a .png, or drop it");
    }
    if let Some(platform) = options.platform {
        let wanted = Writer::Animation(platform.codec);
        // Some upload forms take an APNG only under the ending of a still.
        let is_apng_as_png = platform.codec == Codec::Apng && writer == Some(Writer::Still);
        if writer != Some(wanted) && !is_apng_as_png {
            bail!("{} takes .{} files, not {}", platform.name, ending_of(wanted), path.display());
        }
        return write_animation(shot, path, platform.codec, options, progress);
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

pub fn bake_format(path: &Path) -> Result<BakeFormat> {
    let Some(Writer::Bake(format)) = writer_for(path) else {
        let endings = list_endings(|format| matches!(format.writer, Some(Writer::Bake(_))));
        bail!("cannot tell the format of {}: end it with {endings}", path.display());
    };
    Ok(format)
}
