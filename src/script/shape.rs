//! The shape constructors and `skin`, and how their results become parts of a skeleton.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::arg::{Arg, Fields, factors};
use super::data::Data;
use super::host::Host;
use super::mesh::{self, MorphSpec, RawMesh};
use super::object::Object;
use super::skeleton::Body;
use crate::base::{Error, Origin, Result, math};
use crate::mesh::{Binding, Blob, Combine, Material, Part, Shape, Skinning};

pub(super) const SKINNINGS: [(&str, Skinning); 2] =
    [("linear", Skinning::Linear), ("dual_quaternion", Skinning::DualQuaternion)];
pub(super) const PIECE_FIELDS: [&str; 8] = ["name", "joint", "color", "shade", "unlit", "outline", "shine", "morphs"];
const SHAPE_FIELDS: [&str; 5] = ["at", "rotation", "blend", "carve", "paint"];
/// Segments in a circle for a shape as large as its figure, and for the smallest.
const SEGMENTS: [f32; 2] = [64.0, 20.0];

pub(super) struct Piece {
    pub name: Option<String>,
    pub joint: Option<String>,
    pub surface: Surface,
    pub morphs: Vec<MorphSpec>,
    pub kind: PieceKind,
    pub origin: Origin,
}

pub(super) enum PieceKind {
    Solid(Solid),
    Skin { pieces: Vec<Rc<Piece>>, blend: Option<f32>, detail: Option<f32>, skinning: Skinning },
    Mesh(Box<RawMesh>),
}

/// The material fields that were given; a skin's stand in for those that its shapes leave out.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Surface {
    color: Option<crate::base::Color>,
    shade: Option<crate::base::Color>,
    unlit: Option<bool>,
    outline: Option<f32>,
    shine: Option<f32>,
}

/// One end of a long shape: a point in its joint's space, or another joint.
#[derive(Clone)]
enum End {
    Point(Vec3),
    Joint(String),
}

pub(super) struct Solid {
    shape: Shape,
    at: Vec3,
    rotation: Quat,
    /// For a long shape with no length: where it runs. It ends at the joint's first child by default.
    ends: Option<(End, Option<End>)>,
    blend: Option<f32>,
    combine: Combine,
}

impl Surface {
    pub fn material(&self, fallback: &Self) -> Material {
        let plain = Material::colored(self.color.or(fallback.color).unwrap_or(Material::DEFAULT_COLOR));
        let shade = self.shade.or(fallback.shade.filter(|_| self.color.is_none()));
        let (outline, shine) =
            (self.outline.or(fallback.outline).unwrap_or(1.0), self.shine.or(fallback.shine).unwrap_or(0.0));
        Material { shade, unlit: self.unlit.or(fallback.unlit).unwrap_or(false), outline, shine, ..plain }
    }

    pub fn has_color(&self) -> bool {
        self.color.is_some()
    }
}

/// `true` for 1, `false` for 0, or a number up to `most`.
pub(super) fn amount(arg: &Arg, most: f64) -> Result<f32> {
    if let Data::Bool(on) = *arg.data { Ok(f32::from(on)) } else { Ok(arg.within(0.0, most)? as f32) }
}

pub(super) fn piece(fields: &Fields, kind: PieceKind) -> Result<Object> {
    let surface = Surface {
        color: fields.maybe("color")?,
        shade: fields.maybe("shade")?,
        unlit: fields.maybe("unlit")?,
        outline: fields.with("outline", |outline| amount(outline, 20.0))?,
        shine: fields.with("shine", |shine| amount(shine, 1.0))?,
    };
    let morphs = fields.with("morphs", mesh::read_morphs)?.unwrap_or_default();
    let (name, joint, origin) = (fields.maybe("name")?, fields.maybe("joint")?, fields.table.origin());
    Ok(Object::Piece(Rc::new(Piece { name, joint, surface, morphs, kind, origin })))
}

fn solid(arg: &Arg, own: &[&str], shape: impl FnOnce(&Fields) -> Result<Shape>) -> Result<Object> {
    let fields = arg.fields(&[own, &SHAPE_FIELDS, &PIECE_FIELDS].concat())?;
    let end = |arg: &Arg| {
        if let Data::Text(name) = arg.data { Ok(End::Joint(name.to_string())) } else { arg.to().map(End::Point) }
    };
    let mut ends = None;
    if fields.get("length").is_some() {
        fields.forbid(&["from", "to"], "cannot go with a length")?;
    } else if own.contains(&"length") {
        ends = Some((fields.with("from", end)?.unwrap_or(End::Point(Vec3::ZERO)), fields.with("to", end)?));
    }
    let combine = match (fields.or("carve", false)?, fields.or("paint", false)?) {
        (true, true) => return Err(arg.error("a shape either carves or paints")),
        (carve, paint) => [Combine::Add, Combine::Carve, Combine::Paint][usize::from(carve) + 2 * usize::from(paint)],
    };
    let (at, rotation, blend) = (
        fields.or("at", Vec3::ZERO)?,
        fields.or("rotation", Quat::IDENTITY)?,
        fields.with("blend", |blend| amount(blend, 1e6))?,
    );
    piece(&fields, PieceKind::Solid(Solid { shape: shape(&fields)?, at, rotation, ends, blend, combine }))
}

fn extents(arg: &Arg) -> Result<Vec3> {
    Some(factors(arg)?).filter(|size| size.min_element() > 1e-9).ok_or_else(|| arg.error("expected sizes above 0"))
}

pub(super) fn sphere(_: &Host, arg: &Arg) -> Result<Object> {
    solid(arg, &["radius"], |fields| Ok(Shape::Ellipsoid { radii: Vec3::splat(fields.need("radius")?.positive()?) }))
}

pub(super) fn ellipsoid(_: &Host, arg: &Arg) -> Result<Object> {
    solid(arg, &["radius"], |fields| Ok(Shape::Ellipsoid { radii: extents(fields.need("radius")?)? }))
}

pub(super) fn cuboid(_: &Host, arg: &Arg) -> Result<Object> {
    solid(arg, &["size", "round"], |fields| {
        let size = extents(fields.need("size")?)?;
        Ok(Shape::Box {
            size,
            round: fields.with("round", |round| amount(round, 1e6))?.unwrap_or(0.0).min(size.min_element() / 2.0),
        })
    })
}

pub(super) fn torus(_: &Host, arg: &Arg) -> Result<Object> {
    solid(arg, &["radius", "tube"], |fields| {
        let radius = fields.need("radius")?.positive()?;
        Ok(Shape::Torus { radius, tube: fields.with("tube", Arg::positive)?.unwrap_or(radius / 4.0) })
    })
}

/// `taper` is the second radius as a share of the first, where only one is given.
fn long(arg: &Arg, taper: f32, shape: fn(f32, [f32; 2]) -> Shape) -> Result<Object> {
    solid(arg, &["radius", "length", "from", "to"], |fields| {
        let radius = fields.need("radius")?;
        let radii = match &radius.one_or_more()?[..] {
            [only] => [only.positive()?, only.positive()? * taper],
            [first, second] => [first.positive()?, amount(second, 1e6)?],
            _ => return Err(radius.expected("a radius, or one for each end")),
        };
        Ok(shape(fields.with("length", Arg::positive)?.unwrap_or(0.0), radii))
    })
}

pub(super) fn capsule(_: &Host, arg: &Arg) -> Result<Object> {
    long(arg, 1.0, |length, radii| Shape::Capsule { length, radii })
}

pub(super) fn cylinder(_: &Host, arg: &Arg) -> Result<Object> {
    long(arg, 1.0, |length, radii| Shape::Cylinder { length, radii })
}

pub(super) fn cone(_: &Host, arg: &Arg) -> Result<Object> {
    long(arg, 0.0, |length, radii| Shape::Cylinder { length, radii })
}

pub(super) fn skin(_: &Host, arg: &Arg) -> Result<Object> {
    let fields = arg.options(&[&["blend", "detail", "skinning"], &PIECE_FIELDS[..]].concat())?;
    let pieces = arg.items()?.iter().map(Arg::pieces).collect::<Result<Vec<_>>>()?.concat();
    let skinning = fields
        .with("skinning", |skinning| skinning.choice("skinning", &SKINNINGS))?
        .unwrap_or(Skinning::DualQuaternion);
    let (blend, detail) = (fields.with("blend", |blend| amount(blend, 1e6))?, fields.with("detail", Arg::positive)?);
    piece(&fields, PieceKind::Skin { pieces, blend, detail, skinning })
}

impl Arg<'_> {
    /// A shape, skin or mesh, or lists of them to any depth.
    pub fn pieces(&self) -> Result<Vec<Rc<Piece>>> {
        match self.data {
            Data::Object(Object::Piece(piece)) => Ok(vec![piece.clone()]),
            Data::Table(_) => Ok(self.list()?.iter().map(Arg::pieces).collect::<Result<Vec<_>>>()?.concat()),
            _ => Err(self.expected("a shape, a skin or a mesh")),
        }
    }
}

impl Solid {
    /// The shape with its length settled, and its place in the space of its joint.
    fn placed(&self, body: &Body, joint: usize) -> Result<(Shape, Affine3A)> {
        let own = Affine3A::from_rotation_translation(self.rotation, self.at);
        let Some((from, to)) = &self.ends else { return Ok((self.shape, own)) };
        let of_joint = |other: usize| body.bind[joint].inverse().transform_point3(body.bind[other].translation.into());
        let point = |end: &End| match end {
            End::Point(point) => Ok(*point),
            End::Joint(name) => body.joint(name).map(of_joint),
        };
        let to = match (to, body.skeleton.children(joint).first()) {
            (Some(to), _) => point(to)?,
            (None, Some(&child)) => of_joint(child),
            (None, None) => {
                return Err(Error::new(format!(
                    "there is no bone at '{}' for it to run along; give it a length, or a point to run to",
                    body.skeleton.name(joint)
                )));
            }
        };
        let (from, mut shape) = (point(from)?, self.shape);
        let along = (to - from).try_normalize().ok_or_else(|| Error::new("its two ends are at one point"))?;
        if let Shape::Capsule { length, .. } | Shape::Cylinder { length, .. } = &mut shape {
            *length = from.distance(to);
        }
        Ok((shape, own * Affine3A::from_rotation_translation(math::arc(Vec3::Y, along), from.midpoint(to))))
    }
}

/// Melts shapes, each with the joint that it is on unless it names another.
pub(super) fn melted(
    body: &Body,
    pieces: &[(usize, Rc<Piece>)],
    surface: &Surface,
    blend: Option<f32>,
    detail: Option<f32>,
) -> Result<crate::mesh::Mesh> {
    let (mut blobs, mut surfaces) = (Vec::new(), Vec::new());
    for (joint, piece) in pieces {
        let mut blob = || {
            let (PieceKind::Solid(solid), []) = (&piece.kind, &piece.morphs[..]) else {
                return Err(Error::new("only plain shapes melt into a skin; morphs go on the skin itself"));
            };
            let joint = piece.joint.as_ref().map_or(Ok(*joint), |name| body.joint(name))?;
            let (shape, placement) = solid.placed(body, joint)?;
            let material = surfaces.iter().position(|known| *known == piece.surface).unwrap_or_else(|| {
                surfaces.push(piece.surface);
                surfaces.len() - 1
            });
            let blend = solid.blend.or(blend).unwrap_or(0.6 * shape.thickness());
            Ok(Blob {
                shape,
                placement: body.bind[joint] * placement,
                joint,
                combine: solid.combine,
                blend,
                material: material as u16,
            })
        };
        blobs.push(blob().map_err(|error| error.at(&piece.origin))?);
    }
    super::host::session().melt(
        &blobs,
        surfaces.iter().map(|own| own.material(surface)).collect(),
        detail,
        &body.skeleton,
    )
}

impl Piece {
    /// The part that this makes on `joint`, or on the joint that it names.
    pub fn build(&self, body: &mut Body, joint: usize) -> Result<Part> {
        self.part(body, joint).map_err(|error| error.at(&self.origin))
    }

    /// What collides, for a plain shape on a prop.
    pub fn solid(&self, body: &Body) -> Option<crate::sim::Solid> {
        let PieceKind::Solid(solid) = &self.kind else { return None };
        solid.placed(body, 0).ok().map(|(shape, place)| crate::sim::Solid { shape, place })
    }

    fn part(&self, body: &mut Body, joint: usize) -> Result<Part> {
        let joint = self.joint.as_ref().map_or(Ok(joint), |name| body.joint(name))?;
        let (mut mesh, skinning) = match &self.kind {
            PieceKind::Solid(solid) if solid.combine != Combine::Add || solid.blend.is_some() => {
                return Err(Error::new("carve, paint and blend are for the shapes of a skin"));
            }
            PieceKind::Solid(solid) => {
                let (shape, placement) = solid.placed(body, joint)?;
                let share = (4.0 * shape.bounds().max.x / body.size).min(1.0).sqrt();
                let mut mesh = shape.mesh(
                    self.surface.material(&Surface::default()),
                    math::lerp(SEGMENTS[1], SEGMENTS[0], share) as usize / 4 * 4,
                );
                mesh.transform(&placement);
                (mesh, Skinning::Linear)
            }
            PieceKind::Skin { pieces, blend, detail, skinning } => {
                let pieces: Vec<_> = pieces.iter().map(|piece| (joint, piece.clone())).collect();
                (melted(body, &pieces, &self.surface, *blend, *detail)?, *skinning)
            }
            PieceKind::Mesh(raw) => (raw.build(body, &self.surface)?, raw.skinning),
        };
        for morph in &self.morphs {
            mesh.morphs.push(morph.build(&mesh)?);
        }
        let binding = if mesh.weights.is_empty() { Binding::Rigid(joint) } else { Binding::whole_skeleton(&body.bind) };
        let own_name = if matches!(self.kind, PieceKind::Solid(_)) || mesh.weights.is_empty() {
            body.skeleton.name(joint)
        } else {
            "skin"
        };
        let part = Part::new(self.name.as_deref().unwrap_or(own_name), Arc::new(mesh), binding);
        Ok(Part { dials: self.morphs.iter().map(|morph| body.dial(&morph.name)).collect(), skinning, ..part })
    }
}
