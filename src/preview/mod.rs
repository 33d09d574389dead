//! The live window, and the reloading that it shares with `render --watch`.

mod reload;
mod watcher;

pub use reload::Reloader;
