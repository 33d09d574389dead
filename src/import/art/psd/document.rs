//! The parts of a Photoshop file, found in place: nothing is allocated by a length that the file states.

use std::ops::Range;

use glam::IVec2;

use crate::base::{Result, bail, limits};
use crate::import::art::binary::{Bytes, cut_short};
use crate::import::art::draft::Window;

/// The blocks whose lengths take eight bytes in a PSB.
const LONG_BLOCKS: [&[u8; 4]; 18] = [
    b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"lnk3", b"lnkE",
    b"FEid", b"FXid", b"FELS", b"PxSD", b"pths", b"cinf",
];
/// No edge of a layer is this far from the canvas, so sums of edges cannot overflow.
const FARTHEST: u32 = 1 << 24;

#[derive(Clone, Copy)]
pub struct Header {
    pub canvas: [usize; 2],
    /// Channels in the merged picture.
    pub channels: usize,
    /// One for gray, or three.
    pub colors: usize,
    pub sample_bytes: usize,
    /// Whether it is a PSB, in which some lengths are twice as long.
    pub is_large: bool,
}

pub struct Document<'a> {
    pub header: Header,
    /// From the back to the front. A group's record comes after its layers, and a divider before them.
    pub records: Vec<Record<'a>>,
    /// Where in the file the merged picture is.
    pub merged: Range<usize>,
}

pub struct Record<'a> {
    pub name: String,
    pub bounds: Window,
    /// The number of each channel, and where in the file it is.
    pub channels: Vec<(i16, Range<usize>)>,
    pub blend: [u8; 4],
    pub opacity: u8,
    pub is_clipped: bool,
    pub is_hidden: bool,
    pub mask: Bytes<'a>,
    /// Black and white points, two bytes each, outside which the layer does not show.
    pub blend_ranges: &'a [u8],
    blocks: Vec<([u8; 4], &'a [u8])>,
}

impl<'a> Record<'a> {
    pub fn block(&self, key: &[u8; 4]) -> Option<&'a [u8]> {
        self.blocks.iter().find(|block| block.0 == *key).map(|block| block.1)
    }

    /// The first of some blocks that it has.
    pub fn any_block(&self, keys: &[&[u8; 4]]) -> Option<&'a [u8]> {
        keys.iter().find_map(|key| self.block(key))
    }

    /// The value of a block of one byte.
    pub fn setting(&self, key: &[u8; 4]) -> Option<u8> {
        self.block(key)?.first().copied()
    }

    pub fn channel(&self, number: i16) -> Option<Range<usize>> {
        self.channels.iter().find(|channel| channel.0 == number).map(|channel| channel.1.clone())
    }
}

impl Header {
    pub fn window(self) -> Window {
        Window::new(IVec2::ZERO, self.canvas)
    }

    fn length_bytes(self) -> usize {
        if self.is_large { 8 } else { 4 }
    }
}

pub fn parse(file: &[u8]) -> Result<Document<'_>> {
    let mut bytes = Bytes(file);
    let header = header(&mut bytes)?;
    let _palette = bytes.section(4)?;
    let _resources = bytes.section(4)?;
    let mut all = bytes.section(header.length_bytes())?;
    let mut layers = if all.0.is_empty() { all } else { all.section(header.length_bytes())? };
    // A file of 16 bits keeps its layers in a block after the global mask.
    if layers.0.len() <= 2 && all.section(4).is_ok() {
        let block = blocks(all, header).into_iter().find(|block| matches!(&block.0, b"Lr16" | b"Layr"));
        layers = block.map_or(layers, |block| Bytes(block.1));
    }
    Ok(Document { header, records: records(layers, header, file)?, merged: file.len() - bytes.0.len()..file.len() })
}

fn header(bytes: &mut Bytes) -> Result<Header> {
    let is_large = match bytes.take(12) {
        Ok([b'8', b'B', b'P', b'S', 0, version @ (1 | 2), ..]) => *version == 2,
        _ => bail!("this is not a Photoshop file"),
    };
    let channels = bytes.big_endian(2)?;
    let (height, width) = (bytes.big_endian(4)?, bytes.big_endian(4)?);
    let bits = bytes.big_endian(2)?;
    let mode = bytes.big_endian(2)?;
    limits::check_picture(width, height)?;
    let modes = [(0, "bitmap"), (2, "indexed"), (4, "CMYK"), (7, "multichannel"), (8, "duotone"), (9, "Lab")];
    let colors = match mode {
        1 => 1,
        3 => 3,
        _ => {
            let name = modes.iter().find(|known| known.0 == mode).map_or("unknown", |known| known.1);
            bail!("its color mode is {name}, which is not read; choose Image > Mode > RGB Color, and save it again")
        }
    };
    if bits != 8 && bits != 16 {
        bail!("it has {bits} bits to a channel; choose Image > Mode > 8 Bits/Channel, and save it again");
    }
    Ok(Header { canvas: [width, height], channels, colors, sample_bytes: bits / 8, is_large })
}

pub fn bounds(bytes: &mut Bytes) -> Result<Window> {
    let mut edge = || match i32::from_be_bytes(bytes.array()?) {
        edge if edge.unsigned_abs() < FARTHEST => Ok(edge),
        _ => Err(cut_short()),
    };
    let (top, left, bottom, right) = (edge()?, edge()?, edge()?, edge()?);
    Ok(Window { low: IVec2::new(left, top), high: IVec2::new(right, bottom) })
}

fn records<'a>(mut bytes: Bytes<'a>, header: Header, file: &[u8]) -> Result<Vec<Record<'a>>> {
    if bytes.0.is_empty() {
        return Ok(Vec::new());
    }
    let count = usize::from(i16::from_be_bytes(bytes.array()?).unsigned_abs());
    let mut records = (0..count).map(|_| record(&mut bytes, header)).collect::<Result<Vec<_>>>()?;
    // The pixels follow all the records, in the same order.
    for (_, place) in records.iter_mut().flat_map(|record| &mut record.channels) {
        let data = bytes.take(place.end)?;
        let start = data.as_ptr().addr() - file.as_ptr().addr();
        *place = start..start + data.len();
    }
    Ok(records)
}

/// Its channels have their lengths, but not yet their places.
fn record<'a>(bytes: &mut Bytes<'a>, header: Header) -> Result<Record<'a>> {
    let bounds = bounds(bytes)?;
    let count = bytes.big_endian(2)?;
    let channel = |_| Ok((i16::from_be_bytes(bytes.array()?), 0..bytes.big_endian(header.length_bytes())?));
    let channels = (0..count).map(channel).collect::<Result<_>>()?;
    if bytes.take(4)? != b"8BIM" {
        return Err(cut_short());
    }
    let blend = bytes.array()?;
    let [opacity, clipping, flags, _] = bytes.array()?;
    let mut extra = bytes.section(4)?;
    let mask = extra.section(4)?;
    let blend_ranges = extra.section(4)?.0;
    let old_name = extra.section(1)?.0;
    let is_clipped = clipping != 0;
    let is_hidden = flags & 2 != 0;
    let blocks = blocks(extra, header);
    let name = match blocks.iter().find(|block| block.0 == *b"luni").and_then(|block| block.1.split_first_chunk()) {
        Some((&length, letters)) => {
            let units = letters.as_chunks().0.iter().take(u32::from_be_bytes(length) as usize);
            String::from_utf16_lossy(&units.map(|&unit| u16::from_be_bytes(unit)).collect::<Vec<_>>())
        }
        None => str::from_utf8(old_name).map_or_else(|_| encoding_rs::MACINTOSH.decode(old_name).0.into(), Into::into),
    };
    // Krita ends names with a NUL.
    let name = name.trim_end_matches('\0').to_owned();
    Ok(Record { name, bounds, channels, blend, opacity, is_clipped, is_hidden, mask, blend_ranges, blocks })
}

/// Tagged blocks, as far as they are sound. Writers disagree on the padding between them, so each is looked for.
fn blocks(mut bytes: Bytes<'_>, header: Header) -> Vec<([u8; 4], &[u8])> {
    let next = || {
        let start = bytes.0.windows(4).take(8).position(|signature| matches!(signature, b"8BIM" | b"8B64"))?;
        bytes.take(start).ok()?;
        let signature = bytes.take(4).ok()?;
        let key = bytes.array().ok()?;
        let is_long = header.is_large && (signature == b"8B64" || LONG_BLOCKS.contains(&&key));
        Some((key, bytes.section(if is_long { 8 } else { 4 }).ok()?.0))
    };
    std::iter::from_fn(next).collect()
}
