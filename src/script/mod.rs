//! The Lua host. A script runs once and yields shots; nothing outside this folder knows Lua.
//!
//! From the bottom up: `source` knows Lua as text, `value` copies Lua's values, `runtime` runs Lua, `readers` read the forms that constructors
//! share, and `bindings` are the constructors. `entry` is the way in.

mod bindings;
mod entry;
mod pose_file;
mod readers;
mod rig_script;
mod runtime;
pub mod source;
mod stock;
mod value;
mod written_keys;

pub use entry::{load, load_in};
pub use pose_file::blank_pose_file;
pub use readers::{POSE_FILE_VERSION, field_of, property_of};
pub use rig_script::{RigScript, rig_script_text};
pub use runtime::{Draft, LIBRARY, LoadCache, Session};
pub use stock::stock_emotes;
pub use written_keys::{pose_channels, track_of};
