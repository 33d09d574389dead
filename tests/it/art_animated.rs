//! Aseprite files, and animated pictures.

use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, RgbaImage};

use crate::art_support::*;
use crate::support::assert_says;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [&(data.len() as u32 + 4).to_le_bytes(), &data[..]].concat()
}

fn chunk(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    sized(&[&kind.to_le_bytes(), &parts.concat()])
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

const PAINT: u16 = 0;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;
const MULTIPLY: u16 = 1;

fn layer(name: &str, kind: u16, depth: u16, blend: u16) -> Vec<u8> {
    chunk(0x2004, &[&words(&[1, kind, depth, 0, 0, blend, 255, 0]), &text(name), &[0; 4]])
}

fn any_cel(layer: u16, square: u16, opacity: u8, kind: u16, data: &[&[u8]]) -> Vec<u8> {
    chunk(0x2005, &[&words(&[layer, 8 * square, 0]), &[opacity], &words(&[kind]), &[0; 7], &data.concat()])
}

fn cel(layer: u16, square: u16, opacity: u8, pixel: &[u8]) -> Vec<u8> {
    any_cel(layer, square, opacity, 2, &[&words(&[8, 8]), &zlib(&pixel.repeat(64))])
}

/// A sprite of four squares, whose frames last a tenth of a second.
fn sprite(bits: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut file = words(&[0, 0, 0xa5e0, frames.len() as u16, 32, 8, bits, 1]);
    file.resize(128, 0);
    for chunks in frames {
        file.extend(sized(&[&words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()]));
    }
    file
}

/// Its second tile is red on the left and blue on the right. The map has that, and then that flipped.
fn tile_chunks(index: u16) -> [Vec<u8>; 3] {
    let tiles = zlib(&[vec![0; 256], [RED.repeat(4), BLUE.repeat(4)].concat().repeat(8)].concat());
    let length = (tiles.len() as u32).to_le_bytes();
    let tileset = chunk(0x2023, &[&words(&[0, 0, 2, 0, 2, 0, 8, 8, 1]), &[0; 14], &text(""), &length, &tiles]);
    let masks = [0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29].map(u32::to_le_bytes).concat();
    let map = zlib(&[1, 1 | 1 << 31].map(u32::to_le_bytes).concat());
    [tileset, layer("map", TILEMAP, 0, 0), any_cel(index, 0, 255, 3, &[&words(&[2, 1, 32]), &masks, &[0; 10], &map])]
}

/// Red, green and blue in turn, beside a square that is linked from frame to frame.
pub fn aseprite_specimen() -> Vec<u8> {
    let tag = |name, direction: u8| [words(&[0, 2]), vec![direction], vec![0; 12], text(name)].concat();
    let tags = chunk(0x2018, &[&words(&[2]), &[0; 8], &tag("back", 1), &tag("bounce", 2)]);
    let first =
        [layer("lamp", PAINT, 0, 0), layer("post", PAINT, 0, 0), tags, cel(0, 2, 255, &RED), cel(1, 3, 255, &GRAY)];
    let later = |color: [u8; 4]| [cel(0, 2, 255, &color), any_cel(1, 3, 255, 1, &[&words(&[0])])];
    sprite(32, &[&[&first[..], &tile_chunks(2)].concat(), &later(GREEN), &later(BLUE)])
}

#[test]
fn aseprite_layers() {
    let layers = [
        layer("skin", PAINT, 0, 0),
        layer("head", GROUP, 0, 0),
        layer("shade", PAINT, 1, MULTIPLY),
        layer("faint", PAINT, 0, 0),
    ];
    let cels = [cel(0, 0, 255, &ORANGE), cel(2, 0, 255, &GRAY), cel(3, 1, 128, &RED)];
    let art = Art::new("a.aseprite", sprite(32, &[&[&layers[..], &cels].concat()]));
    assert_squares(&art.canvas(), &[BROWN, [255, 0, 0, 128], CLEAR]);
    art.assert_has(&["skin", "head/shade", "faint"]);
}

#[test]
fn aseprite_gray_indexed_and_tiles() {
    let gray = sprite(16, &[&[layer("a", PAINT, 0, 0), cel(0, 0, 255, &[128, 255])]]);
    assert_squares(&Art::new("a.ase", gray).canvas(), &[GRAY, CLEAR]);

    // The first color is the clear one.
    let palette = chunk(0x2019, &[&words(&[2, 0, 0, 0, 1, 0]), &[0; 8], &[0, 0], &RED, &[0, 0], &ORANGE]);
    let chunks =
        [palette, layer("a", PAINT, 0, 0), layer("b", PAINT, 0, 0), cel(0, 0, 255, &[1]), cel(1, 0, 255, &[0])];
    assert_squares(&Art::new("a.ase", sprite(8, &[&chunks])).canvas(), &[ORANGE]);

    let map = Art::new("a.ase", sprite(32, &[&tile_chunks(0)])).canvas();
    for (x, color) in [(3, RED), (4, BLUE), (11, BLUE), (12, RED)] {
        assert_pixel(&map, [x, 4], color);
    }
}

#[test]
fn aseprite_tags_play_in_their_directions() {
    let art = Art::new("a.aseprite", aseprite_specimen());
    for (tag, colors) in [("back", &[BLUE, GREEN, RED][..]), ("bounce", &[RED, GREEN, BLUE, GREEN])] {
        let script = format!("local a = import 'a.aseprite'; shot {{ actor {{ figure = a, play = a.clips.{tag} }} }}");
        art.folder.write("main.lua", script);
        for (frame, &color) in colors.iter().enumerate() {
            let at = format!("0.{frame}5");
            art.folder.ok(&["render", "main.lua", "--view", "canvas", "--at", &at, "-o", "a.png"]);
            assert_pixel(&art.folder.picture("a.png"), [20, 4], color);
            assert_pixel(&art.folder.picture("a.png"), [28, 4], GRAY);
        }
    }
}

#[test]
fn a_vast_cel_is_refused() {
    let vast = any_cel(0, 0, 255, 2, &[&words(&[60_000, 60_000]), &zlib(&[0; 64])]);
    assert_says(&Art::new("a.ase", sprite(32, &[&[layer("a", PAINT, 0, 0), vast]])).error(), &["limit"]);
}

/// Colors, and their milliseconds. The second asks for no time, and so gets a tenth of a second.
const FRAMES: [([u8; 4], u16); 3] = [(RED, 200), (BLUE, 0), (RED, 300)];

pub fn gif(frames: usize) -> Vec<u8> {
    let frame = |&(color, milliseconds): &([u8; 4], u16)| {
        let delay = Delay::from_numer_denom_ms(milliseconds.into(), 1);
        Frame::from_parts(RgbaImage::from_pixel(8, 8, color.into()), 0, 0, delay)
    };
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes).encode_frames(FRAMES[..frames].iter().map(frame)).unwrap();
    bytes
}

pub fn apng() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 8);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(3, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (color, milliseconds) in FRAMES {
        writer.set_frame_delay(milliseconds, 1000).unwrap();
        writer.write_image_data(&color.repeat(64)).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

/// The same frames, by way of Limber's own writer.
pub fn webp() -> Vec<u8> {
    let art = Art::new("a.apng", apng());
    art.folder.ok(&["render", "a.apng", "--view", "canvas", "--fps", "10", "-o", "a.webp"]);
    art.folder.read("a.webp")
}

#[test]
fn animated_pictures_keep_their_timing() {
    for (name, bytes) in [("a.gif", gif(3)), ("a.apng", apng()), ("a.png", apng()), ("a.webp", webp())] {
        let art = Art::new(name, bytes);
        for (at, color) in [("0.15", RED), ("0.25", BLUE), ("0.35", RED)] {
            assert_squares(&art.canvas_with(&["--at", at]), &[color]);
        }
    }
}

#[test]
fn a_still_gif_and_a_jfif_are_pictures() {
    assert_squares(&Art::new("a.gif", gif(1)).canvas(), &[RED]);
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(8, 8, [128; 3].into()).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    assert_squares(&Art::new("a.jfif", jpeg.into_inner()).canvas(), &[GRAY]);
}
