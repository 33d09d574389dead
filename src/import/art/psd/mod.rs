//! Photoshop's PSD and PSB, which most other painting programs also write.

mod channel;
mod descriptor;
mod document;
mod mask;

use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use self::channel::Channel;
use self::document::{Header, Record};
use super::binary::cut_short;
use super::draft::{self, Content, Draft, Window};
use super::omissions::Omissions;
use crate::art::{Artwork, Clipping, check_layers};
use crate::base::{Result, limits};
use crate::frame::BlendMode;
use crate::import::files::{InputFile, stem};

const BLEND_MODES: [(&[u8; 4], BlendMode); 26] = [
    (b"pass", BlendMode::Normal),
    (b"norm", BlendMode::Normal),
    (b"dark", BlendMode::Darken),
    (b"mul ", BlendMode::Multiply),
    (b"idiv", BlendMode::ColorBurn),
    (b"lbrn", BlendMode::LinearBurn),
    (b"dkCl", BlendMode::DarkerColor),
    (b"lite", BlendMode::Lighten),
    (b"scrn", BlendMode::Screen),
    (b"div ", BlendMode::ColorDodge),
    (b"lddg", BlendMode::Add),
    (b"lgCl", BlendMode::LighterColor),
    (b"over", BlendMode::Overlay),
    (b"sLit", BlendMode::SoftLight),
    (b"hLit", BlendMode::HardLight),
    (b"vLit", BlendMode::VividLight),
    (b"lLit", BlendMode::LinearLight),
    (b"pLit", BlendMode::PinLight),
    (b"diff", BlendMode::Difference),
    (b"smud", BlendMode::Exclusion),
    (b"fsub", BlendMode::Subtract),
    (b"fdiv", BlendMode::Divide),
    (b"hue ", BlendMode::Hue),
    (b"sat ", BlendMode::Saturation),
    (b"colr", BlendMode::Color),
    (b"lum ", BlendMode::Luminosity),
];
const ADJUSTMENTS: [&[u8; 4]; 17] = [
    b"brit", b"levl", b"curv", b"expA", b"vibA", b"hue ", b"hue2", b"blnc", b"blwh", b"phfl", b"mixr", b"clrL",
    b"nvrt", b"post", b"thrs", b"grdm", b"selc",
];
/// What makes a layer a fill, or with a vector mask, a shape.
const FILLS: [&[u8; 4]; 4] = [b"SoCo", b"GdFl", b"PtFl", b"vscg"];
const ALPHA: i16 = -1;
const MERGE_DOWN: &str = "merge the layer with those under it";

/// What a record stands for.
#[derive(PartialEq)]
enum Kind {
    Layer,
    Group,
    /// The back of a group.
    Divider,
}

fn section<'a>(record: &Record<'a>) -> &'a [u8] {
    record.any_block(&[b"lsct", b"lsdk"]).unwrap_or_default()
}

fn kind(record: &Record) -> Kind {
    match section(record) {
        [0, 0, 0, 1 | 2, ..] => Kind::Group,
        [0, 0, 0, 3, ..] => Kind::Divider,
        _ => Kind::Layer,
    }
}

pub fn read(file: &InputFile) -> Result<Artwork> {
    let document = document::parse(&file.bytes)?;
    check_layers(document.records.iter().filter(|record| kind(record) != Kind::Divider).count(), 0)?;
    let mut reader = Reader { file: file.bytes[..].into(), header: document.header, omissions: Omissions::default() };
    let mut drafts = reader.tree(&document.records)?;
    if drafts.is_empty() {
        drafts.push(Draft::new(stem(file.path), reader.merged(document.merged)?));
    }
    reader.omissions.report(&file.notes);
    draft::decode(document.header.canvas, drafts)
}

struct Reader {
    file: Arc<[u8]>,
    header: Header,
    omissions: Omissions,
}

impl Reader {
    fn tree(&mut self, records: &[Record]) -> Result<Vec<Draft>> {
        // The layers so far of the innermost open group, and of each that is around it.
        let mut layers = Vec::new();
        let mut around = Vec::new();
        for record in records {
            let inner = match kind(record) {
                Kind::Divider => {
                    around.push(std::mem::take(&mut layers));
                    limits::check(around.len(), limits::XML_DEPTH, "levels of nested groups")?;
                    continue;
                }
                Kind::Group => Some(around.pop().map_or(Vec::new(), |outer| std::mem::replace(&mut layers, outer))),
                Kind::Layer => None,
            };
            let draft = self.layer(record, inner);
            layers.push(draft.map_err(|error| error.within(format!("the layer '{}'", record.name)))?);
        }
        // The layers of a group that never ends belong to what is around it.
        Ok(around.into_iter().flatten().chain(layers).collect())
    }

    fn channel(&self, place: Range<usize>, bounds: Window) -> Channel {
        Channel { file: self.file.clone(), header: self.header, place, bounds, plane: [0, 1] }
    }

    fn merged(&self, place: Range<usize>) -> Result<Content> {
        let Header { colors, channels, .. } = self.header;
        if channels < colors {
            return Err(cut_short());
        }
        let plane = |index| Channel { plane: [index, channels], ..self.channel(place.clone(), self.header.window()) };
        // With no layers, any further channel is a saved selection, and not transparency.
        Ok(Content::Picture(channel::picture((0..colors).map(plane).collect(), None)))
    }

    /// `inner` is a group's layers.
    fn layer(&mut self, record: &Record, inner: Option<Vec<Draft>>) -> Result<Draft> {
        // A group's own mode is in its section, if that is long enough.
        let blend = section(record).get(8..12).filter(|_| inner.is_some()).unwrap_or(&record.blend);
        let channel = |number, bounds| Some(self.channel(record.channel(number)?, bounds));
        let mut masks = mask::read(record, self.header, channel)?;
        let colors = (0..self.header.colors as i16).map(|number| channel(number, record.bounds));
        let colors = colors.collect::<Option<Vec<_>>>().filter(|_| record.bounds.area() > 0);
        let content = match (inner, colors) {
            (Some(layers), _) => Content::Group { layers, passes_through: blend == b"pass" },
            _ if record.any_block(&ADJUSTMENTS).is_some() => Content::Empty,
            (None, Some(colors)) => {
                // A shape's pixels are cut by its outline already, and its stroke goes beyond that.
                masks.vector.take_if(|_| record.any_block(&FILLS).is_some());
                Content::Picture(channel::picture(colors, channel(ALPHA, record.bounds)))
            }
            (None, None) => self.fill(record),
        };
        let mut draft = Draft::new(&record.name, content);
        draft.masks.extend(masks.painted.into_iter().chain(masks.vector));
        draft.layer.visible = !record.is_hidden;
        draft.layer.opacity = f32::from(record.opacity) * f32::from(record.setting(b"iOpa").unwrap_or(255)) / 65025.0;
        draft.layer.clipping = if record.is_clipped { Clipping::ToBase } else { Clipping::None };
        match (BLEND_MODES.iter().find(|mode| mode.0 == blend), blend) {
            (Some(mode), _) => draft.layer.blend = mode.1,
            (None, b"diss") => self.omissions.add_blend_mode(&record.name, "dissolve"),
            (None, b"hMix") => self.omissions.add_blend_mode(&record.name, "hard mix"),
            (None, _) => self.omissions.add_blend_mode(&record.name, &format!("'{}'", blend.escape_ascii())),
        }
        if let Some(artboard) = record.any_block(&[b"artb", b"artd", b"abdd"]) {
            self.make_artboard(&mut draft, artboard);
        }
        if masks.is_feathered && !draft.masks.is_empty() {
            self.omissions.add(&record.name, "a mask's feather is not drawn", "apply the mask, or blur it instead");
        }
        self.note_settings(record, &draft);
        Ok(draft)
    }

    /// What a layer with no pixels of its own draws.
    fn fill(&mut self, record: &Record) -> Content {
        let Some(fill) = record.any_block(&FILLS) else { return Content::Empty };
        let is_solid = record.block(b"SoCo").is_some() || fill.starts_with(b"SoCo");
        let stroke = record.block(b"vstk").unwrap_or_default();
        let is_plain = is_solid && !descriptor::has_switch(stroke, "strokeEnabled", true);
        let Some(color) = descriptor::color(fill).filter(|_| is_plain) else {
            let what = "a gradient, pattern or stroked shape with no stored pixels is not drawn";
            self.omissions.add(&record.name, what, "use Layer > Rasterize on it");
            return Content::Empty;
        };
        Content::solid(self.header.window(), color)
    }

    /// An artboard is a group that is cut to a box, and may have a color behind it.
    fn make_artboard(&self, draft: &mut Draft, artboard: &[u8]) {
        let Content::Group { layers, passes_through } = &mut draft.content else { return };
        let edges = ["Left", "Top ", "Rght", "Btom"].map(|key| descriptor::number(artboard, key));
        let [Some(left), Some(top), Some(right), Some(bottom)] = edges else { return };
        let canvas = self.header.window();
        let corner = |x: f64, y: f64| IVec2::new(x as i32, y as i32).clamp(canvas.low, canvas.high);
        let window = Window { low: corner(left, top), high: corner(right, bottom) }.within(canvas);
        let background = match descriptor::integer(artboard, "artboardBackgroundType") {
            Some(1) => Some([255; 4]),
            Some(2) => Some([0, 0, 0, 255]),
            Some(4) => descriptor::color(artboard),
            _ => None,
        };
        layers.splice(..0, background.map(|color| Draft::new("background", Content::solid(window, color))));
        *passes_through = false;
        // One that is the whole canvas cuts nothing, and should not cut a part that moves.
        if window.area() < canvas.area() {
            draft.masks.push(mask::rectangle(window));
        }
    }

    fn note_settings(&mut self, record: &Record, draft: &Draft) {
        use BlendMode::{Add, ColorBurn, ColorDodge, Difference, LinearBurn, LinearLight, VividLight};
        let mut note = |applies: bool, what: &str, way_out| {
            if applies {
                self.omissions.add(&record.name, what, way_out);
            }
        };
        let is_adjustment = record.any_block(&ADJUSTMENTS).is_some();
        note(is_adjustment && !record.is_hidden, "adjustment layers are not drawn", MERGE_DOWN);
        let are_on = |effects: &[u8]| {
            descriptor::has_switch(effects, "enab", true) && !descriptor::has_switch(effects, "masterFXSwitch", false)
        };
        let has_effects =
            record.any_block(&[b"lmfx", b"lfx2", b"lfxs"]).map_or(record.block(b"lrFX").is_some(), are_on);
        note(has_effects, "layer effects are not drawn", "use Layer > Rasterize > Layer Style, or merge the group");
        note(record.setting(b"knko").is_some_and(|depth| depth > 0), "knockout is not drawn", "use a mask instead");
        let has_blend_if = record.blend_ranges.chunks_exact(4).any(|range| range != [0, 0, 255, 255]);
        note(has_blend_if, "Blend If is not drawn", MERGE_DOWN);
        let skips_channels = record.block(b"brst").is_some_and(|channels| !channels.is_empty());
        note(skips_channels, "channels that are switched off are drawn too", MERGE_DOWN);
        let is_faint = record.setting(b"iOpa").is_some_and(|fill| fill < 255);
        let fill_differs = [Add, ColorBurn, ColorDodge, Difference, LinearBurn, LinearLight, VividLight];
        let what = "Fill is drawn as Opacity, which looks different in this blend mode";
        note(is_faint && fill_differs.contains(&draft.layer.blend), what, "set Fill to 100% and lower Opacity");
        let blends_apart = record.setting(b"clbl") == Some(0) && draft.layer.blend != BlendMode::Normal;
        note(blends_apart, "clipped layers are always blended as a group", "merge them with their base");
    }
}
