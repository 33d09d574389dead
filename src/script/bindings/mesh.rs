//! `mesh`, for geometry given vertex by vertex.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::art::grid::Grid;
use crate::base::{Color, Image, Result, limits};
use crate::figure::{MeshSpec, PieceKind};
use crate::import::decode_picture;
use crate::mesh::{Material, Mesh, Texture, Wrap};
use crate::script::readers::{PIECE_FIELDS, SKINNINGS, one_each, piece};
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef, Read};

pub fn mesh(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let own = ["vertices", "faces", "weights", "uvs", "colors", "texture", "pad", "smooth", "double_sided", "skinning"];
    let fields = arg.fields(&[&own[..], &PIECE_FIELDS].concat())?;
    let positions = fields.need("vertices")?.points()?;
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
        let picture = host.files().read(&host.path(name)?, |file| decode_picture(&file.bytes));
        if fields.or("pad", false)? {
            return Ok(Arc::new(Texture::new(name.blame(picture.and_then(squared))?, [Wrap::Clamp; 2], false)));
        }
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
        host,
        &fields,
        PieceKind::Mesh(Box::new(MeshSpec {
            mesh,
            weights,
            weights_origin: fields.get("weights").unwrap_or(arg).origin(),
            skinning,
        })),
    )
}

/// The picture in the middle of a clear square.
fn squared(picture: Image) -> Result<Image> {
    let side = picture.width.max(picture.height);
    limits::check_picture(side, side)?;
    let (pixels, size) = (Grid::of_image(&picture), IVec2::splat(side as i32));
    let margin = (size - pixels.size()) / 2;
    Ok(Grid::from_fn(size, |cell| pixels.get(cell - margin).copied().unwrap_or_default()).into_image())
}
