//! A shape, a skin or a mesh, as a script holds it, and the fields that all three share.

use std::rc::Rc;

use super::footprint::charge_textures;
use crate::base::{Error, Result};
use crate::figure::{MaterialSpec, MorphSpec, MorphTarget, Piece, PieceKind};
use crate::mesh::{MorphMode, Skinning};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, Object, ObjectRef, amount};

pub const SKINNINGS: [(&str, Skinning); 2] =
    [("linear", Skinning::Linear), ("dual_quaternion", Skinning::DualQuaternion)];

pub const PIECE_FIELDS: [&str; 9] = ["name", "joint", "color", "shade", "unlit", "outline", "shine", "sheen", "morphs"];

pub struct PieceObject(Rc<Piece>);

impl Object for PieceObject {
    fn describe(&self) -> &'static str {
        "a shape"
    }

    fn bytes(&self) -> usize {
        match &self.0.kind {
            PieceKind::Shape(_) => 0,
            PieceKind::Skin(skin) => size_of_val(&skin.pieces[..]),
            PieceKind::Mesh(spec) => {
                let influences =
                    spec.weights.iter().flatten().map(|influence| size_of_val(influence) + influence.0.len());
                spec.mesh.bytes() + size_of_val(&spec.weights[..]) + influences.sum::<usize>()
            }
        }
    }
}

/// A piece with the fields in [`PIECE_FIELDS`].
pub fn piece(host: &Host, fields: &Fields, kind: PieceKind) -> Result<ObjectRef> {
    if let PieceKind::Mesh(spec) = &kind {
        charge_textures(&spec.mesh);
    }
    let material = MaterialSpec {
        color: fields.maybe("color")?,
        shade: fields.maybe("shade")?,
        unlit: fields.maybe("unlit")?,
        outline: fields.with("outline", |outline| amount(outline, 20.0))?,
        shine: fields.with("shine", |shine| amount(shine, 1.0))?,
        sheen: fields.with("sheen", |sheen| amount(sheen, 1.0))?,
    };
    Ok(ObjectRef::new(PieceObject(Rc::new(Piece {
        material,
        morphs: fields.with("morphs", read_morphs)?.unwrap_or_default(),
        name: fields.maybe("name")?,
        joint: fields.maybe("joint")?,
        kind,
        origin: fields.table.origin(),
        skins: host.cache.skins.clone(),
    }))))
}

impl Arg<'_> {
    /// A shape, skin or mesh, or lists of them to any depth.
    pub fn pieces(&self) -> Result<Vec<Rc<Piece>>> {
        match (self.object(), self.data) {
            (Some(PieceObject(piece)), _) => Ok(vec![piece.clone()]),
            (None, Data::Table(_)) => Ok(self.list()?.iter().map(Arg::pieces).collect::<Result<Vec<_>>>()?.concat()),
            _ => Err(self.expected("a shape, a skin or a mesh")),
        }
    }
}

pub fn one_each<T>(arg: &Arg, count: usize, read: impl Fn(&Arg) -> Result<T>) -> Result<Vec<T>> {
    match arg.list()? {
        items if items.len() == count => items.iter().map(read).collect(),
        _ => Err(not_one_each(arg, count)),
    }
}

fn not_one_each(arg: &Arg, count: usize) -> Error {
    arg.expected(&format!("one for each of the {count} vertices"))
}

/// `{ name = target }`, or `{ { name, target, replace = true } }` where order matters.
fn read_morphs(arg: &Arg) -> Result<Vec<MorphSpec>> {
    let mut morphs = Vec::new();
    for item in arg.items()? {
        let ([name, target], options) = item.tuple("{ name, vertices or function }", &["replace"])?;
        let mode = if options.or("replace", false)? { MorphMode::Replace } else { MorphMode::Add };
        morphs.push(MorphSpec { name: name.to()?, target: morph_target(&target), mode });
    }
    for (name, target) in arg.named()? {
        morphs.push(MorphSpec { name: name.to_owned(), target: morph_target(&target), mode: MorphMode::Add });
    }
    Ok(morphs)
}

/// A list of vertices, or a function from a vertex to its new place.
fn morph_target(arg: &Arg) -> MorphTarget {
    let data = arg.data.clone();
    let origin = arg.origin();
    Box::new(move |positions| {
        let arg = Arg::root(&data, origin.clone());
        let Data::Function(function) = &data else {
            let points = arg.points()?;
            return if points.len() == positions.len() { Ok(points) } else { Err(not_one_each(&arg, positions.len())) };
        };
        positions.iter().map(|vertex| arg.standing_for(&function.call((vertex.x, vertex.y, vertex.z))?).to()).collect()
    })
}
