//! What the tests of every model format share.

use image::{ImageFormat, Rgba, RgbaImage};

use crate::support::Folder;

/// Counterclockwise from the origin, facing +z.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

pub fn encoded(width: u32, pixels: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    encoded(width, pixels, ImageFormat::Png)
}

/// 64 pixels a side.
#[track_caller]
pub fn front_view(folder: &Folder, file: &str, style: &str) -> RgbaImage {
    folder.ok(&["render", file, "--view", "front", "--style", style, "--size", "64", "-o", "front.png"]);
    folder.picture("front.png")
}

/// What is said on standard error of a file that loads.
#[track_caller]
pub fn notes(folder: &Folder, file: &str) -> String {
    let output = folder.run(&["info", file]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

#[track_caller]
pub fn assert_color(got: &Rgba<u8>, wanted: [u8; 4]) {
    assert!(got.0.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 3), "got {got:?}, wanted {wanted:?}");
}
