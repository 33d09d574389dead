//! Writes poses to the file beside the script.

use std::sync::Arc;

use super::key_list::{KeyList, TIME_DECIMALS};
use super::pose_keys::set_fields;
use super::pose_values::{ANGLES, Fields, PoseValue, PoseValues, angles_of};
use super::subject::{ON_KEY, Subject};
use crate::base::origin::PathStep;
use crate::base::{Result, bail};
use crate::motion::BODY_CHANNELS;
use crate::motion::posing::is_still;
use crate::project::{PoseFile, ScriptText, Written};
use crate::scene::{Actor, ActorSpec};
use crate::script::source::Patch;
use crate::script::source::text::{number, quoted, table};
use crate::script::{POSE_FILE_VERSION, blank_pose_file};

/// Writes to the actor's entry at a time in the side file, which is made if need be.
pub fn store(patch: &mut Patch, subject: &Subject, time: f64, wanted: &PoseValues, is_whole: bool) -> Result<()> {
    let Some(list) = subject.sheet.stored() else { bail!("poses are kept beside a script; import this file in one") };
    let spec = &subject.actor().spec;
    let unposed = ActorSpec { poses: Vec::new(), ..spec.clone() };
    let below = Actor::new(unposed, &subject.shot().world().bind_context(subject.actor_id))?.motion;
    let item = list.key_near(time, ON_KEY);
    // On a still figure, what a pose leaves out is at rest, so a new one starts as all that shows.
    let mut values = match item {
        None if !is_whole && is_still(below.timing()) => subject.pose_at(time).under(wanted),
        _ => wanted.clone(),
    };
    // Body motion adds to what is below.
    let mut body = below.pose(time).body;
    for (index, channel) in BODY_CHANNELS.into_iter().enumerate() {
        if let Some(PoseValue::Number(value)) = values.0.get_mut("body").and_then(|fields| fields.get_mut(channel)) {
            *value -= *body.channel(index);
        }
    }
    match item {
        Some(item) if is_whole => patch.set(list.key(item), &[list.value_step()], values.text())?,
        Some(item) => {
            // These would be played over the new angles.
            for (target, fields) in values.0.iter_mut().filter(|(_, fields)| angles_of(fields).is_some()) {
                let is_there = |field: &str| list.value(item).at(&[target.as_str().into(), field.into()]).is_some();
                let off = [
                    ("swivel", PoseValue::Number(0.0)),
                    ("touch", PoseValue::Name(None)),
                    ("rotation", PoseValue::Vector(glam::Vec3::ZERO)),
                ];
                fields
                    .extend(off.into_iter().filter(|own| is_there(own.0)).map(|(field, off)| (field.to_owned(), off)));
            }
            set_fields(patch, list.value(item), &values)?;
        }
        None => {
            let entry = table([
                format!("shot = {}", quoted(subject.shot().name())),
                format!("actor = {}", quoted(&spec.name)),
                format!("time = {}", number(time, TIME_DECIMALS)),
                format!("pose = {}", values.text()),
            ]);
            if list.written.table().is_none() {
                let blank = ScriptText { path: PoseFile::path(&subject.script), text: "".into() };
                patch.replace(&Arc::new(blank), 0..0, blank_pose_file(&entry));
                return Ok(());
            }
            patch.insert(&list.written, list.index_for(time), &entry)?;
        }
    }
    upgrade(patch, list, &values, item.filter(|_| is_whole))
}

/// Brings a file of version 1 up to date if it cannot hold some new values. The angles that it leaves out are zero, and
/// so are then spelled out, except in an entry that is being replaced.
fn upgrade(patch: &mut Patch, list: &KeyList, new: &PoseValues, replaced: Option<usize>) -> Result<()> {
    let fits = |fields: &Fields| {
        angles_of(fields).is_some_and(|angles| fields.len() == 3 + usize::from(angles.stretch.is_some()))
    };
    if list.written.field("version").and_then(Written::number) != Some(1.0) || new.0.values().all(fits) {
        return Ok(());
    }
    patch.set(&list.written, &["version".into()], POSE_FILE_VERSION.to_string())?;
    for item in (0..list.written.items().len()).filter(|&item| Some(item) != replaced) {
        for (_, target) in list.value(item).fields() {
            let mut missing = ANGLES.into_iter().filter(|angle| target.field(angle).is_none());
            missing.try_for_each(|angle| patch.set(target, &[PathStep::from(angle)], "0".to_owned()))?;
        }
    }
    Ok(())
}
