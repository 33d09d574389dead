//! Tells a watcher of each file before it is read, so that it also learns of those that are missing or broken.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

pub type Witness = Arc<dyn Fn(&Path) + Send + Sync>;

thread_local! {
    /// A load has its thread to itself, and reads its files there.
    static WITNESS: RefCell<Option<Witness>> = const { RefCell::new(None) };
}

/// Sets who hears of this thread's reads.
pub fn appoint(witness: Option<Witness>) {
    WITNESS.set(witness);
}

pub fn tell(path: &Path) {
    WITNESS.with_borrow(|witness| witness.iter().for_each(|witness| witness(path)));
}
