//! Runs Lua: the sandbox, its thread and limits, the files that it loads, and the state of one run.

mod chunks;
mod host;
mod meter;
mod pasted;
mod patterns;
mod sandbox;
mod session;
mod thread;

pub use chunks::{LIBRARY, run_file};
pub use host::{Host, register};
pub use sandbox::seal;
pub use session::{Draft, FigureRequest, LoadCache, ModelRequest, Session};
pub use thread::run;
