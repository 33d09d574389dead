//! SVG art, with each named group as a layer. The file is parsed once, and each layer is drawn by itself.

mod fonts;
mod outline;
mod paint;
mod plan;
mod style;

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use resvg::usvg::roxmltree::{Document, Node};
use resvg::usvg::{self, Transform};

use self::outline::SHOW_HIDDEN;
use self::paint::Canvas;
use self::plan::{Content, Plan, Planner};
use super::draft::Packed;
use super::xml;
use crate::art::{ArtLayer, Artwork, Bitmap, Conventions, LayerContent, LayerGroup, Medium};
use crate::art::{blank_pixmap, check_layers, to_image};
use crate::base::{Error, Notes, Result, limits};
use crate::import::files::InputFile;
use std::collections::BTreeMap;

/// Pixels along the longer side at which a file is rasterized.
const FILE_SIDE: f32 = 1024.0;
/// Puts every shape that could be a straight line in a group of its own, which the renderer does not skip.
const GROUP_LINES: &str = "line, path, polyline, polygon { isolation: isolate }";

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("this is not valid SVG: {cause}"))
}

pub fn read(file: &InputFile) -> Result<Artwork> {
    parse(&file.text()?, FILE_SIDE, &file.notes)
}

/// `side` is the number of pixels along the longer side at which it is rasterized.
pub fn parse(text: &str, side: f32, notes: &Notes) -> Result<Artwork> {
    let document = xml::parse(text, invalid)?;
    note_omissions(&document, notes);
    let mut is_deep = true;
    let mut style_sheet = SHOW_HIDDEN.to_owned();
    // Two rare things are seen only in the plan, and each needs the file to be read once more.
    loop {
        let outline = outline::outline(&document, is_deep)?;
        let tree = render_tree(&outline.text, Some(&style_sheet))?;
        let plans = Planner { outline: &outline.layers, is_deep }.top(&tree);
        let count = plans.iter().map(Plan::count).sum();
        if is_deep && count > limits::LAYERS {
            notes.add(format!("it has {count} layers, so only those at the top are kept apart; ungroup some"));
            is_deep = false;
        } else if style_sheet == SHOW_HIDDEN && plans.iter().any(|plan| plan.any(paint::is_skipped_alone)) {
            style_sheet += GROUP_LINES;
        } else {
            check_layers(count, count * (side * side) as usize)?;
            return draw_all(&document, &tree, plans, side);
        }
    }
}

/// A whole SVG as one painted layer, with its top left at `corner`: stretched to a size, or else at its own.
pub(super) fn flattened(text: &str, corner: IVec2, size: Option<[usize; 2]>, notes: &Notes) -> Result<Packed<Bitmap>> {
    note_omissions(&xml::parse(text, invalid)?, notes);
    let tree = render_tree(text, None)?;
    let [width, height] = size.unwrap_or(whole_pixels(&tree));
    limits::check_picture(width, height)?;
    let scale = Vec2::new(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    paint::check_reach(&tree, scale.max_element())?;
    Ok(Packed::new(width * height, move || {
        let mut pixmap = blank_pixmap(width as f32, height as f32)?;
        resvg::render(&tree, Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
        Ok(Bitmap { image: to_image(&pixmap), corner })
    }))
}

fn render_tree(text: &str, style_sheet: Option<&str>) -> Result<usvg::Tree> {
    let options = usvg::Options { style_sheet: style_sheet.map(str::to_owned), ..usvg::Options::default() };
    let mut resolvers = usvg::Resolvers { font: &fonts::BuiltInFonts, ..usvg::Resolvers::default() };
    // Only pictures embedded in the file: a link could lead anywhere.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    usvg::Tree::from_str(text, &options, &resolvers).map_err(invalid)
}

/// Its size at 96 dpi, rounded up, but not for an error in the last digit.
fn whole_pixels(tree: &usvg::Tree) -> [usize; 2] {
    [tree.size().width(), tree.size().height()].map(|side| (side - 1e-3).ceil().max(1.0) as usize)
}

fn note_omissions(document: &Document, notes: &Notes) {
    let has = |name: &str| document.descendants().any(|node| node.has_tag_name(name));
    if has("text") {
        notes.add("text in an SVG is drawn in Limber's own font; to keep its font, turn it into paths");
    }
    if has("flowRoot") {
        notes.add("flowed text in an SVG is not drawn; turn it into paths");
    }
    let links_out =
        |node: Node| node.attributes().any(|link| link.name() == "href" && !link.value().starts_with("data:"));
    if document.descendants().any(|node| node.has_tag_name("image") && links_out(node)) {
        notes.add("a picture that an SVG links to is not drawn; embed it");
    }
}

fn draw_all(document: &Document, tree: &usvg::Tree, plans: Vec<Plan>, side: f32) -> Result<Artwork> {
    let view_width = document.root_element().attribute("viewBox").and_then(|numbers| {
        let width: f32 =
            numbers.split([' ', ',', '\t', '\n']).filter(|number| !number.is_empty()).nth(2)?.parse().ok()?;
        (width > 1e-6 && width < 1e9).then_some(width)
    });
    let size = Vec2::new(tree.size().width(), tree.size().height());
    // Pivots are in the numbers that the file itself uses, even if it is sized in millimeters.
    let units = view_width.map_or(1.0, |width| width / size.x);
    let is_counted: Vec<bool> = plans.iter().map(|plan| plan.is_counted && plan.any(has_more_than_text)).collect();
    let top = document.root_element().children();
    let given_names: BTreeMap<&str, &str> =
        top.filter_map(|node| node.attribute("id").zip(node.attribute("data-name"))).collect();
    let mut layers = Vec::new();
    let mut counted = 0;
    let mut others = 0;
    for (mut layer, is_counted) in draw(plans, Canvas::new(tree, side, units)?)?.into_iter().zip(is_counted) {
        counted += usize::from(is_counted && !is_empty(&layer));
        if layer.name.is_empty() {
            if is_empty(&layer) {
                continue;
            }
            others += usize::from(!is_counted);
            layer.name = if is_counted { format!("layer_{counted}") } else { format!("text_{others}") };
        }
        if let Some(given) = given_names.get(layer.name.as_str()) {
            layer.alias = Some(std::mem::replace(&mut layer.name, (*given).to_owned()));
        }
        layers.push(layer);
    }
    Ok(Artwork {
        size: size * units,
        medium: Medium::Vector,
        conventions: Conventions { rigs_on_demand: true, numbers_top_level: true, ..Conventions::default() },
        ..Artwork::new(whole_pixels(tree), layers)
    })
}

/// Text alone has never counted toward the number of a `layer_N`.
fn has_more_than_text(node: &usvg::Node) -> bool {
    match node {
        usvg::Node::Group(group) => group.children().iter().any(has_more_than_text),
        other => !matches!(other, usvg::Node::Text(_)),
    }
}

fn is_empty(layer: &ArtLayer) -> bool {
    match &layer.content {
        LayerContent::Group(group) => group.layers.iter().all(is_empty),
        content => matches!(content, LayerContent::Picture(None)),
    }
}

fn draw(plans: Vec<Plan>, canvas: Canvas) -> Result<Vec<ArtLayer>> {
    let draw_one = |Plan { layer, content, .. }| {
        let content = match content {
            Content::Nodes(nodes) => LayerContent::Picture(canvas.picture(&nodes)?),
            Content::Group { layers, isolated } => {
                let mut layers = draw(layers, canvas)?;
                layers.retain(|layer| !layer.name.is_empty() || !is_empty(layer));
                for (number, layer) in (1..).zip(layers.iter_mut().filter(|layer| layer.name.is_empty())) {
                    layer.name = format!("part_{number}");
                }
                let mask = isolated.map(|(group, transform)| canvas.mask(group, transform)).transpose()?.flatten();
                LayerContent::Group(LayerGroup { layers, passes_through: isolated.is_none(), mask })
            }
        };
        Ok(ArtLayer { content, ..layer })
    };
    plans.into_par_iter().map(draw_one).collect()
}
