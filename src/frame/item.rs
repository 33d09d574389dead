//! The things that a frame draws: meshes and lines.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};

use super::group::Group;
use crate::base::Color;
use crate::mesh::{Mesh, Vertices};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Solid,
    /// A layer of the drawing at this point. The layers of one drawing are painted in order, whatever their depth.
    Drawing(Vec3),
    /// Takes the shadow, and casts none.
    Ground,
    /// Shows nothing but the shadow.
    ShadowCatcher,
}

/// Whether an item is drawn. A holdout is clear, and hides what is behind it all the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Drawn,
    Holdout,
    Absent,
}

/// A mesh with its vertices in the shot's space.
#[derive(Clone)]
pub struct Item {
    pub mesh: Arc<Mesh>,
    pub vertices: Vertices,
    /// Whether its triangles now wind clockwise.
    pub mirrored: bool,
    /// Whether joints have turned some of it the other way out than `mirrored` says.
    pub partly_mirrored: bool,
    /// Takes the place of the materials' colors.
    pub color: Option<Color>,
    pub tint: Vec4,
    /// The strength of a band of shine as on hair, if that is more than its materials have.
    pub sheen: f32,
    pub kind: ItemKind,
    pub presence: Presence,
    /// The place in its shot of the actor that it is a part of, or that wears it.
    pub actor: Option<usize>,
    /// Its place among the parts of that actor's figure.
    pub part: Option<usize>,
    /// The innermost group that it is drawn in.
    pub group: Option<Arc<Group>>,
}

impl Item {
    /// In its materials' own colors, and not mirrored.
    pub fn new(mesh: Arc<Mesh>, vertices: Vertices, kind: ItemKind) -> Self {
        Self {
            mesh,
            vertices,
            mirrored: false,
            partly_mirrored: false,
            color: None,
            tint: Vec4::ONE,
            sheen: 0.0,
            kind,
            presence: Presence::Drawn,
            actor: None,
            part: None,
            group: None,
        }
    }

    /// A mesh that is in the shot's space already.
    pub fn still(mesh: Mesh, kind: ItemKind) -> Self {
        let vertices = mesh.carried(&[], &Affine3A::IDENTITY, true);
        Self::new(Arc::new(mesh), vertices, kind)
    }

    /// The groups that it is in, from the innermost outward.
    pub fn groups(&self) -> impl Iterator<Item = &Arc<Group>> {
        std::iter::successors(self.group.as_ref(), |group| group.parent.as_ref())
    }

    /// Its tint's alpha, with that of its groups.
    pub fn opacity(&self) -> f32 {
        self.groups().fold(self.tint.w, |opacity, group| opacity * group.opacity)
    }

    /// Whether it is only painted on a solid, as the features of a face are.
    pub fn is_decal(&self) -> bool {
        self.kind == ItemKind::Solid && self.mesh.materials.iter().all(|own| own.unlit && own.outline == 0.0)
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.positions.iter().map(|&position| position.into())
    }
}

/// A straight line with round ends, the same width at any distance.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub ends: [Vec3; 2],
    /// In pixels of a picture 512 high.
    pub width: f32,
    pub color: Color,
    /// Whether it shows through what is in front of it.
    pub on_top: bool,
}
