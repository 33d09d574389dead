//! Turns a model to face +z, and scales it to a height. Its clips go with it.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::model_rig::Anatomy;
use crate::base::{Bounds, Notes, Result, bail};
use crate::rig::{self, JointVertices, PerJoint, Skeleton, Transform};

/// A direction with a greater cosine than this to an axis is along it.
const ON_AXIS: f32 = 0.9;
/// Clips whose mean facing has a smaller cosine than this to that at rest show that the rest pose says nothing.
const AGREES: f32 = 0.5;

/// The axes that a model can face along, with their names.
pub const FACINGS: [(&str, Vec3); 4] = [("+z", Vec3::Z), ("-z", Vec3::NEG_Z), ("+x", Vec3::X), ("-x", Vec3::NEG_X)];

pub struct Placing<'a> {
    /// As the file has it.
    pub skeleton: &'a Skeleton,
    pub vertices: &'a JointVertices,
    pub anatomy: &'a Anatomy,
}

impl Placing<'_> {
    /// The transform to put over the whole model, unless it needs none. `first_frames` are those of its clips.
    pub fn find(
        &self,
        facing: Option<Vec3>,
        height: Option<f32>,
        first_frames: impl Iterator<Item = PerJoint<Transform>>,
        notes: &Notes,
    ) -> Result<Option<Transform>> {
        let seen = self.facing(first_frames).and_then(|way| FACINGS.iter().find(|(_, axis)| axis.dot(way) > ON_AXIS));
        if let (Some(given), Some((name, axis)), Some(_)) = (facing, seen, &self.anatomy.roles)
            && given != *axis
            && given != Vec3::Z
        {
            notes.add(format!(
                "its body faces {name}, so with this `facing` its own clips will face another way than emotes and gaits do"
            ));
        }
        let found = || {
            let (name, axis) = seen.filter(|(_, axis)| *axis != Vec3::Z)?;
            notes.add(format!("it faces {name}, and is turned to face +z; import it with facing = \"+z\" to leave it"));
            Some(*axis)
        };
        let faced = facing.or_else(found).unwrap_or(Vec3::Z);
        let quarters = (libm::atan2f(faced.x, faced.z) / FRAC_PI_2).round();
        let scale = height.map_or(Ok(1.0), |height| self.height().map(|own| height / own))?;
        let rotation = Quat::from_rotation_y(-quarters * FRAC_PI_2);
        let placement = Transform { rotation, scale: Vec3::splat(scale), ..Transform::IDENTITY };
        Ok((quarters != 0.0 || scale != 1.0).then_some(placement))
    }

    /// A capture has no surface, and keeps its own axes.
    fn facing(&self, first_frames: impl Iterator<Item = PerJoint<Transform>>) -> Option<Vec3> {
        self.vertices.all_points().next()?;
        let Some(roles) = &self.anatomy.roles else { return rig::creature_facing(self.skeleton, self.vertices) };
        let at_rest = roles.facing * Vec3::Z;
        let from_rest = self.skeleton.rotation(self.skeleton.rest(), roles.pelvis).conjugate();
        let faced = |locals: PerJoint<Transform>| self.skeleton.rotation(&locals, roles.pelvis) * from_rest * at_rest;
        let in_clips = first_frames.map(faced).sum::<Vec3>().normalize_or(at_rest);
        ((roles.facing * Vec3::Y).y > ON_AXIS && in_clips.dot(at_rest) > AGREES).then_some(at_rest)
    }

    fn height(&self) -> Result<f32> {
        let mut bounds = Bounds::around(self.vertices.all_points());
        if bounds.is_empty() {
            bounds = Bounds::around(self.skeleton.matrices(self.skeleton.rest()).iter().map(|joint| joint.translation));
        }
        if bounds.size().y <= 1e-6 * bounds.size().length() {
            bail!("it is flat, so it cannot be scaled to a height; give its actor a scale");
        }
        Ok(bounds.size().y)
    }
}
