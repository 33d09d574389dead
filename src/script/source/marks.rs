//! Makes a script tell where each of its tables was written, which Lua itself does not keep.

use std::fmt::Write;

use super::text::is_keyword;
use super::tokens::{Kind, tokens};

/// The same program, line for line, as a chunk that takes a function. It passes each table that it makes through that
/// function, after the offset of its brace.
pub fn with_marks(source: &str) -> String {
    let tokens: Vec<_> = tokens(source, 0).collect();
    // Each offset at which something goes in, and what.
    let mut insertions: Vec<(usize, String)> = Vec::new();
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.text == "{" {
            open.push(index);
        }
        let Some(first) = open.pop_if(|_| token.text == "}") else { continue };
        let is_argument = first.checked_sub(1).map(|before| tokens[before]).is_some_and(|before| match before.kind {
            Kind::Name => !is_keyword(before.text),
            kind => kind == Kind::Text || [")", "]", "}"].contains(&before.text),
        });
        // A statement that begins with a bracket would become a call of the mark's result.
        if !is_argument && tokens.get(index + 1).is_some_and(|next| next.text == "(") {
            continue;
        }
        let (before, after) = if is_argument { ("(", "))") } else { (" ", ")") };
        insertions.push((tokens[first].start, format!("{before}__mark({}, ", tokens[first].start)));
        insertions.push((token.span().end, after.to_owned()));
    }
    insertions.sort_by_key(|(offset, text)| (*offset, !text.starts_with(')')));
    let mut marked = "local __mark = ...; return (function(...) ".to_owned();
    let mut copied = 0;
    for (offset, text) in insertions {
        _ = write!(marked, "{}{text}", &source[copied..offset]);
        copied = offset;
    }
    marked + &source[copied..] + "\nend)()"
}
