//! `ground`, `path`, and the guides: `line`, `circle` and `trail`.

use std::sync::Arc;

use glam::Vec3;

use crate::base::{Color, Error, Result};
use crate::curve::{Curve, Track};
use crate::figure::PointSpec;
use crate::scene::{GroundSpec, Guide, GuideKind, TopSurface};
use crate::script::readers::{HeightFunction, PathObject, ShotBuilder, Timebase, thing_from_table};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef, Read, amount, memory};

const GUIDE_FIELDS: [&str; 4] = ["color", "width", "visible", "on_top"];
const GUIDE_COLOR: Color = Color::hex(0x8f86b3);
/// Meters between the samples of a height function.
const GROUND_DETAIL: f32 = 0.04;

/// The share of its width by which a model may reach under y = 0 and still be taken to stand there.
const DEEPEST_FOOT: f32 = 0.005;

pub fn ground(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    thing_from_table(arg, |arg, timebase, builder| {
        let fields = arg.options(&["height", "detail", "color", "tile", "size", "visible"])?;
        if builder.spec.ground.is_some() {
            return Err(arg.error("a shot has only one ground"));
        }
        let size = |size: &Arg| match &size.one_or_more()?[..] {
            [side] => Ok(glam::Vec2::splat(side.positive()?)),
            [width, depth] => Ok(glam::Vec2::new(width.positive()?, depth.positive()?)),
            _ => Err(size.expected("a side, or { width, depth }")),
        };
        let detail = fields.with("detail", Arg::positive)?.unwrap_or(GROUND_DETAIL);
        builder.height = fields.with("height", |height| match height.data {
            Data::Function(function) => {
                Ok(HeightFunction { function: function.clone(), detail, origin: height.origin() })
            }
            _ => Err(height.expected("function(x, z)")),
        })?;
        let color = fields.or("color", GroundSpec::DEFAULT_COLOR)?;
        let tile = fields.with("tile", |tile| amount(tile, 1e6))?;
        let models = read_models(arg, timebase, builder)?;
        // A slab at y = 0 would hide a landscape's valleys.
        let has_valleys = models
            .as_ref()
            .is_some_and(|models| models.lowest() < -DEEPEST_FOOT * (models.area()[1] - models.area()[0]).length());
        builder.spec.ground = Some(GroundSpec {
            color,
            tile,
            size: fields.with("size", size)?,
            visible: fields.or("visible", !has_valleys)?,
            terrain: None,
            models,
        });
        Ok(())
    })
}

/// Adds the props that a ground lists to the shot, and measures them as they are at the start.
fn read_models(arg: &Arg, timebase: &Timebase, builder: &mut ShotBuilder) -> Result<Option<Arc<TopSurface>>> {
    let first = builder.spec.actors.len();
    builder.add(&arg.items()?, timebase)?;
    if builder.spec.ground.is_some() {
        return Err(arg.error("a shot has only one ground"));
    }
    let mut triangles = Vec::new();
    for prop in &mut builder.spec.actors[first..] {
        if prop.rigid.is_some() || !prop.box_tracks().all(Track::is_constant) {
            return Err(Error::new("a part of the ground cannot move").at(&prop.origin));
        }
        prop.is_ground = true;
        prop.is_solid = false;
        triangles.extend(prop.triangles_at_rest());
    }
    let surface = TopSurface::new(triangles);
    memory::charge_scope(surface.as_ref().map_or(0, TopSurface::bytes))?;
    Ok(surface.map(Arc::new))
}

pub fn path(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    let closed = arg.options(&["closed"])?.or("closed", false)?;
    Ok(ObjectRef::new(PathObject { points: arg.items()?.iter().map(Vec3::read).collect::<Result<_>>()?, closed }))
}

fn add_guide(kind: GuideKind, fields: &Fields, timebase: &Timebase, builder: &mut ShotBuilder) -> Result<()> {
    builder.spec.guides.push(Guide {
        kind,
        color: fields.curve_or("color", timebase, GUIDE_COLOR)?,
        width: fields.with("width", |width| width.within(0.0, 200.0))?.map_or(2.5, |width| width as f32),
        visible: fields.curve_or("visible", timebase, true)?,
        on_top: fields.or("on_top", false)?,
    });
    Ok(())
}

pub fn line(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    thing_from_table(arg, |arg, timebase, builder| {
        let mut points = Vec::new();
        for item in arg.items()? {
            match item.object() {
                Some(PathObject { points: corners, closed }) => {
                    let corners = corners.iter().chain(corners.iter().take(usize::from(*closed)));
                    points.extend(corners.map(|&corner| PointSpec {
                        of: None,
                        offset: Curve::constant(corner),
                        origin: item.origin(),
                    }));
                }
                _ => points.push(item.point(timebase)?),
            }
        }
        let fields = arg.options(&GUIDE_FIELDS)?;
        if points.len() < 2 {
            return Err(arg.error("a line needs two or more points"));
        }
        add_guide(GuideKind::Line(points), &fields, timebase, builder)
    })
}

pub fn circle(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    thing_from_table(arg, |arg, timebase, builder| {
        let fields = arg.fields(&[&["center", "radius", "normal"], &GUIDE_FIELDS[..]].concat())?;
        let center = fields.need("center")?.point(timebase)?;
        let radius = fields.need("radius")?.curve(timebase)?;
        add_guide(
            GuideKind::Circle { center, radius, normal: fields.with("normal", Arg::direction)? },
            &fields,
            timebase,
            builder,
        )
    })
}

pub fn trail(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    thing_from_table(arg, |arg, timebase, builder| {
        let ([of], fields) =
            arg.tuple("one thing to trace, as in trail { \"arm.hand\" }", &[&["seconds"], &GUIDE_FIELDS[..]].concat())?;
        add_guide(
            GuideKind::Trail { of: of.point(timebase)?, seconds: fields.with("seconds", Arg::seconds)? },
            &fields,
            timebase,
            builder,
        )
    })
}
