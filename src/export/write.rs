//! Writes one shot as an animation, a still or numbered frames.

use std::path::Path;

use super::codec::{Codec, FORMATS};
use super::encode::{encode, png, video};
use super::file::{self, write_file};
use super::frame_source::FrameSource;
use super::options::ExportOptions;
use super::{Progress, Written, budget};
use crate::base::{Result, bail};
use crate::render::render;
use crate::scene::Shot;

/// Renders a shot in the format that the ending of `path` names.
pub fn write(shot: &Shot, path: &Path, options: &ExportOptions, progress: Progress) -> Result<Written> {
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let ending = if is_folder { String::new() } else { path.extension().unwrap_or_default().to_string_lossy().into() };
    let ending = ending.to_lowercase();
    if options.at.is_some() && (ending != "png" || options.platform.is_some()) {
        bail!("--at is the time of a still: write a .png, or drop it");
    }
    match (options.platform, FORMATS.iter().find(|codec| codec.0 == ending)) {
        // Some upload forms take an APNG only under this ending.
        (Some(platform), _) if platform.codec == Codec::Apng && ending == "png" => {
            write_animation(shot, path, Codec::Apng, options, progress)
        }
        (Some(platform), _) if platform.codec.ending() != ending => {
            bail!("{} takes .{} files, not {}", platform.name, platform.codec.ending(), path.display())
        }
        (_, Some(&(_, codec))) => write_animation(shot, path, codec, options, progress),
        _ if !is_folder && ending != "png" => bail!(
            "cannot tell the format of {}: end it with .gif, .apng, .webp, .webm, .mp4, .png, or / for a folder of PNGs",
            path.display()
        ),
        _ if options.is_lossy() => {
            bail!("PNG stills and frames are exact: --max-bytes, --colors and --quality are for animated formats")
        }
        _ if is_folder => png::write_sequence(&FrameSource::new(shot, shot.spec.fps)?, path, progress),
        _ => {
            let frame = shot.frame(options.at.unwrap_or(shot.survey()?.poster))?;
            let bytes = png::encode(&render(&frame, shot.spec.size))?;
            write_file(path, &bytes)?;
            progress(1, 1);
            Ok(Written { frames: 1, bytes: bytes.len() as u64, notes: Vec::new() })
        }
    }
}

/// Renders a shot's pictures now, and encodes them as the default GIF on each call: the one stage, to be timed.
pub fn gif_encoder(shot: &Shot) -> Result<impl Fn() -> Result<Vec<u8>>> {
    let mut source = FrameSource::new(shot, shot.spec.fps)?;
    let options = ExportOptions::default();
    source.keep_pictures();
    source.stream(&|_, _| {}, |_| Ok(()), |_, ()| Ok(()))?;
    Ok(move || {
        let mut out = std::io::Cursor::new(Vec::new());
        encode(Codec::Gif, &source, options.quality(Codec::Gif), &options, &mut out, &|_, _| {})?;
        Ok(out.into_inner())
    })
}

fn write_animation(
    shot: &Shot,
    path: &Path,
    codec: Codec,
    options: &ExportOptions,
    progress: Progress,
) -> Result<Written> {
    match options.platform {
        Some(platform) if platform.must_loop && options.once => {
            bail!("{} takes only loops: drop --once", platform.name)
        }
        _ if codec.is_video() && options.colors.is_some() => bail!("{} has no palette: drop --colors", codec.name()),
        _ if codec == Codec::Apng && options.quality.is_some() => {
            bail!("APNG has no quality: shrink it with --colors")
        }
        _ => {}
    }
    let mut written = if options.byte_limit().is_some() {
        let encoded =
            budget::encode_within(shot, codec, options, progress).map_err(|error| error.within(path.display()))?;
        write_file(path, &encoded.bytes)?;
        Written { frames: encoded.frames, bytes: encoded.bytes.len() as u64, notes: encoded.notes }
    } else {
        let (ceiling, notes) = budget::rate_ceiling(shot, codec, options)?;
        let source = FrameSource::for_codec(shot, codec, shot.spec.fps, ceiling)?;
        let bytes =
            file::write_with(path, |out| encode(codec, &source, options.quality(codec), options, out, progress))?;
        Written { frames: source.frames(), bytes, notes }
    };
    if codec == Codec::Mp4 {
        written.notes.extend(video::mp4_notes(shot, options));
    }
    Ok(written)
}
