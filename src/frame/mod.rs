//! What is drawn at one time, as plain data. It is all that the renderer sees.

mod blend;
mod camera;
mod finish;
mod group;
mod item;
mod style;

use crate::base::Color;
pub use blend::{BLEND_MODES, BlendMode};
pub use camera::{Camera, Lens};
pub use finish::{DropShadow, Finish, FinishedLayer, Halo, Mask, MaskShape, Square, Warp};
pub use group::{Composite, Group};
pub use item::{Item, ItemKind, Presence, Stroke};
pub use style::{ANTIALIASING, Light, Pass, Rim, SHADINGS, Shading, Style};

pub struct Frame {
    pub items: Vec<Item>,
    pub strokes: Vec<Stroke>,
    pub camera: Camera,
    pub background: Color,
    pub style: Style,
    /// Any two are apart or nested, and an inner one comes first. Around them, items are painted in order.
    pub layers: Vec<FinishedLayer>,
    /// Of all but the background.
    pub finish: Option<Finish>,
}

impl Frame {
    pub fn empty(camera: Camera, background: Color, style: Style) -> Self {
        Self { items: Vec::new(), strokes: Vec::new(), camera, background, style, layers: Vec::new(), finish: None }
    }
}
