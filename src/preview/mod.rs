//! The live window, and the reloading that it shares with `render --watch`.
//!
//! [`state::PreviewState`] holds all state, and knows nothing of pixels or of the window system. Keys and clicks become
//! [`action::Action`]s that change it, and `screen` draws it. `edit` turns a change into new text for a script,
//! which the `document` holds until it is kept, and which is run in the place of the file.

mod action;
mod background;

mod document;
mod edit;
mod export;
mod input;
mod performance;
mod recovery;
mod reload;
mod screen;
mod state;
mod transport;
mod viewpoint;
mod watcher;
mod window;
mod x11;

pub use reload::Reloader;
pub use state::Setup;
pub use window::open;
