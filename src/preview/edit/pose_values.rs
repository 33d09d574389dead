//! A pose as the fields that an emote would give it.

use std::collections::BTreeMap;

use glam::{EulerRot, Quat, Vec3};

use crate::base::names;
use crate::motion::posing::{Angles, PoseTarget};
use crate::motion::{BODY_CHANNELS, Channel, Property};
use crate::rig::Rig;
use crate::scene::Actor;
use crate::script::field_of;
use crate::script::source::text::{key, number, quoted, table};

pub const ANGLES: [&str; 3] = ["rx", "ry", "rz"];
/// The fields of the body and of joints that change sign in a mirror. A limb mirrors its own numbers.
const SIDEWAYS: [&str; 6] = ["ry", "rz", "x", "turn", "roll", "sway"];
/// Degrees from the stance within which a joint counts as not posed.
const UNPOSED: f32 = 0.3;

#[derive(Clone, PartialEq)]
pub enum PoseValue {
    Number(f32),
    Vector(Vec3),
    /// An expression, a socket, or `local`. Nothing stands for `false`.
    Name(Option<String>),
}

/// By target, and then by field.
#[derive(Clone, Default)]
pub struct PoseValues(pub BTreeMap<String, Fields>);

pub type Fields = BTreeMap<String, PoseValue>;

pub fn is_degrees(field: &str) -> bool {
    ["rx", "ry", "rz", "rotation", "swivel", "twist", "tilt", "turn", "roll", "yaw", "pitch"].contains(&field)
}

/// What a field is where a pose leaves it out.
pub fn resting(rig: &Rig, target: &str, field: &str) -> f32 {
    let limb = rig.limb(&target.replace("_LR", "_L")).ok();
    let angles = limb.map(|limb| PoseTarget::Limb(limb).angles(rig, &rig.stance.pose.joints)).unwrap_or_default();
    match ANGLES.iter().position(|&angle| angle == field) {
        Some(axis) => angles.degrees[axis],
        None if field == "stretch" => angles.stretch.unwrap_or(1.0),
        None => f32::from(field == "reach" || field == "scale"),
    }
}

impl PoseValue {
    pub fn number(&self) -> Option<f32> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self, field: &str) -> String {
        let plain = |value: f32| number(value.into(), if is_degrees(field) { 1 } else { 3 });
        match self {
            Self::Number(value) => plain(*value),
            Self::Vector(value) => table(value.to_array().map(plain)),
            Self::Name(name) => name.as_deref().map_or("false".to_owned(), quoted),
        }
    }
}

/// The Lua of one target's fields.
pub fn fields_text(fields: &Fields) -> String {
    match fields.get("expression") {
        Some(name) if fields.len() == 1 => name.text(""),
        _ => table(fields.iter().map(|(field, value)| format!("{} = {}", key(field), value.text(field)))),
    }
}

/// The angles among some fields, if all three are there.
pub fn angles_of(fields: &Fields) -> Option<Angles> {
    let field = |name: &str| fields.get(name)?.number();
    let [x, y, z] = ANGLES.map(field);
    Some(Angles { degrees: Vec3::new(x?, y?, z?), stretch: field("stretch"), swivel: 0.0, is_given: [true; 3] })
}

impl PoseValues {
    pub fn get(&self, target: &str, field: &str) -> Option<&PoseValue> {
        self.0.get(target)?.get(field)
    }

    pub fn set(&mut self, target: &str, field: &str, value: PoseValue) {
        self.0.entry(target.to_owned()).or_default().insert(field.to_owned(), value);
    }

    pub fn set_angles(&mut self, target: &str, angles: &Angles) {
        let fields =
            ANGLES.into_iter().zip(angles.degrees.to_array()).chain(angles.stretch.map(|own| ("stretch", own)));
        fields.for_each(|(field, value)| self.set(target, field, PoseValue::Number(value)));
    }

    /// With the fields of another in the place of its own.
    pub fn under(mut self, above: &Self) -> Self {
        for (target, fields) in &above.0 {
            self.0.entry(target.clone()).or_default().extend(fields.clone());
        }
        self
    }

    pub fn text(&self) -> String {
        table(self.0.iter().map(|(target, fields)| format!("{} = {}", key(target), fields_text(fields))))
    }

    /// What some channels give at a time.
    pub fn of_channels(channels: &[Channel], rig: &Rig, time: f64) -> Self {
        let mut values = Self::default();
        for Channel { target, property, track, presence, local, .. } in channels {
            let (value, field) = (track.at(time), field_of(property));
            let presence = presence.as_ref().map_or(1.0, |presence| presence.at(time).x);
            let value = match property {
                _ if presence < 0.01 => continue,
                Property::Expression(_) | Property::Touch(_) if value.x < 0.5 => continue,
                Property::Expression(name) | Property::Touch(name) => PoseValue::Name(Some(name.clone())),
                Property::Rotation => PoseValue::Vector(degrees_near(Quat::from_vec4(value), Vec3::ZERO)),
                Property::Position | Property::Scale => PoseValue::Vector(value.truncate()),
                Property::Angle(_) | Property::Stretch => {
                    PoseValue::Number(value.x + (1.0 - presence) * resting(rig, target, field))
                }
                _ => PoseValue::Number(value.x),
            };
            values.set(target, field, value);
            if *local {
                values.set(target, "space", PoseValue::Name(Some("local".to_owned())));
            }
        }
        values
    }

    /// The angles and the body motion in which an actor differs from its stance at a time.
    pub fn shown(actor: &Actor, time: f64) -> Self {
        let (rig, mut values) = (actor.rig(), Self::default());
        let mut asked = actor.motion.pose(time);
        let settled = actor.in_pose(asked.clone(), time, time).pose;
        let stance = &rig.stance.pose;

        for target in rig.main_joints().map(|joint| PoseTarget::turning(rig, joint)) {
            let joints = if let PoseTarget::Limb(limb) = target {
                let [now, standing] = [&asked, stance].map(|pose| pose.limbs[limb].contact);
                if now.weight > 0.99 && now.position.distance(standing.position) < 1e-3 * rig.leg_length {
                    continue;
                }
                &settled.joints
            } else {
                &asked.joints
            };
            let [now, standing] = [joints, &stance.joints].map(|joints| target.angles(rig, joints));
            let fold = 100.0 * (now.stretch.unwrap_or(0.0) - standing.stretch.unwrap_or(0.0));
            if (now.degrees - standing.degrees).extend(fold).abs().max_element() > UNPOSED {
                values.set_angles(target.name(rig), &now);
            }
        }
        for (index, channel) in BODY_CHANNELS.into_iter().enumerate() {
            let value = *asked.body.channel(index);
            if value.abs() > 1e-3 {
                values.set("body", channel, PoseValue::Number(value));
            }
        }
        values
    }

    pub fn mirrored(&self, rig: &Rig) -> Self {
        let is_known = |name: &String| rig.find_joint(name).is_some() || rig.limb(name).is_ok();
        let opposite = |name: &str| {
            names::other_side(name)
                .or_else(|| names::opposites(name).into_iter().find(is_known))
                .unwrap_or(name.to_owned())
        };
        let mut mirrored = Self::default();
        for (target, fields) in &self.0 {
            let is_limb = rig.limb(target).is_ok_and(|limb| names::other_side(&rig.limbs[limb].name).is_some());
            for (field, value) in fields {
                let value = match value {
                    _ if is_limb => value.clone(),
                    PoseValue::Number(number) if SIDEWAYS.contains(&field.as_str()) => PoseValue::Number(-number),
                    PoseValue::Vector(turn) if field == "rotation" => PoseValue::Vector(-turn.with_x(-turn.x)),
                    PoseValue::Vector(point) if field == "position" => PoseValue::Vector(point.with_x(-point.x)),
                    _ => value.clone(),
                };
                mirrored.set(&opposite(target), &names::other_side(field).unwrap_or(field.clone()), value);
            }
        }
        mirrored
    }
}

/// Of all the `rx`, `ry` and `rz` that give a rotation, those nearest to some others, so that keys stay on their way.
pub fn degrees_near(rotation: Quat, near: Vec3) -> Vec3 {
    let (z, y, x) = rotation.normalize().to_euler(EulerRot::ZYX);
    let plain = Vec3::new(x, y, z) * 1f32.to_degrees();
    let unwrapped = |degrees: Vec3| degrees + ((near - degrees) / 360.0).round() * 360.0;
    let [plain, flipped] = [plain, 180.0 + plain.with_y(-plain.y)].map(unwrapped);
    if flipped.distance(near) < plain.distance(near) { flipped } else { plain }
}
