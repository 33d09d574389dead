//! The count of a script's work. Each run has a thread of its own, so the count is the thread's.

use std::cell::Cell;

thread_local! {
    static TAKEN: Cell<u64> = const { Cell::new(0) };
}

/// A step is one instruction of Lua's. Other work counts as no more steps than Lua could run in the same time.
pub fn add(steps: u64) {
    TAKEN.set(TAKEN.get().saturating_add(steps));
}

pub fn taken() -> u64 {
    TAKEN.get()
}
