//! What can be changed in the window, as changes to a script's text. Nothing here knows of pixels or of the mouse.

mod curves;
mod discover;
mod handles;
mod ik_points;
mod key_list;
mod keys;
mod pose_keys;
mod pose_values;
mod posing;
mod request;
mod rigging;
mod sheet;
mod side_file;
mod subject;

pub use curves::{ChannelCurve, CurveHandle, Dot};
pub use handles::{Grip, Handle, Posture};
pub use key_list::KeyId;
pub use pose_values::{PoseValue, PoseValues, is_degrees};
pub use request::Edit;
pub use rigging::{RigView, rig_draft};
pub use sheet::{Sheet, Stack};
pub use subject::Subject;
