//! `ufbx`'s vectors and matrices as Limber's.

use glam::{Affine3A, DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec4};

use crate::rig::Transform;

pub fn vec2(vector: ufbx::Vec2) -> Vec2 {
    DVec2::new(vector.x, vector.y).as_vec2()
}

pub fn vec3(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

pub fn vec4(vector: ufbx::Vec4) -> Vec4 {
    DVec4::new(vector.x, vector.y, vector.z, vector.w).as_vec4()
}

pub fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|entry| entry as f32))
}

pub fn transform(given: &ufbx::Transform) -> Transform {
    let ufbx::Quat { x, y, z, w } = given.rotation;
    let rotation = Quat::from_vec4(DVec4::new(x, y, z, w).normalize().as_vec4());
    Transform { rotation, translation: vec3(given.translation), scale: vec3(given.scale) }
}
