//! The Lua host. A script runs once and yields shots; nothing outside this folder knows Lua.
//!
//! From the bottom up: `value` copies Lua's values, `runtime` runs Lua, `readers` read the forms that constructors
//! share, and `bindings` are the constructors. `entry` is the way in.

mod bindings;
mod entry;

mod lua_text;
mod pose_file;
mod readers;
mod rig_script;
mod runtime;
mod value;

pub use entry::{load, load_in, stock_emotes};
pub use pose_file::pose_file_text;
pub use rig_script::{RigScript, rig_script_text};
pub use runtime::{LIBRARY, LoadCache, Session};
