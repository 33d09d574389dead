//! Lettering, with every glyph on whole pixels so that it stays crisp.

use fontdue::{Font, FontSettings, Metrics};
use rustc_hash::FxHashMap;

use super::framebuffer::{Framebuffer, ScreenRect};
use crate::base::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Face {
    Body,
    Small,
    Title,
    /// Of one width, for source text and for numbers that change.
    Code,
}

impl Face {
    /// Pixels to the em.
    fn size(self) -> f32 {
        match self {
            Self::Body => 14.0,
            Self::Small | Self::Code => 12.0,
            Self::Title => 16.0,
        }
    }
}

pub struct Lettering {
    /// The proportional font, then the one for code, which also has more letters.
    fonts: [Font; 2],
    glyphs: FxHashMap<(char, Face), (Metrics, Vec<u8>)>,
}

impl Lettering {
    pub fn new() -> Result<Self> {
        let font = |bytes: &[u8]| Font::from_bytes(bytes, FontSettings::default()).map_err(Error::new);
        let fonts = [font(epaint_default_fonts::UBUNTU_LIGHT)?, font(epaint_default_fonts::HACK_REGULAR)?];
        Ok(Self { fonts, glyphs: FxHashMap::default() })
    }

    fn glyph(&mut self, letter: char, face: Face) -> &(Metrics, Vec<u8>) {
        self.glyphs.entry((letter, face)).or_insert_with(|| {
            let letter = if letter.is_control() { ' ' } else { letter };
            let font = &self.fonts[usize::from(face == Face::Code || !self.fonts[0].has_glyph(letter))];
            let (metrics, cover) = font.rasterize(letter, face.size());
            // Thin light strokes on a dark ground look fainter than their area says.
            let lifted = |cover: u8| (255.0 * libm::powf(f32::from(cover) / 255.0, 0.62)).round() as u8;
            (metrics, cover.into_iter().map(lifted).collect())
        })
    }

    fn advance(&mut self, letter: char, face: Face) -> i32 {
        self.glyph(letter, face).0.advance_width.round() as i32
    }

    pub fn width(&mut self, text: &str, face: Face) -> i32 {
        text.chars().map(|letter| self.advance(letter, face)).sum()
    }

    /// From the left of an area and halfway down it, cut short with an ellipsis if it is too long.
    pub fn draw(&mut self, framebuffer: &mut Framebuffer, area: ScreenRect, text: &str, face: Face, color: u32) {
        let end = area.right() - if self.width(text, face) > area.width { self.advance('…', face) } else { 0 };
        let mut pen = area.x;
        let baseline = (area.center().y + 0.35 * face.size()).round() as i32;
        for letter in text.chars() {
            let fits = pen + self.advance(letter, face) <= end;
            let (metrics, cover) = self.glyph(if fits { letter } else { '…' }, face);
            let width = metrics.width as i32;
            let height = metrics.height as i32;
            let place = ScreenRect::new(pen + metrics.xmin, baseline - metrics.ymin - height, width, height);
            framebuffer.paint(place, color, |x, y| cover[((y - place.y) * width + x - place.x) as usize]);
            if !fits {
                break;
            }
            pen += self.advance(letter, face);
        }
    }

    /// Breaks text at its line ends, and at spaces where it would be wider than `width`.
    pub fn wrap(&mut self, text: &str, face: Face, width: i32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for word in paragraph.split_inclusive(' ') {
                if !line.is_empty() && self.width(&line, face) + self.width(word, face) > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.push_str(word);
            }
            lines.push(line);
        }
        lines
    }
}
