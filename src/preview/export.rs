//! What the export panel asks for, and writing it.

use std::path::Path;

use crate::base::Result;
use crate::export::{ExportOptions, Platform, Progress};
use crate::formats::{Writer, ending_of, write_pictures};
use crate::scene::Shot;

pub const FORMATS: [&str; 6] = ["gif", "webp", "apng", "webm", "mp4", "png"];

#[derive(Clone, Copy, Default)]
pub struct ExportChoice {
    /// It has the last word on the format.
    pub platform: Option<&'static Platform>,
    /// An index into [`FORMATS`].
    pub format: usize,
    /// The pixels of the longer side; by default the platform's, or the shot's.
    pub size: Option<usize>,
}

pub enum ExportStatus {
    /// The share that is done.
    Writing(f32),
    /// Well or badly. `fullness` is the largest file's share of the platform's limit.
    Done { text: String, fullness: Option<f32> },
}

impl ExportChoice {
    pub fn ending(self) -> &'static str {
        self.platform.map_or(FORMATS[self.format], |platform| ending_of(Writer::Animation(platform.codec)))
    }

    /// One for each file.
    pub fn sizes(self, shot: &Shot) -> Vec<[usize; 2]> {
        match (self.size, self.platform) {
            (Some(side), _) => vec![shot.output().size_within(side)],
            (None, Some(platform)) => platform.sizes(shot.output().size),
            (None, None) => vec![shot.output().size],
        }
    }

    /// `path` gets the format's ending, and each of several files its size.
    pub fn write(self, shot: &Shot, path: &Path, progress: Progress) -> ExportStatus {
        let options = ExportOptions { platform: self.platform, ..ExportOptions::default() };
        let sizes = self.sizes(shot);
        let mut largest = 0;
        let write = |&size: &[usize; 2]| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(if sizes.len() > 1 { format!("_{}.", size[0]) } else { ".".to_owned() } + self.ending());
            let path = path.with_file_name(name);
            let resized = (self.platform.is_some() || self.size.is_some()).then(|| Platform::resize(shot, size));
            let written = write_pictures(resized.as_ref().unwrap_or(shot), &path, &options, progress)?;
            largest = largest.max(written.bytes);
            let limit = options.byte_limit().map(|limit| format!(" of {}", limit / 1000)).unwrap_or_default();
            let summary = format!("wrote {} ({}{limit} kB)", path.display(), written.bytes.div_ceil(1000));
            Ok([vec![summary], written.notes.list()].concat().join("; "))
        };
        match sizes.iter().map(write).collect::<Result<Vec<String>>>() {
            Ok(lines) => ExportStatus::Done {
                text: lines.join("\n"),
                fullness: options.byte_limit().map(|limit| largest as f32 / limit as f32),
            },
            Err(error) => ExportStatus::Done { text: error.to_string(), fullness: None },
        }
    }
}
