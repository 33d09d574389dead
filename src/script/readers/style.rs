//! The fields of a shot that say how it is lit and drawn.

use crate::base::{Color, Result};
use crate::frame::{ANTIALIASING, SHADINGS, Style};
use crate::script::value::{Arg, Data, Fields, Read, amount};

pub fn read_style(fields: &Fields) -> Result<Style> {
    let palette: Vec<Color> = fields.list("palette")?.iter().map(Color::read).collect::<Result<_>>()?;
    let mut style = Style {
        shading: fields.with("style", |style| style.choice("style", &SHADINGS))?.unwrap_or_default(),
        antialias: fields.with("antialias", read_antialias)?,
        palette: (!palette.is_empty()).then_some(palette),
        ..Style::default()
    };
    if let Some(light) = fields.with("light", |light| light.fields(&["from", "color", "shade"]))? {
        style.light = light.with("from", Arg::direction)?;
        style.light_color = light.or("color", style.light_color)?;
        style.shade = light.or("shade", style.shade)?;
    }
    match fields.get("outline") {
        Some(outline) if matches!(outline.data, Data::Table(_)) => {
            let outline = outline.fields(&["width", "color"])?;
            style.outline = Some(outline.with("width", |width| amount(width, 20.0))?.unwrap_or(1.0));
            style.outline_color = outline.or("color", style.outline_color)?.with_alpha(1.0);
        }
        outline => style.outline = outline.map(|width| amount(width, 20.0)).transpose()?,
    }
    if let Some(color) = fields.get("shadow").filter(|shadow| matches!(shadow.data, Data::Text(_))) {
        style.shadow = Some(color.to()?);
    }
    Ok(style)
}

fn read_antialias(arg: &Arg) -> Result<usize> {
    let number: f64 = arg.to()?;
    let mut factors = ANTIALIASING.into_iter().map(|(_, factor)| factor);
    factors.find(|&factor| factor as f64 == number).ok_or_else(|| arg.expected("1, 2 or 4"))
}
