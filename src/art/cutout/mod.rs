//! Removes the background of an opaque picture.
//!
//! There are two kinds of background: the `plain` ones of a paint program, and `paper` in a photo. Each tells which
//! cells of a reduced copy are ink, `shape` makes a figure of those, and the edge is then drawn at the full size.

mod filter;
mod frame;
mod mask;
mod paper;
mod plain;
mod reduced;
mod shape;

pub use mask::apply_mask;

use crate::base::{Error, Image, Notes, Result};
use paper::Page;
use plain::Backdrop;
use reduced::Reduced;

/// A picture has been cut out already if this share of it is clear. A screenshot's rounded corners are less.
const LEAST_CLEAR: f32 = 0.02;

/// The picture at the same size, clear around its figure. It is an error if it has no figure that can be told apart.
pub fn cut_out(image: &Image, notes: &Notes) -> Result<Image> {
    if !is_opaque(image) {
        notes.add("it is transparent already, so nothing was cut out");
        return Ok(image.clone());
    }
    let within_frame = |first: Image| frame::cut_within(&first, |inner| find_figure(inner, notes)).unwrap_or(first);
    let mut figure = find_figure(image, notes).map(within_frame).ok_or_else(|| {
        Error::new(
            "found no figure on a plain background or on paper; give a mask, which is a picture of the same size \
             that is white on the figure and black elsewhere, with --mask FILE or cutout = \"FILE\"",
        )
    })?;
    for (pixel, given) in figure.pixels.iter_mut().zip(&image.pixels) {
        pixel[3] = pixel[3].min(given[3]);
    }
    Ok(figure)
}

/// Whether a picture still has its background.
pub fn is_opaque(image: &Image) -> bool {
    filter::share(&image.pixels, |pixel| pixel[3] < 128) < LEAST_CLEAR
}

fn find_figure(image: &Image, notes: &Notes) -> Option<Image> {
    let reduced = Reduced::of(image);
    let on_plain = |backdrop| plain::cut_out(image, &reduced, &backdrop, notes);
    let on_paper = |page| paper::cut_out(image, &reduced, &page, notes);
    // Paper would pass for a gradient, and a checkerboard for paper, so the order matters.
    if let Some(checker) = Backdrop::checkered(image) {
        return on_plain(checker);
    }
    let is_photo = paper::has_grain(&reduced.colors);
    if is_photo && let Some(page) = Page::find(&reduced.colors) {
        return on_paper(page);
    }
    match Backdrop::smooth(&reduced.colors) {
        Some(backdrop) => on_plain(backdrop),
        None if is_photo => None,
        None => on_paper(Page::find(&reduced.colors)?),
    }
}
