//! Ctrl+C.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::export::discard_unfinished;

/// As shells report a process that SIGINT has ended.
const STATUS: i32 = 130;

pub static WAS_PRESSED: AtomicBool = AtomicBool::new(false);

/// Has Ctrl+C remove half-written files and end the process. A command that `ends_itself` on seeing [`WAS_PRESSED`]
/// is left to do so, unless Ctrl+C is pressed again.
pub fn handle(ends_itself: bool) {
    // This fails if whoever started the process has made another arrangement, and then that one stands.
    _ = ctrlc::try_set_handler(move || {
        if WAS_PRESSED.swap(true, Ordering::Relaxed) || !ends_itself {
            let _paused = discard_unfinished();
            std::process::exit(STATUS);
        }
    });
}
