//! A plain body over a sheet's skeleton: one melted skin, with fingers, eyes and shoes on it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::FINGERS;
use super::measures::Measures;
use crate::base::{Color, Result, math};
use crate::mesh::{self, Binding, Blob, Combine, Material, Part, Shape, Skinning};
use crate::rig::{JointId, SIDES, Skeleton};

const SKIN: u16 = 0;
const SHIRT: u16 = 1;
const TROUSERS: u16 = 2;
const COLORS: [Color; 3] = [Color::hex(0xf6d2b0), Color::hex(0x58b7a6), Color::hex(0x4f5d8c)];
const DARK: Color = Color::hex(0x35303f);

/// A shape, and where it is in figure space.
type BodyShape = (Shape, Affine3A);

struct Sculptor<'a> {
    measures: &'a Measures,
    skeleton: &'a Skeleton,
    blobs: Vec<Blob>,
    parts: Vec<Part>,
}

pub fn parts(measures: &Measures, skeleton: &Skeleton) -> Result<Vec<Part>> {
    let mut sculptor = Sculptor { measures, skeleton, blobs: Vec::new(), parts: Vec::new() };
    sculptor.trunk();
    for side in 0..2 {
        sculptor.arm(side);
        sculptor.leg(side);
    }
    let skin = mesh::melt(&sculptor.blobs, COLORS.map(Material::colored).to_vec(), None, skeleton)?;
    let body = Part::new("body", Arc::new(skin), Binding::whole_skeleton(&skeleton.matrices(skeleton.rest())));
    sculptor.parts.insert(0, Part { skinning: Skinning::DualQuaternion, ..body });
    Ok(sculptor.parts)
}

fn capsule(from: Vec3, to: Vec3, radii: [f32; 2]) -> BodyShape {
    let turn = math::arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    (Shape::Capsule { length: from.distance(to), radii }, Affine3A::from_rotation_translation(turn, from.midpoint(to)))
}

fn ellipsoid(center: Vec3, radii: Vec3) -> BodyShape {
    (Shape::Ellipsoid { radii }, Affine3A::from_translation(center))
}

impl Sculptor<'_> {
    fn joint(&self, name: &str) -> JointId {
        self.skeleton.joints().position(|joint| joint.name == name).unwrap_or_default()
    }

    fn place(&self, name: &str) -> Vec3 {
        self.skeleton.position(self.skeleton.rest(), self.joint(name))
    }

    fn melt(&mut self, joint: &str, (shape, placement): BodyShape, material: u16) {
        let joint = self.joint(joint);
        let blend = 0.4 * self.measures.radii.forearm;
        self.blobs.push(Blob { shape, placement, joint, combine: Combine::Add, blend, material });
    }

    fn attach(&mut self, name: &str, joint: &str, (shape, placement): BodyShape, color: Color) {
        let mut mesh = shape.mesh(Material::colored(color), if joint == "head" { 32 } else { 16 });
        mesh.transform(&(Affine3A::from_translation(-self.place(joint)) * placement));
        self.parts.push(Part::new(name, Arc::new(mesh), Binding::Rigid(self.joint(joint))));
    }

    fn trunk(&mut self) {
        let Measures { pelvis, neck, chin, crown, arms, legs, ref radii, .. } = *self.measures;
        let height = pelvis.distance(neck);
        let hips = legs[0][0].distance(legs[1][0]) / 2.0 + 0.9 * radii.thigh;
        let shoulders = 0.45 * arms[0][0].distance(arms[1][0]);
        let depth = 0.7 * hips.min(shoulders);
        for (joint, along, width, material) in [
            ("pelvis", 0.08, hips, TROUSERS),
            ("spine", 0.4, 0.9 * hips.min(shoulders), SHIRT),
            ("chest", 0.7, shoulders, SHIRT),
        ] {
            self.melt(joint, ellipsoid(pelvis.lerp(neck, along), Vec3::new(width, 0.32 * height, depth)), material);
        }
        self.melt("neck", capsule(neck, chin, [radii.neck; 2]), SKIN);
        let center = chin.midpoint(crown);
        let half = chin.distance(crown) / 2.0;
        self.attach("head", "head", ellipsoid(center, Vec3::new(0.92, 1.0, 0.92) * half), COLORS[usize::from(SKIN)]);
        for (suffix, x) in SIDES.into_iter().zip([0.33, -0.33]) {
            let eye = ellipsoid(center + Vec3::new(x, -0.1, 0.82) * half, Vec3::new(0.08, 0.14, 0.06) * half);
            self.attach(&format!("eye{suffix}"), "head", eye, DARK);
        }
    }

    fn arm(&mut self, side: usize) {
        let measures = self.measures;
        let suffix = SIDES[side];
        let ([shoulder, elbow, wrist], radii) = (measures.arms[side], &measures.radii);
        let joined = (radii.upper_arm + radii.forearm) / 2.0;
        self.melt(&format!("shoulder{suffix}"), capsule(shoulder, elbow, [radii.upper_arm, joined]), SHIRT);
        self.melt(&format!("elbow{suffix}"), capsule(elbow, wrist, [radii.forearm, 0.85 * radii.forearm]), SKIN);
        let along = measures.hand_direction(side);
        let size = Vec3::new(
            radii.palm.max(2.2 * radii.finger),
            measures.palm,
            3.0 * measures.finger_spacing() + 2.0 * radii.finger,
        );
        let at =
            Affine3A::from_rotation_translation(math::arc(Vec3::NEG_Y, along), wrist + along * measures.palm / 2.0);
        self.melt(&format!("wrist{suffix}"), (Shape::Box { size, round: 0.48 * size.min_element() }, at), SKIN);
        for finger in FINGERS {
            for (segment, length) in measures.finger.iter().enumerate() {
                let joint = format!("{finger}{}{suffix}", segment + 1);
                // The finger's length includes its round tip.
                let tip = if segment + 1 == measures.finger.len() { radii.finger.min(0.9 * length) } else { 0.0 };
                let root = if segment == 0 { radii.finger } else { 0.0 };
                let from = self.place(&joint);
                let shape = capsule(from - along * root, from + along * (length - tip), [radii.finger; 2]);
                self.attach(&format!("{finger}{suffix}"), &joint, shape, COLORS[usize::from(SKIN)]);
            }
        }
    }

    /// The shoe stands on the sole line rather than around it, and the shin ends inside the shoe.
    fn leg(&mut self, side: usize) {
        let ([hip, knee, ankle, toe], radii, suffix) = (self.measures.legs[side], &self.measures.radii, SIDES[side]);
        let sole = ankle.y.min(toe.y);
        let thickness = 1.8 * radii.shin;
        let joined = (radii.thigh + radii.shin) / 2.0;
        self.melt(&format!("hip{suffix}"), capsule(hip, knee, [radii.thigh, joined]), TROUSERS);
        let cuff = ankle.move_towards(knee, (sole + thickness - ankle.y).max(0.0));
        self.melt(&format!("knee{suffix}"), capsule(knee, cuff, [joined, 0.85 * radii.shin]), TROUSERS);
        let along = (toe - ankle).with_y(0.0).normalize_or(Vec3::Z);
        let heel = (ankle - along * radii.shin).with_y(sole);
        let toe = toe.with_y(sole);
        let size = Vec3::new(2.2 * radii.shin, thickness, heel.distance(toe));
        let at = Affine3A::from_rotation_translation(
            math::frame(Vec3::Y, Vec3::Y.cross(along)),
            heel.midpoint(toe) + Vec3::Y * thickness / 2.0,
        );
        let shoe = (Shape::Box { size, round: 0.35 * size.min_element() }, at);
        self.attach(&format!("shoe{suffix}"), &format!("ankle{suffix}"), shoe, DARK);
    }
}
