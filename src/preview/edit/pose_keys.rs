//! Reading and changing the poses that are written in keys.

use super::key_list::{KeyList, ListKind};
use super::pose_values::{PoseValues, fields_text};
use super::subject::{ON_KEY, Subject};
use crate::base::Result;
use crate::motion::posing::StoredPose;
use crate::project::Written;
use crate::script::pose_channels;
use crate::script::source::Patch;

/// What a list of poses gives at one of its own times.
pub fn values_of(subject: &Subject, list: &KeyList, own: f64) -> PoseValues {
    PoseValues::of_channels(&pose_channels(&list.written), subject.actor().rig(), own)
}

/// Whether a list is in a clip that can be changed, and that shows its numbers on the side they were written for.
pub fn is_own(list: &KeyList) -> bool {
    list.clip.as_ref().is_some_and(|clip| !clip.is_mirrored) && list.items.iter().all(|&item| list.place(item).is_ok())
}

/// The topmost list of poses that plays at a time, with its own time.
pub fn own_poses(subject: &Subject, time: f64) -> Option<(&KeyList, f64)> {
    let lists = subject.sheet.lists.iter().rev().filter(|list| list.kind == ListKind::Poses && is_own(list));
    let mut playing = lists.filter_map(|list| Some((list, list.playing_at(time)?)));
    playing.clone().find(|(list, _)| list.key_near(time, ON_KEY).is_some()).or(playing.next())
}

impl Subject {
    /// All that shows at a time, to copy.
    pub fn pose_at(&self, time: f64) -> PoseValues {
        let actor = self.actor();
        let stored = actor.spec.poses.iter().filter(|pose| pose.time <= time + ON_KEY);
        match (own_poses(self, time), stored.max_by(|a, b| a.time.total_cmp(&b.time))) {
            (Some((list, own)), None) => values_of(self, list, own),
            (_, stored) => {
                let holds = |pose: &&StoredPose| time - pose.time <= pose.fade / 2.0;
                let others = stored.filter(holds).map_or(&[][..], |pose| &pose.others);
                let mut others = PoseValues::of_channels(others, actor.rig(), 0.0);
                others.0.retain(|target, _| target != "body" && actor.rig().limb(target).is_err());
                others.under(&PoseValues::shown(actor, time))
            }
        }
    }
}

/// The name that stands for both sides.
pub fn pair_of(target: &str) -> Option<String> {
    target.strip_suffix("_L").or(target.strip_suffix("_R")).map(|stem| format!("{stem}_LR"))
}

/// Changes some fields of a pose that is written.
pub fn set_fields(patch: &mut Patch, pose: &Written, changed: &PoseValues) -> Result<()> {
    for (target, fields) in &changed.0 {
        // An expression of one side would be added to that of both.
        let pair = pair_of(target).filter(|pair| fields.contains_key("expression") && pose.field(pair).is_some());
        let target = pair.filter(|_| pose.field(target).is_none()).unwrap_or(target.clone());
        if pose.field(&target).is_none_or(|own| own.table().is_none()) {
            patch.set(pose, &[target.as_str().into()], fields_text(fields))?;
            continue;
        }
        for (field, value) in fields {
            patch.set(pose, &[target.as_str().into(), field.as_str().into()], value.text(field))?;
        }
    }
    Ok(())
}
