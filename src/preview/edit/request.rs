//! Each change that can be asked for.

use glam::Vec3;

use super::curves::Dot;
use super::key_list::KeyId;
use super::pose_values::PoseValues;
use super::subject::Subject;
use super::{ik_points, keys, posing, rigging};
use crate::base::origin::PathStep;
use crate::base::{Result, bail};
use crate::script::source::Patch;
use crate::script::source::text::quoted;

#[derive(Clone)]
pub enum Edit {
    /// The first key goes to a frame, and the others keep their distances from it.
    Move {
        keys: Vec<KeyId>,
        seconds: f64,
    },
    /// In the curve editor, where one value goes along.
    MoveDot {
        dot: Dot,
        keys: Vec<KeyId>,
        seconds: f64,
        value: f64,
    },
    Scale {
        keys: Vec<KeyId>,
        about: f64,
        factor: f64,
    },
    /// A field beside a key's time and value, and its Lua.
    SetField {
        key: KeyId,
        field: &'static str,
        text: String,
    },
    Ease {
        keys: Vec<KeyId>,
        name: String,
    },
    Remove(Vec<KeyId>),
    /// In one row, or in all.
    Add {
        row: Option<String>,
        time: f64,
    },
    /// What is to show at a time. A whole pose takes the place of what is there.
    Pose {
        time: f64,
        values: PoseValues,
        is_whole: bool,
    },
    /// The `target` or the `pole` of one of the shot's chains, to a point of the shot.
    IkPoint {
        chain: usize,
        field: &'static str,
        time: f64,
        point: Vec3,
    },
    /// A joint of a `rig`, by an offset in figure space.
    Pivot {
        role: String,
        offset: Vec3,
    },
    /// The Lua of the shot's camera.
    Camera(String),
}

impl Edit {
    pub fn patch(&self, subject: &Subject) -> Result<Patch> {
        let mut patch = Patch::default();
        let sheet = &*subject.sheet;
        if !self.keys().iter().all(|&key| sheet.has(key)) {
            bail!("the script has just changed; try again");
        }
        let set = |patch: &mut Patch, key: KeyId, path: &[PathStep], text: String| {
            sheet.lists[key.list].place(key.item)?;
            patch.set(sheet.lists[key.list].key(key.item), path, text)
        };
        match self {
            Self::Move { keys, seconds } => keys::shift(&mut patch, subject, keys, *seconds)?,
            Self::MoveDot { dot, keys, seconds, value } => {
                keys::shift(&mut patch, subject, keys, *seconds)?;
                if *value != dot.value {
                    set(&mut patch, dot.key, &dot.path, value.to_string())?;
                }
            }
            Self::Scale { keys, about, factor } => keys::scale(&mut patch, subject, keys, *about, *factor)?,
            Self::SetField { key, field, text } => set(&mut patch, *key, &[(*field).into()], text.clone())?,
            Self::Ease { keys, name } => {
                keys.iter().try_for_each(|&key| set(&mut patch, key, &["ease".into()], quoted(name)))?;
            }
            Self::Remove(keys) => keys::remove(&mut patch, sheet, keys)?,
            Self::Add { row, time } => keys::add(&mut patch, subject, row.as_deref(), subject.snapped(*time))?,
            Self::Pose { time, values, is_whole } => posing::set(&mut patch, subject, *time, values, *is_whole)?,
            Self::IkPoint { chain, field, time, point } => {
                ik_points::set(&mut patch, subject, *chain, field, *time, *point)?;
            }
            Self::Pivot { role, offset } => rigging::move_joint(&mut patch, subject, role, *offset)?,
            Self::Camera(text) => patch.set(&sheet.shot, &["camera".into()], text.clone())?,
        }
        Ok(patch)
    }

    fn keys(&self) -> &[KeyId] {
        match self {
            Self::Move { keys, .. }
            | Self::MoveDot { keys, .. }
            | Self::Scale { keys, .. }
            | Self::Ease { keys, .. }
            | Self::Remove(keys) => keys,
            Self::SetField { key, .. } => std::slice::from_ref(key),
            _ => &[],
        }
    }

    /// Whether each key is still the same item of the same list afterwards.
    pub fn keeps_keys(&self) -> bool {
        !matches!(self, Self::Remove(_) | Self::Add { .. } | Self::Pose { .. } | Self::IkPoint { .. })
    }
}
