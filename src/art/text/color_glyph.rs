//! Glyphs in color, as emoji are: pictures (CBDT and sbix), or layers of paint (COLR).

use resvg::tiny_skia::{
    self, BlendMode, FillRule, FilterQuality, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Point, RadialGradient, Rect, Shader, SpreadMode, SweepGradient, Transform,
};
use skrifa::bitmap::{BitmapData, BitmapGlyph, Origin};
use skrifa::color::{Brush, ColorPainter, ColorStop, CompositeMode, Extend};
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::BoundingBox;
use skrifa::{GlyphId, MetadataProvider};

use super::EM;
use super::fonts::Font;
use crate::art::pixmap::blank_pixmap;
use crate::base::{Color, Result};

/// In ems from its origin, with y up: all that a color glyph may cover.
const EXTENT: [f32; 4] = [-0.3, -0.5, 1.7, 1.2];

pub struct ColorGlyph {
    pub pixmap: Pixmap,
    /// Where that lies in the layout, on whole pixels.
    pub bounds: Rect,
}

impl ColorGlyph {
    /// Nothing if it has no colors of its own. `place` is from the font's units, and `ink` is the text's color.
    pub fn draw(font: &Font, id: GlyphId, place: Transform, ink: Color) -> Result<Option<Self>> {
        let Some(tables) = font.tables() else { return Ok(None) };
        let layered = tables.color_glyphs().get(id);
        let picture = tables
            .bitmap_strikes()
            .glyph_for_size(Size::new(EM), id)
            .filter(|own| matches!(own.data, BitmapData::Png(_)));
        let [left, bottom, right, top] = EXTENT.map(|ems| ems * font.units_per_em);
        let bounds = Rect::from_ltrb(left, bottom, right, top).and_then(|extent| extent.transform(place)?.round_out());
        let (Some(bounds), true) = (bounds, layered.is_some() || picture.is_some()) else { return Ok(None) };
        let bounds = bounds.to_rect();
        let mut pixmap = blank_pixmap(bounds.width(), bounds.height())?;
        let place = place.post_translate(-bounds.left(), -bounds.top());
        if let Some(glyph) = layered {
            let palettes = tables.color_palettes();
            let colors = palettes.get(0).map_or(Vec::new(), |palette| {
                palette
                    .colors()
                    .iter()
                    .map(|own| Color::from_bytes([own.red, own.green, own.blue, own.alpha]))
                    .collect()
            });
            let mut painter =
                Painter { font, colors, ink, transforms: vec![place], clips: Vec::new(), layers: vec![pixmap] };
            // What a faulty font has painted so far is kept.
            _ = glyph.paint(LocationRef::default(), &mut painter);
            pixmap = painter.layers.swap_remove(0);
        } else if let Some(picture) = picture {
            draw_picture(&picture, font.units_per_em, place, &mut pixmap);
        }
        Ok(Some(Self { pixmap, bounds }))
    }
}

fn draw_picture(glyph: &BitmapGlyph, units_per_em: f32, place: Transform, pixmap: &mut Pixmap) -> Option<()> {
    let BitmapData::Png(bytes) = glyph.data else { return None };
    let decoded = image::load_from_memory_with_format(bytes, image::ImageFormat::Png).ok()?.into_rgba8();
    let mut picture = blank_pixmap(decoded.width() as f32, decoded.height() as f32).ok()?;
    for (to, &image::Rgba([red, green, blue, alpha])) in picture.pixels_mut().iter_mut().zip(decoded.pixels()) {
        *to = tiny_skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    let top = glyph.inner_bearing_y
        + if matches!(glyph.placement_origin, Origin::BottomLeft) { picture.height() as f32 } else { 0.0 };
    let place = place
        .pre_translate(glyph.bearing_x, glyph.bearing_y)
        .pre_scale(units_per_em / glyph.ppem_x, -units_per_em / glyph.ppem_y)
        .pre_translate(glyph.inner_bearing_x, -top);
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    pixmap.draw_pixmap(0, 0, picture.as_ref(), &paint, place, None);
    Some(())
}

/// Each list is a stack. Those of transforms and layers are never empty.
struct Painter<'a> {
    font: &'a Font,
    colors: Vec<Color>,
    ink: Color,
    transforms: Vec<Transform>,
    clips: Vec<Option<Mask>>,
    layers: Vec<Pixmap>,
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn push_clip(&mut self, path: Option<Path>) {
        let mut mask = Mask::new(self.layers[0].width(), self.layers[0].height());
        match (&mut mask, path, self.clips.last()) {
            (Some(mask), Some(path), Some(Some(outer))) => {
                mask.clone_from(outer);
                mask.intersect_path(&path, FillRule::Winding, true, self.transform());
            }
            (Some(mask), Some(path), _) => mask.fill_path(&path, FillRule::Winding, true, self.transform()),
            _ => {}
        }
        self.clips.push(mask);
    }

    /// An index beyond the palette stands for the text's own color.
    fn color(&self, index: u16, alpha: f32) -> tiny_skia::Color {
        let color = self.colors.get(usize::from(index)).unwrap_or(&self.ink);
        let [red, green, blue, alpha] = color.with_alpha(color.alpha() * alpha).to_bytes();
        tiny_skia::Color::from_rgba8(red, green, blue, alpha)
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        let stop = |stop: &ColorStop| GradientStop::new(stop.offset, self.color(stop.palette_index, stop.alpha));
        let stops = |stops: &[ColorStop]| stops.iter().map(stop).collect();
        let point = |point: skrifa::raw::types::Point<f32>| Point::from_xy(point.x, point.y);
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        let place = self.transform();
        match brush {
            Brush::Solid { palette_index, alpha } => Some(Shader::SolidColor(self.color(palette_index, alpha))),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                LinearGradient::new(point(p0), point(p1), stops(color_stops), spread(extend), place)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                RadialGradient::new(point(c0), r0.max(0.0), point(c1), r1, stops(color_stops), spread(extend), place)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                SweepGradient::new(point(c0), start_angle, end_angle, stops(color_stops), spread(extend), place)
            }
        }
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, by: skrifa::color::Transform) {
        self.transforms
            .push(self.transform().pre_concat(Transform::from_row(by.xx, by.yx, by.xy, by.yy, by.dx, by.dy)));
    }

    fn pop_transform(&mut self) {
        self.transforms.truncate((self.transforms.len() - 1).max(1));
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(self.font.outline(glyph));
    }

    fn push_clip_box(&mut self, clip: BoundingBox) {
        self.push_clip(Rect::from_ltrb(clip.x_min, clip.y_min, clip.x_max, clip.y_max).map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush) {
        let whole = Rect::from_xywh(0.0, 0.0, self.layers[0].width() as f32, self.layers[0].height() as f32);
        if let (Some(shader), Some(whole), Some(layer)) = (self.shader(brush), whole, self.layers.last_mut()) {
            let clip = self.clips.last().and_then(Option::as_ref);
            layer.fill_rect(whole, &Paint { shader, ..Paint::default() }, Transform::identity(), clip);
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        let mut layer = self.layers[0].clone();
        layer.fill(tiny_skia::Color::TRANSPARENT);
        self.layers.push(layer);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        // The modes that emoji fonts use.
        let blend_mode = match mode {
            CompositeMode::SrcIn => BlendMode::SourceIn,
            CompositeMode::DestIn => BlendMode::DestinationIn,
            CompositeMode::DestOut => BlendMode::DestinationOut,
            CompositeMode::DestOver => BlendMode::DestinationOver,
            CompositeMode::SrcAtop => BlendMode::SourceAtop,
            CompositeMode::Multiply => BlendMode::Multiply,
            CompositeMode::Screen => BlendMode::Screen,
            CompositeMode::Overlay => BlendMode::Overlay,
            CompositeMode::SoftLight => BlendMode::SoftLight,
            _ => BlendMode::SourceOver,
        };
        if let [.., under, top] = &mut self.layers[..] {
            let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
            under.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
            self.layers.pop();
        }
    }
}
