//! Cuts a layer's picture out as a mesh, gives that its depth and warps, and binds it.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::armature::Armature;
use super::spec::{Attachment, Warp};
use super::tree::LayerTree;
use super::warp::WarpField;
use super::weights::{WeightField, over_tree};
use crate::art::Raster;
use crate::base::{Color, Image, Result};
use crate::mesh::{Binding, Mesh, Morph, MorphMode, Part, Skinning, Texture};
use crate::rig::{Dial, DialId, JointId, LimbJoints, PerDial};

/// Cells along the longer side of a layer: as usual, when it is weighted inside its shape, when pins warp it, and for each
/// of many frames.
const CELLS: usize = 24;
const WEIGHTED_CELLS: usize = 48;
const WARPED_CELLS: usize = 40;
const FRAME_CELLS: usize = 8;
/// The span of a layer that is not cut in two.
const WHOLE: [f32; 2] = [f32::MIN, f32::MAX];

/// From the canvas, whose y is down, to figure space.
#[derive(Clone, Copy)]
pub struct CanvasMap {
    pub origin: Vec2,
    /// Meters to a unit of the canvas.
    pub scale: f32,
}

impl CanvasMap {
    pub fn place(&self, point: Vec2) -> Vec3 {
        self.offset(point - self.origin)
    }

    /// The inverse of [`Self::place`].
    pub fn canvas_point(&self, place: Vec3) -> Vec2 {
        self.origin + place.truncate() / Vec2::new(self.scale, -self.scale)
    }

    fn offset(&self, offset: Vec2) -> Vec3 {
        (offset * Vec2::new(self.scale, -self.scale)).extend(0.0)
    }
}

pub struct Cutter<'a> {
    pub tree: &'a LayerTree,
    pub map: CanvasMap,
    pub crisp: bool,
    pub armature: Armature,
    pub dials: PerDial<Dial>,

    /// By their pictures, since one mask may be cut for each of many layers.
    pub textures: FxHashMap<*const Image, Arc<Texture>>,
}

/// A part of a layer, with the limb whose far half it is, if any.
pub struct Cutout {
    pub part: Part,
    pub far_half_of: Option<LimbJoints>,
}

impl Cutter<'_> {
    pub fn dial(&mut self, name: &str) -> DialId {
        let known = self.dials.position(|dial| dial.name == name);
        known.unwrap_or_else(|| self.dials.push_and_get_key(Dial { name: name.to_owned(), rest: 0.0 }))
    }

    /// A picture as parts that move as a layer does. A pair of limbs is cut in two, and a limb at its middle joint.
    pub fn cut(&mut self, raster: &Raster, node: usize, color: Color) -> Result<Vec<Cutout>> {
        let texture =
            self.textures.entry(Arc::as_ptr(&raster.image)).or_insert_with(|| Arc::new(raster.texture(self.crisp)));
        let texture = texture.clone();
        let attachment = self.armature.attachment(self.tree, node);
        let pieces = match &attachment {
            Attachment::Joint(joint) => vec![(std::slice::from_ref(joint), WHOLE)],
            Attachment::Bend(joints) | Attachment::Weighted { joints, .. } => vec![(&joints[..], WHOLE)],
            Attachment::BendPair([right, left], x) => vec![(&right[..], [*x, f32::MAX]), (&left[..], [f32::MIN, *x])],
        };
        let mut cutouts = Vec::new();
        for (names, span) in pieces {
            let joints: Vec<JointId> = names.iter().map(|name| self.armature.joint(name)).collect::<Result<_>>()?;
            let (field, tip) = match &attachment {
                Attachment::Weighted { field, limb_end, .. } => {
                    (Some(field.clone()), limb_end.as_ref().map(|end| self.armature.joint(end)).transpose()?)
                }
                _ => match self.weights_over_branches(raster, &joints) {
                    Some(field) => (Some(Arc::new(field)), None),
                    None => (None, joints.last().copied()),
                },
            };
            let (mut mesh, dials) = self.mesh(raster, texture.clone(), node, span, field.is_some());
            mesh.materials[0].color = color;
            let binding = self.bind(&mut mesh, node, &joints, field.as_deref());
            // Turning about a joint, rather than cutting its corner, is what keeps a limb's thickness.
            let skinning = if field.is_some() { Skinning::DualQuaternion } else { Skinning::Linear };
            let halves = match tip.and_then(|tip| self.armature.limb_ending_in(tip)) {
                Some(limb) if joints[0] == limb.upper => {
                    let [near, far] = mesh.split_after_first_link();
                    vec![(near, None), (far, Some(limb))]
                }
                limb => vec![(mesh, limb)],
            };
            for (mesh, far_half_of) in halves.into_iter().filter(|(mesh, _)| !mesh.triangles.is_empty()) {
                let own = &self.tree.nodes[node];
                let part = Part::new(own.alias.as_ref().unwrap_or(&own.name), Arc::new(mesh), binding.clone());
                cutouts.push(Cutout { part: Part { dials: dials.clone(), skinning, ..part }, far_half_of });
            }
        }
        Ok(cutouts)
    }

    /// Nothing for joints that form one chain.
    fn weights_over_branches(&self, raster: &Raster, joints: &[JointId]) -> Option<WeightField> {
        let parents = self.armature.branching(joints)?;
        let pivots = joints.iter().map(|&joint| self.map.canvas_point(self.armature.pivot(joint)));
        Some(over_tree(raster, &Vec::from_iter(pivots.zip(parents))))
    }

    fn bind(&mut self, mesh: &mut Mesh, node: usize, joints: &[JointId], field: Option<&WeightField>) -> Binding {
        match (field, joints) {
            (Some(field), _) => {
                for &position in &mesh.positions {
                    mesh.weights.push(&field.at(self.map.canvas_point(position)));
                }
                self.armature.skin(joints)
            }
            (None, &[joint]) => self.armature.fix(joint, self.tree.inherited(node, |settings| settings.stretch), mesh),
            (None, _) => self.armature.bend(joints, mesh),
        }
    }

    /// What a picture has between two x's of the canvas, in figure space; with the dial of each of its morphs.
    fn mesh(
        &mut self,
        raster: &Raster,
        texture: Arc<Texture>,
        node: usize,
        span: [f32; 2],
        is_weighted: bool,
    ) -> (Mesh, Vec<DialId>) {
        let tree = self.tree;
        let warps: Vec<&Warp> = tree.leaders(node).flat_map(|leader| &tree.nodes[leader].settings.warps).collect();
        let cells = match tree.nodes[node].pictures.len() {
            _ if is_weighted => WEIGHTED_CELLS,
            _ if !warps.is_empty() => WARPED_CELLS,
            0..=CELLS => CELLS,
            _ => FRAME_CELLS,
        };
        let mut mesh = Mesh::cutout(texture, cells, span.map(|x| (x - raster.corner.x) * raster.density));
        let points: Vec<Vec2> =
            mesh.positions.iter().map(|pixel| raster.corner + pixel.truncate() / raster.density).collect();

        let depth = tree.inherited(node, |settings| settings.depth).unwrap_or(0.0);
        let dome = tree.inherited(node, |settings| settings.dome);
        let depth_at = |point: Vec2| self.map.scale * (depth + dome.map_or(0.0, |dome| dome.depth_at(point)));
        mesh.positions = points.iter().map(|&point| self.map.place(point).with_z(depth_at(point))).collect();
        for warp in &warps {
            let field = WarpField::new(warp);
            let positions = points.iter().map(|&point| self.map.offset(field.displacement(point))).collect();
            mesh.morphs.push(Morph { positions, normals: Vec::new(), mode: MorphMode::Add });
        }
        (mesh, warps.iter().map(|warp| self.dial(&warp.dial)).collect())
    }
}

/// Whether two layers are deformed alike, so that one mask can follow both.
pub fn move_alike(tree: &LayerTree, armature: &Armature, nodes: [usize; 2]) -> bool {
    let movement = |node: usize| {
        let warped: Vec<usize> =
            tree.leaders(node).filter(|&leader| !tree.nodes[leader].settings.warps.is_empty()).collect();
        let depth = tree.inherited(node, |settings| settings.depth);
        (armature.attachment(tree, node), depth, tree.inherited(node, |settings| settings.dome), warped)
    };
    movement(nodes[0]) == movement(nodes[1])
}
