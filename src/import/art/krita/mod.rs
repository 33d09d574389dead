//! Krita's files: a zip with the tree of layers in XML, and the tiles of each.

mod tiles;

use base64::Engine;
use glam::IVec2;
use resvg::usvg::roxmltree::Node;

use self::tiles::{PixelFormat, Tiles};
use super::archive::Archive;
use super::draft::{self, Content, Draft, Mask, Packed, Window};
use super::omissions::Omissions;
use super::{svg, xml};
use crate::art::{Artwork, Bitmap, Clipping, MaskBitmap, check_layers};
use crate::base::{Error, Image, Notes, Result, limits};
use crate::frame::BlendMode;
use crate::import::encoding::decode_text;
use crate::import::files::InputFile;

const CONVERT: &str = "use Layer > Convert > to Paint Layer";
const FLATTEN: &str = "use Layer > Flatten Layer";

/// The mode of one of Krita's names.
pub(super) fn blend_mode(name: &str) -> Option<BlendMode> {
    Some(match name {
        "normal" => BlendMode::Normal,
        "multiply" => BlendMode::Multiply,
        "screen" => BlendMode::Screen,
        "overlay" => BlendMode::Overlay,
        "darken" => BlendMode::Darken,
        "lighten" => BlendMode::Lighten,
        "dodge" => BlendMode::ColorDodge,
        "burn" => BlendMode::ColorBurn,
        "hard_light" => BlendMode::HardLight,
        "soft_light" | "soft_light_svg" => BlendMode::SoftLight,
        "diff" => BlendMode::Difference,
        "exclusion" => BlendMode::Exclusion,
        "hue" => BlendMode::Hue,
        "saturation" => BlendMode::Saturation,
        "color" => BlendMode::Color,
        "luminize" => BlendMode::Luminosity,
        "add" | "linear_dodge" => BlendMode::Add,
        "subtract" => BlendMode::Subtract,
        "divide" => BlendMode::Divide,
        "linear_burn" => BlendMode::LinearBurn,
        "linear light" => BlendMode::LinearLight,
        "vivid_light" => BlendMode::VividLight,
        "pin_light" => BlendMode::PinLight,
        "darker color" => BlendMode::DarkerColor,
        "lighter color" => BlendMode::LighterColor,
        _ => return None,
    })
}

pub fn read(file: &InputFile) -> Result<Artwork> {
    let archive = Archive::open(&file.bytes, "Krita")?;
    let text = decode_text(&archive.entry("maindoc.xml")?, &file.notes)?;
    let document = xml::parse(&text, |cause| archive.invalid(cause))?;
    let image = child(document.root_element(), "IMAGE").ok_or_else(|| archive.invalid("it has no picture"))?;
    let canvas = [xml::number(image, "width", 0.0)? as usize, xml::number(image, "height", 0.0)? as usize];
    limits::check_picture(canvas[0], canvas[1])?;

    // The folder is named for the picture, but not always in the encoding of the XML.
    let folder = archive.names().find_map(|name| name.rsplit_once("/layers/")).map_or("", |(folder, _)| folder);
    let mut reader = Reader {
        archive: &archive,
        folder: format!("{folder}/layers"),
        image,
        canvas: Window::new(IVec2::ZERO, canvas),
        shift: IVec2::ZERO,
        depth: 0,
        count: 0,
        notes: &file.notes,
        omissions: Omissions::default(),
    };
    let mut drafts = reader.layers(image)?;
    drafts.splice(..0, reader.background());
    if reader.format(image)?.is_linear {
        let way_out = "choose an sRGB profile that is not linear in Image > Convert Image Color Space";
        file.notes
            .add(format!("its layers are mixed in sRGB and not in linear light, so soft edges differ; {way_out}"));
    }
    reader.omissions.report(&file.notes);
    draft::decode(canvas, drafts)
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.tag_name().name().eq_ignore_ascii_case(name))
}

/// The elements in a list, such as `layers`, from the back to the front.
fn list<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
    child(node, name).into_iter().flat_map(|list| list.children().rev()).filter(Node::is_element)
}

fn is_visible(node: Node) -> bool {
    node.attribute("visible") != Some("0")
}

struct Reader<'a> {
    archive: &'a Archive,
    folder: String,
    image: Node<'a, 'a>,
    canvas: Window,
    /// How far the clone layers that are being read have moved what they copy.
    shift: IVec2,
    /// Of the layer that is being read, and of all so far. Clones can make both greater than the XML shows.
    depth: usize,
    count: usize,
    notes: &'a Notes,
    omissions: Omissions,
}

impl<'a> Reader<'a> {
    fn layers(&mut self, parent: Node) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        for node in list(parent, "layers") {
            let name = node.attribute("name").unwrap_or("layer");
            let mut draft = self.layer(node, name)?;
            let operator = node.attribute("compositeop").unwrap_or("normal");
            if matches!(operator, "erase" | "destination-in") && draft.layer.visible && draft.can_mask() {
                drafts = vec![draft.into_mask_on(drafts, operator == "erase")];
                continue;
            }
            match blend_mode(operator) {
                // Krita sets aside the mode of a group that passes through.
                _ if matches!(draft.content, Content::Group { passes_through: true, .. }) => {}
                Some(mode) => draft.layer.blend = mode,
                None => self.omissions.add_blend_mode(name, operator),
            }
            drafts.push(draft);
        }
        Ok(drafts)
    }

    fn layer(&mut self, node: Node, name: &str) -> Result<Draft> {
        self.count += 1;
        self.depth += 1;
        check_layers(self.count, 0)?;
        limits::check(self.depth, limits::XML_DEPTH, "levels of groups and clones")?;
        let mut draft = match self.original(node) {
            Some(original) => {
                let before = self.shift;
                self.shift = self.offset(node)?;
                let copy = self.layer(original, name)?;
                self.shift = before;
                Draft { masks: copy.masks, ..Draft::new(name, copy.content) }
            }
            None => Draft::new(name, self.content(node, name)?),
        };
        self.depth -= 1;
        self.add_settings(node, name, &mut draft)?;
        Ok(draft)
    }

    /// The layer that a clone layer copies.
    fn original(&self, clone: Node) -> Option<Node<'a, 'a>> {
        let id = clone.attribute("clonefromuuid")?;
        self.image.descendants().find(|node| node.attribute("uuid") == Some(id))
    }

    fn offset(&self, node: Node) -> Result<IVec2> {
        Ok(self.shift + xml::offset(node)?)
    }

    fn content(&mut self, node: Node, name: &str) -> Result<Content> {
        Ok(match node.attribute("nodetype").unwrap_or("paintlayer") {
            "paintlayer" => {
                Content::Picture(self.paint(node).map_err(|error| error.within(format!("the layer '{name}'")))?)
            }
            "grouplayer" => {
                let passes_through = node.attribute("passthrough") == Some("1");
                Content::Group { layers: self.layers(node)?, passes_through }
            }
            "shapelayer" if self.archive.has(&self.entry(node, ".shapelayer/content.svg")) => {
                let text = decode_text(&self.archive.entry(&self.entry(node, ".shapelayer/content.svg"))?, self.notes)?;
                Content::Picture(svg::flattened(&text, self.offset(node)?, Some(self.canvas.size()), self.notes)?)
            }
            kind => {
                let (what, way_out) = match kind {
                    "adjustmentlayer" => ("filter layers", "merge the layer with those under it"),
                    "generatorlayer" => ("fill layers", CONVERT),
                    "filelayer" => ("file layers", CONVERT),
                    _ => ("layers of this kind", CONVERT),
                };
                // Reference images are no part of the picture.
                if is_visible(node) && kind != "referenceimages" {
                    self.omissions.add(name, format!("{what} are not drawn"), way_out);
                }
                Content::Empty
            }
        })
    }

    fn add_settings(&mut self, node: Node, name: &str, draft: &mut Draft) -> Result<()> {
        draft.layer.visible = is_visible(node);
        draft.layer.opacity = (xml::number(node, "opacity", 255.0)? / 255.0).clamp(0.0, 1.0);
        // One flag for each channel. Alpha is the last, and switching it off is what inherits it.
        if let Some((alpha, colors)) = node.attribute("channelflags").unwrap_or("").as_bytes().split_last() {
            draft.layer.clipping = if *alpha == b'0' { Clipping::ToBackdrop } else { Clipping::None };
            if colors.contains(&b'0') {
                self.omissions.add(name, "channels that are switched off are drawn too", FLATTEN);
            }
        }
        if node.has_attribute("layerstyle") {
            self.omissions.add(name, "layer styles are not drawn", FLATTEN);
        }
        if node.has_attribute("keyframes") {
            self.omissions.add(name, "only one frame of an animated layer is read", "render the animation as an APNG");
        }
        for mask in list(node, "masks").filter(|&mask| is_visible(mask)) {
            match mask.attribute("nodetype").unwrap_or("") {
                "transparencymask" => draft.masks.extend(self.mask(mask)?),
                "selectionmask" => {}
                kind => self.omissions.add(name, format!("{} masks are not drawn", kind.replace("mask", "")), FLATTEN),
            }
        }
        Ok(())
    }

    /// The name of one of a layer's files in the zip.
    fn entry(&self, node: Node, ending: &str) -> String {
        format!("{}/{}{ending}", self.folder, node.attribute("filename").unwrap_or(""))
    }

    fn format(&self, node: Node) -> Result<PixelFormat> {
        let [own, usual] = [node, self.image].map(|node| node.attribute("colorspacename"));
        let space = own.or(usual).unwrap_or("RGBA");
        // Only the whole picture names its profile, and those that come with Krita are named for their gamma.
        let profile = self.image.attribute("profile").unwrap_or("").to_lowercase();
        let is_linear = usual == Some(space) && (profile.contains("g10") || profile.contains("linear"));
        PixelFormat::named(space, is_linear).ok_or_else(|| {
            let way_out = "choose RGB with 8 or 16 bits in Image > Convert Image Color Space";
            Error::new(format!("its color space is {space}, which is not read; {way_out}"))
        })
    }

    /// The pixel of a layer or mask wherever it has no tile.
    fn default_pixel(&self, entry: &str, bytes: usize) -> Vec<u8> {
        let pixel = self.archive.start_of(&format!("{entry}.defaultpixel"), bytes).ok();
        pixel.filter(|pixel| pixel.len() == bytes).unwrap_or_else(|| vec![0; bytes])
    }

    fn paint(&self, node: Node) -> Result<Packed<Bitmap>> {
        let archive = self.archive.clone();
        let entry = self.entry(node, "");
        let canvas = self.canvas;
        let format = self.format(node)?;
        let offset = self.offset(node)?;
        let default = format.color(&self.default_pixel(&entry, format.bytes()));
        let extent = || Ok::<_, Error>(Tiles::parse(&archive.entry(&entry)?, format.bytes(), offset)?.extent(canvas));
        let window = if default[3] > 0 { canvas } else { extent()? };
        Ok(Packed::new(window.area(), move || {
            let data = archive.entry(&entry)?;
            let [width, height] = window.size();
            let tiles = Tiles::parse(&data, format.bytes(), offset)?;
            let pixels = tiles.decode(window, default, |pixel| format.color(pixel))?;
            Ok(Bitmap { image: Image { width, height, pixels }, corner: window.low })
        }))
    }

    fn mask(&mut self, node: Node) -> Result<Option<Mask>> {
        let archive = self.archive.clone();
        let entry = self.entry(node, ".pixelselection");
        if !archive.has(&entry) {
            let name = node.attribute("name").unwrap_or("mask");
            self.omissions.add(name, "a mask with no pixels is not drawn", FLATTEN);
            return Ok(None);
        }
        let offset = self.offset(node)?;
        let outside = self.default_pixel(&entry, 1)[0];
        let window = Tiles::parse(&archive.entry(&entry)?, 1, offset)?.extent(self.canvas);
        let pixels = Packed::new(window.area(), move || {
            let values = Tiles::parse(&archive.entry(&entry)?, 1, offset)?.decode(window, outside, |pixel| pixel[0])?;
            Ok(MaskBitmap { values, width: window.size()[0], corner: window.low, outside })
        });
        Ok(Some(Mask { outside, pixels }))
    }

    /// The color behind all the layers, unless it is clear.
    fn background(&self) -> Option<Draft> {
        let text = child(self.image, "ProjectionBackgroundColor")?.attribute("ColorData")?;
        let pixel = base64::engine::general_purpose::STANDARD.decode(text).ok()?;
        let format = self.format(self.image).ok().filter(|format| format.bytes() == pixel.len())?;
        let color = format.color(&pixel);
        (color[3] > 0).then(|| Draft::new("canvas color", Content::solid(self.canvas, color)))
    }
}
