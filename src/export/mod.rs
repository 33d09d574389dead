//! Shots to files. Frames are rendered and encoded a batch at a time, so memory does not grow with length.

mod bake;
mod budget;
mod codec;
mod color;
mod encode;
mod file;
mod filmstrip;
mod frame_source;
mod gallery;
mod platform;
mod rect;
mod scratch;
mod sheet;

use std::path::Path;

pub use bake::{BakeFormat, bake};
use codec::Quality;
pub use codec::{FORMATS, Format};
use encode::{png, video};
pub use file::{write_file, write_new};
pub use filmstrip::write_filmstrip;
use frame_source::Film;
pub use gallery::{Outcome, Status, gallery};
pub use platform::Platform;
pub use scratch::discard_unfinished;
pub use sheet::{SheetOptions, write_sheet};

use crate::base::{Color, Result, bail};
use crate::render::render;
use crate::scene::Shot;

/// Called with the number of frames done and the number in all.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

#[derive(Clone, Debug)]
pub struct Options {
    /// Whether an animated picture stops at its end.
    pub once: bool,
    /// The least alpha that a GIF shows.
    pub alpha_threshold: u8,
    /// What a GIF's partly clear pixels are blended with, and what lies behind an MP4.
    pub matte: Option<Color>,
    /// The time of a still; by default the poster's.
    pub at: Option<f64>,
    /// The size of a palette, from 2 to 256.
    pub colors: Option<usize>,
    /// From 1 to 100; by default the format's own.
    pub quality: Option<u8>,
    /// Whose limits to keep, size aside: see [`Platform::sizes`].
    pub platform: Option<&'static Platform>,
    /// Takes the place of the platform's.
    pub max_bytes: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            once: false,
            alpha_threshold: 128,
            matte: None,
            at: None,
            colors: None,
            quality: None,
            platform: None,
            max_bytes: None,
        }
    }
}

impl Options {
    pub fn byte_limit(&self) -> Option<u64> {
        self.max_bytes.or(self.platform.map(|platform| platform.bytes))
    }

    /// Whether it asks for something that an exact picture cannot give.
    pub fn is_lossy(&self) -> bool {
        self.max_bytes.is_some() || self.colors.is_some() || self.quality.is_some()
    }

    fn quality(&self, format: Format) -> Quality {
        Quality { colors: self.colors, level: self.quality.unwrap_or(format.default_level()) }
    }
}

#[derive(Debug)]
pub struct Written {
    pub frames: usize,
    pub bytes: u64,
    /// What was done differently from what was asked, for the user.
    pub notes: Vec<String>,
}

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
    let (mut film, options) = (Film::new(shot, shot.spec.fps)?, Options::default());
    film.keep_pictures();
    film.stream(&|_, _| {}, |_| Ok(()), |_, ()| Ok(()))?;
    Ok(move || {
        let mut out = std::io::Cursor::new(Vec::new());
        Format::Gif.encode(&film, options.quality(Format::Gif), &options, &mut out, &|_, _| {})?;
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
        let fitted = budget::fit(shot, format, options, progress).map_err(|error| error.within(path.display()))?;
        write_file(path, &fitted.bytes)?;
        Written { frames: fitted.frames, bytes: fitted.bytes.len() as u64, notes: fitted.notes }
    } else {
        let (ceiling, notes) = budget::rate_ceiling(shot, format, options)?;
        let film = Film::for_format(shot, format, shot.spec.fps, ceiling)?;
        let bytes =
            file::write_with(path, |out| format.encode(&film, options.quality(format), options, out, progress))?;
        Written { frames: film.frames(), bytes, notes }
    };
    if format == Format::Mp4 {
        written.notes.extend(video::mp4_notes(shot, options));
    }
    Ok(written)
}
