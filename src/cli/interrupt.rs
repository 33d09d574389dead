//! Ctrl+C, and the signals with which a scheduler or a closed terminal ends a process.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::export::discard_unfinished;

/// As shells report a process that SIGINT has ended.
const STATUS: i32 = 130;

pub static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Has an interruption remove half-written files and end the process. A command that `ends_itself` on seeing
/// [`IS_INTERRUPTED`] is left to do so, unless a second one comes.
pub fn handle(ends_itself: bool) {
    // This fails if whoever started the process has made another arrangement, and then that one stands.
    _ = ctrlc::try_set_handler(move || interrupt(ends_itself, || std::process::exit(STATUS)));
    #[cfg(unix)]
    termination::handle(ends_itself);
}

fn interrupt(ends_itself: bool, end: impl FnOnce()) {
    if IS_INTERRUPTED.swap(true, Ordering::Relaxed) || !ends_itself {
        let _paused = discard_unfinished();
        end();
    }
}

/// `ctrlc` can take these signals too, but only all or none, and `nohup` and background jobs each ignore just one.
#[cfg(unix)]
mod termination {
    use std::ffi::c_int;

    use signal_hook::consts::{SIGHUP, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    pub fn handle(ends_itself: bool) {
        let Ok(mut signals) = Signals::new([SIGTERM, SIGHUP].into_iter().filter(|&signal| is_default(signal))) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in signals.forever() {
                // Ending by the signal itself tells the parent what happened.
                super::interrupt(ends_itself, || _ = emulate_default_handler(signal));
            }
        });
    }

    #[allow(unsafe_code)]
    fn is_default(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_DFL
        }
    }
}
