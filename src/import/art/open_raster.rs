//! OpenRaster: a zip of PNG layers, with their stack in XML.

use resvg::usvg::roxmltree::Node;

use super::archive::Archive;
use super::draft::{self, Content, Draft, Packed};
use super::omissions::Omissions;
use super::{svg, xml};
use crate::art::{Artwork, Bitmap, Clipping, check_layers};
use crate::base::{Notes, Result, limits};
use crate::frame::{BLEND_MODES, BlendMode};
use crate::import::encoding::decode_text;
use crate::import::files::InputFile;
use crate::import::picture::{decode_picture, picture_size};

/// Enough of nearly every PNG to learn its size.
const HEADER_BYTES: usize = 1 << 14;

pub fn read(file: &InputFile) -> Result<Artwork> {
    let archive = Archive::open(&file.bytes, "OpenRaster")?;
    let text = decode_text(&archive.entry("stack.xml")?, &file.notes)?;
    let document = xml::parse(&text, |cause| archive.invalid(cause))?;
    let image = document.root_element();
    let canvas = [xml::number(image, "w", 0.0)? as usize, xml::number(image, "h", 0.0)? as usize];
    limits::check_picture(canvas[0], canvas[1])?;
    check_layers(image.descendants().filter(is_layer).count(), 0)?;

    let mut reader = Reader { archive: &archive, notes: &file.notes, omissions: Omissions::default() };
    let mut drafts = reader.stack(image)?;
    // The root stack is the picture itself, and no part of a layer's path.
    if let [Draft { layer, content: Content::Group { layers, .. }, .. }] = drafts.as_mut_slice()
        && layer.opacity == 1.0
    {
        drafts = std::mem::take(layers);
    }
    reader.omissions.report(&file.notes);
    let mut artwork = draft::decode(canvas, drafts)?;
    artwork.conventions.rigs_on_demand = true;
    artwork.conventions.prefers_layers = true;
    Ok(artwork)
}

fn is_layer(node: &Node) -> bool {
    node.has_tag_name("layer") || node.has_tag_name("stack")
}

/// Krita writes the modes that the specification lacks by its own names.
fn blend_mode(operator: &str) -> Option<BlendMode> {
    match operator.split_once(':').unwrap_or(("svg", operator)) {
        ("svg", "src-over" | "src-atop") => Some(BlendMode::Normal),
        ("svg", "plus") => Some(BlendMode::Add),
        ("svg", name) => BLEND_MODES.iter().find(|mode| mode.0 == name.replace('-', "_")).map(|mode| mode.1),
        ("krita", name) => super::krita::blend_mode(name),
        _ => None,
    }
}

struct Reader<'a> {
    archive: &'a Archive,
    notes: &'a Notes,
    omissions: Omissions,
}

impl Reader<'_> {
    fn stack(&mut self, stack: Node) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        // The file lists the front layer first.
        for node in stack.children().rev().filter(Node::is_element) {
            let name = node.attribute("name").or(node.attribute("src")).unwrap_or(node.tag_name().name());
            if !is_layer(&node) {
                let what = format!("<{}> is not drawn", node.tag_name().name());
                self.omissions.add(name, what, "turn it into a paint layer");
                continue;
            }
            let operator = node.attribute("composite-op").unwrap_or("svg:src-over");
            let mut draft = self.layer(node, name, operator)?;
            match operator {
                "svg:dst-in" | "svg:dst-out" if draft.layer.visible && draft.can_mask() => {
                    drafts = vec![draft.into_mask_on(drafts, operator == "svg:dst-out")];
                }
                "svg:dst-atop" if draft.layer.visible => {
                    let mut under = Draft::new("backdrop", Content::Group { layers: drafts, passes_through: false });
                    under.layer.clipping = Clipping::ToBackdrop;
                    drafts = vec![draft, under];
                }
                _ => {
                    match blend_mode(operator) {
                        Some(mode) => draft.layer.blend = mode,
                        None => self.omissions.add_blend_mode(name, operator),
                    }
                    drafts.push(draft);
                }
            }
        }
        Ok(drafts)
    }

    fn layer(&mut self, node: Node, name: &str, operator: &str) -> Result<Draft> {
        let opacity = xml::number(node, "opacity", 1.0)?.clamp(0.0, 1.0);
        let content = if node.has_tag_name("stack") {
            // As in CSS, fading or blending a stack isolates it.
            let is_plain = opacity == 1.0 && operator == "svg:src-over";
            let passes_through = is_plain && node.attribute("isolation") == Some("auto");
            Content::Group { layers: self.stack(node)?, passes_through }
        } else {
            Content::Picture(self.picture(node)?)
        };
        let mut draft = Draft::new(name, content);
        draft.layer.opacity = opacity;
        draft.layer.visible = node.attribute("visibility") != Some("hidden");
        // The second is Krita's inherited alpha, on a layer with a blend mode.
        if operator == "svg:src-atop" || node.attribute("alpha-preserve") == Some("true") {
            draft.layer.clipping = Clipping::ToBackdrop;
        }
        Ok(draft)
    }

    fn picture(&self, node: Node) -> Result<Packed<Bitmap>> {
        let archive = self.archive.clone();
        let source = node.attribute("src").ok_or_else(|| archive.invalid("a layer has no src"))?.to_owned();
        let corner = xml::offset(node)?;
        if source.to_lowercase().ends_with(".svg") {
            return svg::flattened(&decode_text(&archive.entry(&source)?, self.notes)?, corner, None, self.notes);
        }
        let [width, height] = match picture_size(&archive.start_of(&source, HEADER_BYTES)?) {
            Ok(size) => size,
            Err(_) => picture_size(&archive.entry(&source)?).map_err(|error| error.within(&source))?,
        };
        Ok(Packed::new(width * height, move || Ok(Bitmap { image: decode_picture(&archive.entry(&source)?)?, corner })))
    }
}
