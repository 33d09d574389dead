//! OpenRaster: a zip of PNG layers, with their stack in XML.

use std::io::{Cursor, Read};

use glam::Vec2;
use resvg::usvg::roxmltree;

use super::xml::check_nesting;
use crate::art::{ArtLayer, Artwork, check_layers, extent_of};
use crate::base::{Error, Result, limits};
use crate::import::encoding::decode_text;
use crate::import::files::InputFile;
use crate::import::picture::decode_picture;

pub fn read(file: &InputFile) -> Result<Artwork> {
    let invalid = |cause: &dyn std::fmt::Display| Error::new(format!("this is not a valid OpenRaster file: {cause}"));
    let mut archive = zip::ZipArchive::new(Cursor::new(&file.bytes)).map_err(|cause| invalid(&cause))?;
    let mut entry = |name: &str| {
        let mut bytes = Vec::new();
        let file = archive.by_name(name).map_err(|cause| invalid(&format!("{name}: {cause}")))?;
        file.take(4 * limits::PICTURE_PIXELS as u64).read_to_end(&mut bytes).map_err(|cause| invalid(&cause))?;
        Ok::<_, Error>(bytes)
    };
    let stack = decode_text(&entry("stack.xml")?, &file.notes)?;
    check_nesting(&stack)?;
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
    let mut artwork =
        Artwork { size: Vec2::new(number(root, "w", 0.0)?, number(root, "h", 0.0)?), ..Artwork::default() };
    limits::check_picture(artwork.size.x as usize, artwork.size.y as usize)?;
    // The file lists the front layer first.
    let layers: Vec<_> = document.descendants().rev().filter(|node| node.has_tag_name("layer")).collect();
    for &node in &layers {
        let source = node.attribute("src").ok_or_else(|| invalid(&"a layer has no src"))?;
        let name = node.attribute("name").unwrap_or(source);
        let mut image = decode_picture(&entry(source)?).map_err(|error| error.within(source))?;
        check_layers(layers.len(), extent_of(&image))?;
        let opacity = node.ancestors().map(|node| number(node, "opacity", 1.0)).product::<Result<f32>>()?;
        image.pixels.iter_mut().for_each(|pixel| pixel[3] = (f32::from(pixel[3]) * opacity + 0.5) as u8);
        if let Some(mode) = node.attribute("composite-op").filter(|&mode| mode != "svg:src-over") {
            file.notes.add(format!("the layer '{name}' has the blend mode {mode}, and is drawn as a normal layer"));
        }
        let visible = node.ancestors().all(|node| node.attribute("visibility") != Some("hidden"));
        let corner = Vec2::new(number(node, "x", 0.0)?, number(node, "y", 0.0)?);
        artwork
            .layers
            .extend(ArtLayer::cropped(name.to_owned(), &image, corner, 1.0).map(|layer| ArtLayer { visible, ..layer }));
    }
    Ok(artwork)
}
