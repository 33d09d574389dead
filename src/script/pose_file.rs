//! Reads and writes the side file of poses, which is Lua.

use std::fmt::Write;
use std::path::Path;

use glam::Vec3;
use mlua::Lua;

use super::lua_text::{key, quoted};
use super::runtime::{Host, run_file};
use super::value::Arg;
use crate::base::origin::PathStep;
use crate::base::{Origin, Result};
use crate::motion::posing::{Angles, StoredPose};
use crate::project::{POSE_FADE, PoseEntry, PoseFile};

const VERSION: f64 = 1.0;

fn read_entry(arg: &Arg) -> Result<PoseEntry> {
    let fields = arg.fields(&["shot", "actor", "time", "fade", "pose"])?;
    let target = |(name, arg): (&str, Arg)| {
        let own = arg.fields(&["rx", "ry", "rz", "stretch"])?;
        let degrees = Vec3::new(own.or("rx", 0.0)?, own.or("ry", 0.0)?, own.or("rz", 0.0)?);
        let stretch = own.with("stretch", |stretch| stretch.within(0.0, 1.0))?.map(|stretch| stretch as f32);
        Ok((name.to_owned(), Angles { degrees, stretch }))
    };
    let pose = StoredPose {
        time: fields.need("time")?.seconds()?,
        fade: fields.with("fade", Arg::seconds)?.unwrap_or(POSE_FADE),
        targets: fields.need("pose")?.entries()?.into_iter().map(target).collect::<Result<_>>()?,
        origin: arg.origin(),
    };
    Ok(PoseEntry { shot: fields.need("shot")?.to()?, actor: fields.need("actor")?.to()?, pose })
}

fn read_file(arg: &Arg) -> Result<PoseFile> {
    let version = arg.named()?.into_iter().find(|field| field.0 == "version");
    let (_, version) = version.ok_or_else(|| arg.error("a file of poses returns { version = 1, ... }"))?;
    if version.to::<f64>()? != VERSION {
        return Err(version.expected(&format!("version {VERSION}, which is what this Limber reads")));
    }
    arg.options(&["version"])?;
    let mut entries: Vec<PoseEntry> = Vec::new();
    for item in arg.items()? {
        let entry = read_entry(&item)?;
        if entries.iter().any(|other| other.is_at(&entry.shot, &entry.actor, entry.pose.time)) {
            return Err(item.error("this actor has a pose at this time already; join the two"));
        }
        entries.push(entry);
    }
    Ok(PoseFile(entries))
}

pub fn pose_file_text(poses: &PoseFile) -> String {
    let mut text = "-- Poses dragged in `limber preview`, loaded with the script of the same name.\n".to_owned();
    text.push_str("-- Change the numbers freely; the next drag writes this file again and keeps only them.\n\n");
    _ = writeln!(text, "---@type limber.PoseFile\nreturn {{\n  version = {VERSION},");
    for PoseEntry { shot, actor, pose } in &poses.0 {
        let [shot, actor] = [shot, actor].map(|name| quoted(name));
        let [time, fade] = [pose.time, pose.fade].map(|seconds| number(seconds, 1e4));
        _ = writeln!(
            text,
            "  {{\n    shot = {shot},\n    actor = {actor},\n    time = {time},\n    fade = {fade},\n    pose = {{"
        );
        for (name, Angles { degrees, stretch }) in &pose.targets {
            let [rx, ry, rz] = degrees.to_array().map(|angle| number(angle.into(), 1e2));
            let stretch =
                stretch.map_or(String::new(), |stretch| format!(", stretch = {}", number(stretch.into(), 1e4)));
            _ = writeln!(text, "      {} = {{ rx = {rx}, ry = {ry}, rz = {rz}{stretch} }},", key(name));
        }
        text.push_str("    },\n  },\n");
    }
    text + "}\n"
}

fn number(value: f64, precision: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * precision).round() / precision + 0.0
}

/// Reads a script's side file, if it has one, and hands each pose to its actor.
pub fn load(lua: &Lua, host: &Host, script: &Path) -> mlua::Result<PoseFile> {
    let path = PoseFile::path(script);
    if !host.files().exists(&path) {
        return Ok(PoseFile::default());
    }
    let returned = run_file(lua, host, &path)?;
    let origin = host.sources.source(&path).map_or_else(Origin::default, |source| {
        let line = source.text.lines().position(|line| line.starts_with("return")).unwrap_or(0) + 1;
        Origin::new(source, line).then(PathStep::Field("poses".to_owned()))
    });
    let data = host.data(&returned).map_err(|error| error.at(&origin))?;
    let poses = read_file(&Arg::root(&data, origin))?;
    poses.hand_out(&mut host.shots.borrow_mut(), &path, &host.files().notes);
    Ok(poses)
}
