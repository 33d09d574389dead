//! Binds the layers of a cut picture to its joints.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::anatomy::{Anatomy, DrawnLimb, Region};
use super::layers::Paint;
use super::reduced::ReducedPicture;

use crate::art::Raster;
use crate::art::grid::{Grid, Mask, cell_at, center_of};
use crate::base::Reference;
use crate::base::math::Segment;
use crate::figure::drawing::spec::Attachment;
use crate::figure::drawing::weights::{Lattice, Skin, WeightField, over_tree};
use crate::rig::SIDES;

/// The bones of the trunk's skin. Each leg's three follow one another.
const TRUNK: [&str; 10] =
    ["pelvis", "chest", "head", "hip_L", "knee_L", "ankle_L", "hip_R", "knee_R", "ankle_R", "crotch"];
const PELVIS: usize = 0;
const CHEST: usize = 1;
const HEAD: usize = 2;
const LEGS: [usize; 2] = [3, 6];
const CROTCH: usize = 9;
/// The share of the way from the pelvis to the neck at which the chest turns.
pub const CHEST_HEIGHT: f32 = 0.45;
/// What is further than this share of the head's height from the body is rigid with the head.
const NECK_ROOM: f32 = 0.12;

/// The head, the body and the legs bend as one skin, which is slit between the legs.
pub struct TrunkSkin {
    lattice: Lattice,
    field: WeightField,
    shape: Mask,
    legs: [Mask; 2],
}

impl TrunkSkin {
    /// `layers` are those of all regions but the arms.
    pub fn new(picture: &ReducedPicture, anatomy: &Anatomy, layers: &[(Region, &Grid<Paint>)]) -> Self {
        let fine = picture.lattice;
        let lattice = Lattice::over([Vec2::ZERO, fine.size.as_vec2()].map(|corner| fine.to_canvas(corner)));
        let coarse = |mask: &Mask| {
            let by_points = lattice.mask(picture.points(mask));
            // Pixel art has fewer cells than the lattice.
            let under = |cell: IVec2| cell_at(fine.to_grid(lattice.to_canvas(center_of(cell))));
            Mask::from_fn(lattice.size, |cell| by_points[cell] || mask.has(under(cell)))
        };
        let owned = |is_wanted: &dyn Fn(Region) -> bool| {
            picture.mask(|cell| layers.iter().any(|(region, paints)| is_wanted(*region) && paints[cell] == Paint::Own))
        };
        let shape = coarse(&picture.mask(|cell| layers.iter().any(|(_, paints)| paints[cell] != Paint::Clear)));
        let [left, right] = [0, 1].map(|side| coarse(&owned(&|region| region == Region::Leg(side))));
        let legs = [left.clone(), Mask::from_fn(lattice.size, |cell| right[cell] && !left[cell])];
        // A cell that both legs are in belongs to neither.
        let shape = Mask::from_fn(lattice.size, |cell| shape[cell] && !(left[cell] && right[cell]));

        let mut skin = Skin::new(lattice, shape.clone());
        let line = |from: Vec2, to: Vec2| Segment { from: fine.to_canvas(from), to: fine.to_canvas(to) };
        let chest = anatomy.pelvis.lerp(anatomy.neck, CHEST_HEIGHT);
        for (side, leg) in anatomy.legs.iter().enumerate().take(if anatomy.has_legs_as_one { 1 } else { 2 }) {
            for (link, bone) in leg.bones().into_iter().enumerate() {
                skin.give_line(LEGS[side] + link, line(bone.from, bone.to));
            }
            let is_foot = |point: Vec2| {
                let is_below = (fine.to_grid(point) - leg.joints[2]).y > 0.3 * leg.radii[1];
                is_below && legs[side].has(cell_at(lattice.to_grid(point)))
            };
            skin.give(LEGS[side] + 2, is_foot);
            skin.give_line(PELVIS, line(leg.joints[0], chest));
        }
        skin.give_line(PELVIS, line(anatomy.pelvis, chest));
        skin.give_line(CHEST, line(chest, anatomy.neck));
        // Lower down, it is the shins that the cloth between the legs goes with.
        if anatomy.crotch < 0.5 {
            let point = anatomy.crotch_point();
            skin.give_line(CROTCH, line(point.lerp(anatomy.pelvis, 0.2), point));
        }

        let head = owned(&|region| region == Region::Head);
        let from_body = owned(&|region| region != Region::Head).distances();
        skin.give(if anatomy.is_headless() { CHEST } else { HEAD }, |point| {
            let cell = cell_at(fine.to_grid(point));
            let is_far = from_body.get(cell).is_some_and(|&distance| distance > 2.0 * NECK_ROOM * anatomy.head_radii.y);
            anatomy.head_distance(center_of(cell)) < 0.9 || head.has(cell) && is_far
        });
        for (_, arm) in anatomy.cut_arms() {
            let reach = arm.radii[0].max(lattice.spacing / fine.spacing);
            let is_in_head = |point: Vec2| head.has(cell_at(point));
            skin.give(CHEST, |point| {
                fine.to_grid(point).distance(arm.joints[0]) < reach && !is_in_head(fine.to_grid(point))
            });
        }
        let are_joined = |a: IVec2, b: IVec2| !(legs[0][a] && legs[1][b] || legs[1][a] && legs[0][b]);
        Self { lattice, field: skin.weights(TRUNK.len(), are_joined), shape, legs }
    }

    pub fn attachment(&self, region: Region) -> Attachment {
        let is_other_leg = |cell: IVec2| matches!(region, Region::Leg(side) if self.legs[1 - side][cell]);
        let cells = Mask::from_fn(self.lattice.size, |cell| self.shape[cell] && !is_other_leg(cell));
        Attachment::Weighted {
            joints: TRUNK.map(Reference::to).to_vec(),
            field: Arc::new(self.field.spread_from(&cells)),
            limb_end: match region {
                Region::Leg(side) => Some(Reference::to(TRUNK[LEGS[side] + 2])),
                _ => None,
            },
        }
    }
}

pub fn arm_attachment(raster: &Raster, lattice: Lattice, arm: &DrawnLimb, side: usize) -> Attachment {
    let joints = ["shoulder", "elbow", "wrist"].map(|role| Reference::to(&format!("{role}{}", SIDES[side])));
    let tree = [0, 1, 2].map(|link: usize| (lattice.to_canvas(arm.joints[link]), link.checked_sub(1)));
    Attachment::Weighted {
        limb_end: Some(joints[2].clone()),
        joints: joints.to_vec(),
        field: Arc::new(over_tree(raster, &tree)),
    }
}
