//! A piece is a shape, a skin or a mesh that is not yet on a skeleton.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::skin_cache::SkinCache;
use crate::base::{Color, Origin, Result};
use crate::mesh::{Combine, Material, Mesh, MorphMode, Shape, Skinning};

pub struct Piece {
    pub name: Option<String>,
    pub joint: Option<String>,
    pub material: MaterialSpec,
    pub morphs: Vec<MorphSpec>,
    pub kind: PieceKind,
    pub origin: Origin,
    /// Where a skin's mesh may be found, from an earlier figure or an earlier load.
    pub skins: Arc<SkinCache>,
}

pub enum PieceKind {
    Shape(ShapeSpec),
    Skin(SkinSpec),
    Mesh(Box<MeshSpec>),
}

/// The material fields that were given; a skin's stand in for those that its shapes leave out.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MaterialSpec {
    pub color: Option<Color>,
    pub shade: Option<Color>,
    pub unlit: Option<bool>,
    pub outline: Option<f32>,
    pub shine: Option<f32>,
    pub sheen: Option<f32>,
}

/// One end of a long shape: a point in its joint's space, or another joint.
#[derive(Clone)]
pub enum ShapeEnd {
    Point(Vec3),
    Joint(String),
}

/// Where a long shape with no length runs.
pub struct ShapeSpan {
    pub from: ShapeEnd,
    /// By default, the joint's first child.
    pub to: Option<ShapeEnd>,
}

pub struct ShapeSpec {
    pub shape: Shape,
    pub at: Vec3,
    pub rotation: Quat,
    pub span: Option<ShapeSpan>,
    /// The segments in a circle of its mesh: a multiple of four.
    pub sides: Option<usize>,
    pub blend: Option<f32>,
    pub combine: Combine,
}

/// Shapes that melt into one surface.
pub struct SkinSpec {
    pub pieces: Vec<Rc<Piece>>,
    pub blend: Option<f32>,
    /// The side of a cell of the grid on which it is meshed.
    pub detail: Option<f32>,
    pub skinning: Skinning,
}

pub struct MeshSpec {
    /// With a material that the piece's own replaces.
    pub mesh: Mesh,
    /// For each vertex, joints by name with their weights.
    pub weights: Vec<Vec<(String, f32)>>,
    pub weights_origin: Origin,
    pub skinning: Skinning,
}

/// Gives the new place of every vertex.
pub type MorphTarget = Box<dyn Fn(&[Vec3]) -> Result<Vec<Vec3>>>;

pub struct MorphSpec {
    pub name: String,
    pub target: MorphTarget,
    pub mode: MorphMode,
}

impl MaterialSpec {
    pub fn material(&self, fallback: &Self) -> Material {
        // A shade is chosen for its color, so a shape with its own color does not take its skin's shade.
        let fallback_shade = if self.color.is_none() { fallback.shade } else { None };
        Material {
            shade: self.shade.or(fallback_shade),
            unlit: self.unlit.or(fallback.unlit).unwrap_or(false),
            outline: self.outline.or(fallback.outline).unwrap_or(1.0),
            shine: self.shine.or(fallback.shine).unwrap_or(0.0),
            sheen: self.sheen.or(fallback.sheen).unwrap_or(0.0),
            ..Material::colored(self.color.or(fallback.color).unwrap_or(Material::DEFAULT_COLOR))
        }
    }
}
