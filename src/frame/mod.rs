//! What is drawn at one time, as plain data. It is all that the renderer sees.

mod blend;
mod camera;
mod group;
mod item;
mod style;

use crate::base::Color;
pub use blend::{BLEND_MODES, BlendMode};
pub use camera::{Camera, Lens};
pub use group::{Composite, Group};
pub use item::{Item, ItemKind, Stroke};
pub use style::{ANTIALIASING, SHADINGS, Shading, Style};

pub struct Frame {
    pub items: Vec<Item>,
    pub strokes: Vec<Stroke>,
    pub camera: Camera,
    pub background: Color,
    pub style: Style,
}
