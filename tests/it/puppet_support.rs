//! Drawings of colored rectangles, on a canvas of 100 pixels that is one meter high.

use image::RgbaImage;

use crate::support::still;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const CLEAR: [u8; 4] = [0; 4];

/// A layer that is one rectangle.
pub fn rect(name: &str, color: &str, [left, top, right, bottom]: [u32; 4]) -> String {
    let (width, height) = (right - left, bottom - top);
    group(name, &format!("<rect x='{left}' y='{top}' width='{width}' height='{height}' fill='{color}'/>"))
}

pub fn group(name: &str, inside: &str) -> String {
    format!("<g id='{name}'>{inside}</g>")
}

pub fn hidden(layer: &str) -> String {
    layer.replacen("<g ", "<g display='none' ", 1)
}

pub fn svg(layers: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='100' height='100'>{layers}</svg>")
}

pub fn drawing(layers: &str, options: &str) -> String {
    format!("drawing {{ svg = [[{}]], {options} }}", svg(layers))
}

/// A shot of the canvas. `options` are the drawing's, and `actor` has the actor's.
pub fn script(layers: &str, options: &str, actor: &str) -> String {
    let figure = drawing(layers, options);
    format!("shot {{ camera = 'canvas', duration = 1, actor {{ name = 'a', figure = {figure}, {actor} }} }}")
}

#[track_caller]
pub fn canvas(layers: &str, options: &str, actor: &str, time: f64) -> RgbaImage {
    still(&script(layers, options, actor), &["--at", &time.to_string()])
}

/// The left, top, right and bottom of the pixels of a color.
#[track_caller]
pub fn extent(picture: &RgbaImage, color: [u8; 4]) -> [u32; 4] {
    let found = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == color);
    let boxes = found.map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).expect("the color shows")
}

pub fn shows(picture: &RgbaImage, color: [u8; 4]) -> bool {
    picture.pixels().any(|pixel| pixel.0 == color)
}
