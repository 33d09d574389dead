//! An artist's drawing as layers: one picture, an SVG, a folder of PNGs, or an OpenRaster file.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use glam::Vec2;
use resvg::usvg::roxmltree;

use super::file::unreadable;
use super::{decode_picture, ending, read_bytes, read_text, svg, witness};
use crate::base::{Error, Image, Result, bail, limits};

/// Pixels along the longer side at which an SVG file is rasterised.
const SVG_SIDE: f32 = 1024.0;
/// Clear pixels kept around a layer, so that filtering fades its edge instead of cutting it.
const PADDING: usize = 4;

/// Positions are in the drawing's own pixels, from its top left.
#[derive(Default)]
pub struct Canvas {
    pub size: Vec2,
    /// From the back to the front. Empty ones are left out.
    pub layers: Vec<Layer>,
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

pub struct Layer {
    pub name: String,
    pub image: Image,
    /// The picture's top left corner on the canvas.
    pub corner: Vec2,
    /// Pixels of the picture to one of the canvas.
    pub density: f32,
    pub visible: bool,
}

impl Layer {
    /// The part of a picture that is not clear, or nothing if all is.
    pub fn cropped(name: String, image: &Image, corner: Vec2, density: f32) -> Option<Self> {
        let rows = || image.pixels.chunks(image.width);
        let is_drawn = |pixel: &[u8; 4]| pixel[3] > 0;
        let (top, bottom) =
            (rows().position(|row| row.iter().any(is_drawn))?, rows().rposition(|row| row.iter().any(is_drawn))?);
        let left = rows().filter_map(|row| row.iter().position(is_drawn)).min()?;
        let right = rows().filter_map(|row| row.iter().rposition(is_drawn)).max()?;
        let mut cropped = Image::filled(right - left + 1 + 2 * PADDING, bottom - top + 1 + 2 * PADDING, [0; 4]);
        for (to, from) in cropped.pixels.chunks_mut(cropped.width).skip(PADDING).zip(rows().take(bottom + 1).skip(top))
        {
            to[PADDING..][..=right - left].copy_from_slice(&from[left..=right]);
        }
        let corner = corner + (Vec2::new(left as f32, top as f32) - PADDING as f32) / density;
        Some(Self { name, image: cropped, corner, density, visible: true })
    }

    /// The corners of what is drawn, on the canvas.
    pub fn drawn(&self) -> [Vec2; 2] {
        [Vec2::splat(PADDING as f32), size_of(&self.image) - PADDING as f32]
            .map(|corner| self.corner + corner / self.density)
    }
}

/// Holds a drawing of `count` layers, each of some size, to the limits. Layers are read one at a time.
pub(super) fn check_layers(count: usize, size: Vec2) -> Result<()> {
    limits::check(count, limits::LAYERS, "layers")?;
    limits::check(count.saturating_mul(size.element_product() as usize), limits::LAYER_PIXELS, "pixels in all layers")
}

impl Canvas {
    pub fn of(name: String, image: &Image) -> Self {
        Self {
            size: size_of(image),
            layers: Layer::cropped(name, image, Vec2::ZERO, 1.0).into_iter().collect(),
            ..Self::default()
        }
    }
}

fn size_of(image: &Image) -> Vec2 {
    Vec2::new(image.width as f32, image.height as f32)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(path: &Path) -> Result<Canvas> {
    witness::tell(path);
    let metadata = path.metadata().map_err(|cause| unreadable(path, &cause))?;
    let canvas = match ending(path).as_str() {
        _ if metadata.is_dir() => folder(path),
        "svg" => svg::read(&read_text(path)?, SVG_SIDE),
        "ora" => open_raster(&read_bytes(path)?),
        "png" | "jpg" | "jpeg" | "webp" => {
            decode_picture(&read_bytes(path)?).map(|image| Canvas::of(stem(path), &image))
        }
        _ => Err(Error::new("expected .glb, .gltf, .bvh, .json, .png, .jpg, .webp, .svg, .ora or a folder of PNGs")),
    };
    canvas.map_err(|error| Error::file("read", path, error))
}

/// Files are ordered by the number that their names start with, which is not part of the layer's name.
fn folder(path: &Path) -> Result<Canvas> {
    let entries = std::fs::read_dir(path)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>());
    let mut files = entries.map_err(|cause| Error::new(cause.to_string()))?;
    files.retain(|file| ending(file) == "png" && !stem(file).starts_with('.'));
    let split = |file: &Path| {
        let stem = stem(file);
        let name = stem.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number: Option<u64> = stem[..stem.len() - name.len()].parse().ok();
        (
            number,
            Some(name.trim_start_matches(['_', '-', ' ', '.']))
                .filter(|name| !name.is_empty())
                .unwrap_or(&stem)
                .to_owned(),
        )
    };
    files.sort_by_key(|file| split(file));
    let mut canvas = Canvas::default();
    for file in &files {
        let image = decode_picture(&read_bytes(file)?).map_err(|error| error.within(file.display()))?;
        if canvas.size != Vec2::ZERO && canvas.size != size_of(&image) {
            let (own, first) = (size_of(&image), canvas.size);
            bail!(
                "{} is {}x{} but the layers before it are {}x{}; export each at the size of the whole canvas",
                file.display(),
                own.x,
                own.y,
                first.x,
                first.y
            );
        }
        canvas.size = size_of(&image);
        check_layers(files.len(), canvas.size)?;
        canvas.layers.extend(Layer::cropped(split(file).1, &image, Vec2::ZERO, 1.0));
    }
    Ok(Canvas { files, ..canvas })
}

fn open_raster(bytes: &[u8]) -> Result<Canvas> {
    let invalid = |cause: &dyn std::fmt::Display| Error::new(format!("this is not a valid OpenRaster file: {cause}"));
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| invalid(&cause))?;
    let mut entry = |name: &str| {
        let mut bytes = Vec::new();
        let file = archive.by_name(name).map_err(|cause| invalid(&format!("{name}: {cause}")))?;
        file.take(4 * limits::PICTURE_PIXELS as u64).read_to_end(&mut bytes).map_err(|cause| invalid(&cause))?;
        Ok::<_, Error>(bytes)
    };
    let stack = String::from_utf8_lossy(&entry("stack.xml")?).into_owned();
    svg::check_nesting(&stack)?;
    let document = roxmltree::Document::parse(&stack).map_err(|cause| invalid(&cause))?;
    let number = |node: roxmltree::Node, name: &str, default: f32| match node.attribute(name) {
        Some(text) => text
            .parse()
            .ok()
            .filter(|number: &f32| number.abs() < 1e6)
            .ok_or_else(|| invalid(&format!("{name}=\"{text}\" is not a number"))),
        None => Ok(default),
    };
    let root = document.root_element();
    let mut canvas = Canvas { size: Vec2::new(number(root, "w", 0.0)?, number(root, "h", 0.0)?), ..Canvas::default() };
    limits::check_picture(canvas.size.x as usize, canvas.size.y as usize)?;
    // The file lists the front layer first.
    let layers: Vec<_> = document.descendants().rev().filter(|node| node.has_tag_name("layer")).collect();
    for &node in &layers {
        let source = node.attribute("src").ok_or_else(|| invalid(&"a layer has no src"))?;
        let name = node.attribute("name").unwrap_or(source);
        let mut image = decode_picture(&entry(source)?).map_err(|error| error.within(source))?;
        check_layers(layers.len(), size_of(&image))?;
        let opacity = node.ancestors().map(|node| number(node, "opacity", 1.0)).product::<Result<f32>>()?;
        image.pixels.iter_mut().for_each(|pixel| pixel[3] = (f32::from(pixel[3]) * opacity + 0.5) as u8);
        if let Some(mode) = node.attribute("composite-op").filter(|&mode| mode != "svg:src-over") {
            canvas.notes.push(format!("the layer '{name}' has the blend mode {mode}, and is drawn as a normal layer"));
        }
        let visible = node.ancestors().all(|node| node.attribute("visibility") != Some("hidden"));
        let corner = Vec2::new(number(node, "x", 0.0)?, number(node, "y", 0.0)?);
        canvas
            .layers
            .extend(Layer::cropped(name.to_owned(), &image, corner, 1.0).map(|layer| Layer { visible, ..layer }));
    }
    Ok(canvas)
}
