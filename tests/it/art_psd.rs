//! Photoshop files.

use crate::art_support::*;
use crate::support::assert_says;

#[derive(Clone)]
struct Layer {
    name: &'static str,
    /// The first square that it covers, and the one past the last.
    squares: [i32; 2],
    color: [u8; 4],
    blend: &'static [u8; 4],
    opacity: u8,
    is_clipped: bool,
    is_hidden: bool,
    mask: Option<Mask>,
    blocks: Vec<(&'static [u8; 4], Vec<u8>)>,
}

#[derive(Clone, Copy)]
struct Mask {
    squares: [i32; 2],
    inside: u8,
    outside: u8,
    is_disabled: bool,
    density: u8,
}

const HOLE: Mask = Mask { squares: [1, 2], inside: 0, outside: 255, is_disabled: false, density: 255 };
const WINDOW: Mask = Mask { inside: 255, outside: 0, ..HOLE };

fn layer(name: &'static str, squares: [i32; 2], color: [u8; 4]) -> Layer {
    let blend = b"norm";
    Layer { name, squares, color, blend, opacity: 255, is_clipped: false, is_hidden: false, mask: None, blocks: vec![] }
}

impl Layer {
    fn with(mut self, key: &'static [u8; 4], data: impl Into<Vec<u8>>) -> Self {
        self.blocks.push((key, data.into()));
        self
    }

    /// The records of a group that is like this layer.
    fn holding(self, layers: &[Self]) -> Vec<Self> {
        let divider = layer("</Layer group>", [0, 0], CLEAR).with(b"lsct", [0, 0, 0, 3]);
        let section = [b"\0\0\0\x018BIM".as_slice(), self.blend].concat();
        [&[divider], layers, &[Self { blend: b"norm", ..self }.with(b"lsct", section)]].concat()
    }
}

fn group(name: &'static str) -> Layer {
    layer(name, [0, 0], CLEAR)
}

/// How a file of four squares is stored.
#[derive(Clone, Copy)]
struct Format {
    mode: u8,
    bits: u8,
    compression: u8,
    is_large: bool,
}

const USUAL: Format = Format { mode: 3, bits: 8, compression: 1, is_large: false };

fn section(length_bytes: usize, data: &[u8]) -> Vec<u8> {
    [&(data.len() as u64).to_be_bytes()[8 - length_bytes..], data].concat()
}

fn bounds([left, right]: [i32; 2]) -> Vec<u8> {
    [0, 8 * left, 8, 8 * right].map(i32::to_be_bytes).concat()
}

impl Format {
    fn length_bytes(self) -> usize {
        if self.is_large { 8 } else { 4 }
    }

    fn channel(self, [left, right]: [i32; 2], value: u8) -> Vec<u8> {
        let sample_bytes = usize::from(self.bits / 8);
        let row = vec![value; 8 * (right - left) as usize * sample_bytes];
        let data = match self.compression {
            _ if row.is_empty() => Vec::new(),
            0 => row.repeat(8),
            1 => {
                // One byte as it is, and then a run.
                let packed = [0, value, (258 - row.len()) as u8, value];
                [4u32.to_be_bytes()[4 - self.length_bytes() / 2..].repeat(8), packed.repeat(8)].concat()
            }
            2 => zlib(&row.repeat(8)),
            _ => zlib(&[&row[..sample_bytes], &vec![0; row.len() - sample_bytes]].concat().repeat(8)),
        };
        [&[0, self.compression], &data[..]].concat()
    }

    /// A layer's record, and its pixels.
    fn record(self, layer: &Layer) -> [Vec<u8>; 2] {
        let numbers: &[i16] = if self.mode == 1 { &[-1, 0] } else { &[-1, 0, 1, 2] };
        let channel = |&number: &i16| (number, self.channel(layer.squares, layer.color[number.rem_euclid(4) as usize]));
        let mut channels: Vec<_> = numbers.iter().map(channel).collect();
        channels.extend(layer.mask.map(|mask| (-2, self.channel(mask.squares, mask.inside))));
        let mut record = [bounds(layer.squares), vec![0, channels.len() as u8]].concat();
        for (number, data) in &channels {
            record.extend(number.to_be_bytes());
            record.extend(&section(self.length_bytes(), data)[..self.length_bytes()]);
        }
        record.extend([b"8BIM".as_slice(), layer.blend].concat());
        record.extend([layer.opacity, layer.is_clipped.into(), 2 * u8::from(layer.is_hidden), 0]);
        let mask = layer.mask.map_or(Vec::new(), |mask| {
            [bounds(mask.squares), vec![mask.outside, 16 + 2 * u8::from(mask.is_disabled), 1, mask.density]].concat()
        });
        let mut extra = [section(4, &mask), section(4, &[]), section(1, b"old")].concat();
        let name: Vec<u8> = layer.name.encode_utf16().chain([0]).flat_map(u16::to_be_bytes).collect();
        let name = [&(name.len() as u32 / 2).to_be_bytes(), &name[..]].concat();
        for (key, data) in &layer.clone().with(b"luni", name).blocks {
            extra.extend([b"8BIM".as_slice(), *key, &section(4, data)].concat());
        }
        record.extend(section(4, &extra));
        [record, channels.into_iter().flat_map(|channel| channel.1).collect()]
    }

    /// Its merged picture is orange.
    fn file(self, layers: &[Layer]) -> Vec<u8> {
        let (records, pixels): (Vec<_>, Vec<_>) = layers.iter().map(|layer| self.record(layer).into()).unzip();
        let list = [vec![0, layers.len() as u8], records.concat(), pixels.concat()].concat();
        let list = section(self.length_bytes(), &list);
        let all = match self.bits {
            16 => [section(self.length_bytes(), &[]), section(4, &[]), b"8BIMLr16".into(), list].concat(),
            _ => list,
        };
        let mut file = [b"8BPS\0".as_slice(), &[1 + u8::from(self.is_large)], &[0; 6]].concat();
        file.extend([0, 3, 0, 0, 0, 8, 0, 0, 0, 32, 0, self.bits, 0, self.mode]);
        file.extend([vec![0; 8], section(self.length_bytes(), &all), vec![0, 0]].concat());
        file.extend(ORANGE[..3].iter().flat_map(|&value| vec![value; 32 * usize::from(self.bits)]));
        file
    }
}

fn psd(layers: &[Layer]) -> Art {
    Art::new("a.psd", USUAL.file(layers))
}

/// Values as a descriptor stores them.
fn numbers(values: &[(&str, f64)]) -> Vec<u8> {
    values.iter().flat_map(|(key, value)| [key.as_bytes(), b"doub", &value.to_be_bytes()].concat()).collect()
}

/// A vector mask that shows the left half of the canvas.
fn left_half() -> Vec<u8> {
    let mut block = [vec![0, 0, 0, 3, 0, 0, 0, 0], vec![0, 0, 0, 4, 0, 1], vec![0; 20]].concat();
    for point in [[0, 0], [0, 1 << 23], [1 << 24, 1 << 23], [1 << 24, 0]] {
        block.extend([vec![0, 2], point.map(i32::to_be_bytes).concat().repeat(3)].concat());
    }
    block
}

/// A file with something of everything, stored in one of several ways.
#[cfg_attr(not(unix), expect(dead_code))]
pub fn specimen(variant: usize) -> Vec<u8> {
    let shade = Layer { blend: b"mul ", is_clipped: true, mask: Some(HOLE), ..layer("shade", [-1, 3], GRAY) };
    let skin = layer("skin", [0, 4], ORANGE).with(b"vmsk", left_half());
    let head = Layer { mask: Some(WINDOW), ..group("head") }.holding(&[skin, shade]);
    let bits = [8, 16][variant / 4 % 2];
    Format { compression: variant as u8 % 4, bits, is_large: variant % 3 == 2, ..USUAL }.file(&head)
}

#[test]
fn every_way_of_storing_pixels() {
    for (compression, bits) in (0..4).flat_map(|compression| [(compression, 8), (compression, 16)]) {
        for (name, is_large) in [("a.psd", false), ("a.psb", true)] {
            let layers = [layer("off the edge", [-1, 1], ORANGE), layer("faint", [2, 5], [0, 0, 255, 128])];
            let art = Art::new(name, Format { compression, bits, is_large, ..USUAL }.file(&layers));
            assert_squares(&art.canvas(), &[ORANGE, CLEAR, [0, 0, 255, 128], [0, 0, 255, 128]]);
        }
    }
    let gray = Format { mode: 1, ..USUAL }.file(&[layer("ink", [0, 1], [128, 0, 0, 255])]);
    assert_squares(&Art::new("a.psd", gray).canvas(), &[GRAY, CLEAR]);
}

#[test]
fn a_file_with_no_layers_is_its_merged_picture() {
    assert_squares(&psd(&[]).canvas(), &[ORANGE; 4]);
}

#[test]
fn groups_isolate_unless_they_pass_through() {
    let shade = |square| Layer { blend: b"mul ", ..layer("shade", [square, square + 1], GRAY) };
    let art = psd(&[
        vec![layer("肌", [0, 4], ORANGE)],
        Layer { blend: b"pass", ..group("through") }.holding(&group("inner").holding(&[])),
        Layer { blend: b"pass", ..group("open") }.holding(&[shade(0)]),
        group("closed").holding(&[shade(1)]),
        Layer { opacity: 128, ..group("faint") }.holding(&[layer("a", [2, 3], RED), layer("b", [2, 3], BLUE)]),
        Layer { is_hidden: true, ..group("sketch") }.holding(&[layer("a", [0, 4], GREEN)]),
    ]
    .concat());
    assert_squares(&art.canvas(), &[BROWN, GRAY, [127, 100, 128, 255], ORANGE]);
    art.assert_has(&["肌", "open/shade", "closed/shade", "sketch/a"]);
}

#[test]
fn fill_and_clipping() {
    let faint = Layer { opacity: 128, ..layer("faint", [0, 1], RED) }.with(b"iOpa", [128]);
    let art = psd(&[faint, layer("base", [1, 3], RED), Layer { is_clipped: true, ..layer("clipped", [2, 4], BLUE) }]);
    assert_squares(&art.canvas(), &[[255, 0, 0, 64], RED, BLUE, CLEAR]);
}

#[test]
fn masks_on_layers_and_groups() {
    let half = [255, 0, 0, 127];
    for (mask, wanted) in [
        (HOLE, [RED, CLEAR, RED]),
        (WINDOW, [CLEAR, RED, CLEAR]),
        (Mask { is_disabled: true, ..WINDOW }, [RED; 3]),
        (Mask { density: 128, ..HOLE }, [RED, half, RED]),
        (Mask { density: 128, ..WINDOW }, [half, RED, half]),
    ] {
        let (red, mask) = (layer("red", [0, 4], RED), Some(mask));
        assert_squares(&psd(&[Layer { mask, ..red.clone() }]).canvas(), &wanted);
        assert_squares(&psd(&Layer { mask, ..group("all") }.holding(&[red])).canvas(), &wanted);
    }
}

#[test]
fn vector_masks_fills_and_artboards() {
    let blue = numbers(&[("Rd  ", 0.0), ("Grn ", 0.0), ("Bl  ", 255.0)]);
    let shape = group("shape").with(b"SoCo", blue).with(b"vmsk", left_half());
    assert_squares(&psd(&[shape]).canvas(), &[BLUE, BLUE, CLEAR, CLEAR]);

    let mut artboard = numbers(&[("Top ", 0.0), ("Left", 8.0), ("Btom", 8.0), ("Rght", 24.0)]);
    artboard.extend(b"artboardBackgroundTypelong\0\0\0\x01");
    let layers = group("board").with(b"artb", artboard).holding(&[layer("red", [2, 4], RED)]);
    assert_squares(&psd(&layers).canvas(), &[CLEAR, WHITE, RED, CLEAR]);
}

#[test]
fn what_is_not_drawn_is_named() {
    let red = |name| layer(name, [0, 1], RED);
    let notes = psd(&[
        red("glow").with(b"lfx2", *b"enabbool\x01"),
        red("plain").with(b"lfx2", *b"enabbool\0"),
        group("warmer").with(b"curv", []),
        group("sky").with(b"GdFl", []),
        red("punch").with(b"knko", [1]),
        Layer { blend: b"diss", ..red("dust") },
    ])
    .notes();
    assert_says(&notes, &["effects are not drawn ('glow');", "adjustment", "'warmer'", "'sky'", "'punch'", "dissolve"]);
}

#[test]
fn what_cannot_be_read_says_why() {
    let layers = [layer("red", [0, 1], RED)];
    let sound = USUAL.file(&layers);
    let mut vast = sound.clone();
    vast[14] = 1;
    for (bytes, wanted) in [
        (Format { mode: 4, ..USUAL }.file(&layers), "CMYK, which is not read; choose Image > Mode > RGB"),
        (Format { bits: 32, ..USUAL }.file(&layers), "8 Bits/Channel"),
        (sound[..80].to_vec(), "cut short"),
        (vast, "limit"),
        (png(1, 1, RED), "not a Photoshop file"),
    ] {
        assert_says(&Art::new("a.psd", bytes).error(), &[wanted]);
    }
    for name in ["a.procreate", "a.clip", "a.xcf"] {
        assert_says(&Art::new(name, "").error(), &["export a PSD"]);
    }
}
