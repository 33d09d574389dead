//! An artist's drawing as a tree of groups and layers, whatever file it came from.
//!
//! Positions are in the drawing's own units, from its top left: pixels, or the numbers of an SVG's `viewBox`.

use glam::Vec2;

use super::raster::Raster;
use crate::base::{Image, Result, limits};
use crate::frame::BlendMode;

#[derive(Clone)]
pub struct Artwork {
    pub size: Vec2,
    /// The size in pixels at which its author sees it.
    pub pixels: [usize; 2],
    /// From the back to the front.
    pub layers: Vec<ArtLayer>,
    pub medium: Medium,
    /// Empty unless it is animated.
    pub frame_seconds: Vec<f64>,
    /// The named runs of frames. With none, an animated drawing has one clip of all its frames.
    pub tags: Vec<FrameTag>,
    pub conventions: Conventions,
    /// Why a script must place its layers, if they were cut to different sizes.
    pub unplaced: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Medium {
    #[default]
    Painted,
    /// Its pixels stay square.
    PixelArt,
    Vector,
}

/// What scripts can expect of a format.
#[derive(Clone, Copy, Default)]
pub struct Conventions {
    /// Whether, with no joints given, it stays in one piece until an actor needs more of it.
    pub rigs_on_demand: bool,
    /// Whether `order` counts each group at the top of the tree as one layer.
    pub numbers_top_level: bool,
    /// Whether a name that a group and a layer share means the layer.
    pub prefers_layers: bool,
}

#[derive(Clone)]
pub struct FrameTag {
    pub name: String,
    /// In the order of playing.
    pub frames: Vec<usize>,
}

#[derive(Clone)]
pub struct ArtLayer {
    pub name: String,
    /// Another name that it answers to, as an SVG's group does to its id.
    pub alias: Option<String>,
    pub visible: bool,
    pub opacity: f32,
    pub blend: BlendMode,
    pub clipping: Clipping,
    pub content: LayerContent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clipping {
    #[default]
    None,
    /// Photoshop's: to the nearest layer below that is not clipped so, whose opacity, blend mode and hiding it shares.
    ToBase,
    /// Krita's inherited alpha, and SVG's `src-atop`: to all that is below it in its group.
    ToBackdrop,
}

#[derive(Clone)]
pub enum LayerContent {
    /// Nothing if the layer is empty. Its own mask is in its alpha already: see [`super::Bitmap::apply_mask`].
    Picture(Option<Raster>),
    /// One picture for each run of frames in which it has any.
    Cels(Vec<Cel>),
    Group(LayerGroup),
}

#[derive(Clone)]
pub struct Cel {
    pub raster: Raster,
    /// The frames that show it.
    pub frames: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct LayerGroup {
    /// From the back to the front.
    pub layers: Vec<ArtLayer>,
    /// Whether its layers mix with what is under the group, and not only with each other.
    pub passes_through: bool,
    pub mask: Option<GroupMask>,
}

/// A mask as the alpha of a picture.
#[derive(Clone)]
pub enum GroupMask {
    /// The group shows only where this is drawn, and so nowhere if it is empty.
    Reveal(Option<Raster>),
    /// The group shows only where this is not drawn.
    Conceal(Raster),
}

impl ArtLayer {
    /// A visible, opaque, normal layer.
    pub fn new(name: impl Into<String>, content: LayerContent) -> Self {
        let name = name.into();
        Self {
            name,
            alias: None,
            visible: true,
            opacity: 1.0,
            blend: BlendMode::Normal,
            clipping: Clipping::None,
            content,
        }
    }
}

impl Artwork {
    /// A painted still, measured in pixels.
    pub fn new(pixels: [usize; 2], layers: Vec<ArtLayer>) -> Self {
        Self {
            size: Vec2::new(pixels[0] as f32, pixels[1] as f32),
            pixels,
            layers,
            medium: Medium::Painted,
            frame_seconds: Vec::new(),
            tags: Vec::new(),
            conventions: Conventions::default(),
            unplaced: None,
        }
    }

    /// Its picture, if it is a still of one layer.
    pub fn only_picture(&self) -> Option<&Raster> {
        match &self.layers[..] {
            [ArtLayer { content: LayerContent::Picture(raster), .. }] => raster.as_ref(),
            _ => None,
        }
    }

    /// One picture, as a drawing of one layer.
    pub fn of(name: String, image: &Image) -> Self {
        let layer = ArtLayer::new(name, LayerContent::Picture(Raster::new(image, Vec2::ZERO, 1.0)));
        let conventions = Conventions { rigs_on_demand: true, ..Conventions::default() };
        Self { conventions, ..Self::new([image.width, image.height], vec![layer]) }
    }
}

/// Holds a drawing to the limits, before its layers are decoded. `pixels` is the sum of all their areas.
pub fn check_layers(count: usize, pixels: usize) -> Result<()> {
    limits::check(count, limits::LAYERS, "layers")?;
    limits::check(pixels, limits::LAYER_PIXELS, "pixels in all layers")
}
