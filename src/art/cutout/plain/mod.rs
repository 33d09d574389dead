//! Cuts a figure from a background that a program made: one color, a gradient, or a painted-in checkerboard.

mod backdrop;
mod checker;
mod key;
mod matte;

pub use backdrop::Backdrop;

use super::reduced::Reduced;
use super::shape::{self, Ground, Sheet};
use crate::base::{Image, Notes};
use key::Key;

pub fn cut_out(image: &Image, reduced: &Reduced, backdrop: &Backdrop, notes: &Notes) -> Option<Image> {
    let key = Key::new(image, reduced, backdrop);
    let ground = if key.is_hard { Ground::Pixels } else { Ground::Plain };
    let sheet = Sheet { ink: &key.ink(), colors: &reduced.colors, ground };
    let figure = shape::find(&sheet, |region| backdrop.likeness(reduced, region), notes)?;
    Some(matte::draw(image, reduced, backdrop, &key, &figure))
}
