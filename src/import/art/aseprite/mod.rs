//! Aseprite's sprites: layers, a cel for each in each frame, and tags that name runs of frames.
//!
//! The chunks are walked here, and only those that are drawn go to the crate. It would refuse a whole file for a large
//! palette that is not used, and it follows user data to any depth.

mod cel;

use std::iter::Peekable;

use aseprite_loader::binary::blend_mode::BlendMode as StoredMode;
use aseprite_loader::binary::chunks::cel::{CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::parse_tileset_chunk;
use aseprite_loader::binary::errors::ParseResult;
use aseprite_loader::binary::header::{Header, parse_header};
use glam::IVec2;
use rustc_hash::FxHashMap;

use self::cel::{Colors, Tileset};
use super::FRAME_PIXELS;
use super::binary::{Bytes, cut_short};
use super::draft::Window;
use super::omissions::Omissions;
use crate::art::{ArtLayer, Artwork, Cel, FrameTag, LayerContent, LayerGroup, Medium, Raster, check_layers};
use crate::base::{Error, Result, limits};
use crate::frame::BlendMode;
use crate::import::files::InputFile;

const MOST_CELS: usize = 20_000;

// Kinds of chunk.
const OLD_PALETTE: usize = 0x0004;
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const TAGS: usize = 0x2018;
const PALETTE: usize = 0x2019;
const TILESET: usize = 0x2023;

// Flags of the file.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_ISOLATED: u32 = 2;

// Flags of a layer.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

fn parsed<T>(result: ParseResult<T>) -> Result<T> {
    result.map(|(_, value)| value).map_err(|_| cut_short())
}

/// A frame or a chunk, after its length, which counts its own four bytes.
fn sized<'a>(bytes: &mut Bytes<'a>) -> Result<Bytes<'a>> {
    let length = bytes.little_endian(4)?.checked_sub(4).ok_or_else(cut_short)?;
    bytes.take(length).map(Bytes)
}

pub fn read(file: &InputFile) -> Result<Artwork> {
    let not_a_sprite = || Error::new("this is not an Aseprite file");
    let (frames, header) = parse_header(&file.bytes).map_err(|_| not_a_sprite())?;
    let canvas = [header.width, header.height].map(usize::from);
    limits::check_picture(canvas[0], canvas[1])?;
    let mut sprite = Sprite::new(header, header.color_depth.pixel_size().ok_or_else(not_a_sprite)?);
    let mut frames = Bytes(frames);
    let mut seconds = Vec::new();
    for index in 0..usize::from(header.frames) {
        let mut frame = sized(&mut frames)?;
        let [_magic, old_count, milliseconds, _] = [(); 4].map(|()| frame.little_endian(2));
        let count = frame.little_endian(4)?;
        seconds.push(milliseconds?.max(1) as f64 / 1000.0);
        for _ in 0..if count == 0 { old_count? } else { count } {
            let mut chunk = sized(&mut frame)?;
            sprite.add(chunk.little_endian(2)?, chunk.0, index)?;
        }
    }
    if header.pixel_width != header.pixel_height && header.pixel_width.min(header.pixel_height) > 0 {
        file.notes.add("its pixels are drawn square; give the actor a scale to stretch them");
    }
    let mut stored = std::mem::take(&mut sprite.layers).into_iter().peekable();
    let mut artwork = Artwork { medium: Medium::PixelArt, ..Artwork::new(canvas, sprite.tree(&mut stored, 0)) };
    sprite.omissions.report(&file.notes);
    if seconds.len() > 1 {
        artwork.frame_seconds = seconds;
        artwork.tags = sprite.tags;
    }
    Ok(artwork)
}

struct Layer<'a> {
    chunk: LayerChunk<'a>,
    cels: Vec<Cel>,
    /// Which of its cels each frame shows.
    cel_of_frame: FxHashMap<usize, usize>,
    /// Equal cels are shared whether or not they are linked.
    cel_of_data: FxHashMap<&'a [u8], Option<usize>>,
}

struct Sprite<'a> {
    header: Header,
    pixel_bytes: usize,
    palette: [[u8; 4]; 256],
    /// Once it has, the old kind of chunk is only a copy without alpha.
    has_new_palette: bool,
    /// From the back to the front, with each group before its layers.
    layers: Vec<Layer<'a>>,
    tilesets: FxHashMap<u32, Tileset>,
    tags: Vec<FrameTag>,
    decoded_cels: usize,
    decoded_pixels: usize,
    tagged_frames: usize,
    omissions: Omissions,
}

impl<'a> Sprite<'a> {
    fn new(header: Header, pixel_bytes: usize) -> Self {
        Self {
            header,
            pixel_bytes,
            palette: [[0; 4]; 256],
            has_new_palette: false,
            layers: Vec::new(),
            tilesets: FxHashMap::default(),
            tags: Vec::new(),
            decoded_cels: 0,
            decoded_pixels: 0,
            tagged_frames: 0,
            omissions: Omissions::default(),
        }
    }

    fn add(&mut self, kind: usize, data: &'a [u8], frame: usize) -> Result<()> {
        match kind {
            LAYER => {
                let chunk = parsed(parse_layer_chunk(data))?;
                check_layers(self.layers.len() + 1, 0)?;
                limits::check(chunk.child_level.into(), limits::XML_DEPTH, "levels of nested groups")?;
                let (cel_of_frame, cel_of_data) = Default::default();
                self.layers.push(Layer { chunk, cels: Vec::new(), cel_of_frame, cel_of_data });
            }
            TILESET => {
                let chunk = parsed(parse_tileset_chunk(data))?;
                count_pixels(&mut self.decoded_pixels, Tileset::area(&chunk))?;
                self.tilesets.extend(Tileset::decode(&chunk, self.pixel_bytes)?.map(|tileset| (chunk.id, tileset)));
            }
            CEL => self.add_cel(data, frame)?,
            TAGS => self.add_tags(data)?,
            PALETTE | OLD_PALETTE if self.pixel_bytes == 1 => self.change_palette(kind, data)?,
            _ => {}
        }
        Ok(())
    }

    fn change_palette(&mut self, kind: usize, data: &[u8]) -> Result<()> {
        if kind == PALETTE {
            self.has_new_palette = true;
            let mut bytes = Bytes(data);
            let _size = bytes.take(4)?;
            let first = bytes.little_endian(4)?;
            let last = bytes.little_endian(4)?;
            bytes.take(8)?;
            for color in self.palette.iter_mut().take(last + 1).skip(first) {
                *color = palette_entry(&mut bytes)?;
            }
        } else if !self.has_new_palette {
            let mut next = 0;
            for packet in parsed(parse_old_palette_chunk(data))?.packets {
                next += usize::from(packet.entries_to_skip);
                for (color, new) in self.palette.iter_mut().skip(next).zip(&packet.colors) {
                    *color = [new.red, new.green, new.blue, 255];
                }
                next += packet.colors.len();
            }
        }
        self.layers.iter_mut().for_each(|layer| layer.cel_of_data.clear());
        Ok(())
    }

    fn add_cel(&mut self, data: &'a [u8], frame: usize) -> Result<()> {
        let chunk = parsed(parse_cel_chunk(data))?;
        let layer = self.layers.get_mut(usize::from(chunk.layer_index)).ok_or_else(cut_short)?;
        let name = layer.chunk.name;
        let tileset = layer.chunk.tileset_index.and_then(|id| self.tilesets.get(&id));
        if layer.chunk.layer_type == LayerType::Tilemap && tileset.is_none() {
            self.omissions.add(name, "tiles from another file are not drawn", "convert the tilemap to a layer");
        }
        if chunk.z_index != 0 {
            self.omissions.add(name, "a cel's Z-Index is not read", "move the cel to a layer of its own");
        }
        let cel = if let CelContent::LinkedCel { frame_position } = chunk.content {
            layer.cel_of_frame.get(&frame_position.into()).copied()
        } else if let Some(&cel) = layer.cel_of_data.get(data) {
            cel
        } else {
            let canvas = Window::new(IVec2::ZERO, [self.header.width, self.header.height].map(usize::from));
            self.decoded_cels += 1;
            limits::check(self.decoded_cels, MOST_CELS, "different cels")?;
            count_pixels(&mut self.decoded_pixels, cel::cost(&chunk, tileset, canvas))?;
            let clear = (layer.chunk.flags.bits() & BACKGROUND == 0).then_some(self.header.transparent_index);
            let colors = Colors { pixel_bytes: self.pixel_bytes, palette: &self.palette, clear };
            let bitmap = cel::decode(&chunk, &colors, tileset, canvas);
            let bitmap = bitmap.map_err(|error| error.within(format!("the layer '{name}'")))?;
            let cel = Raster::new(&bitmap.image, bitmap.corner.as_vec2(), 1.0).map(|raster| {
                layer.cels.push(Cel { raster, frames: Vec::new() });
                layer.cels.len() - 1
            });
            layer.cel_of_data.insert(data, cel);
            cel
        };
        if let Some(cel) = cel.filter(|_| !layer.cel_of_frame.contains_key(&frame)) {
            layer.cel_of_frame.insert(frame, cel);
            layer.cels[cel].frames.push(frame);
        }
        Ok(())
    }

    fn add_tags(&mut self, data: &[u8]) -> Result<()> {
        use AnimationDirection::{PingPong, PingPongReverse, Reverse};
        for tag in parsed(parse_tags_chunk(data))?.tags {
            let mut frames: Vec<_> =
                tag.frames.take_while(|&frame| frame < self.header.frames).map(usize::from).collect();
            if matches!(tag.animation_direction, Reverse | PingPongReverse) {
                frames.reverse();
            }
            // The way back leaves out both ends, so that neither is shown twice as it loops.
            if let (PingPong | PingPongReverse, [_, between @ .., _]) = (tag.animation_direction, &frames.clone()[..]) {
                frames.extend(between.iter().rev());
            }
            self.tagged_frames += frames.len();
            limits::check(self.tagged_frames, limits::FRAMES, "frames in all tags")?;
            if !frames.is_empty() {
                self.tags.push(FrameTag { name: tag.name.to_owned(), frames });
            }
        }
        Ok(())
    }

    /// Takes the layers at one depth, up to the end of their group.
    fn tree(&mut self, stored: &mut Peekable<impl Iterator<Item = Layer<'a>>>, depth: u16) -> Vec<ArtLayer> {
        let mut layers = Vec::new();
        while let Some(Layer { chunk, mut cels, .. }) = stored.next_if(|layer| layer.chunk.child_level >= depth) {
            let is_group = chunk.layer_type == LayerType::Group;
            let passes_through = is_group && self.header.flags & GROUPS_ARE_ISOLATED == 0;
            let content = match (is_group, self.header.frames) {
                (true, _) => {
                    let layers = self.tree(stored, depth + 1);
                    LayerContent::Group(LayerGroup { layers, passes_through, mask: None })
                }
                (false, 2..) if !cels.is_empty() => LayerContent::Cels(cels),
                (false, _) => LayerContent::Picture(cels.drain(..).next().map(|cel| cel.raster)),
            };
            let mut layer = ArtLayer::new(chunk.name, content);
            // A reference layer is for tracing, and Aseprite does not export it.
            layer.visible = chunk.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
            if !passes_through {
                if self.header.flags & LAYERS_HAVE_OPACITY != 0 {
                    layer.opacity = f32::from(chunk.opacity) / 255.0;
                }
                match blend_mode(chunk.blend_mode) {
                    Ok(mode) => layer.blend = mode,
                    Err(number) => self.omissions.add_blend_mode(chunk.name, &number.to_string()),
                }
            }
            layers.push(layer);
        }
        layers
    }
}

/// One color of a palette, which may have a name after it.
fn palette_entry(bytes: &mut Bytes) -> Result<[u8; 4]> {
    let flags = bytes.little_endian(2)?;
    let color = bytes.array()?;
    let name_length = if flags & 1 != 0 { bytes.little_endian(2)? } else { 0 };
    bytes.take(name_length)?;
    Ok(color)
}

fn count_pixels(total: &mut usize, more: usize) -> Result<()> {
    *total = total.saturating_add(more);
    limits::check(*total, FRAME_PIXELS, "pixels in different cels")
}

/// The error is the number of a mode that is not known.
fn blend_mode(mode: StoredMode) -> Result<BlendMode, u16> {
    Ok(match mode {
        StoredMode::Normal => BlendMode::Normal,
        StoredMode::Multiply => BlendMode::Multiply,
        StoredMode::Screen => BlendMode::Screen,
        StoredMode::Overlay => BlendMode::Overlay,
        StoredMode::Darken => BlendMode::Darken,
        StoredMode::Lighten => BlendMode::Lighten,
        StoredMode::ColorDodge => BlendMode::ColorDodge,
        StoredMode::ColorBurn => BlendMode::ColorBurn,
        StoredMode::HardLight => BlendMode::HardLight,
        StoredMode::SoftLight => BlendMode::SoftLight,
        StoredMode::Difference => BlendMode::Difference,
        StoredMode::Exclusion => BlendMode::Exclusion,
        StoredMode::Hue => BlendMode::Hue,
        StoredMode::Saturation => BlendMode::Saturation,
        StoredMode::Color => BlendMode::Color,
        StoredMode::Luminosity => BlendMode::Luminosity,
        StoredMode::Addition => BlendMode::Add,
        StoredMode::Subtract => BlendMode::Subtract,
        StoredMode::Divide => BlendMode::Divide,
        StoredMode::Unknown(number) => return Err(number),
    })
}
