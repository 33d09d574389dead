//! Draws the finished layers of a frame one by one, and lays them on each other.

use std::ops::Range;

use super::finish::{apply, over};
use super::{picture, pixel_art};
use crate::base::{Color, Image};
use crate::frame::{FinishedLayer, Frame, Shading};

pub(super) fn draw(frame: &Frame, size: [usize; 2]) -> Image {
    if frame.layers.is_empty() && frame.finish.is_none() {
        return draw_plain(frame, frame, frame.background, size);
    }
    let mut image = if frame.layers.is_empty() {
        draw_plain(frame, frame, Color::CLEAR, size)
    } else {
        let mut stack = Stack { frame, size, image: None };
        stack.add_items(0..frame.items.len(), &frame.layers);
        if !frame.strokes.is_empty() {
            stack.add_part(&Frame { strokes: frame.strokes.clone(), ..part_of(frame, 0..0) });
        }
        stack.into_image()
    };
    if let Some(finish) = &frame.finish {
        apply(finish, &mut image, frame);
    }
    let background = frame.background.to_bytes();
    if background[3] > 0 {
        image.pixels.iter_mut().for_each(|pixel| *pixel = over(*pixel, background));
    }
    image
}

fn draw_plain(frame: &Frame, whole: &Frame, background: Color, size: [usize; 2]) -> Image {
    let draw = if frame.style.shading == Shading::Pixel { pixel_art::draw } else { picture::draw };
    draw(frame, whole, background, size)
}

/// Pictures laid on each other, from the back.
struct Stack<'a> {
    frame: &'a Frame,
    size: [usize; 2],
    image: Option<Image>,
}

impl Stack<'_> {
    /// `layers` are those within `items`.
    fn add_items(&mut self, items: Range<usize>, layers: &[FinishedLayer]) {
        // The last layer is an outermost one, and those just before it are the ones inside it.
        let Some((last, earlier)) = layers.split_last() else {
            if !items.is_empty() {
                self.add_part(&part_of(self.frame, items));
            }
            return;
        };
        let (before, inner) = earlier.split_at(earlier.partition_point(|layer| layer.items.end <= last.items.start));
        self.add_items(items.start..last.items.start, before);
        let mut own = Self { image: None, ..*self };
        own.add_items(last.items.clone(), inner);
        let mut image = own.into_image();
        apply(&last.finish, &mut image, self.frame);
        self.add(image);
        self.add_items(last.items.end..items.end, &[]);
    }

    fn add_part(&mut self, part: &Frame) {
        self.add(draw_plain(part, self.frame, Color::CLEAR, self.size));
    }

    fn add(&mut self, mut top: Image) {
        if let Some(under) = &self.image {
            top.pixels.iter_mut().zip(&under.pixels).for_each(|(top, under)| *top = over(*top, *under));
        }
        self.image = Some(top);
    }

    fn into_image(self) -> Image {
        self.image.unwrap_or_else(|| Image::filled(self.size[0], self.size[1], [0; 4]))
    }
}

fn part_of(frame: &Frame, items: Range<usize>) -> Frame {
    Frame { items: frame.items[items].to_vec(), ..Frame::empty(frame.camera, Color::CLEAR, frame.style.clone()) }
}
