//! Paints glyphs, and the outline around them.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2};
use resvg::tiny_skia::{BlendMode, FillRule, LineJoin, Paint, Path, Pixmap, PixmapPaint, Rect, Stroke, Transform};

use super::EM;
use super::color_glyph::ColorGlyph;
use super::fonts::Fonts;
use super::layout::{Layout, Letter};
use crate::art::pixmap::{blank_pixmap, to_image};
use crate::art::raster::Raster;
use crate::base::{Color, Image, Result};

/// The ways in which a color glyph is shifted, to make its outline.
const OUTLINE_WAYS: usize = 20;

#[derive(Clone, Copy)]
pub struct Ink {
    pub color: Color,
    pub outline_color: Color,
    /// In ems.
    pub outline_width: f32,
}

/// In the layout's pixels. Either is missing if it is empty.
pub struct Painted {
    pub outline: Option<Raster>,
    pub fill: Option<Raster>,
}

enum Shape {
    /// With the pixels by which it is thickened.
    Plain(Path, f32),
    Color(ColorGlyph),
}

impl Shape {
    fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Plain(path, boldness) => path.bounds().outset(*boldness, *boldness),
            Self::Color(glyph) => Some(glyph.bounds),
        }
    }
}

impl Ink {
    pub const OUTLINE_WIDTH: f32 = 0.085;

    /// The outline is a picture of its own if `is_apart`, so that it can lie under other letters too.
    pub fn paint(&self, letters: &[Letter], fonts: &Fonts, is_apart: bool) -> Result<Painted> {
        let shapes = self.shapes(letters, fonts)?;

        let corners = shapes
            .iter()
            .filter_map(Shape::bounds)
            .map(|own| [Vec2::new(own.left(), own.top()), Vec2::new(own.right(), own.bottom())]);
        let Some([low, high]) = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
            return Ok(Painted { outline: None, fill: None });
        };
        let outline = self.outline_width * EM;
        let corner = (low - outline - 1.0).floor();
        let size = (high + outline + 1.0 - corner).ceil();
        let to_pixmap = Transform::from_translate(-corner.x, -corner.y);
        let mut pixmap = blank_pixmap(size.x, size.y)?;
        let raster = |pixmap: &Pixmap| Raster::new(&to_image(pixmap), corner, 1.0);
        let mut painted = Painted { outline: None, fill: None };
        if outline > 0.0 {
            shapes.iter().for_each(|shape| draw(shape, outline, Color::WHITE, to_pixmap, &mut pixmap));
            recolor(&mut pixmap, self.outline_color);
        }
        if is_apart {
            painted.outline = raster(&pixmap);
            pixmap.fill(resvg::tiny_skia::Color::TRANSPARENT);
        }
        shapes.iter().for_each(|shape| draw(shape, 0.0, self.color, to_pixmap, &mut pixmap));
        painted.fill = raster(&pixmap);
        Ok(painted)
    }

    /// The whole of a layout's lines, with no outline.
    pub fn paint_lines(&self, layout: &Layout, fonts: &Fonts) -> Result<Image> {
        let [corner, far] = [layout.corners[0] - 1.0, layout.corners[1] + 1.0];
        let mut pixmap = blank_pixmap((far.x - corner.x).ceil(), (far.y - corner.y).ceil())?;
        for shape in self.shapes(&layout.letters, fonts)? {
            draw(&shape, 0.0, self.color, Transform::from_translate(-corner.x, -corner.y), &mut pixmap);
        }
        Ok(to_image(&pixmap))
    }

    fn shapes(&self, letters: &[Letter], fonts: &Fonts) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for glyph in letters.iter().flat_map(|letter| &letter.glyphs) {
            let font = fonts.get(glyph.font);
            let place = to_transform(glyph.place);
            let em = glyph.place.matrix2.x_axis.length() * font.units_per_em;
            let plain = || Some(Shape::Plain(font.outline(glyph.id)?.transform(place)?, font.boldness * em));
            shapes.extend(ColorGlyph::draw(font, glyph.id, place, self.color)?.map(Shape::Color).or_else(plain));
        }
        Ok(shapes)
    }
}

fn to_transform(place: Affine2) -> Transform {
    let [a, b, c, d, x, y] = place.to_cols_array();
    Transform::from_row(a, b, c, d, x, y)
}

fn solid(color: Color) -> Paint<'static> {
    let [red, green, blue, alpha] = color.to_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// `grown` is in pixels.
fn draw(shape: &Shape, grown: f32, color: Color, place: Transform, pixmap: &mut Pixmap) {
    match shape {
        Shape::Plain(path, boldness) => {
            pixmap.fill_path(path, &solid(color), FillRule::Winding, place, None);
            if grown + boldness > 0.0 {
                let stroke =
                    Stroke { width: 2.0 * (grown + boldness), line_join: LineJoin::Round, ..Stroke::default() };
                pixmap.stroke_path(path, &solid(color), &stroke, place, None);
            }
        }
        Shape::Color(glyph) => {
            let ways = if grown > 0.0 { OUTLINE_WAYS } else { 1 };
            for shift in (0..ways).map(|way| Vec2::from_angle(TAU * way as f32 / ways as f32) * grown) {
                let corner = (shift + Vec2::new(glyph.bounds.left() + place.tx, glyph.bounds.top() + place.ty))
                    .round()
                    .as_ivec2();
                pixmap.draw_pixmap(
                    corner.x,
                    corner.y,
                    glyph.pixmap.as_ref(),
                    &PixmapPaint::default(),
                    Transform::identity(),
                    None,
                );
            }
        }
    }
}

/// Keeps only the alpha of what is drawn.
fn recolor(pixmap: &mut Pixmap, color: Color) {
    if let Some(whole) = Rect::from_xywh(0.0, 0.0, pixmap.width() as f32, pixmap.height() as f32) {
        pixmap.fill_rect(
            whole,
            &Paint { blend_mode: BlendMode::SourceIn, ..solid(color) },
            Transform::identity(),
            None,
        );
    }
}
