//! The fonts for an SVG's text. They are only the built-in ones, so that every machine draws the same.

use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use skrifa::{FontRef, MetadataProvider};

/// The first stands for every family, and the second has letters that it lacks.
const FONTS: [&[u8]; 2] = [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR];

pub struct BuiltInFonts;

impl FontResolver for BuiltInFonts {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, letter: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        let has_letter = |font| FontRef::new(font).is_ok_and(|font| font.charmap().map(letter).is_some());
        (0..).map(FontKey).zip(FONTS).find(|(key, font)| !used.contains(key) && has_letter(font)).map(|(key, _)| key)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(*FONTS.get(key.0 as usize)?, 0))
    }
}
