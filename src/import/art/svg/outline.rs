//! Finds an SVG's layers in its XML, and marks them so that they can be found again in the renderer's tree.
//!
//! A layer's mark is an empty group at its end, which no selector or reference in the file can be upset by.

use std::ops::Range;

use resvg::usvg;
use resvg::usvg::roxmltree::{Document, Node, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::style::Styles;
use crate::art::check_layers;
use crate::base::{Result, bail};
use crate::import::art::xml::tag_length;

const MARK: &str = "limber-mark-";
const NAMESPACE: &str = "xmlns='http://www.w3.org/2000/svg'";
/// Draws the hidden layers too, whatever hides them.
pub const SHOW_HIDDEN: &str = "[limber-shown] { display: inline !important; visibility: visible !important }";
/// The number in the mark of the whole file.
pub const ROOT: usize = usize::MAX;
/// What programs call a group that nobody has named, before a number.
const MACHINE_NAMES: [&str; 11] =
    ["", "g", "use", "svg", "svgid", "xmlid", "path", "surface", "group", "mask group", "clip path group"];

pub struct Layer {
    pub name: String,
    pub visible: bool,
    /// Whether it counts toward the number in the name of a later `layer_N`. Scripts rely on those numbers, which
    /// have never counted a layer that is hidden in any but the two plainest ways.
    pub is_counted: bool,
}

pub struct Outline {
    /// By the numbers in their marks.
    pub layers: Vec<Layer>,
    /// The file with the marks in it.
    pub text: String,
}

/// The number in a group's mark.
pub fn mark_of(group: &usvg::Group) -> Option<usize> {
    group.children().last()?.id().strip_prefix(MARK)?.parse().ok()
}

pub fn is_mark(node: &usvg::Node) -> bool {
    node.id().starts_with(MARK)
}

/// `is_deep` is whether groups below the top level can be layers.
pub fn outline(document: &Document, is_deep: bool) -> Result<Outline> {
    let root = document.root_element();
    // Marks go into the text, and an entity's is elsewhere.
    if root.children().any(|node| node.has_tag_name("g") && node.range().start < root.range().start) {
        bail!("its layers come from XML entities; save it as plain SVG");
    }
    check_layers(root.children().filter(|&node| name(node, true).is_some()).count(), 0)?;
    let mut marker = Marker {
        text: document.input_text(),
        styles: Styles::of(document),
        is_deep,
        layers: Vec::new(),
        edits: Vec::new(),
        changed: FxHashSet::default(),
    };
    marker.find_layers(root, true);
    let originals = marker.keep_clones_hidden(document);
    marker.append(root, &format!("{originals}{}", mark(ROOT)));
    marker.edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut text = String::new();
    let mut done = 0;
    for (range, new) in &marker.edits {
        text.extend([&marker.text[done..range.start], new]);
        done = range.end;
    }
    text.push_str(&marker.text[done..]);
    Ok(Outline { layers: marker.layers, text })
}

fn mark(number: usize) -> String {
    format!("<g {NAMESPACE} id='{MARK}{number}' limber-shown=''/>")
}

/// The name of a group that is a layer. At the top level any id is one, and scripts know it by that.
fn name(node: Node, is_top: bool) -> Option<String> {
    let attribute = |name: &str, is_foreign: bool| {
        let found = node.attributes().find(|own| own.name() == name && own.namespace().is_some() == is_foreign);
        found.map(|own| own.value().to_owned())
    };
    let label = attribute("label", true).or(attribute("label", false));
    // The first is Illustrator's, and the second Affinity's `serif:id`.
    let given = attribute("data-name", false).or(attribute("id", true));
    let id = attribute("id", false);
    let name = if is_top {
        label.or(id).or(given)
    } else {
        label.or(given.or(id.map(|id| unescaped(&id))).filter(|name| !is_machine_made(name)))
    };
    name.filter(|_| node.has_tag_name("g"))
}

/// Illustrator writes a letter that an id may not hold as its code: `_x5F_`.
fn unescaped(id: &str) -> String {
    let mut parts = id.split("_x");
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (code, rest) = part.split_once('_').unwrap_or_default();
        match u32::from_str_radix(code, 16).ok().and_then(char::from_u32).filter(|_| matches!(code.len(), 2 | 4)) {
            Some(letter) => name.extend([&letter.to_string(), rest]),
            None => name.extend(["_x", part]),
        }
    }
    name
}

fn is_machine_made(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || "_- ".contains(letter));
    let is_hash = name.len() >= 16 && name.chars().all(|letter| letter.is_ascii_hexdigit() || letter == '-');
    is_hash || MACHINE_NAMES.iter().any(|made| made.eq_ignore_ascii_case(stem))
}

struct Marker<'a> {
    text: &'a str,
    styles: Styles<'a>,
    is_deep: bool,
    layers: Vec<Layer>,
    /// Parts of the text, and what replaces them.
    edits: Vec<(Range<usize>, String)>,
    /// The hidden layers that are now shown, and all that holds them.
    changed: FxHashSet<NodeId>,
}

impl<'a> Marker<'a> {
    fn find_layers(&mut self, parent: Node<'a, '_>, is_top: bool) {
        let holds_layers = |node: &Node| matches!(node.tag_name().name(), "g" | "a" | "switch" | "svg");
        for node in parent.children().filter(holds_layers).filter(|node| node.range().start > parent.range().start) {
            let is_hidden = self.styles.is_hidden(node);
            match name(node, is_top) {
                Some(name) => self.add_layer(node, name, is_hidden),
                None if is_hidden => continue,
                None => {}
            }
            // A filter needs all of its group at once.
            if self.is_deep && !self.styles.has_filter(node) {
                self.find_layers(node, false);
            }
        }
    }

    fn add_layer(&mut self, node: Node, name: String, is_hidden: bool) {
        let tag = self.start_tag(node);
        let is_plainly_hidden = ["display:none", "display=\"none\""].iter().any(|way| tag.contains(way));
        if is_hidden {
            let end = node.range().start + 1 + self.tag_name(node).len();
            self.edits.push((end..end, " limber-shown=''".to_owned()));
            self.changed.extend(node.ancestors().map(|node| node.id()));
        }
        self.append(node, &mark(self.layers.len()));
        self.layers.push(Layer { name, visible: !is_hidden, is_counted: !is_hidden || is_plainly_hidden });
    }

    /// Points each `use` of a group that has hidden layers at an unchanged copy, and gives the text of those copies.
    fn keep_clones_hidden(&mut self, document: &Document) -> String {
        let changed = document.descendants().filter(|node| self.changed.contains(&node.id()));
        let changed: FxHashMap<&str, Node> = changed.filter_map(|node| Some((node.attribute("id")?, node))).collect();
        let mut copied = FxHashSet::default();
        let mut copies = String::new();
        let start = document.root_element().range().start;
        let clones = document.descendants().filter(|node| node.has_tag_name("use") && node.range().start > start);
        for link in clones.flat_map(|node| node.attributes()).filter(|attribute| attribute.name() == "href") {
            let original = link.value().strip_prefix('#').and_then(|id| changed.get(id));
            let Some(original) = original.filter(|node| node.has_tag_name("g")) else { continue };
            let id = format!("limber-copy-{}", original.id().get());
            // However the clones nest, the file grows only a few times over.
            if copies.len() < 4 * self.text.len() && copied.insert(original.id()) {
                copies += &format!("<defs {NAMESPACE}><g id='{id}'>{}</g></defs>", &self.text[original.range()]);
            }
            if copied.contains(&original.id()) {
                self.edits.push((link.range_value(), format!("#{id}")));
            }
        }
        copies
    }

    /// Without its brackets.
    fn start_tag(&self, node: Node) -> &'a str {
        let rest = &self.text[node.range()][1..];
        &rest[..tag_length(rest)]
    }

    /// With its prefix.
    fn tag_name(&self, node: Node) -> &'a str {
        self.start_tag(node).split(|letter: char| letter.is_whitespace() || letter == '/').next().unwrap_or_default()
    }

    /// Adds to the end of what is in an element.
    fn append(&mut self, node: Node, content: &str) {
        let Range { start, end } = node.range();
        if self.start_tag(node).ends_with('/') {
            self.edits.push((end - 2..end, format!(">{content}</{}>", self.tag_name(node))));
        } else if let Some(closing) = self.text[start..end].rfind('<') {
            self.edits.push((start + closing..start + closing, content.to_owned()));
        }
    }
}
