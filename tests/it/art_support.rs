//! Writes small layered files, and reads back what is drawn of them.

use std::io::{Cursor, Write};

use image::RgbaImage;

use crate::support::Folder;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const GRAY: [u8; 4] = [128, 128, 128, 255];
pub const ORANGE: [u8; 4] = [255, 200, 0, 255];
/// [`ORANGE`] times [`GRAY`].
pub const BROWN: [u8; 4] = [128, 100, 0, 255];
pub const CLEAR: [u8; 4] = [0; 4];

/// A file in a folder of its own.
pub struct Art {
    pub folder: Folder,
    name: &'static str,
}

impl Art {
    pub fn new(name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Folder::new();
        folder.write(name, bytes);
        Self { folder, name }
    }

    #[track_caller]
    pub fn canvas_with(&self, arguments: &[&str]) -> RgbaImage {
        self.folder.ok(&[&["render", self.name, "--view", "canvas", "-o", "canvas.png"], arguments].concat());
        self.folder.picture("canvas.png")
    }

    #[track_caller]
    pub fn canvas(&self) -> RgbaImage {
        self.canvas_with(&[])
    }

    /// The path of each layer and group.
    #[track_caller]
    pub fn paths(&self) -> Vec<String> {
        let info = self.folder.json(&["info", self.name, "--json"]);
        let layers = info["shots"][0]["actors"][0]["layers"].as_array().expect("layers");
        layers.iter().map(|layer| layer["path"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn assert_has(&self, wanted: &[&str]) {
        let paths = self.paths();
        assert!(wanted.iter().all(|wanted| paths.iter().any(|path| path == wanted)), "{wanted:?} in {paths:?}");
    }

    #[track_caller]
    pub fn notes(&self) -> String {
        let output = self.folder.run(&["info", self.name]);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{said}");
        said
    }

    #[track_caller]
    pub fn error(&self) -> String {
        self.folder.fails(&["info", self.name])
    }
}

#[track_caller]
pub fn assert_pixel(picture: &RgbaImage, [x, y]: [u32; 2], wanted: [u8; 4]) {
    let got = picture[(x, y)].0;
    let is_near = got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 2);
    assert!(is_near || got[3] == 0 && wanted[3] == 0, "at {x}, {y}: got {got:?}, wanted {wanted:?}");
}

/// The test files are rows of squares, 8 pixels a side. This checks the middle of each.
#[track_caller]
pub fn assert_squares(picture: &RgbaImage, wanted: &[[u8; 4]]) {
    for (index, &wanted) in wanted.iter().enumerate() {
        assert_pixel(picture, [8 * index as u32 + 4, 4], wanted);
    }
}

pub fn png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(width, height, color.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub type Entries = Vec<(String, Vec<u8>)>;

pub fn zipped(entries: &Entries) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = libdeflater::Compressor::default();
    let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut packed).unwrap();
    packed.truncate(length);
    packed
}
