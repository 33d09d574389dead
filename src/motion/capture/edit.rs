//! Replacing or offsetting single channels of a capture with keys.

use glam::{EulerRot, Vec3};

use super::Frames;
use crate::base::{Origin, Result, math};
use crate::curve::Curve;

/// The channels of a joint that can be edited. They mean what they do in a clip.
pub const EDITABLE: [&str; 6] = ["rx", "ry", "rz", "x", "y", "z"];

pub struct Edit {
    pub joint: String,
    /// An index into [`EDITABLE`].
    pub channel: usize,
    pub values: Curve<f32>,
    /// Whether the values take the place of the capture's, instead of adding to them.
    pub replaces: bool,
    pub origin: Origin,
}

pub(super) fn apply(edits: &[Edit], frames: &mut Frames) -> Result<()> {
    let rig = frames.rig;
    let parents = rig.skeleton.parent_matrices(rig.skeleton.rest());
    for edit in edits {
        let joint = rig.joint(&edit.joint).map_err(|error| error.at(&edit.origin))?;
        let rest = rig.skeleton.rest()[joint];
        let parent = &parents[joint];
        let axes = math::rotation_of(parent);
        let to_parent = math::safe_inverse(parent);
        for (frame, pose) in frames.poses.iter_mut().enumerate() {
            let local = &mut pose.joints[joint];
            let value = edit.values.at(frame as f64 * frames.step);
            let edited = |mut channels: Vec3| {
                let channel = &mut channels[edit.channel % 3];
                *channel = if edit.replaces { value } else { *channel + value };
                channels
            };
            if edit.channel < 3 {
                let turn = axes * local.rotation * rest.rotation.conjugate() * axes.conjugate();
                let (z, y, x) = turn.to_euler(EulerRot::ZYX);
                let turn = math::from_degrees(edited(Vec3::new(x, y, z) * 1f32.to_degrees()));
                local.rotation = (axes.conjugate() * turn * axes * rest.rotation).normalize();
            } else {
                let offset = edited(parent.transform_vector3(local.translation - rest.translation));
                local.translation = rest.translation + to_parent.transform_vector3(offset);
            }
        }
    }
    Ok(())
}
