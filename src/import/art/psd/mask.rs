//! The painted mask and the vector mask of a Photoshop layer.

use resvg::tiny_skia::{self, FillRule, PathBuilder, Transform};

use super::channel::Channel;
use super::document::{Header, Record, bounds};
use crate::art::MaskBitmap;
use crate::base::Result;
use crate::import::art::binary::{Bytes, cut_short};
use crate::import::art::draft::{Mask, Packed, Window};

/// The channel of a layer's mask, and that of its painted one if the first was rendered from a vector mask.
const MASK: i16 = -2;
const REAL_MASK: i16 = -3;
const DISABLED: u8 = 2;
const RENDERED: u8 = 8;
const HAS_PARAMETERS: u8 = 16;
/// The rasterizer's fixed-point numbers overflow on a point that is many more pixels away.
const FARTHEST: f32 = 1e5;

#[derive(Default)]
pub struct Masks {
    pub painted: Option<Mask>,
    pub vector: Option<Mask>,
    pub is_feathered: bool,
}

/// `channel` makes the layer's channel of some number, with some bounds.
pub fn read(record: &Record, header: Header, channel: impl Fn(i16, Window) -> Option<Channel>) -> Result<Masks> {
    let mut masks = Masks::default();
    let mut densities = [255; 2];
    let mut data = record.mask;
    if !data.0.is_empty() {
        let mut number = MASK;
        let mut window = bounds(&mut data)?;
        let [mut outside, mut flags] = data.array()?;
        let has_parameters = flags & HAS_PARAMETERS != 0;
        if record.channel(REAL_MASK).is_some() && data.0.len() >= 18 {
            [flags, outside] = data.array()?;
            number = REAL_MASK;
            window = bounds(&mut data)?;
        }
        let given = if has_parameters { data.byte().unwrap_or(0) } else { 0 };
        for (index, density) in densities.iter_mut().enumerate() {
            if given >> (2 * index) & 1 != 0 {
                *density = data.byte()?;
            }
            if given >> (2 * index) & 2 != 0 {
                masks.is_feathered |= f64::from_be_bytes(data.array()?) > 0.0;
            }
        }
        let is_own = number == REAL_MASK || flags & RENDERED == 0 || vector_block(record).is_none();
        let channel = channel(number, window).filter(|_| is_own && flags & DISABLED == 0);
        masks.painted = channel.map(|channel| painted(channel, outside, densities[0]));
    }
    if let Some(block) = vector_block(record) {
        masks.vector = vector(Bytes(block), header, densities[1])?;
    }
    Ok(masks)
}

fn vector_block<'a>(record: &Record<'a>) -> Option<&'a [u8]> {
    record.any_block(&[b"vmsk", b"vsms"])
}

/// A mask of less than full density hides only that much.
fn thinned(value: u8, density: u8) -> u8 {
    255 - ((u32::from(255 - value) * u32::from(density) + 127) / 255) as u8
}

fn mask(window: Window, mut values: Vec<u8>, outside: u8, density: u8) -> MaskBitmap {
    if density < 255 {
        values.iter_mut().for_each(|value| *value = thinned(*value, density));
    }
    MaskBitmap { values, width: window.size()[0], corner: window.low, outside: thinned(outside, density) }
}

fn painted(channel: Channel, outside: u8, density: u8) -> Mask {
    let window = channel.bounds.within(channel.header.window());
    let pixels = Packed::new(channel.cost(), move || Ok(mask(window, channel.decode(window)?, outside, density)));
    Mask { outside: thinned(outside, density), pixels }
}

/// A mask that shows one box.
pub fn rectangle(window: Window) -> Mask {
    Mask { outside: 0, pixels: Packed::new(window.area(), move || Ok(mask(window, vec![255; window.area()], 0, 255))) }
}

/// Subpaths that are filled together, and how they join those before them.
struct Shape {
    operation: i16,
    /// For each knot of each subpath: the handle before it, the knot, and the handle after it, in pixels.
    subpaths: Vec<Vec<[[f32; 2]; 3]>>,
}

fn vector(mut block: Bytes, header: Header, density: u8) -> Result<Option<Mask>> {
    let _version = block.take(4)?;
    let flags = block.big_endian(4)?;
    let is_inverted = flags & 1 != 0;
    let is_disabled = flags & 4 != 0;
    if is_disabled {
        return Ok(None);
    }
    let mut shapes = Vec::<Shape>::new();
    let mut starts_full = false;
    for record in block.0.chunks_exact(26) {
        let mut record = Bytes(record);
        match record.big_endian(2)? {
            0 | 3 => {
                let _knots = record.take(2)?;
                let operation = i16::from_be_bytes(record.array()?);
                match shapes.last_mut() {
                    Some(shape) if operation == -1 => shape.subpaths.push(Vec::new()),
                    _ => shapes.push(Shape { operation, subpaths: vec![Vec::new()] }),
                }
            }
            1 | 2 | 4 | 5 => {
                let mut knot = [[0.0; 2]; 3];
                // Fractions of the canvas, with 24 bits after the point, and y first.
                for (point, axis) in [0, 1, 2].into_iter().flat_map(|point| [(point, 1), (point, 0)]) {
                    let fraction = i32::from_be_bytes(record.array()?) as f32 / (1 << 24) as f32;
                    knot[point][axis] = (fraction * header.canvas[axis] as f32).clamp(-FARTHEST, FARTHEST);
                }
                shapes.last_mut().and_then(|shape| shape.subpaths.last_mut()).ok_or_else(cut_short)?.push(knot);
            }
            8 => starts_full = record.big_endian(2)? == 1,
            _ => {}
        }
    }
    let window = header.window();
    let pixels = Packed::new(window.area() * shapes.len().max(1), move || {
        let mut values = coverage(&shapes, starts_full, header.canvas)?;
        if is_inverted {
            values.iter_mut().for_each(|value| *value = 255 - *value);
        }
        Ok(mask(window, values, 0, density))
    });
    Ok(Some(Mask { outside: thinned(0, density), pixels }))
}

fn coverage(shapes: &[Shape], starts_full: bool, [width, height]: [usize; 2]) -> Result<Vec<u8>> {
    // A first shape that subtracts or intersects does so from everything.
    let starts_full = shapes.first().map_or(starts_full, |shape| matches!(shape.operation, 2 | 3));
    let mut values = vec![if starts_full { 255 } else { 0 }; width * height];
    for shape in shapes {
        let mut path = PathBuilder::new();
        for knots in shape.subpaths.iter().filter(|knots| !knots.is_empty()) {
            path.move_to(knots[0][1][0], knots[0][1][1]);
            for (&[_, _, from], &[to, end, _]) in knots.iter().zip(knots.iter().cycle().skip(1)) {
                path.cubic_to(from[0], from[1], to[0], to[1], end[0], end[1]);
            }
            path.close();
        }
        let mut own = tiny_skia::Mask::new(width as u32, height as u32).ok_or_else(cut_short)?;
        if let Some(path) = path.finish() {
            own.fill_path(&path, FillRule::EvenOdd, true, Transform::identity());
        }
        for (value, &own) in values.iter_mut().zip(own.data()) {
            let before = u32::from(*value);
            let own = u32::from(own);
            let both = (before * own + 127) / 255;
            *value = match shape.operation {
                0 => before + own - 2 * both,
                2 => before - both,
                3 => both,
                _ => before + own - both,
            } as u8;
        }
    }
    Ok(values)
}
