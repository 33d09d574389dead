//! The zip files that OpenRaster and Krita keep their layers in.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use crate::base::{Error, Result, limits};

/// Enough for the largest picture, unpacked, with 16 bits to a channel.
const ENTRY_BYTES: usize = 8 * limits::PICTURE_PIXELS;

/// Clones share the bytes, so each layer can keep one to be decoded from again.
#[derive(Clone)]
pub struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    format: &'static str,
}

fn invalid(format: &str, cause: impl Display) -> Error {
    Error::new(format!("this is not a valid {format} file: {cause}"))
}

impl Archive {
    pub fn open(bytes: &[u8], format: &'static str) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes.into())).map_err(|cause| invalid(format, cause))?;
        Ok(Self { zip, format })
    }

    pub fn invalid(&self, cause: impl Display) -> Error {
        invalid(self.format, cause)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.zip.file_names()
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    pub fn entry(&self, name: &str) -> Result<Vec<u8>> {
        self.start_of(name, ENTRY_BYTES)
    }

    /// No more than the first `count` bytes of an entry.
    pub fn start_of(&self, name: &str, count: usize) -> Result<Vec<u8>> {
        let mut zip = self.zip.clone();
        let mut bytes = Vec::new();
        let entry = zip.by_name(name).map_err(|cause| self.invalid(format!("{name}: {cause}")))?;
        limits::check(usize::try_from(entry.size()).unwrap_or(usize::MAX), ENTRY_BYTES, "bytes in one layer")?;
        let count = entry.size().min(count as u64);
        entry.take(count).read_to_end(&mut bytes).map_err(|cause| self.invalid(format!("{name}: {cause}")))?;
        Ok(bytes)
    }
}
