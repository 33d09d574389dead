//! The side file in which the preview keeps dragged poses: `main.poses.lua` beside `main.lua`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::Vec3;
use mlua::Lua;

use super::arg::Arg;
use super::data::Data;
use super::files;
use super::host::Host;
use crate::base::origin::Step;
use crate::base::{Origin, Result};
use crate::import::witness;
use crate::motion::posing::{Angles, StoredPose};

const VERSION: f64 = 1.0;
/// Times closer than this are one frame's.
const SAME_TIME: f64 = 4e-4;
const DEFAULT_FADE: f64 = 0.25;
const KEYWORDS: &str =
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

#[derive(Clone, Default)]
pub struct PoseBook(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    shot: String,
    actor: String,
    pose: StoredPose,
}

impl Entry {
    fn is_at(&self, shot: &str, actor: &str, time: f64) -> bool {
        self.shot == shot && self.actor == actor && (self.pose.time - time).abs() < SAME_TIME
    }

    fn read(arg: &Arg) -> Result<Self> {
        let fields = arg.fields(&["shot", "actor", "time", "fade", "pose"])?;
        let target = |(name, arg): (&str, Arg)| {
            let own = arg.fields(&["rx", "ry", "rz", "stretch"])?;
            let degrees = Vec3::new(own.or("rx", 0.0)?, own.or("ry", 0.0)?, own.or("rz", 0.0)?);
            let stretch = own.with("stretch", |stretch| stretch.within(0.0, 1.0))?.map(|stretch| stretch as f32);
            Ok((name.to_owned(), Angles { degrees, stretch }))
        };
        let pose = StoredPose {
            time: fields.need("time")?.seconds()?,
            fade: fields.with("fade", Arg::seconds)?.unwrap_or(DEFAULT_FADE),
            targets: fields.need("pose")?.entries()?.into_iter().map(target).collect::<Result<_>>()?,
            origin: arg.origin(),
        };
        Ok(Self { shot: fields.need("shot")?.to()?, actor: fields.need("actor")?.to()?, pose })
    }
}

impl PoseBook {
    pub fn path(script: &Path) -> PathBuf {
        script.with_extension("poses.lua")
    }

    fn read(arg: &Arg) -> Result<Self> {
        let version = arg.named()?.into_iter().find(|field| field.0 == "version");
        let (_, version) = version.ok_or_else(|| arg.error("a file of poses returns { version = 1, ... }"))?;
        if version.to::<f64>()? != VERSION {
            return Err(version.expected(&format!("version {VERSION}, which is what this Limber reads")));
        }
        arg.options(&["version"])?;
        let mut entries: Vec<Entry> = Vec::new();
        for item in arg.items()? {
            let entry = Entry::read(&item)?;
            if entries.iter().any(|other| other.is_at(&entry.shot, &entry.actor, entry.pose.time)) {
                return Err(item.error("this actor has a pose at this time already; join the two"));
            }
            entries.push(entry);
        }
        Ok(Self(entries))
    }

    /// Sets one joint or limb in the pose of a frame, which is made if need be.
    pub fn store(&mut self, shot: &str, actor: &str, time: f64, target: &str, angles: Angles) {
        let index = self.0.iter().position(|entry| entry.is_at(shot, actor, time)).unwrap_or_else(|| {
            let pose = StoredPose { time, fade: DEFAULT_FADE, targets: Default::default(), origin: Origin::default() };
            self.0.push(Entry { shot: shot.to_owned(), actor: actor.to_owned(), pose });
            self.0.len() - 1
        });
        self.0[index].pose.targets.insert(target.to_owned(), angles);
        self.0.sort_by(|a, b| (&a.shot, &a.actor).cmp(&(&b.shot, &b.actor)).then(a.pose.time.total_cmp(&b.pose.time)));
    }

    /// Returns whether the frame had a pose.
    pub fn remove(&mut self, shot: &str, actor: &str, time: f64) -> bool {
        let before = self.0.len();
        self.0.retain(|entry| !entry.is_at(shot, actor, time));
        self.0.len() < before
    }

    pub fn to_lua(&self) -> String {
        let mut text = "-- Poses dragged in `limber preview`, loaded with the script of the same name.\n".to_owned();
        text.push_str("-- Change the numbers freely; the next drag writes this file again and keeps only them.\n\n");
        _ = writeln!(text, "---@type limber.PoseFile\nreturn {{\n  version = {VERSION},");
        for Entry { shot, actor, pose } in &self.0 {
            let (shot, actor, time, fade) =
                (quoted(shot), quoted(actor), number(pose.time, 1e4), number(pose.fade, 1e4));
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
}

fn number(value: f64, precision: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * precision).round() / precision + 0.0
}

fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{{{:x}}}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn key(name: &str) -> String {
    let is_plain = name.starts_with(|letter: char| !letter.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == name);
    if is_plain { name.to_owned() } else { format!("[{}]", quoted(name)) }
}

/// Reads a script's side file, if it has one, and hands each pose to its actor.
pub(super) fn load(lua: &Lua, host: &Host, script: &Path) -> mlua::Result<()> {
    let path = PoseBook::path(script);
    if !path.exists() {
        witness::tell(&path);
        return Ok(());
    }
    let returned = files::run_file(lua, host, &path)?;
    let origin = host.chunks.borrow().iter().rfind(|chunk| chunk.path == path).map(|chunk| {
        let line = chunk.source.text.lines().position(|line| line.starts_with("return")).unwrap_or(0) + 1;
        Origin::new(chunk.source.clone(), line).then(Step::Field("poses".to_owned()))
    });
    let origin = origin.unwrap_or_default();
    let data = Data::from_lua(&returned).map_err(|error| error.at(&origin))?;
    let book = PoseBook::read(&Arg::root(&data, origin))?;
    let (mut shots, mut project) = (host.shots.borrow_mut(), host.project.borrow_mut());
    for Entry { shot, actor, pose } in &book.0 {
        let cast = shots.iter_mut().filter(|spec| spec.name == *shot).flat_map(|spec| &mut spec.actors);
        match cast.into_iter().find(|spec| spec.name == *actor) {
            Some(spec) => spec.poses.push(pose.clone()),
            // Not an error: a parameter may have left the actor out.
            None => project.notes.push(format!(
                "{}:{}: this pose is not used: no shot '{shot}' has an actor '{actor}'",
                path.display(),
                pose.origin.line()
            )),
        }
    }
    project.poses = book;
    Ok(())
}
