//! Stops a script that has done too much work, or that is no longer wanted.
//!
//! The limit is a count of steps, which does not depend on the machine. One step can take long, as when it compares
//! two huge strings, so a far looser limit on processor time stands behind it.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::base::{Error, Result, bail, limits};
use crate::script::value::steps;

/// Reading the processor's time is a system call, so the plain clock says when to.
const READING_INTERVAL: Duration = Duration::from_millis(100);

/// Shows another thread that a script is getting on.
#[derive(Default)]
pub struct Heartbeat {
    has_stepped: AtomicBool,
    is_unmetered: AtomicBool,
}

impl Heartbeat {
    /// Whether the script has taken a step since this was last asked, or is rightly waiting for Limber.
    pub fn take(&self) -> bool {
        self.has_stepped.swap(false, Ordering::Relaxed) || self.is_unmetered.load(Ordering::Relaxed)
    }
}

pub struct Meter {
    cancelled: Arc<AtomicBool>,
    heartbeat: Arc<Heartbeat>,
    next_reading: Cell<Instant>,
    /// The thread's processor time at the last reading, less `unmetered_time`.
    metered_time: Cell<Duration>,
    unmetered_time: Cell<Duration>,
}

pub fn out_of_time() -> Error {
    let seconds = limits::SCRIPT_TIME.as_secs();
    Error::new(format!("the script computed for more than {seconds} s; is there an endless loop?"))
}

/// Zero on a system that does not keep it, where the steps are the only limit.
fn thread_time() -> Duration {
    ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

impl Meter {
    pub fn new(cancelled: Arc<AtomicBool>, heartbeat: Arc<Heartbeat>) -> Self {
        Self {
            cancelled,
            heartbeat,
            next_reading: Cell::new(Instant::now() + READING_INTERVAL),
            metered_time: Cell::default(),
            unmetered_time: Cell::default(),
        }
    }

    /// Counts steps. Once it has failed it always does, so a script gains nothing by catching the error.
    pub fn spend(&self, count: u64) -> Result<()> {
        steps::add(count);
        self.heartbeat.has_stepped.store(true, Ordering::Relaxed);
        if self.cancelled.load(Ordering::Relaxed) {
            bail!("the script was stopped for a newer version of it");
        }
        if steps::taken() > limits::SCRIPT_STEPS {
            let millions = limits::SCRIPT_STEPS / 1_000_000;
            bail!("the script took more than {millions} million steps; is there an endless loop?");
        }
        let now = Instant::now();
        if now >= self.next_reading.get() {
            self.next_reading.set(now + READING_INTERVAL);
            self.metered_time.set(thread_time().saturating_sub(self.unmetered_time.get()));
        }
        if self.metered_time.get() > limits::SCRIPT_TIME { Err(out_of_time()) } else { Ok(()) }
    }

    /// Does work that is Limber's own and has limits of its own, such as a simulation. It must not call the script.
    pub fn unmetered<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = thread_time();
        self.heartbeat.is_unmetered.store(true, Ordering::Relaxed);
        let result = work();
        self.heartbeat.is_unmetered.store(false, Ordering::Relaxed);
        self.unmetered_time.set(self.unmetered_time.get() + thread_time().saturating_sub(start));
        result
    }
}
