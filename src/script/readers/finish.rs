//! A `finish`.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::figure::FigureObject;
use super::timebase::Timebase;
use crate::base::{Color, Result};
use crate::curve::Curve;
use crate::frame::{Halo, MaskShape};
use crate::mesh::Texture;
use crate::scene::{FinishSpec, HaloSpec, MaskSpec, ShadowSpec};
use crate::script::value::{Arg, Data, Fields, amount};

const FIELDS: [&str; 9] = ["mask", "hue", "saturation", "brightness", "blur", "border", "glow", "shadow", "smear"];
/// The most that any width may be.
const WIDEST: f64 = 0.5;
/// Of a drop shadow. It is over half opaque, so that a GIF keeps it.
const SHADOW_OFFSET: Vec3 = Vec3::new(0.02, -0.025, 0.0);
const SHADOW_BLUR: f32 = 0.008;
const SHADOW_COLOR: Color = Color(glam::Vec4::new(0.08, 0.05, 0.14, 0.6));

pub fn read_finish(arg: &Arg, timebase: &Timebase) -> Result<FinishSpec> {
    let fields = arg.fields(&FIELDS)?;
    let is_on = |name: &&str| !matches!(fields.get(name).map(|field| field.data), None | Some(Data::Bool(false)));
    let field = |name: &'static str| Some(name).filter(is_on).and_then(|name| fields.get(name));
    let up_to = |name: &'static str, most: f64| {
        field(name).map(|arg| arg.curve_with(timebase, |value| amount(value, most))).transpose()
    };
    Ok(FinishSpec {
        warp: None,
        mask: field("mask").map(|mask| read_mask(mask, timebase)).transpose()?,
        hue: fields.curve("hue", timebase)?,
        saturation: fields.with("saturation", |arg| number(arg, 100.0, timebase))?,
        brightness: fields.with("brightness", |arg| number(arg, 100.0, timebase))?,
        blur: field("blur").map(|arg| number(arg, WIDEST, timebase)).transpose()?,
        border: field("border").map(|border| read_halo(border, HaloSpec::BORDER, timebase)).transpose()?,
        glow: field("glow").map(|glow| read_halo(glow, HaloSpec::GLOW, timebase)).transpose()?,
        shadow: field("shadow").map(|shadow| read_shadow(shadow, timebase)).transpose()?,
        smear: up_to("smear", 10.0)?,
    })
}

/// From 0 to `most`.
fn number(arg: &Arg, most: f64, timebase: &Timebase) -> Result<Curve<f32>> {
    arg.curve_with(timebase, |value| Ok(value.within(0.0, most)? as f32))
}

fn number_or(fields: &Fields, name: &str, usual: f32, timebase: &Timebase) -> Result<Curve<f32>> {
    Ok(fields.with(name, |arg| number(arg, WIDEST, timebase))?.unwrap_or_else(|| Curve::constant(usual)))
}

fn point_or(fields: &Fields, name: &str, usual: Vec3, timebase: &Timebase) -> Result<Curve<Vec3>> {
    let read = |point: &Arg| Ok(point.to::<Vec2>()?.clamp(Vec2::splat(-10.0), Vec2::splat(10.0)).extend(0.0));
    Ok(fields.with(name, |arg| arg.curve_with(timebase, read))?.unwrap_or_else(|| Curve::constant(usual)))
}

/// `true`, a color, a width, or a table of both.
fn read_halo(arg: &Arg, usual: Halo, timebase: &Timebase) -> Result<HaloSpec> {
    let plain = HaloSpec::constant(usual);
    Ok(match arg.data {
        Data::Bool(_) => plain,
        Data::Text(_) => HaloSpec { color: Curve::constant(arg.to()?), ..plain },
        Data::Table(_) if !arg.is_keys() => {
            let fields = arg.fields(&["width", "color"])?;
            HaloSpec {
                width: number_or(&fields, "width", usual.width, timebase)?,
                color: fields.curve_or("color", timebase, usual.color)?,
            }
        }
        _ => HaloSpec { width: number(arg, WIDEST, timebase)?, ..plain },
    })
}

fn read_shadow(arg: &Arg, timebase: &Timebase) -> Result<ShadowSpec> {
    let empty = Data::list(Vec::new());
    let table = if matches!(arg.data, Data::Bool(_) | Data::Text(_)) { arg.standing_for(&empty) } else { arg.clone() };
    let fields = table.fields(&["offset", "blur", "color"])?;
    Ok(ShadowSpec {
        offset: point_or(&fields, "offset", SHADOW_OFFSET, timebase)?,
        blur: number_or(&fields, "blur", SHADOW_BLUR, timebase)?,
        color: fields.curve_or("color", timebase, if arg.text().is_ok() { arg.to()? } else { SHADOW_COLOR })?,
    })
}

/// A shape's name or a picture, alone or first in a table.
fn read_mask(arg: &Arg, timebase: &Timebase) -> Result<MaskSpec> {
    let alone = Data::list(vec![arg.data.clone()]);
    let table = if matches!(arg.data, Data::Table(_)) { arg.clone() } else { arg.standing_for(&alone) };
    let form = "a shape and its place, as in { \"circle\", size = 0.8 }";
    let ([shape], fields) = table.tuple(form, &["at", "size", "round", "invert"])?;
    let shape = match shape.data {
        Data::Text(_) => shape.choice("mask", &[("circle", MaskShape::Ellipse), ("box", MaskShape::Box(0.0))])?,
        _ => MaskShape::Picture(picture(&shape)?),
    };
    if !matches!(shape, MaskShape::Box(_)) {
        fields.forbid(&["round"], "is for a box")?;
    }
    let size = |arg: &Arg| {
        let size = if arg.table().is_ok() { arg.to()? } else { Vec2::splat(arg.to()?) };
        if size.min_element() < 0.0 { Err(arg.expected("a size of 0 or more")) } else { Ok(size.extend(0.0)) }
    };
    Ok(MaskSpec {
        shape,
        center: point_or(&fields, "at", Vec3::ZERO, timebase)?,
        size: fields.with("size", |arg| arg.curve_with(timebase, size))?,
        round: number_or(&fields, "round", 0.0, timebase)?,
        is_inverted: fields.curve_or("invert", timebase, false)?,
    })
}

fn picture(arg: &Arg) -> Result<Arc<Texture>> {
    let parts = arg.object().map(|FigureObject(figure)| &figure.parts[..]);
    let texture = if let Some([part]) = parts { part.mesh.materials[0].texture.clone() } else { None };
    texture.ok_or_else(|| arg.expected("\"circle\", \"box\", or a picture of one layer, as in import \"mask.png\""))
}
