//! Moving, scaling, adding and deleting keys.

use super::key_list::{KeyId, KeyList, ListKind, TIME_DECIMALS};
use super::pose_keys::values_of;
use super::pose_values::PoseValues;
use super::sheet::Sheet;
use super::side_file::store;
use super::subject::{ON_KEY, Subject};
use crate::base::origin::PathStep;
use crate::base::{Color, Result, bail};
use crate::curve::Value;
use crate::project::Written;
use crate::script::source::Patch;
use crate::script::source::text::{number, quoted, table};
use crate::script::track_of;

/// The steps in which a move that would pass another key is taken back.
const STEPS: i32 = 200;
/// The least seconds between keys that have been moved.
const LEAST_GAP: f64 = 5e-3;
pub const VALUE_DECIMALS: i32 = 3;

/// Gives keys new times, as far along the way as keeps them in order. `moved` takes a time and a share of the way.
fn retime(patch: &mut Patch, sheet: &Sheet, keys: &[KeyId], moved: impl Fn(f64, f64) -> f64) -> Result<()> {
    let own_time = |key: KeyId, share: f64| {
        let list = &sheet.lists[key.list];
        if keys.contains(&key) { list.clock.own(moved(sheet.time(key), share)) } else { list.own_time(key.item) }
    };
    let is_clear = |key: KeyId, share: f64| {
        let list = &sheet.lists[key.list];
        let (was, time) = (list.own_time(key.item), own_time(key, share));
        let keeps_side = |&item: &usize| {
            let (before, now) = (list.own_time(item) - was, own_time(KeyId { item, ..key }, share) - time);
            item == key.item || now * before.signum() >= LEAST_GAP.min(before.abs()) - 1e-9
        };
        time >= was.min(0.0) - 1e-9 && list.items.iter().all(keeps_side)
    };
    let mut shares = (1..=STEPS).rev().map(|step| f64::from(step) / f64::from(STEPS));
    let Some(share) = shares.find(|&share| keys.iter().all(|&key| is_clear(key, share))) else { return Ok(()) };
    for &key in keys {
        let list = &sheet.lists[key.list];
        list.place(key.item)?;
        if (own_time(key, share) - list.own_time(key.item)).abs() > 1e-4 {
            patch.set(list.key(key.item), &[list.time_step()], number(own_time(key, share), TIME_DECIMALS))?;
        }
    }
    Ok(())
}

pub fn shift(patch: &mut Patch, subject: &Subject, keys: &[KeyId], seconds: f64) -> Result<()> {
    let Some(first) = keys.first().map(|&key| subject.sheet.time(key)).filter(|_| seconds != 0.0) else {
        return Ok(());
    };
    retime(patch, &subject.sheet, keys, |time, share| time + subject.snapped(first + seconds * share) - first)
}

pub fn scale(patch: &mut Patch, subject: &Subject, keys: &[KeyId], about: f64, factor: f64) -> Result<()> {
    let moved = |time: f64, share: f64| {
        let away = time - about;
        if away.abs() < ON_KEY { time } else { subject.snapped(time + away * (factor - 1.0) * share) }
    };
    retime(patch, &subject.sheet, keys, moved)
}

pub fn remove(patch: &mut Patch, sheet: &Sheet, keys: &[KeyId]) -> Result<()> {
    for &key in keys {
        let list = &sheet.lists[key.list];
        let place = list.place(key.item)?;
        if list.kind != ListKind::Stored && list.items.iter().all(|&item| keys.contains(&KeyId { item, ..key })) {
            bail!("a list needs one key; to do without it, delete it at {place}");
        }
        patch.remove(&list.written, &PathStep::Item(key.item))?;
    }
    Ok(())
}

/// The Lua of what a track shows at one of its own times, in the form of the key before.
fn value_at(list: &KeyList, own: f64) -> Result<String> {
    let value = track_of(&list.written).map(|track| track.at(own));
    Ok(match (list.value(list.index_for(own).saturating_sub(1)), value) {
        (Written::Number(_), Some(value)) => number(value.x.into(), VALUE_DECIMALS),
        (Written::Table(point), Some(value)) => {
            table(value.to_array().iter().take(point.items.len()).map(|&part| number(part.into(), VALUE_DECIMALS)))
        }
        (Written::Text(_), Some(value)) => quoted(&Color::unpack(value).to_hex()),
        (Written::Text(name), None) => quoted(name),
        (Written::Bool(value), _) => value.to_string(),
        _ => bail!("a key of this kind is added in the script"),
    })
}

/// New keys hold what shows already. With no list to put one in, a pose is stored.
pub fn add(patch: &mut Patch, subject: &Subject, row: Option<&str>, time: f64) -> Result<()> {
    let sheet = &subject.sheet;
    let mut has_list = false;
    for (index, list) in sheet.lists.iter().enumerate() {
        let is_in_row =
            |&item: &usize| row.is_none_or(|row| sheet.targets_of(KeyId { list: index, item }).contains(&row));
        let is_events = matches!(&list.kind, ListKind::Track { target, .. } if target == "events");
        if !list.items.iter().any(is_in_row) || row.is_none() && (is_events || !list.written.is_in_script()) {
            continue;
        }
        has_list = true;
        let own = list.clock.own(time);
        if own < 0.0 || list.items.iter().any(|&item| (list.time(item) - time).abs() < ON_KEY) {
            continue;
        }
        list.place(list.items[0])?;
        match list.kind {
            ListKind::Track { .. } => list.insert(patch, own, value_at(list, own)?)?,
            ListKind::Poses => {
                let pose = values_of(subject, list, own);
                list.insert(patch, own, pose.text())?;
            }
            ListKind::Stored => has_list = false,
        }
    }
    if has_list { Ok(()) } else { store(patch, subject, time, &PoseValues::default(), false) }
}
