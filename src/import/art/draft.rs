//! A tree of painted layers whose pixels are still packed. It is held to the limits, and then decoded a few layers at
//! a time, so that a large file is never all in memory.

use std::sync::Arc;

use glam::IVec2;
use rayon::prelude::*;

use crate::art::{ArtLayer, Artwork, Bitmap, GroupMask, LayerContent, LayerGroup, MaskBitmap, Raster, check_layers};
use crate::base::{Image, Result, limits};

/// The pixels that may be in the middle of decoding, on all threads together.
const PIXELS_AT_ONCE: usize = 1 << 26;

/// Pixels that can be decoded at any time, on any one thread.
pub struct Packed<T> {
    /// How many are decoded.
    area: usize,
    decode: Arc<dyn Fn() -> Result<T> + Send + Sync>,
}

impl<T> Packed<T> {
    pub fn new(area: usize, decode: impl Fn() -> Result<T> + Send + Sync + 'static) -> Self {
        Self { area, decode: Arc::new(decode) }
    }
}

/// A box of pixels: the first, and the one past the last.
#[derive(Clone, Copy, Default)]
pub struct Window {
    pub low: IVec2,
    pub high: IVec2,
}

impl Window {
    pub fn new(corner: IVec2, [width, height]: [usize; 2]) -> Self {
        Self { low: corner, high: corner + IVec2::new(width as i32, height as i32) }
    }

    pub fn size(self) -> [usize; 2] {
        (self.high - self.low).to_array().map(|side| side.max(0) as usize)
    }

    pub fn area(self) -> usize {
        self.size().iter().product()
    }

    pub fn within(self, other: Self) -> Self {
        let shared = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if shared.area() == 0 { Self::default() } else { shared }
    }

    /// Where one of its pixels is, among all of them row after row.
    pub fn index(self, x: i32, y: i32) -> usize {
        (y - self.low.y) as usize * self.size()[0] + (x - self.low.x) as usize
    }

    pub fn filled(self, color: [u8; 4]) -> Bitmap {
        let [width, height] = self.size();
        Bitmap { image: Image::filled(width, height, color), corner: self.low }
    }
}

pub struct Mask {
    /// The same as that of the decoded mask.
    pub outside: u8,
    pub pixels: Packed<MaskBitmap>,
}

pub enum Content {
    Empty,
    Picture(Packed<Bitmap>),
    /// From the back to the front.
    Group {
        layers: Vec<Draft>,
        passes_through: bool,
    },
}

impl Content {
    pub fn solid(window: Window, color: [u8; 4]) -> Self {
        Self::Picture(Packed::new(window.area(), move || Ok(window.filled(color))))
    }
}

pub struct Draft {
    /// All but its content.
    pub layer: ArtLayer,
    pub content: Content,
    pub masks: Vec<Mask>,
}

impl Draft {
    pub fn new(name: impl Into<String>, content: Content) -> Self {
        Self { layer: ArtLayer::new(name, LayerContent::Picture(None)), content, masks: Vec::new() }
    }

    /// Whether [`Self::into_mask_on`] can use it.
    pub fn can_mask(&self) -> bool {
        matches!(self.content, Content::Picture(_))
    }

    /// A picture that erases the layers under it, or else keeps only what it covers, as a masked group of those.
    pub fn into_mask_on(self, layers: Vec<Self>, erases: bool) -> Self {
        let mut group = Self::new(self.layer.name, Content::Group { layers, passes_through: false });
        if let Content::Picture(picture) = self.content {
            let Packed { area, decode } = masked(picture, self.masks);
            let opacity = self.layer.opacity;
            let outside: u8 = if erases { 255 } else { 0 };
            let pixels = Packed::new(area, move || {
                let Bitmap { image, corner } = decode()?;
                let value = |pixel: &[u8; 4]| outside.abs_diff((f32::from(pixel[3]) * opacity + 0.5) as u8);
                Ok(MaskBitmap { values: image.pixels.iter().map(value).collect(), width: image.width, corner, outside })
            });
            group.masks.push(Mask { outside, pixels });
        }
        group
    }
}

fn masked(picture: Packed<Bitmap>, masks: Vec<Mask>) -> Packed<Bitmap> {
    // A mask takes one byte to a color's four.
    let area = picture.area + masks.iter().map(|mask| mask.pixels.area / 4).sum::<usize>();
    Packed::new(area, move || {
        let mut bitmap = (picture.decode)()?;
        for mask in &masks {
            bitmap.apply_mask(&(mask.pixels.decode)()?);
        }
        Ok(bitmap)
    })
}

/// A group's masks as one picture, and whether that is drawn where they hide.
fn group_mask(masks: Vec<Mask>, canvas: Window) -> Option<(Packed<Bitmap>, bool)> {
    match masks.as_slice() {
        [] => None,
        [Mask { outside: outside @ (0 | 255), pixels }] => {
            let decode = pixels.decode.clone();
            Some((Packed::new(pixels.area, move || Ok(decode()?.to_bitmap())), *outside == 255))
        }
        _ => Some((masked(Packed::new(canvas.area(), move || Ok(canvas.filled([0, 0, 0, 255]))), masks), false)),
    }
}

/// A picture to decode, and where it goes.
struct Job {
    /// Indices from the top of the tree, down to a picture or a masked group.
    place: Vec<usize>,
    name: String,
    picture: Packed<Bitmap>,
    conceals: bool,
}

/// The layers without their pixels, for each of which a job is added.
fn outline(drafts: Vec<Draft>, parent: &[usize], canvas: Window, jobs: &mut Vec<Job>) -> Vec<ArtLayer> {
    let mut outlined = Vec::new();
    for Draft { mut layer, content, masks } in drafts {
        let place = [parent, &[outlined.len()]].concat();
        let pixels = match content {
            Content::Empty => None,
            Content::Picture(picture) => Some((masked(picture, masks), false)),
            Content::Group { layers, passes_through } => {
                let layers = outline(layers, &place, canvas, jobs);
                layer.content = LayerContent::Group(LayerGroup { layers, passes_through, mask: None });
                group_mask(masks, canvas)
            }
        };
        jobs.extend(pixels.map(|(picture, conceals)| Job { place, name: layer.name.clone(), picture, conceals }));
        outlined.push(layer);
    }
    outlined
}

fn put(layers: &mut [ArtLayer], place: &[usize], raster: Option<Raster>, conceals: bool) {
    match (&mut layers[place[0]].content, &place[1..]) {
        (LayerContent::Group(group), []) if conceals => group.mask = raster.map(GroupMask::Conceal),
        (LayerContent::Group(group), []) => group.mask = Some(GroupMask::Reveal(raster)),
        (LayerContent::Group(group), rest) => put(&mut group.layers, rest, raster, conceals),
        (content, _) => *content = LayerContent::Picture(raster),
    }
}

/// `drafts` go from the back to the front. The reader has checked their number already, as it found them.
pub fn decode(canvas: [usize; 2], drafts: Vec<Draft>) -> Result<Artwork> {
    limits::check_picture(canvas[0], canvas[1])?;
    let mut jobs = Vec::new();
    let mut layers = outline(drafts, &[], Window::new(IVec2::ZERO, canvas), &mut jobs);
    let areas = || jobs.iter().map(|job| job.picture.area);
    check_layers(jobs.len(), areas().sum())?;
    let threads = (PIXELS_AT_ONCE / areas().max().unwrap_or(0).max(1)).max(1);
    let decode = |job: &Job| {
        let decode = job.picture.decode.clone();
        Raster::decoded(canvas, move || decode()).map_err(|error| error.within(format!("the layer '{}'", job.name)))
    };
    let rasters: Vec<_> = jobs.par_iter().with_min_len((jobs.len() / threads).max(1)).map(decode).collect();
    for (job, raster) in jobs.iter().zip(rasters) {
        put(&mut layers, &job.place, raster?, job.conceals);
    }
    Ok(Artwork::new(canvas, layers))
}
