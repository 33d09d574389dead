//! The side file of poses, which is loaded with the script of the same name.

use std::path::Path;

use mlua::Lua;

use super::readers::{POSE_FILE_VERSION, read_pose_file};
use super::runtime::Host;
use crate::project::{PoseFile, Written};

/// A new file with its first entry.
pub fn blank_pose_file(entry: &str) -> String {
    let heading = "-- Poses from `limber preview`, loaded with the script of the same name. Change them freely.";
    format!("{heading}\n\n---@type limber.PoseFile\nreturn {{\n  version = {POSE_FILE_VERSION},\n  {entry},\n}}\n")
}

/// Reads a script's side file, if it has one, and hands each pose to its actor.
pub fn load(lua: &Lua, host: &Host, script: &Path) -> mlua::Result<Written> {
    let path = PoseFile::path(script);
    if !host.files().exists(&path) && host.session.draft(&path).is_none() {
        return Ok(Written::Nil);
    }
    let (poses, written) = read_pose_file(lua, host, &path)?;
    poses.hand_out(&mut host.shots.borrow_mut(), &path, &host.files().notes);
    Ok(written)
}
