//! Parses XML, within the limits.

use glam::{IVec2, Vec2};
use resvg::usvg::roxmltree::{self, Document, Node, ParsingOptions};

use crate::base::{Error, Result, limits};

/// The largest number that an attribute may hold.
const LARGEST: f32 = 1e6;

/// `invalid` words the error for text that is not XML.
pub fn parse(text: &str, invalid: impl FnOnce(roxmltree::Error) -> Error) -> Result<Document<'_>> {
    check_nesting(text)?;
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).map_err(invalid)
}

pub fn number(node: Node, name: &str, default: f32) -> Result<f32> {
    let Some(text) = node.attribute(name) else { return Ok(default) };
    let number = text.trim().parse().ok().filter(|number: &f32| number.abs() < LARGEST);
    number.ok_or_else(|| Error::new(format!("{name}=\"{text}\" is not a number under {LARGEST}")))
}

/// The attributes `x` and `y`, in whole pixels.
pub fn offset(node: Node) -> Result<IVec2> {
    Ok(Vec2::new(number(node, "x", 0.0)?, number(node, "y", 0.0)?).round().as_ivec2())
}

/// The XML parser calls itself for each level, so this is checked before it runs.
fn check_nesting(mut xml: &str) -> Result<()> {
    const ASIDES: [(&str, &str); 4] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", "")];
    let mut depth = 0usize;
    while let Some((_, tag)) = xml.split_once('<') {
        xml = tag;
        if let Some((_, end)) = ASIDES.iter().find(|aside| tag.starts_with(aside.0)) {
            xml = tag.split_once(end).map_or("", |(_, rest)| rest);
        } else if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag[..tag_length(tag)].ends_with('/') {
            depth += 1;
            limits::check(depth, limits::XML_DEPTH, "levels of nested elements")?;
        }
    }
    Ok(())
}

/// The bytes before the `>` that ends a tag, which is not one in quotes. No tag has a `<` in it.
pub fn tag_length(tag: &str) -> usize {
    let mut quote = None;
    let is_end = |letter| {
        if matches!(letter, '"' | '\'') && quote.take_if(|open| *open == letter).is_none() {
            quote.get_or_insert(letter);
        }
        letter == '<' || letter == '>' && quote.is_none()
    };
    tag.find(is_end).unwrap_or(tag.len())
}
