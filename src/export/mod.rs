//! Shots to files. Frames are rendered and encoded a batch at a time, so memory does not grow with length.

mod bake;
mod budget;
mod codec;
mod color;
mod encode;
mod file;
mod filmstrip;
mod finding;
mod frame_source;
mod gallery;
mod options;
mod paper;
mod platform;
mod scratch;
mod sheet;
mod write;

use crate::base::Notes;
pub use bake::{BakeFormat, BakeOptions, bake};
pub use codec::Codec;
pub use file::{follow_links, sweep_unfinished, write_file, write_new};
pub use filmstrip::write_filmstrip;
pub use finding::write_finding;
pub use gallery::{Outcome, Status, gallery, is_gallery};
pub use options::ExportOptions;
pub use platform::Platform;
pub use scratch::discard_unfinished;
pub use sheet::{SheetOptions, write_sheet};
pub use write::{gif_encoder, write_animation, write_frames, write_picture, write_still};

/// Called with the number of frames done and the number in all.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

#[derive(Debug)]
pub struct Written {
    pub frames: usize,
    pub bytes: u64,
    /// What was done differently from what was asked, for the user.
    pub notes: Notes,
}
