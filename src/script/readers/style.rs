//! The fields of a shot that say how it is lit and drawn.

use glam::Vec3;

use super::timebase::Timebase;
use crate::base::{Color, Result, limits};
use crate::curve::Curve;
use crate::frame::{ANTIALIASING, SHADINGS, Style};
use crate::scene::{LightSpec, LightingSpec, RimSpec};
use crate::script::value::{Arg, Data, Fields, Read, amount};

/// Degrees of the least fold that is a crease, by default.
const USUAL_CREASE: f64 = 50.0;

pub fn read_style(fields: &Fields) -> Result<Style> {
    let palette: Vec<Color> = fields.list("palette")?.iter().map(Color::read).collect::<Result<_>>()?;
    let mut style = Style {
        shading: fields.with("style", |style| style.choice("style", &SHADINGS))?.unwrap_or_default(),
        antialias: fields.with("antialias", read_antialias)?,
        palette: (!palette.is_empty()).then_some(palette),
        cast_shadows: fields.or("cast_shadows", false)?,
        ..Style::default()
    };
    fields.with("outline", |outline| read_outline(outline, &mut style))?;
    style.shadow_follows_light = style.cast_shadows;
    match fields.get("shadow") {
        Some(color) if matches!(color.data, Data::Text(_)) => style.shadow = Some(color.to()?),
        Some(shadow) if matches!(shadow.data, Data::Table(_)) => {
            let shadow = shadow.fields(&["color", "from_light"])?;
            style.shadow = shadow.maybe("color")?;
            style.shadow_follows_light = shadow.or("from_light", style.cast_shadows)?;
        }
        _ => {}
    }
    Ok(style)
}

fn read_outline(arg: &Arg, style: &mut Style) -> Result<()> {
    if !matches!(arg.data, Data::Table(_)) {
        style.outline = Some(amount(arg, 20.0)?);
        return Ok(());
    }
    let fields = arg.fields(&["width", "color", "creases", "borders"])?;
    style.outline = Some(fields.with("width", |width| amount(width, 20.0))?.unwrap_or(1.0));
    style.outline_color = fields.or("color", style.outline_color)?.with_alpha(1.0);
    let degrees = |arg: &Arg| match *arg.data {
        Data::Bool(on) => Ok(on.then_some(USUAL_CREASE)),
        _ => arg.within(1.0, 179.0).map(Some),
    };
    style.creases = fields.with("creases", degrees)?.flatten().map(|degrees| libm::cos(degrees.to_radians()) as f32);
    style.borders = fields.or("borders", false)?;
    Ok(())
}

fn read_antialias(arg: &Arg) -> Result<usize> {
    let number: f64 = arg.to()?;
    let mut factors = ANTIALIASING.into_iter().map(|(_, factor)| factor);
    factors.find(|&factor| factor as f64 == number).ok_or_else(|| arg.expected("1, 2 or 4"))
}

pub fn read_lighting(fields: &Fields, timebase: &Timebase) -> Result<LightingSpec> {
    let mut lighting = LightingSpec::default();
    if let Some(light) = fields.with("light", |light| light.fields(&["from", "color", "shade"]))? {
        lighting.from = light.with("from", |from| direction(from, timebase))?;
        lighting.color = light.curve("color", timebase)?;
        lighting.shade = light.curve("shade", timebase)?;
    }
    for light in fields.list("lights")? {
        light.blame(limits::check(lighting.lights.len() + 1, limits::LIGHTS, "lights"))?;
        lighting.lights.push(read_light(&light, timebase)?);
    }
    lighting.rim = fields.with("rim", |rim| read_rim(rim, timebase))?.flatten();
    Ok(lighting)
}

fn direction(arg: &Arg, timebase: &Timebase) -> Result<Curve<Vec3>> {
    arg.curve_with(timebase, |from| from.direction())
}

/// `{ from = point, color = color }`, or the two without their names.
fn read_light(arg: &Arg, timebase: &Timebase) -> Result<LightSpec> {
    if !arg.table()?.items.is_empty() {
        let ([from, color], _) = arg.tuple("a light, { from = { x, y, z }, color = \"red\" }", &[])?;
        return Ok(LightSpec { from: direction(&from, timebase)?, color: color.curve(timebase)? });
    }
    let fields = arg.fields(&["from", "color"])?;
    let color = fields.curve_or("color", timebase, Color::hex(0x404040))?;
    Ok(LightSpec { from: direction(fields.need("from")?, timebase)?, color })
}

/// `true`, a color, a width, or a table.
fn read_rim(arg: &Arg, timebase: &Timebase) -> Result<Option<RimSpec>> {
    let usual = RimSpec::default();
    let width = |arg: &Arg| arg.curve_with(timebase, |width| Ok(width.within(0.0, 1.0)? as f32));
    Ok(match arg.data {
        &Data::Bool(on) => on.then_some(usual),
        Data::Text(_) => Some(RimSpec { color: Curve::constant(arg.to()?), ..usual }),
        Data::Table(_) if !arg.is_keys() => {
            let fields = arg.fields(&["from", "color", "width"])?;
            Some(RimSpec {
                from: fields.with("from", |from| direction(from, timebase))?,
                color: fields.curve("color", timebase)?.unwrap_or(usual.color),
                width: fields.with("width", width)?.unwrap_or(usual.width),
            })
        }
        _ => Some(RimSpec { width: width(arg)?, ..usual }),
    })
}
