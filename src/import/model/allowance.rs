//! The memory that one model may take. A small file can name the same large data many times.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::{Result, limits};

#[derive(Default)]
pub struct Allowance {
    spent: AtomicUsize,
}

impl Allowance {
    /// Counts memory that is about to be used against the limit.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        let check = |bytes| limits::check(bytes, limits::FILE_BYTES, "bytes of unpacked data");
        check(bytes)?;
        check(self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }
}
