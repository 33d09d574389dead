//! Checks on XML before it is parsed.

use crate::base::{Result, limits};

/// The XML parser calls itself for each level, so this is checked before it runs.
pub fn check_nesting(mut xml: &str) -> Result<()> {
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
