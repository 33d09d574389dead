//! Shots to files. Frames are rendered and encoded a batch at a time, so memory does not grow with length.

mod file;
mod film;
mod gif;
mod palette;
mod png;
mod rect;

use std::path::Path;

pub use file::write_file;
use film::Film;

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
    /// What a GIF's partly clear pixels are blended with. Without one they keep their own colour.
    pub matte: Option<Color>,
    /// The time of a still; by default the poster's.
    pub at: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self { once: false, alpha_threshold: 128, matte: None, at: None }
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
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return png::write_sequence(&Film::new(shot, shot.spec.fps)?, path, progress);
    }
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "gif" => {
            let mut notes = Vec::new();
            if shot.spec.fps > gif::MAX_FPS {
                notes.push(format!(
                    "a GIF cannot play {} fps: rendered at {} fps, with the same duration",
                    shot.spec.fps,
                    gif::MAX_FPS
                ));
            }
            let film = Film::at_most(shot, shot.spec.fps, gif::MAX_FPS)?;
            let bytes =
                file::write_with(path, |out| gif::encode(&film, gif::Quality::DEFAULT, options, out, progress))?;
            Ok(Written { frames: film.frames(), bytes, notes })
        }
        "png" => {
            let frame = shot.frame(options.at.unwrap_or(shot.survey()?.poster))?;
            let bytes = png::encode(&render(&frame, shot.spec.size))?;
            write_file(path, &bytes)?;
            progress(1, 1);
            Ok(Written { frames: 1, bytes: bytes.len() as u64, notes: Vec::new() })
        }
        _ => bail!("cannot tell the format of {}: end it with .gif, .png, or / for a folder of PNGs", path.display()),
    }
}

/// A pixel blended onto an opaque colour.
#[inline]
fn over(pixel: [u8; 4], backdrop: [u8; 4]) -> [u8; 4] {
    let alpha = u32::from(pixel[3]);
    let mix = |i: usize| ((u32::from(pixel[i]) * alpha + u32::from(backdrop[i]) * (255 - alpha) + 127) / 255) as u8;
    [mix(0), mix(1), mix(2), 255]
}
