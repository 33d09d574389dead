//! Text as pictures: fonts are chosen, the words are shaped and laid out, and their glyphs are painted.

mod color_glyph;
mod fonts;
mod layout;
mod paint;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::{Color, Image, Notes, Result};
pub use fonts::{Font, Fonts};
pub use layout::Layout;
pub use paint::Ink;

/// Pixels to the em at which text is laid out and drawn.
pub const EM: f32 = 128.0;

/// One line with no outline, `height` pixels to the em. It has a question mark for each letter that no font has.
pub fn label(words: &str, height: f32, color: Color) -> Result<Image> {
    let mut fonts = Fonts::new(Vec::new(), &Notes::default());
    let known = |letter| if fonts.for_letters(letter).is_some() { letter } else { "?" };
    let words: String = words.replace(char::is_control, "?").graphemes(true).map(known).collect();
    let mut layout = Layout::new(&words, &mut fonts)?;
    layout.scale(height / EM);
    Ink { color, outline_color: color, outline_width: 0.0 }.paint_lines(&layout, &fonts)
}
