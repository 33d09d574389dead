//! A value that is made when it is first needed, by work that may use the thread pool.

use std::sync::OnceLock;

/// Unlike a bare [`OnceLock`], it is not locked while its value is made. A thread that waits for rayon may be handed
/// work that asks for the same value, and would wait for itself. So two threads may both make it; one result is kept.
pub struct Lazy<T>(OnceLock<T>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    pub fn get_or_make(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get().unwrap_or_else(|| {
            let value = make();
            self.0.get_or_init(|| value)
        })
    }
}
