//! `ground`, `path`, and the guides: `line`, `circle` and `trail`.

use glam::Vec3;

use super::animated::Clock;
use super::arg::{Arg, Fields, Read};
use super::data::Data;
use super::host::Host;
use super::object::{Cast, Object};
use super::shape::amount;
use crate::base::{Color, Result};
use crate::curve::Curve;
use crate::scene::{GroundSpec, Guide, GuideKind, Point};

const GUIDE_FIELDS: [&str; 4] = ["color", "width", "visible", "on_top"];
const GUIDE_COLOR: Color = Color::hex(0x8f86b3);
/// Metres between the samples of a height function.
const GROUND_DETAIL: f32 = 0.04;

pub(super) fn ground(_: &Host, arg: &Arg) -> Result<Object> {
    Object::thing(arg, |arg, _, cast| {
        let fields = arg.fields(&["height", "detail", "color", "tile", "size", "visible"])?;
        if cast.spec.ground.is_some() {
            return Err(arg.error("a shot has only one ground"));
        }
        let size = |size: &Arg| match &size.one_or_more()?[..] {
            [side] => Ok(glam::Vec2::splat(side.positive()?)),
            [width, depth] => Ok(glam::Vec2::new(width.positive()?, depth.positive()?)),
            _ => Err(size.expected("a side, or { width, depth }")),
        };
        let detail = fields.with("detail", Arg::positive)?.unwrap_or(GROUND_DETAIL);
        cast.height = fields.with("height", |height| match height.data {
            Data::Function(function) => Ok((function.clone(), detail, height.origin())),
            _ => Err(height.expected("function(x, z)")),
        })?;
        let (color, tile) =
            (fields.or("color", GroundSpec::DEFAULT_COLOR)?, fields.with("tile", |tile| amount(tile, 1e6))?);
        cast.spec.ground = Some(GroundSpec {
            color,
            tile,
            size: fields.with("size", size)?,
            visible: fields.or("visible", true)?,
            terrain: None,
        });
        Ok(())
    })
}

pub(super) fn path(_: &Host, arg: &Arg) -> Result<Object> {
    let closed = arg.options(&["closed"])?.or("closed", false)?;
    Ok(Object::Path { points: arg.items()?.iter().map(Vec3::read).collect::<Result<_>>()?, closed })
}

fn add_guide(kind: GuideKind, fields: &Fields, clock: &Clock, cast: &mut Cast) -> Result<()> {
    cast.spec.guides.push(Guide {
        kind,
        color: fields.curve_or("color", clock, GUIDE_COLOR)?,
        width: fields.with("width", |width| width.within(0.0, 200.0))?.map_or(2.5, |width| width as f32),
        visible: fields.curve_or("visible", clock, true)?,
        on_top: fields.or("on_top", false)?,
    });
    Ok(())
}

pub(super) fn line(_: &Host, arg: &Arg) -> Result<Object> {
    Object::thing(arg, |arg, clock, cast| {
        let mut points = Vec::new();
        for item in arg.items()? {
            match item.data {
                Data::Object(Object::Path { points: corners, closed }) => {
                    let corners = corners.iter().chain(corners.first().filter(|_| *closed));
                    points.extend(corners.map(|&corner| Point {
                        of: None,
                        offset: Curve::constant(corner),
                        origin: item.origin(),
                    }));
                }
                _ => points.push(item.point(clock)?),
            }
        }
        let fields = arg.options(&GUIDE_FIELDS)?;
        if points.len() < 2 {
            return Err(arg.error("a line needs two or more points"));
        }
        add_guide(GuideKind::Line(points), &fields, clock, cast)
    })
}

pub(super) fn circle(_: &Host, arg: &Arg) -> Result<Object> {
    Object::thing(arg, |arg, clock, cast| {
        let fields = arg.fields(&[&["center", "radius", "normal"], &GUIDE_FIELDS[..]].concat())?;
        let (center, radius) = (fields.need("center")?.point(clock)?, fields.need("radius")?.curve(clock)?);
        add_guide(
            GuideKind::Circle { center, radius, normal: fields.with("normal", Arg::direction)? },
            &fields,
            clock,
            cast,
        )
    })
}

pub(super) fn trail(_: &Host, arg: &Arg) -> Result<Object> {
    Object::thing(arg, |arg, clock, cast| {
        let ([of], fields) =
            arg.tuple("one thing to trace, as in trail { \"arm.hand\" }", &[&["seconds"], &GUIDE_FIELDS[..]].concat())?;
        add_guide(
            GuideKind::Trail { of: of.point(clock)?, seconds: fields.with("seconds", Arg::seconds)? },
            &fields,
            clock,
            cast,
        )
    })
}
