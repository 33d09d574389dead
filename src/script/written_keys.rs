//! The curves of keys that the preview shows, read as a constructor reads them.

use glam::Vec3;

use super::readers::{Timebase, read_poses};
use super::value::{Arg, Data, memory};
use crate::base::{Color, Origin};
use crate::curve::{Space, Track, Value};
use crate::motion::Channel;
use crate::project::Written;

/// Of numbers, points or colors. Nothing if the list holds names or functions.
pub fn track_of(keys: &Written) -> Option<Track> {
    let _scope = memory::Scope::open();
    let read = |value: &Arg| match value.data {
        Data::Table(_) => value.to::<Vec3>().map(Value::pack),
        Data::Text(_) => value.to::<Color>().map(Value::pack),
        _ => value.to::<f32>().map(|number| Vec3::splat(number).pack()),
    };
    Arg::root(&Data::from_written(keys), Origin::default()).track(&Timebase::measuring(), Space::Linear, &read).ok()
}

pub fn pose_channels(poses: &Written) -> Vec<Channel> {
    let _scope = memory::Scope::open();
    read_poses(&Arg::root(&Data::from_written(poses), Origin::default()), &Timebase::measuring()).unwrap_or_default()
}
