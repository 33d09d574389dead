//! Makes the parts of a figure from shapes, skins and meshes.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use typed_index_collections::ti_vec;

use super::Figure;
use super::builder::FigureBuilder;
use super::piece::{MaterialSpec, MeshSpec, MorphSpec, Piece, PieceKind, ShapeEnd, ShapeSpec};
use crate::base::{Color, Error, Result, bail, limits, math};
use crate::mesh::{
    Alpha, Binding, Blob, Combine, Material, Mesh, Morph, Part, Shape, Skinning, Texture, joint_vertices,
    smooth_normals,
};
use crate::rig::{Joint, JointId, Rig, Skeleton, Transform};
use crate::sim::Solid;

/// Segments in a circle for the smallest shape, and for one as large as its figure.
const LEAST_SEGMENTS: f32 = 20.0;
const MOST_SEGMENTS: f32 = 64.0;
/// The width of a fillet by default, as a share of the shape's thickness.
const USUAL_BLEND: f32 = 0.6;

/// A piece with the joint that it is on, unless it names another.
pub struct PieceOnJoint {
    pub joint: JointId,
    pub piece: Rc<Piece>,
}

impl Figure {
    /// A figure of one joint.
    pub fn prop(pieces: &[Rc<Piece>]) -> Result<Self> {
        let skeleton = Skeleton::new(ti_vec![Joint::new("root", None, Transform::IDENTITY)])?;
        let mut builder = FigureBuilder::new(skeleton, &ti_vec![Transform::IDENTITY]);
        for piece in pieces {
            builder.add_piece(piece, JointId::FIRST)?;
        }
        let solid = |piece: &Rc<Piece>| match &piece.kind {
            PieceKind::Shape(shape) => builder.place_shape(shape, JointId::FIRST).ok(),
            _ => None,
        };
        let shapes = pieces.iter().map(solid).collect();
        let vertices = joint_vertices(&builder.parts, &builder.skeleton);
        Ok(Self { shapes, ..Self::new(Rig::new(builder.skeleton, builder.rig, &vertices)?, builder.parts) })
    }
}

impl FigureBuilder {
    /// Adds the part that a piece makes on `joint`, or on the joint that it names.
    pub fn add_piece(&mut self, piece: &Piece, joint: JointId) -> Result<()> {
        let part = self.part_of(piece, joint).map_err(|error| error.at(&piece.origin))?;
        self.vertex_count += part.mesh.positions.len() * (1 + part.mesh.morphs.len());
        limits::check(self.vertex_count, limits::VERTICES, "vertices in a figure")?;
        self.parts.push(part);
        Ok(())
    }

    /// Adds one skin that is melted from shapes on many joints.
    pub fn add_melted(&mut self, pieces: &[PieceOnJoint], blend: Option<f32>) -> Result<()> {
        let mesh = self.melted(pieces, &MaterialSpec::default(), blend, None)?;
        let part = Part::new("skin", Arc::new(mesh), Binding::whole_skeleton(&self.bind));
        self.parts.push(Part { skinning: Skinning::DualQuaternion, ..part });
        Ok(())
    }

    fn joint_of(&self, piece: &Piece, usual: JointId) -> Result<JointId> {
        piece.joint.as_ref().map_or(Ok(usual), |name| self.joint(name))
    }

    fn part_of(&mut self, piece: &Piece, joint: JointId) -> Result<Part> {
        let joint = self.joint_of(piece, joint)?;
        let (mut mesh, skinning) = match &piece.kind {
            PieceKind::Shape(shape) => (self.shape_mesh(shape, &piece.material, joint)?, Skinning::Linear),
            PieceKind::Skin(skin) => {
                let pieces: Vec<_> =
                    skin.pieces.iter().map(|piece| PieceOnJoint { joint, piece: piece.clone() }).collect();
                (self.melted(&pieces, &piece.material, skin.blend, skin.detail)?, skin.skinning)
            }
            PieceKind::Mesh(spec) => (self.given_mesh(spec, &piece.material)?, spec.skinning),
        };
        for morph in &piece.morphs {
            mesh.morphs.push(build_morph(morph, &mesh)?);
        }
        let (binding, usual_name) = if mesh.weights.is_empty() {
            (Binding::Rigid(joint), self.skeleton.name(joint))
        } else {
            (Binding::whole_skeleton(&self.bind), "skin")
        };
        let part = Part::new(piece.name.as_deref().unwrap_or(usual_name), Arc::new(mesh), binding);
        Ok(Part { dials: piece.morphs.iter().map(|morph| self.dial(&morph.name)).collect(), skinning, ..part })
    }

    /// The shape with its length settled, in the space of its joint.
    fn place_shape(&self, spec: &ShapeSpec, joint: JointId) -> Result<Solid> {
        let own = Affine3A::from_rotation_translation(spec.rotation, spec.at);
        let Some(span) = &spec.span else { return Ok(Solid { shape: spec.shape, place: own }) };
        let of_joint =
            |other: JointId| self.bind[joint].inverse().transform_point3(self.bind[other].translation.into());
        let point = |end: &ShapeEnd| match end {
            ShapeEnd::Point(point) => Ok(*point),
            ShapeEnd::Joint(name) => self.joint(name).map(of_joint),
        };
        let to = match (&span.to, self.skeleton.children(joint).first()) {
            (Some(to), _) => point(to)?,
            (None, Some(&child)) => of_joint(child),
            (None, None) => bail!(
                "there is no bone at '{}' for it to run along; give it a length, or a point to run to",
                self.skeleton.name(joint)
            ),
        };
        let from = point(&span.from)?;
        let along = (to - from).try_normalize().ok_or_else(|| Error::new("its two ends are at one point"))?;
        let mut shape = spec.shape;
        if let Shape::Capsule { length, .. } | Shape::Cylinder { length, .. } = &mut shape {
            *length = from.distance(to);
        }
        let place = own * Affine3A::from_rotation_translation(math::arc(Vec3::Y, along), from.midpoint(to));
        Ok(Solid { shape, place })
    }

    fn shape_mesh(&self, spec: &ShapeSpec, material: &MaterialSpec, joint: JointId) -> Result<Mesh> {
        if spec.combine != Combine::Add || spec.blend.is_some() {
            bail!("carve, paint and blend are for the shapes of a skin");
        }
        let Solid { shape, place } = self.place_shape(spec, joint)?;
        // A polygon strays from its circle by radius / segments², so segments grow as the root of the size.
        let share = (4.0 * shape.bounds().max.x / self.size).min(1.0).sqrt();
        let segments = spec.sides.unwrap_or(math::lerp(LEAST_SEGMENTS, MOST_SEGMENTS, share) as usize / 4 * 4);
        let mut mesh = shape.mesh(material.material(&MaterialSpec::default()), segments);
        mesh.transform(&place);
        Ok(mesh)
    }

    fn melted(
        &self,
        pieces: &[PieceOnJoint],
        fallback: &MaterialSpec,
        blend: Option<f32>,
        detail: Option<f32>,
    ) -> Result<Mesh> {
        let mut blobs = Vec::new();
        let mut materials: Vec<MaterialSpec> = Vec::new();
        for PieceOnJoint { joint, piece } in pieces {
            let material = materials.iter().position(|known| *known == piece.material).unwrap_or_else(|| {
                materials.push(piece.material);
                materials.len() - 1
            });
            blobs.push(self.blob(piece, *joint, blend, material).map_err(|error| error.at(&piece.origin))?);
        }
        let materials = materials.iter().map(|own| own.material(fallback)).collect();
        let Some(first) = pieces.first() else { bail!("a skin needs at least one shape") };
        first.piece.skins.melt(blobs, materials, detail, &self.skeleton)
    }

    fn blob(&self, piece: &Piece, joint: JointId, blend: Option<f32>, material: usize) -> Result<Blob> {
        let (PieceKind::Shape(spec), []) = (&piece.kind, &piece.morphs[..]) else {
            bail!("only plain shapes melt into a skin; morphs go on the skin itself");
        };
        let joint = self.joint_of(piece, joint)?;
        let Solid { shape, place } = self.place_shape(spec, joint)?;
        Ok(Blob {
            shape,
            placement: self.bind[joint] * place,
            joint,
            combine: spec.combine,
            blend: spec.blend.or(blend).unwrap_or(USUAL_BLEND * shape.thickness()),
            material: material as u16,
        })
    }

    fn given_mesh(&self, spec: &MeshSpec, given: &MaterialSpec) -> Result<Mesh> {
        let mut mesh = spec.mesh.clone();
        let own = &spec.mesh.materials[0];
        let mut material = given.material(&MaterialSpec::default());
        if given.color.is_none() && (own.texture.is_some() || !mesh.colors.is_empty()) {
            material.color = Color::WHITE;
        }
        let has_holes = |texture: &Arc<Texture>| texture.premultiplied().pixels.iter().any(|pixel| pixel[3] < 255);
        if own.texture.as_ref().is_some_and(has_holes) || mesh.colors.iter().any(|color| color.w < 1.0) {
            material.alpha = Alpha::Blend;
        }
        mesh.materials[0] = Material { texture: own.texture.clone(), double_sided: own.double_sided, ..material };
        for influences in &spec.weights {
            let influences: Result<Vec<_>> =
                influences.iter().map(|(name, weight)| Ok((usize::from(self.joint(name)?) as u32, *weight))).collect();
            mesh.weights.push(&influences.map_err(|error| error.at(&spec.weights_origin))?);
        }
        Ok(mesh)
    }
}

fn build_morph(spec: &MorphSpec, mesh: &Mesh) -> Result<Morph> {
    let moved = (spec.target)(&mesh.positions)?;
    let change = |from: &[Vec3], to: &[Vec3]| from.iter().zip(to).map(|(from, to)| to - from).collect();
    let is_lit = !mesh.normals.is_empty() && mesh.materials.iter().any(|material| !material.unlit);
    let normals = if is_lit {
        change(&smooth_normals(&mesh.positions, &mesh.triangles), &smooth_normals(&moved, &mesh.triangles))
    } else {
        Vec::new()
    };
    Ok(Morph { positions: change(&mesh.positions, &moved), normals, mode: spec.mode })
}
