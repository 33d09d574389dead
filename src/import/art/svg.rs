//! SVG art, with each named group at the top of the file as a layer.

use resvg::tiny_skia::Transform;
use resvg::usvg;
use resvg::usvg::roxmltree;

use super::xml::{check_nesting, tag_length};
use crate::art::{ArtLayer, Artwork, blank_pixmap, check_layers, to_image};
use crate::base::{Error, Notes, Result, bail};
use crate::import::files::InputFile;

/// Pixels along the longer side at which a file is rasterized.
const FILE_SIDE: f32 = 1024.0;
const FARTHEST: f32 = 1e6;
/// Elements that draw nothing themselves, and that every layer may refer to.
const SHARED: [&str; 12] = [
    "defs",
    "style",
    "metadata",
    "title",
    "desc",
    "namedview",
    "linearGradient",
    "radialGradient",
    "clipPath",
    "mask",
    "filter",
    "pattern",
];

/// The rasteriser's fixed-point numbers overflow on a shape that goes very far outside the picture.
fn check_extent(group: &usvg::Group, density: f32) -> Result<()> {
    for node in group.children() {
        let edges =
            node.abs_stroke_bounding_box().map_or([0.0; 4], |own| [own.left(), own.top(), own.right(), own.bottom()]);
        if edges.iter().any(|edge| edge.abs() * density > FARTHEST) {
            bail!("a shape goes over {FARTHEST} pixels outside the picture; delete it, or mend its numbers");
        }
        if let usvg::Node::Group(inner) = node {
            check_extent(inner, density)?;
        }
    }
    Ok(())
}

pub fn read(file: &InputFile) -> Result<Artwork> {
    parse(&file.text()?, FILE_SIDE, &file.notes)
}

/// `side` is the number of pixels along the longer side at which it is rasterised.
pub fn parse(text: &str, side: f32, notes: &Notes) -> Result<Artwork> {
    let invalid = |cause: &dyn std::fmt::Display| Error::new(format!("this is not valid SVG: {cause}"));
    check_nesting(text)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(|cause| invalid(&cause))?;
    let drawn: Vec<_> = document
        .root_element()
        .children()
        .filter(|node| node.is_element() && !SHARED.contains(&node.tag_name().name()))
        .collect();
    // Layers are cut out of the text, and an entity's is elsewhere.
    if drawn.iter().any(|node| node.range().start < document.root_element().range().start) {
        return Err(Error::new("its layers come from XML entities; save it as plain SVG"));
    }
    let name = |node: &roxmltree::Node| {
        let label = node.attributes().find(|attribute| attribute.name() == "label").map(|label| label.value());
        label.or(node.attribute("id")).filter(|_| node.has_tag_name("g")).map(str::to_owned)
    };
    let (options, mut resolvers) = (usvg::Options::default(), usvg::Resolvers::default());
    // Only pictures embedded in the file: a link could lead anywhere.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);

    let view_width = document.root_element().attribute("viewBox").and_then(|numbers| {
        let width: f32 =
            numbers.split([' ', ',', '\t', '\n']).filter(|number| !number.is_empty()).nth(2)?.parse().ok()?;
        (width > 1e-6 && width < 1e9).then_some(width)
    });

    let mut result = Artwork::default();
    let runs: Vec<_> = drawn.chunk_by(|a, b| name(a).is_none() && name(b).is_none()).collect();
    check_layers(runs.len(), glam::Vec2::splat(side))?;
    for run in runs {
        let (start, end) = (run[0].range().start, run[run.len() - 1].range().end);
        let tag_end = start + 1 + tag_length(&text[start + 1..end]);
        let tag = &text[start..tag_end];
        let shown = if name(&run[0]).is_some() {
            tag.replace("display:none", "").replace("display=\"none\"", "")
        } else {
            tag.to_owned()
        };
        // The other layers stay in the file, undrawn, in case this one uses parts of them.
        let (first, last) = (drawn[0].range().start, drawn[drawn.len() - 1].range().end);
        let (head, before, own, after, tail) =
            (&text[..first], &text[first..start], &text[tag_end..end], &text[end..last], &text[last..]);
        let tree = usvg::Tree::from_str(
            &format!("{head}<defs>{before}{after}</defs>{shown}{own}{tail}"),
            &options,
            &resolvers,
        )
        .map_err(|cause| invalid(&cause))?;
        result.size = glam::Vec2::new(tree.size().width(), tree.size().height());
        let density = side / result.size.max_element();
        // Pivots are in the numbers that the file itself uses, even if it is sized in millimetres.
        let units = view_width.map_or(1.0, |width| width / result.size.x);
        let mut pixmap = blank_pixmap((result.size.x * density).ceil(), (result.size.y * density).ceil())?;
        check_extent(tree.root(), density)?;
        resvg::render(&tree, Transform::from_scale(density, density), &mut pixmap.as_mut());
        let name = name(&run[0]).unwrap_or_else(|| format!("layer_{}", result.layers.len() + 1));
        result.layers.extend(
            ArtLayer::cropped(name, &to_image(&pixmap), glam::Vec2::ZERO, density / units)
                .map(|layer| ArtLayer { visible: shown == tag, ..layer }),
        );
        result.size *= units;
    }
    if document.descendants().any(|node| node.has_tag_name("text")) {
        notes.add("text in an SVG is not drawn; turn it into paths, or use text {}");
    }
    let links_out = |node: roxmltree::Node| {
        node.attributes().any(|link| link.name() == "href" && !link.value().starts_with("data:"))
    };
    if document.descendants().any(|node| node.has_tag_name("image") && links_out(node)) {
        notes.add("a picture that an SVG links to is not drawn; embed it");
    }
    Ok(result)
}
