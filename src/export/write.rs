//! Writes one shot as an animation, a still or numbered frames.

use std::path::Path;

use super::codec::{FORMATS, Format};
use super::encode::{encode, png, video};
use super::file::{self, write_file};
use super::frame_source::Film;
use super::options::Options;
use super::{Progress, Written, budget};
use crate::base::{Result, bail};
use crate::render::render;
use crate::scene::Shot;

/// Renders a shot in the format that the ending of `path` names.
pub fn write(shot: &Shot, path: &Path, options: &Options, progress: Progress) -> Result<Written> {
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let ending = if is_folder { String::new() } else { path.extension().unwrap_or_default().to_string_lossy().into() };
    let ending = ending.to_lowercase();
    if options.at.is_some() && (ending != "png" || options.platform.is_some()) {
        bail!("--at is the time of a still: write a .png, or drop it");
    }
    match (options.platform, FORMATS.iter().find(|format| format.0 == ending)) {
        // Some upload forms take an APNG only under this ending.
        (Some(platform), _) if platform.format == Format::Apng && ending == "png" => {
            write_animation(shot, path, Format::Apng, options, progress)
        }
        (Some(platform), _) if platform.format.ending() != ending => {
            bail!("{} takes .{} files, not {}", platform.name, platform.format.ending(), path.display())
        }
        (_, Some(&(_, format))) => write_animation(shot, path, format, options, progress),
        _ if !is_folder && ending != "png" => bail!(
            "cannot tell the format of {}: end it with .gif, .apng, .webp, .webm, .mp4, .png, or / for a folder of PNGs",
            path.display()
        ),
        _ if options.is_lossy() => {
            bail!("PNG stills and frames are exact: --max-bytes, --colors and --quality are for animated formats")
        }
        _ if is_folder => png::write_sequence(&Film::new(shot, shot.spec.fps)?, path, progress),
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
    let mut film = Film::new(shot, shot.spec.fps)?;
    let options = Options::default();
    film.keep_pictures();
    film.stream(&|_, _| {}, |_| Ok(()), |_, ()| Ok(()))?;
    Ok(move || {
        let mut out = std::io::Cursor::new(Vec::new());
        encode(Format::Gif, &film, options.quality(Format::Gif), &options, &mut out, &|_, _| {})?;
        Ok(out.into_inner())
    })
}

fn write_animation(shot: &Shot, path: &Path, format: Format, options: &Options, progress: Progress) -> Result<Written> {
    match options.platform {
        Some(platform) if platform.must_loop && options.once => {
            bail!("{} takes only loops: drop --once", platform.name)
        }
        _ if format.is_video() && options.colors.is_some() => bail!("{} has no palette: drop --colors", format.name()),
        _ if format == Format::Apng && options.quality.is_some() => {
            bail!("APNG has no quality: shrink it with --colors")
        }
        _ => {}
    }
    let mut written = if options.byte_limit().is_some() {
        let encoded =
            budget::encode_within(shot, format, options, progress).map_err(|error| error.within(path.display()))?;
        write_file(path, &encoded.bytes)?;
        Written { frames: encoded.frames, bytes: encoded.bytes.len() as u64, notes: encoded.notes }
    } else {
        let (ceiling, notes) = budget::rate_ceiling(shot, format, options)?;
        let film = Film::for_format(shot, format, shot.spec.fps, ceiling)?;
        let bytes =
            file::write_with(path, |out| encode(format, &film, options.quality(format), options, out, progress))?;
        Written { frames: film.frames(), bytes, notes }
    };
    if format == Format::Mp4 {
        written.notes.extend(video::mp4_notes(shot, options));
    }
    Ok(written)
}
