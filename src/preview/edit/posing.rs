//! Where a change of pose is written: in the script's own key where there is one, and else in the side file.

use glam::Vec3;

use super::key_list::{KeyList, ListKind};
use super::pose_keys::{is_own, own_poses, pair_of, set_fields, values_of};
use super::pose_values::{ANGLES, Fields, PoseValue, PoseValues, angles_of, degrees_near, resting};
use super::side_file::store;
use super::subject::{ON_KEY, Subject};
use crate::base::{Result, math};
use crate::motion::BODY_CHANNELS;
use crate::motion::posing::PoseTarget;
use crate::project::Written;
use crate::script::source::Patch;
use crate::script::source::text::table;
use crate::script::track_of;

fn tracks_of<'a>(subject: &'a Subject, name: &str) -> Vec<(&'a str, &'a KeyList)> {
    let of_target = |list: &'a KeyList| match &list.kind {
        ListKind::Track { target, field } if target == name && is_own(list) => Some((field.as_str(), list)),
        _ => None,
    };
    subject.sheet.lists.iter().filter_map(of_target).collect()
}

pub fn set(patch: &mut Patch, subject: &Subject, time: f64, wanted: &PoseValues, is_whole: bool) -> Result<()> {
    let stored = subject.sheet.stored_near(time, ON_KEY);
    let poses = own_poses(subject, time).filter(|_| stored.is_none());
    let (mut for_poses, mut for_file) = (PoseValues::default(), PoseValues::default());
    for (target, fields) in &wanted.0 {
        let tracks = tracks_of(subject, target);
        let is_stored = stored.is_some_and(|key| subject.sheet.targets_of(key).contains(&target.as_str()));
        let keyed = tracks.iter().rfind(|(_, list)| list.key_near(time, ON_KEY).is_some());
        match (keyed, poses) {
            (Some((_, list)), _) if !is_stored && !is_whole && !is_local(list, target) => {
                set_tracks(patch, subject, time, (target, fields), list)?;
            }
            (_, Some((list, _))) if !has_tracks(list, target) => _ = for_poses.0.insert(target.clone(), fields.clone()),
            _ => _ = for_file.0.insert(target.clone(), fields.clone()),
        }
    }
    if let Some((list, own)) = poses.filter(|_| is_whole || !for_poses.0.is_empty()) {
        let written = values_of(subject, list, own);
        let changed = if is_whole { for_poses } else { adjusted(subject, time, &for_poses, &written) };
        match list.key_near(time, ON_KEY) {
            Some(item) if is_whole => patch.set(list.key(item), &[list.value_step()], changed.text())?,
            Some(item) => set_fields(patch, list.value(item), &changed)?,
            None => {
                let pose = if is_whole { changed } else { written.under(&changed) };
                list.insert(patch, own, pose.text())?;
            }
        }
    }
    let needs_file = !for_file.0.is_empty() || is_whole && poses.is_none();
    if needs_file { store(patch, subject, time, &for_file, is_whole) } else { Ok(()) }
}

/// A target's table among the `tracks` of the clip that a list is in.
fn track_table<'a>(list: &'a KeyList, target: &str) -> Option<&'a Written> {
    list.clip.as_ref()?.written.field("tracks")?.field(target)
}

fn has_tracks(list: &KeyList, target: &str) -> bool {
    track_table(list, target).or_else(|| track_table(list, &pair_of(target)?)).is_some()
}

fn is_local(list: &KeyList, target: &str) -> bool {
    track_table(list, target).and_then(|table| table.field("space")?.text()) == Some("local")
}

/// The fields of a clip that must change for `wanted` to show. What shows may be more than that clip, so each changes by
/// as much as what shows is to change.
fn adjusted(subject: &Subject, time: f64, wanted: &PoseValues, written: &PoseValues) -> PoseValues {
    let rig = subject.actor().rig();
    let mut shown = subject.actor().motion.pose(time);
    let mut changed = PoseValues::default();
    for (target, fields) in &wanted.0 {
        let own =
            |field: &str| written.get(target, field).and_then(PoseValue::number).unwrap_or(resting(rig, target, field));
        let mut fields = fields.clone();
        if let Some((goal, Ok(member))) = angles_of(&fields).map(|goal| (goal, PoseTarget::named(rig, target, &goal))) {
            let now = member.angles(rig, &shown.joints);
            let turn = math::from_degrees(goal.degrees) * math::from_degrees(now.degrees).conjugate();
            let before = Vec3::from(ANGLES.map(own));
            let after = degrees_near(turn * math::from_degrees(before), before);
            fields.extend(
                ANGLES.into_iter().zip(after.to_array()).map(|(name, to)| (name.into(), PoseValue::Number(to))),
            );
            if let Some((to, from)) = goal.stretch.zip(now.stretch) {
                fields.insert("stretch".into(), PoseValue::Number((own("stretch") + to - from).clamp(0.0, 1.0)));
            }
            if written.get(target, "touch").is_some() {
                fields.insert("touch".into(), PoseValue::Name(None));
            }
        }
        for (field, mut value) in fields {
            let of_body = BODY_CHANNELS.iter().position(|&channel| channel == field && target == "body");
            if let (Some(index), PoseValue::Number(value)) = (of_body, &mut value) {
                *value += own(&field) - *shown.body.channel(index);
            }
            if value.text(&field) != PoseValue::Number(own(&field)).text(&field) {
                changed.set(target, &field, value);
            }
        }
    }
    changed
}

/// `keyed` is a track of the target that has a key at this time. A field with no track gets one with keys at its times.
fn set_tracks(
    patch: &mut Patch,
    subject: &Subject,
    time: f64,
    (target, fields): (&str, &Fields),
    keyed: &KeyList,
) -> Result<()> {
    let (Some(table_of_target), Some(key)) = (track_table(keyed, target), keyed.key_near(time, ON_KEY)) else {
        return Ok(());
    };
    let own = keyed.own_time(key);
    let mut written = PoseValues::default();
    for (field, value) in table_of_target.fields() {
        let at = |list| Some(track_of(list)?.at(own));
        match (field.as_str(), at(value)) {
            ("rotation", Some(turn)) if ANGLES.iter().all(|angle| table_of_target.field(angle).is_none()) => {
                ANGLES
                    .iter()
                    .zip(turn.to_array())
                    .for_each(|(name, to)| written.set(target, name, PoseValue::Number(to)));
            }
            (_, Some(value)) => written.set(target, field, PoseValue::Number(value.x)),
            (_, None) => {}
        }
    }
    let wanted = PoseValues([(target.to_owned(), fields.clone())].into());
    let mut changed = adjusted(subject, time, &wanted, &written).0.remove(target).unwrap_or_default();
    if table_of_target.field("rotation").is_some() && ANGLES.iter().all(|angle| table_of_target.field(angle).is_none())
    {
        let angle = |name| changed.remove(name).as_ref().or(written.get(target, name)).and_then(PoseValue::number);
        let turn = ANGLES.map(angle).map(Option::unwrap_or_default);
        changed.insert("rotation".into(), PoseValue::Vector(turn.into()));
    }
    let tracks = tracks_of(subject, target);
    for (field, value) in changed {
        let text = value.text(&field);
        let is_beside =
            |list: &KeyList| track_table(list, target).is_some_and(|own| std::ptr::eq(own, table_of_target));
        match tracks.iter().find(|(name, list)| *name == field && is_beside(list)) {
            Some((_, list)) => match list.key_near(time, ON_KEY) {
                Some(item) => patch.set(list.key(item), &[list.value_step()], text)?,
                None => list.insert(patch, own, text)?,
            },
            None => {
                let rest = PoseValue::Number(resting(subject.actor().rig(), target, &field));
                let rest = written.get(target, &field).unwrap_or(&rest).text(&field);
                let value = |item| if item == key { text.clone() } else { rest.clone() };
                let keys = keyed.items.iter().map(|&item| table([keyed.own_time(item).to_string(), value(item)]));
                patch.set(table_of_target, &[field.as_str().into()], table(keys))?;
            }
        }
    }
    Ok(())
}
