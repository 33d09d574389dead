//! The one table of file formats: each ending with its reader and its writer.

mod cutout;
mod read;
mod table;
mod write;

pub use cutout::{Cutout, read_art_cut_out};
pub use read::{not_readable, read_model};
pub use table::{
    FORMATS, Reader, TAKE_ENDING, Writer, ending_of, is_batched, is_known, list_endings, reader_for, writer_for,
};
pub use write::{bake_format, still_ending, write_pictures};
