//! Text as a picture.

use resvg::tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::pixmap::{blank_pixmap, to_image};
use crate::base::{Color, Error, Image, Result, bail};

/// As shares of the text's height: how much the built-in font, a light one, is thickened; the outline; and a line's pitch.
const BOLDNESS: f32 = 0.04;
const OUTLINE: f32 = 0.085;
const LEADING: f32 = 1.15;

/// Collects glyph outlines in pixels, with y down.
struct Pen {
    path: PathBuilder,
    scale: f32,
    at: [f32; 2],
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> (f32, f32) {
        (self.at[0] + x * self.scale, self.at[1] - y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, end) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(control.0, control.1, end.0, end.1);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, end) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// Centered lines of text, `height` pixels to the em, in the built-in font or in the bytes of a TrueType or OpenType file.
pub fn draw(text: &str, height: f32, fill: Color, outline: Option<Color>, font: Option<&[u8]>) -> Result<Image> {
    let face = Face::parse(font.unwrap_or(epaint_default_fonts::UBUNTU_LIGHT), 0);
    let face = face.map_err(|cause| Error::new(format!("this is not a TrueType or OpenType font ({cause})")))?;
    let bold = if font.is_none() { BOLDNESS * height } else { 0.0 };
    let mut pen = Pen { path: PathBuilder::new(), scale: height / f32::from(face.units_per_em()), at: [0.0; 2] };
    let (mut widest, mut lines) = (0f32, 0.0);
    for line in text.lines() {
        let glyph = |letter| {
            face.glyph_index(letter).ok_or_else(|| {
                Error::new(format!("the font has no {letter:?}; give one that has, with font = \"file.ttf\""))
            })
        };
        let glyphs: Vec<_> = line.chars().map(glyph).collect::<Result<_>>()?;
        let advances: Vec<f32> = glyphs
            .iter()
            .map(|&glyph| f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) * pen.scale + 1.2 * bold)
            .collect();
        let width: f32 = advances.iter().sum();
        pen.at = [0.6 * bold - width / 2.0, (0.9 + lines * LEADING) * height];
        for (glyph, advance) in glyphs.into_iter().zip(advances) {
            face.outline_glyph(glyph, &mut pen);
            pen.at[0] += advance;
        }
        (widest, lines) = (widest.max(width), lines + 1.0);
    }
    let Some(path) = pen.path.finish() else { bail!("the text has nothing to draw") };
    let border = bold + outline.map_or(0.0, |_| OUTLINE * height) + 1.0;
    let (left, top) = (path.bounds().left().min(-widest / 2.0) - border, path.bounds().top().min(0.0) - border);
    let bottom = path.bounds().bottom().max(lines * LEADING * height) + border;
    let mut pixmap =
        blank_pixmap((path.bounds().right().max(widest / 2.0) + border - left).ceil(), (bottom - top).ceil())?;
    for (color, grown) in [outline.map(|color| (color, border - 1.0)), Some((fill, bold))].into_iter().flatten() {
        let (mut paint, [red, green, blue, alpha], place) =
            (Paint::default(), color.to_bytes(), Transform::from_translate(-left, -top));
        paint.set_color_rgba8(red, green, blue, alpha);
        pixmap.fill_path(&path, &paint, FillRule::Winding, place, None);
        if grown > 0.0 {
            let stroke = Stroke {
                width: 2.0 * grown,
                line_join: LineJoin::Round,
                line_cap: LineCap::Round,
                ..Stroke::default()
            };
            pixmap.stroke_path(&path, &paint, &stroke, place, None);
        }
    }
    Ok(to_image(&pixmap))
}
