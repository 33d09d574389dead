//! A frame drawn larger than its pixels, in the palette's colors and tones.

use glam::IVec2;

use super::palette::{Palette, Tone};
use super::{Dot, Dots, dot_at};
use crate::art::grid::Grid;
use crate::base::{Color, Image, PixelRect};
use crate::frame::{Frame, Pass, Stroke, Style};
use crate::render::picture;

/// The samples along a pixel's side, in pictures up to so many pixels long. In a larger one there is one.
const PER_PIXEL: [(usize, usize); 4] = [(48, 6), (160, 4), (212, 3), (320, 2)];

/// They cover only the part of the picture that shows something. Places count from its corner.
pub struct Samples {
    /// Nothing where less than half shows.
    pub dots: Dots,
    colors: Image,
    /// In pixels of the picture.
    pub corner: IVec2,
    /// Along a pixel's side.
    pub scale: i32,
}

impl Samples {
    /// The frame is drawn twice: its plain colors, and its tones.
    pub fn new(frame: &Frame, whole: &Frame, size: [usize; 2], palette: &mut Palette) -> Self {
        let scale = PER_PIXEL.iter().find(|row| size[0].max(size[1]) <= row.0).map_or(1, |row| row.1);
        // A stroke's width is in pixels of a picture 512 high, and it must fill one of these.
        let widened = |stroke: &Stroke| Stroke { width: stroke.width.max(512.0 / size[1] as f32), ..*stroke };
        let style = Style { outline: Some(0.0), pass: Pass::Albedo, ..frame.style.clone() };
        let mut large = Frame {
            items: frame.items.clone(),
            strokes: frame.strokes.iter().map(widened).collect(),
            ..Frame::empty(frame.camera, Color::CLEAR, style)
        };
        let [width, height] = size.map(|side| side * scale);
        let (colors, depths) = picture::draw_with_depth(&large, whole, [width, height]);
        large.style.pass = Pass::Tone;
        let tones = picture::draw(&large, whole, Color::CLEAR, [width, height]);

        let pixels_per_meter = size[1] as f32 / frame.camera.height_at_focus();
        let margin = frame.style.outline_width(0).round() as i32 + 1;
        let [corner, end] = shown_box(&colors, scale as i32, margin);
        let sample = |at: IVec2| {
            let at = at + corner * scale as i32;
            let index = at.y as usize * width + at.x as usize;
            let (color, [tone, outlined, lit, _]) = (colors.pixels[index], tones.pixels[index]);
            (color[3] >= 128).then(|| Dot {
                base: palette.nearest(color),
                tone: match tone {
                    ..64 if lit >= 128 => Tone::Shade,
                    192.. if lit >= 128 => Tone::Highlight,
                    _ => Tone::Base,
                },
                is_outlined: outlined >= 128,
                is_feature: false,
                depth: depths[index] * pixels_per_meter,
            })
        };
        Self { dots: Grid::from_fn((end - corner) * scale as i32, sample), colors, corner, scale: scale as i32 }
    }

    pub fn size_in_pixels(&self) -> IVec2 {
        self.dots.size() / self.scale
    }

    pub fn middle_of(&self, pixel: IVec2) -> IVec2 {
        pixel * self.scale + self.scale / 2
    }

    /// The color in the middle of a pixel of the whole picture, however faint.
    pub fn color_of(&self, pixel: IVec2) -> [u8; 4] {
        let middle = self.middle_of(pixel);
        self.colors.pixels[middle.y as usize * self.colors.width + middle.x as usize]
    }

    pub fn at(&self, sample: IVec2) -> Option<Dot> {
        dot_at(&self.dots, sample)
    }

    pub fn depth(&self, sample: IVec2) -> f32 {
        self.at(sample).map_or(f32::INFINITY, |dot| dot.depth)
    }

    /// Those of a pixel that show something.
    pub fn within(&self, pixel: IVec2) -> impl Iterator<Item = Dot> + Clone {
        let row = move |y: i32| (0..self.scale).filter_map(move |x| self.dots[pixel * self.scale + IVec2::new(x, y)]);
        (0..self.scale).flat_map(row)
    }
}

/// The first pixel, and the one past the last, of a box around all that shows.
fn shown_box(colors: &Image, scale: i32, margin: i32) -> [IVec2; 2] {
    let shown =
        PixelRect::around(colors.width, &colors.pixels, &colors.pixels, |color, _| color[3] >= 128).or_one_pixel();
    let [low, high] = [[shown.left, shown.top], [shown.right - 1, shown.bottom - 1]]
        .map(|[x, y]| IVec2::new(x as i32, y as i32) / scale);
    let size = IVec2::new(colors.width as i32, colors.height as i32) / scale;
    [(low - margin).max(IVec2::ZERO), (high + 1).saturating_add(IVec2::splat(margin)).min(size)]
}
