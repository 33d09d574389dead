//! The live window, and the reloading that it shares with `render --watch`.
//!
//! [`state::PreviewState`] holds all state, and knows nothing of pixels or of the window system. Keys and clicks become
//! [`action::Action`]s that change it, and `screen` draws it.

mod action;
mod background;
mod handles;
mod input;
mod performance;
mod posing;
mod reload;
mod screen;
mod state;
mod transport;
mod viewpoint;
mod watcher;
mod window;

pub use reload::Reloader;
pub use state::Setup;
pub use window::open;
