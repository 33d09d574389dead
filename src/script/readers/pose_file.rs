//! A file of poses. Version 1 holds only angles, and takes those that are left out for zero.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;
use mlua::Lua;

use super::tracks::read_pose;
use crate::base::origin::PathStep;
use crate::base::{Origin, Result};
use crate::motion::posing::{Angles, StoredPose};
use crate::motion::{Channel, Property};
use crate::project::{POSE_FADE, PoseEntry, PoseFile, Written};
use crate::script::runtime::{Host, run_file};
use crate::script::value::Arg;

pub const POSE_FILE_VERSION: f64 = 2.0;

type Targets = BTreeMap<String, Angles>;

fn read_angles(pose: &Arg) -> Result<Targets> {
    let target = |(name, arg): (&str, Arg)| {
        let own = arg.fields(&["rx", "ry", "rz", "stretch"])?;
        let degrees = Vec3::new(own.or("rx", 0.0)?, own.or("ry", 0.0)?, own.or("rz", 0.0)?);
        let stretch = own.with("stretch", |stretch| stretch.within(0.0, 1.0))?.map(|stretch| stretch as f32);
        Ok((name.to_owned(), Angles { degrees, stretch, swivel: 0.0, is_given: [true; 3] }))
    };
    pose.entries()?.into_iter().map(target).collect()
}

/// Sorts a pose's channels into angles, and the others.
fn sorted(channels: Vec<Channel>) -> (Targets, Vec<Channel>) {
    let is_angle = |channel: &Channel| {
        !channel.local && matches!(channel.property, Property::Angle(_) | Property::Stretch | Property::Swivel)
    };
    let (angles, others): (Vec<_>, Vec<_>) = channels.into_iter().partition(is_angle);
    let mut targets = Targets::new();
    for Channel { target, property, track, .. } in angles {
        let own = targets.entry(target).or_default();
        match property {
            Property::Angle(axis) => (own.degrees[axis], own.is_given[axis]) = (track.at(0.0).x, true),
            Property::Swivel => own.swivel = track.at(0.0).x,
            _ => own.stretch = Some(track.at(0.0).x),
        }
    }
    (targets, others)
}

fn read_entry(arg: &Arg, version: f64) -> Result<PoseEntry> {
    let fields = arg.fields(&["shot", "actor", "time", "fade", "ease", "pose"])?;
    let pose = fields.need("pose")?;
    let (targets, others) = if version == 1.0 { (read_angles(pose)?, Vec::new()) } else { sorted(read_pose(pose)?) };
    let pose = StoredPose {
        time: fields.need("time")?.seconds()?,
        fade: fields.with("fade", Arg::seconds)?.unwrap_or(POSE_FADE),
        ease: fields.maybe("ease")?,
        targets,
        others,
        origin: arg.origin(),
    };
    Ok(PoseEntry { shot: fields.need("shot")?.to()?, actor: fields.need("actor")?.to()?, pose })
}

fn read_entries(arg: &Arg) -> Result<PoseFile> {
    let version = arg.named()?.into_iter().find(|field| field.0 == "version");
    let (_, version) = version.ok_or_else(|| arg.error("a file of poses returns { version = 2, ... }"))?;
    if ![1.0, POSE_FILE_VERSION].contains(&version.to()?) {
        return Err(version.expected("version 1 or 2, which are what this Limber reads"));
    }
    arg.options(&["version"])?;
    let mut entries: Vec<PoseEntry> = Vec::new();
    for item in arg.items()? {
        let entry = read_entry(&item, version.to()?)?;
        if entries.iter().any(|other| other.is_at(&entry.shot, &entry.actor, entry.pose.time)) {
            return Err(item.error("this actor has a pose at this time already; join the two"));
        }
        entries.push(entry);
    }
    Ok(PoseFile(entries))
}

/// Its poses, and its table as it is written. An empty file has none.
pub fn read_pose_file(lua: &Lua, host: &Host, path: &Path) -> mlua::Result<(PoseFile, Written)> {
    let returned = run_file(lua, host, path)?;
    let Some(source) = host.sources.source(path).filter(|source| !source.text.is_empty()) else {
        return Ok(Default::default());
    };
    let line = source.text.lines().position(|line| line.starts_with("return")).unwrap_or(0) + 1;
    let origin = Origin::new(source, line).then(PathStep::Field("poses".to_owned()));
    let data = host.data(&returned).map_err(|error| error.at(&origin))?;
    Ok((read_entries(&Arg::root(&data, origin))?, data.to_written()))
}
