//! `mesh`, for geometry given vertex by vertex, and blend shapes for any piece.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::arg::{Arg, Read};
use super::data::Data;
use super::host::{self, Host};
use super::object::Object;
use super::shape::{PIECE_FIELDS, PieceKind, SKINNINGS, Surface, piece};
use super::skeleton::Body;
use crate::base::{Color, Error, Origin, Result, limits};
use crate::import;
use crate::mesh::{Alpha, Material, Mesh, Morph, MorphMode, Skinning, Texture, Wrap, smooth_normals};

pub(super) struct RawMesh {
    /// With a material that the piece's surface replaces.
    mesh: Mesh,
    /// For each vertex, joints by name with their weights.
    weights: Vec<Vec<(String, f32)>>,
    weights_origin: Origin,
    pub skinning: Skinning,
}

pub(super) struct MorphSpec {
    pub name: String,
    /// A list of vertices, or a function from a vertex to its new place.
    target: Data,
    mode: MorphMode,
    origin: Origin,
}

fn one_each<T>(arg: &Arg, count: usize, read: impl Fn(&Arg) -> Result<T>) -> Result<Vec<T>> {
    match arg.list()? {
        items if items.len() == count => items.iter().map(read).collect(),
        _ => Err(arg.expected(&format!("one for each of the {count} vertices"))),
    }
}

pub(super) fn mesh(host: &Host, arg: &Arg) -> Result<Object> {
    let own = ["vertices", "faces", "weights", "uvs", "colors", "texture", "smooth", "double_sided", "skinning"];
    let fields = arg.fields(&[&own[..], &PIECE_FIELDS].concat())?;
    let positions: Vec<Vec3> = fields.need("vertices")?.list()?.iter().map(Vec3::read).collect::<Result<_>>()?;
    let count = positions.len();
    limits::check(count, limits::VERTICES, "vertices")?;
    let mut triangles = Vec::new();
    for face in fields.need("faces")?.list()? {
        let corner = |corner: &Arg| {
            Some(corner.within(1.0, count as f64)?)
                .filter(|number| number.fract() == 0.0)
                .ok_or_else(|| corner.expected("a whole number"))
        };
        let corners: Vec<u32> = face.list()?.iter().map(|arg| Ok(corner(arg)? as u32 - 1)).collect::<Result<_>>()?;
        if corners.len() < 3 {
            return Err(face.expected("three or more vertex numbers"));
        }
        triangles.extend(corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
    }
    let texture = |name: &Arg| {
        fields.need("uvs")?;
        let path = host.beside(&name.origin(), name.text()?);
        host.project.borrow_mut().files.push(path.clone());
        let picture = import::read_bytes(&path).and_then(|bytes| import::decode_picture(&bytes));
        Ok(Arc::new(Texture::new(name.blame(picture)?, [Wrap::Repeat; 2], false)))
    };
    let material = Material {
        texture: fields.with("texture", texture)?,
        double_sided: fields.or("double_sided", false)?,
        ..Material::colored(Color::WHITE)
    };
    let mut mesh = Mesh::new(positions, triangles, material);
    mesh.uvs = fields.with("uvs", |uvs| one_each(uvs, count, Vec2::read))?.unwrap_or_default();
    mesh.colors =
        fields.with("colors", |colors| one_each(colors, count, |color| Ok(Color::read(color)?.0)))?.unwrap_or_default();
    if fields.or("smooth", true)? {
        mesh.smooth();
    }
    let influences = |arg: &Arg| {
        let influences = arg
            .entries()?
            .iter()
            .map(|(name, weight)| Ok(((*name).to_owned(), weight.within(0.0, limits::NUMBER)? as f32)))
            .collect::<Result<Vec<_>>>()?;
        if influences.iter().any(|influence| influence.1 > 0.0) {
            Ok(influences)
        } else {
            Err(arg.error("expected some weight, as in { elbow = 1 }"))
        }
    };
    let weights = fields.with("weights", |weights| one_each(weights, count, influences))?.unwrap_or_default();
    let skinning = fields.with("skinning", |skinning| skinning.choice("skinning", &SKINNINGS))?.unwrap_or_default();
    piece(
        &fields,
        PieceKind::Mesh(Box::new(RawMesh {
            mesh,
            weights,
            weights_origin: fields.get("weights").unwrap_or(arg).origin(),
            skinning,
        })),
    )
}

impl RawMesh {
    pub fn build(&self, body: &Body, surface: &Surface) -> Result<Mesh> {
        let mut mesh = self.mesh.clone();
        let (own, mut material) = (&mesh.materials[0], surface.material(&Surface::default()));
        if !surface.has_color() && (own.texture.is_some() || !mesh.colors.is_empty()) {
            material.color = Color::WHITE;
        }
        let has_holes = own
            .texture
            .as_ref()
            .is_some_and(|texture| texture.premultiplied().pixels.iter().any(|pixel| pixel[3] < 255));
        let alpha =
            if has_holes || mesh.colors.iter().any(|color| color.w < 1.0) { Alpha::Blend } else { material.alpha };
        mesh.materials[0] =
            Material { texture: own.texture.clone(), double_sided: own.double_sided, alpha, ..material };
        for influences in &self.weights {
            let influences: Result<Vec<_>> =
                influences.iter().map(|(name, weight)| Ok((body.joint(name)? as u32, *weight))).collect();
            mesh.weights.push(&influences.map_err(|error| error.at(&self.weights_origin))?);
        }
        Ok(mesh)
    }
}

/// `{ name = target }`, or `{ { name, target, replace = true } }` where order matters.
pub(super) fn read_morphs(arg: &Arg) -> Result<Vec<MorphSpec>> {
    let spec = |name: &str, target: &Arg, replace| {
        let mode = if replace { MorphMode::Replace } else { MorphMode::Add };
        MorphSpec { name: name.to_owned(), target: target.data.clone(), mode, origin: target.origin() }
    };
    let mut morphs = Vec::new();
    for item in arg.items()? {
        let ([name, target], options) = item.tuple("{ name, vertices or function }", &["replace"])?;
        morphs.push(spec(name.text()?, &target, options.or("replace", false)?));
    }
    morphs.extend(arg.named()?.iter().map(|(name, target)| spec(name, target, false)));
    Ok(morphs)
}

impl MorphSpec {
    pub fn build(&self, mesh: &Mesh) -> Result<Morph> {
        let arg = Arg::root(&self.target, self.origin.clone());
        let moved: Vec<Vec3> = match &self.target {
            Data::Function(function) => {
                let moved = |vertex: &Vec3| {
                    arg.standing_for(&Data::from_lua(&host::call(function, (vertex.x, vertex.y, vertex.z))?)?).to()
                };
                mesh.positions.iter().map(moved).collect::<Result<_, Error>>()?
            }
            _ => one_each(&arg, mesh.positions.len(), Vec3::read)?,
        };
        let change = |from: &[Vec3], to: &[Vec3]| from.iter().zip(to).map(|(from, to)| to - from).collect();
        let is_lit = !mesh.normals.is_empty() && mesh.materials.iter().any(|material| !material.unlit);
        let normals = if is_lit {
            change(&smooth_normals(&mesh.positions, &mesh.triangles), &smooth_normals(&moved, &mesh.triangles))
        } else {
            Vec::new()
        };
        Ok(Morph { positions: change(&mesh.positions, &moved), normals, mode: self.mode })
    }
}
