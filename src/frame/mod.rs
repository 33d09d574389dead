//! What is drawn at one time, as plain data. It is all that the renderer sees.

mod camera;
mod item;
mod style;

use crate::base::Color;
pub use camera::{Camera, Lens};
pub use item::{Item, ItemKind, Stroke};
pub use style::{ANTIALIASING, SHADINGS, Shading, Style};

pub struct Frame {
    pub items: Vec<Item>,
    pub strokes: Vec<Stroke>,
    pub camera: Camera,
    pub background: Color,
    pub style: Style,
}
