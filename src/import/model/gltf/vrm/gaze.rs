//! An avatar's gaze, which turns its eye bones or works its expressions for looking.

use glam::{Quat, Vec3};

use super::add_dial;
use super::humanoid::VRM_SIDES;
use super::schema::{Avatar, LookKind, RangeMap};
use crate::figure::{FaceControl, Feature, ModelData};
use crate::rig::JointId;

/// Toward the figure's left, and upward.
pub const DIALS: [&str; 2] = ["gaze_x", "gaze_y"];
/// The degrees off straight ahead of what is looked at, when a dial is at 1.
pub const FULL_LOOK: f32 = 90.0;
/// How far an eye turns at the most, unless the file says.
const USUAL_EYE_DEGREES: f32 = 10.0;

struct Direction {
    /// Which of the two dials, and on which side of zero.
    dial: usize,
    sign: f32,
    expression: &'static str,
    /// Of the left eye and the right.
    ranges: [RangeMap; 2],
}

/// `expression` finds one of the avatar's by its name.
pub fn controls(
    avatar: &Avatar,
    model: &mut ModelData,
    expression: impl Fn(&str) -> Option<FaceControl>,
) -> Vec<FaceControl> {
    let look = &avatar.look_at;
    let [inner, outer] = [look.range_map_horizontal_inner, look.range_map_horizontal_outer];
    let directions = [
        Direction { dial: 0, sign: 1.0, expression: "lookLeft", ranges: [outer, inner] },
        Direction { dial: 0, sign: -1.0, expression: "lookRight", ranges: [inner, outer] },
        Direction { dial: 1, sign: 1.0, expression: "lookUp", ranges: [look.range_map_vertical_up; 2] },
        Direction { dial: 1, sign: -1.0, expression: "lookDown", ranges: [look.range_map_vertical_down; 2] },
    ];
    let eyes =
        VRM_SIDES.map(|side| avatar.humanoid.human_bones.get(&format!("{side}Eye")).map(|eye| JointId::from(eye.node)));
    let turns_bones = look.kind != Some(LookKind::Expression) && eyes.iter().any(Option::is_some);
    let dials = DIALS.map(|name| add_dial(&mut model.dials, name));
    let skeleton = &model.skeleton;
    let mut controls = Vec::new();
    for direction in directions {
        let control = |range: RangeMap| FaceControl {
            gain: direction.sign * FULL_LOOK / range.input_max_value.unwrap_or(FULL_LOOK).max(0.01),
            ..FaceControl::new(dials[direction.dial], Some(Feature::Gaze))
        };
        if turns_bones {
            for (eye, range) in eyes.into_iter().zip(direction.ranges) {
                let Some(eye) = eye else { continue };
                let parent =
                    skeleton.parent(eye).map_or(Quat::IDENTITY, |parent| skeleton.rotation(skeleton.rest(), parent));
                let axis = parent.conjugate() * [Vec3::Y, Vec3::NEG_X][direction.dial] * direction.sign;
                let degrees = range.output_scale.unwrap_or(USUAL_EYE_DEGREES).clamp(-90.0, 90.0);
                controls.push(FaceControl { turn: Some((eye, axis * degrees.to_radians())), ..control(range) });
            }
        } else if let Some(FaceControl { shapes, .. }) = expression(direction.expression) {
            // With expressions, both eyes go by the outer range. A weight stops at 1, so a greater scale gets there sooner.
            let range = if direction.dial == 0 { outer } else { direction.ranges[0] };
            let scale = range.output_scale.unwrap_or(1.0).clamp(0.0, 100.0);
            let shapes = shapes.into_iter().map(|(dial, weight)| (dial, weight * scale.min(1.0))).collect();
            controls.push(FaceControl { shapes, gain: control(range).gain * scale.max(1.0), ..control(range) });
        }
    }
    controls
}
