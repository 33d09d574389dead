//! The shape constructors, and `skin`.

use glam::{Quat, Vec3};

use crate::base::Result;
use crate::figure::{PieceKind, ShapeEnd, ShapeSpan, ShapeSpec, SkinSpec};
use crate::mesh::{Combine, Shape, Skinning};
use crate::script::readers::{PIECE_FIELDS, SKINNINGS, piece};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef, amount, factors};

const SHAPE_FIELDS: [&str; 6] = ["at", "rotation", "sides", "blend", "carve", "paint"];

fn solid(host: &Host, arg: &Arg, own: &[&str], shape: impl FnOnce(&Fields) -> Result<Shape>) -> Result<ObjectRef> {
    let fields = arg.fields(&[own, &SHAPE_FIELDS, &PIECE_FIELDS].concat())?;
    let end = |arg: &Arg| {
        if let Data::Text(name) = arg.data {
            Ok(ShapeEnd::Joint(name.to_string()))
        } else {
            arg.to().map(ShapeEnd::Point)
        }
    };
    let mut span = None;
    if fields.get("length").is_some() {
        fields.forbid(&["from", "to"], "cannot go with a length")?;
    } else if own.contains(&"length") {
        let from = fields.with("from", end)?.unwrap_or(ShapeEnd::Point(Vec3::ZERO));
        span = Some(ShapeSpan { from, to: fields.with("to", end)? });
    }
    let combine = match (fields.or("carve", false)?, fields.or("paint", false)?) {
        (true, true) => return Err(arg.error("a shape either carves or paints")),
        (true, false) => Combine::Carve,
        (false, true) => Combine::Paint,
        (false, false) => Combine::Add,
    };
    let at = fields.or("at", Vec3::ZERO)?;
    let rotation = fields.or("rotation", Quat::IDENTITY)?;
    let blend = fields.with("blend", |blend| amount(blend, 1e6))?;
    let sides = fields.with("sides", |sides| Ok((sides.within(4.0, 256.0)? / 4.0).round() as usize * 4))?;
    piece(
        host,
        &fields,
        PieceKind::Shape(ShapeSpec { shape: shape(&fields)?, at, rotation, span, sides, blend, combine }),
    )
}

fn extents(arg: &Arg) -> Result<Vec3> {
    Some(factors(arg)?).filter(|size| size.min_element() > 1e-9).ok_or_else(|| arg.error("expected sizes above 0"))
}

pub fn sphere(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    solid(host, arg, &["radius"], |fields| {
        Ok(Shape::Ellipsoid { radii: Vec3::splat(fields.need("radius")?.positive()?) })
    })
}

pub fn ellipsoid(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    solid(host, arg, &["radius"], |fields| Ok(Shape::Ellipsoid { radii: extents(fields.need("radius")?)? }))
}

pub fn cuboid(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    solid(host, arg, &["size", "round"], |fields| {
        let size = extents(fields.need("size")?)?;
        Ok(Shape::Box {
            size,
            round: fields.with("round", |round| amount(round, 1e6))?.unwrap_or(0.0).min(size.min_element() / 2.0),
        })
    })
}

pub fn torus(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    solid(host, arg, &["radius", "tube"], |fields| {
        let radius = fields.need("radius")?.positive()?;
        Ok(Shape::Torus { radius, tube: fields.with("tube", Arg::positive)?.unwrap_or(radius / 4.0) })
    })
}

/// `taper` is the second radius as a share of the first, where only one is given.
fn long(host: &Host, arg: &Arg, taper: f32, shape: fn(f32, [f32; 2]) -> Shape) -> Result<ObjectRef> {
    solid(host, arg, &["radius", "length", "from", "to"], |fields| {
        let radius = fields.need("radius")?;
        let radii = match &radius.one_or_more()?[..] {
            [only] => [only.positive()?, only.positive()? * taper],
            [first, second] => [first.positive()?, amount(second, 1e6)?],
            _ => return Err(radius.expected("a radius, or one for each end")),
        };
        Ok(shape(fields.with("length", Arg::positive)?.unwrap_or(0.0), radii))
    })
}

pub fn capsule(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    long(host, arg, 1.0, |length, radii| Shape::Capsule { length, radii })
}

pub fn cylinder(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    long(host, arg, 1.0, |length, radii| Shape::Cylinder { length, radii })
}

pub fn cone(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    long(host, arg, 0.0, |length, radii| Shape::Cylinder { length, radii })
}

pub fn skin(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.options(&[&["blend", "detail", "skinning"], &PIECE_FIELDS[..]].concat())?;
    let pieces = arg.items()?.iter().map(Arg::pieces).collect::<Result<Vec<_>>>()?.concat();
    let skinning = fields
        .with("skinning", |skinning| skinning.choice("skinning", &SKINNINGS))?
        .unwrap_or(Skinning::DualQuaternion);
    let blend = fields.with("blend", |blend| amount(blend, 1e6))?;
    let detail = fields.with("detail", Arg::positive)?;
    piece(host, &fields, PieceKind::Skin(SkinSpec { pieces, blend, detail, skinning }))
}
