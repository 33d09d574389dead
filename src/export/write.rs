//! Writes one shot as an animation, a still or numbered frames.

use std::path::Path;

use super::codec::Codec;
use super::encode::{encode, gif, png, video};
use super::file::write_file;
use super::frame_source::FrameSource;
use super::options::ExportOptions;
use super::{Progress, Written, budget, file};
use crate::base::{Image, Notes, Result, bail};
use crate::check::lost_in_chat;
use crate::overlay::Overlaid;
use crate::render::render;
use crate::scene::Shot;

/// A PNG of one time: by default, the poster's.
pub fn write_still(shot: &Shot, path: &Path, at: Option<f64>) -> Result<Written> {
    let frame = Overlaid::new(shot).frame(at.unwrap_or(shot.analysis()?.poster))?;
    write_picture(path, &render(&frame, shot.output().size))
}

pub fn write_picture(path: &Path, picture: &Image) -> Result<Written> {
    let bytes = png::encode(picture)?;
    write_file(path, &bytes)?;
    Ok(Written { frames: 1, bytes: bytes.len() as u64, notes: Notes::default() })
}

/// Numbered PNGs in a folder.
pub fn write_frames(shot: &Shot, folder: &Path, progress: Progress) -> Result<Written> {
    png::write_sequence(&FrameSource::new(shot, shot.output().fps)?, folder, progress)
}

/// Renders a shot's pictures now, and encodes them as the default GIF on each call: the one stage, to be timed.
pub fn gif_encoder(shot: &Shot) -> Result<impl Fn() -> Result<Vec<u8>>> {
    let mut source = FrameSource::new(shot, shot.output().fps)?;
    let options = ExportOptions::default();
    source.keep_pictures();
    source.stream(&|_, _| {}, |_| Ok(()), |_, ()| Ok(()))?;
    Ok(move || {
        let mut out = std::io::Cursor::new(Vec::new());
        encode(Codec::Gif, &source, options.quality(Codec::Gif), &options, &mut out, &|_, _| {})?;
        Ok(out.into_inner())
    })
}

pub fn write_animation(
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
    let notes = Notes::default();
    let (frames, bytes) = if options.byte_limit().is_some() {
        let encoded = budget::encode_within(shot, codec, options, &notes, progress)
            .map_err(|error| error.within(path.display()))?;
        write_file(path, &encoded.bytes)?;
        (encoded.frames, encoded.bytes.len() as u64)
    } else {
        let ceiling = budget::rate_ceiling(shot, codec, options, &notes)?;
        let mut source = FrameSource::for_codec(shot, codec, shot.output().fps, ceiling)?;
        if options.starts_on_poster(shot) {
            source.start_on_poster()?;
        }
        let bytes =
            file::write_with(path, |out| encode(codec, &source, options.quality(codec), options, out, progress))?;
        if codec == Codec::Gif {
            notes.extend(gif::blank_note(&source, options)?);
        }
        (source.frames(), bytes)
    };
    if options.platform.is_some() {
        notes.extend(lost_in_chat(shot)?.map(|finding| finding.message));
    }
    if codec == Codec::Mp4 {
        notes.extend(video::mp4_notes(shot, options));
    }
    Ok(Written { frames, bytes, notes })
}
