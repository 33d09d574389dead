//! Makes a puppet of one flat picture.
//!
//! `joints` finds a humanoid in it, and `anatomy` measures its limbs. The picture is then parted into `regions`, which
//! become `layers` with what they covered filled in, and `skinning` binds those. From there it is any other drawing.

mod anatomy;
mod found;
mod fragments;
mod joints;
mod layers;
mod pixel_art;
mod reduced;
mod regions;
mod skinning;

use glam::Vec2;

use super::spec::{Attachment, Dome, GivenJoint, LayerSettings, LayerSpec, PictureRig, PuppetSpec};
use crate::art::{ArtLayer, Artwork, LayerContent, Raster};
use crate::base::{Error, Notes, Reference, Result, bail};
use crate::rig::{FOUND_ROLES, Joint, PerJoint, SIDES, Transform};
use anatomy::{Anatomy, Region};
use found::GivenJoints;
pub use joints::find_face;
use joints::{FoundJoints, find_joints};
use layers::LayerPainter;
use reduced::ReducedPicture;
use regions::find_regions;
use skinning::{CHEST_HEIGHT, TrunkSkin, arm_attachment};

/// The joint on which a picture with no limbs rocks, hops and squashes. Stock emotes have keys for it.
const WHOLE_BODY: &str = "whole_body";
/// How far the middle of a face bulges, as a share of its half width.
const DOME_HEIGHT: f32 = 0.42;

/// A picture as layers, with the joints and settings that make a puppet of them.
pub struct RiggedPicture {
    pub artwork: Artwork,
    pub spec: PuppetSpec,
}

/// `artwork` has one still layer. Of `spec`, its height, origin, crispness and given joints are used.
pub fn rig_picture(artwork: &Artwork, spec: &PuppetSpec, notes: &Notes) -> Result<RiggedPicture> {
    let given = &given_joints(artwork, spec)?;
    let Some(raster) = artwork.only_picture() else { bail!("the picture is empty") };
    let pixel_size = pixel_art::pixel_size(raster).filter(|_| spec.crisp != Some(false));
    let to_pixels = |point: Vec2| (point - raster.corner) * raster.density;
    let found = find_joints(&raster.image, &given.map(|point| point.map(to_pixels)))
        .map(|found| found.on_canvas(raster, given));
    let mut rigged = RiggedPicture {
        artwork: Artwork { layers: Vec::new(), ..artwork.clone() },
        spec: PuppetSpec {
            crisp: spec.crisp.or(pixel_size.map(|_| true)),
            ..PuppetSpec::plain(spec.height, spec.origin)
        },
    };

    let mut rig =
        PictureRig { pixel_size: pixel_size.map(|size| size as f32 / raster.density), ..PictureRig::default() };
    match found {
        Some(found) => {
            found.check()?;
            let anatomy = rigged.add_humanoid(raster, &found, pixel_size);
            rig.crotch = rigged.spec.joints.last_key();
            rig.leg_suppleness = anatomy.leg_suppleness();
            rig.leg_spread = anatomy.leg_spread();
            rig.unsure.clone_from(&found.unsure);
            rig.head_center = found.head_center;
            rig.head_radius = found.head_radii.x;
            note_doubts(&found, &anatomy, notes);
        }
        None => {
            rigged.add_whole_body(raster);
            rig.head_center = raster.drawn[0].midpoint(raster.drawn[1]);
            rig.head_radius = (raster.drawn[1] - raster.drawn[0]).x / 2.0;
        }
    }
    rigged.spec.picture = Some(rig);
    Ok(rigged)
}

fn given_joints(artwork: &Artwork, spec: &PuppetSpec) -> Result<GivenJoints> {
    let mut given = GivenJoints::default();
    for GivenJoint { role, pivot } in &spec.given {
        // A hidden joint may be a little outside.
        if (pivot / artwork.size - 0.5).abs().max_element() > 1.0 {
            let [width, height] = artwork.size.to_array();
            let message = format!("{} is far outside the picture, which is {width} by {height} pixels", role.name);
            return Err(Error::new(message).at(&role.origin));
        }
        given[role.position("joint", FOUND_ROLES.into_iter())?] = Some(*pivot);
    }
    Ok(given)
}

fn note_doubts(found: &FoundJoints, anatomy: &Anatomy, notes: &Notes) {
    if found.unsure.is_empty() {
        return;
    }
    let outcome = match anatomy.cut_arms().count() {
        0 => ", so both arms stay as they are drawn",
        1 => ", so one arm stays as it is drawn",
        _ => "",
    };
    notes.add(format_args!(
        "these joints are a guess{outcome}: {}; `limber rig FILE -o joints.png` shows them, \
         and `limber rig FILE -o main.lua` writes a script in which to correct them",
        found.unsure.join(", ")
    ));
}

impl RiggedPicture {
    fn add_joint(&mut self, name: &str, parent: &str, pivot: Vec2) {
        let joints: &mut PerJoint<Joint> = &mut self.spec.joints;
        let parent = joints.position(|joint| joint.name == parent);
        joints.push(Joint::new(name, parent, Transform::IDENTITY));
        self.spec.pivots.push(pivot);
    }

    fn add_layer(&mut self, name: &str, raster: Raster, attachment: Attachment, dome: Option<Dome>) {
        self.artwork.layers.push(ArtLayer::new(name, LayerContent::Picture(Some(raster))));
        let settings = LayerSettings { attachment: Some(attachment), dome, ..LayerSettings::default() };
        self.spec.layers.push(LayerSpec {
            layer: Reference::to(name),
            settings,
            clip: None,
            swaps: Vec::new(),
            at: None,
        });
    }

    fn add_whole_body(&mut self, raster: &Raster) {
        let [low, high] = raster.drawn;
        let center = low.midpoint(high);
        let floor = *self.spec.origin.get_or_insert(center.with_y(high.y));
        self.add_joint("root", "", floor);
        self.add_joint(WHOLE_BODY, "root", center.with_y(high.y));
        self.add_joint("head", WHOLE_BODY, center);
        let dome = face_dome(center, (high - low) / 2.0);
        self.add_layer("body", raster.clone(), Attachment::Joint(Reference::to("head")), Some(dome));
    }

    fn add_humanoid(&mut self, raster: &Raster, found: &FoundJoints, pixel_size: Option<i32>) -> Anatomy {
        let floor = *self.spec.origin.get_or_insert(found.pelvis().with_y(raster.drawn[1].y));
        self.add_joint("root", "", floor);
        self.add_joint("pelvis", "root", found.pelvis());
        self.add_joint("chest", "pelvis", found.pelvis().lerp(found.neck(), CHEST_HEIGHT));
        self.add_joint("neck", "chest", found.neck());
        self.add_joint("head", "neck", found.head());
        for (side, suffix) in SIDES.into_iter().enumerate() {
            let arm = ("chest", ["shoulder", "elbow", "wrist"], found.arms()[side]);
            let leg = ("pelvis", ["hip", "knee", "ankle"], found.legs()[side]);
            for (trunk, roles, pivots) in [arm, leg] {
                let mut parent = trunk.to_owned();
                for (role, pivot) in roles.into_iter().zip(pivots) {
                    let name = format!("{role}{suffix}");
                    self.add_joint(&name, &parent, pivot);
                    parent = name;
                }
            }
        }

        let picture = &ReducedPicture::new(raster, pixel_size);
        let measured = Anatomy::new(picture, found);
        let anatomy = &measured;
        self.add_joint("crotch", "pelvis", picture.lattice.to_canvas(anatomy.crotch_point()));
        let painter = LayerPainter { picture, anatomy, regions: &find_regions(picture, anatomy) };
        let paints = Region::ALL.map(|(_, region)| painter.paint(region));
        let layers = Region::ALL.iter().map(|layer| layer.1).zip(&paints);
        let of_trunk: Vec<_> = layers.filter(|(region, _)| !region.is_arm()).collect();
        let trunk = TrunkSkin::new(picture, anatomy, &of_trunk);
        // Parallax would drop whole rows from a face of a few pixels.
        let dome = pixel_size.is_none().then(|| face_dome(found.head_center, found.head_radii));
        let cut = |((name, region), paints)| {
            let layer = painter.raster(raster, paints)?;
            let attachment = match region {
                Region::Arm(side) => arm_attachment(&layer, picture.lattice, &anatomy.arms[side], side),
                _ => trunk.attachment(region),
            };
            Some((name, region, layer, attachment))
        };
        let layers: Vec<_> = Region::ALL.into_iter().zip(&paints).filter_map(cut).collect();
        for (name, region, _, attachment) in &layers {
            if let Region::Arm(side) = *region
                && let Some(line) = painter.paint_arm_line(side).and_then(|paints| painter.raster(raster, &paints))
            {
                self.add_layer(&format!("{name}_line"), line, attachment.clone(), None);
            }
        }
        for (name, region, layer, attachment) in layers {
            self.add_layer(name, layer, attachment, dome.filter(|_| !region.is_arm()));
        }
        measured
    }
}

fn face_dome(center: Vec2, radii: Vec2) -> Dome {
    let radii = radii.max(Vec2::splat(1e-3));
    Dome { center, radii: 1.05 * radii, height: DOME_HEIGHT * radii.min_element() }
}
