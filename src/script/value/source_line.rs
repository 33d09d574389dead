//! Finds the line on which a value is written inside a constructor's table, which Lua itself does not keep.

use crate::base::origin::PathStep;

/// The line of the value at `path` if the call on `call_line` spells it out, and otherwise that of the nearest table
/// around it. The path begins with the constructor's name.
pub fn line_of_value(source: &str, call_line: usize, path: &[PathStep]) -> usize {
    let [PathStep::Field(constructor), steps @ ..] = path else { return call_line };
    let start: usize = source.split_inclusive('\n').take(call_line.saturating_sub(1)).map(str::len).sum();
    let text = &source[start..];
    let first_line = text.lines().next().unwrap_or_default();
    let mut at = first_line.find(constructor.as_str()).unwrap_or(0);
    for step in steps {
        match find_entry(&text[at..], step) {
            Some(offset) => at += offset,
            None => break,
        }
    }
    call_line + text[..at].matches('\n').count()
}

/// The offset of an entry in the table that opens on the first line of `text`.
fn find_entry(text: &str, step: &PathStep) -> Option<usize> {
    let open = text.find(['{', '\n', ',', '}']).filter(|&at| text[at..].starts_with('{'))?;
    let mut entries = entry_starts(text, open + 1).into_iter();
    match step {
        PathStep::Field(name) => entries.find(|&at| entry_name(&text[at..]) == Some(name)),
        PathStep::Item(index) => entries.filter(|&at| entry_name(&text[at..]).is_none()).nth(*index),
    }
}

/// Where each entry begins, from just inside a table's brace to its closing one.
fn entry_starts(text: &str, mut at: usize) -> Vec<usize> {
    let bytes = text.as_bytes();
    let skip_to = |from: usize, end: u8| bytes[from..].iter().position(|&b| b == end).map_or(bytes.len(), |n| from + n);
    let mut starts = Vec::new();
    let mut depth = 0;
    let mut between_entries = true;
    while let Some(&byte) = bytes.get(at) {
        if bytes[at..].starts_with(b"--") {
            at = skip_to(at, b'\n');
            continue;
        }
        if byte == b'}' && depth == 0 {
            break;
        }
        if between_entries && !byte.is_ascii_whitespace() {
            starts.push(at);
            between_entries = false;
        }
        match byte {
            b'{' | b'(' => depth += 1,
            b'}' | b')' => depth -= 1,
            b',' | b';' if depth == 0 => between_entries = true,
            b'"' | b'\'' => at = skip_to(at + 1, byte),
            _ => {}
        }
        at += 1;
    }
    starts
}

/// `name` of an entry written `name = ...` or `["name"] = ...`.
fn entry_name(entry: &str) -> Option<&str> {
    if let Some(quoted) = entry.strip_prefix("[\"") {
        return quoted.split('"').next();
    }
    let (name, rest) = entry.split_at(entry.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let rest = rest.trim_start();
    (rest.starts_with('=') && !rest.starts_with("==")).then_some(name)
}
