//! Where in a script a value was written.

use std::fmt::Write;
use std::sync::Arc;

/// A script's name and text, kept so that messages can quote it.
#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

/// One step from a table to a value inside it.
#[derive(Clone, Debug)]
pub enum Step {
    Field(String),
    /// Counted from 0.
    Item(usize),
}

/// The line of a constructor call, and the way from its table to one value.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    source: Option<Arc<SourceFile>>,
    call_line: usize,
    path: Vec<Step>,
}

const QUOTE_LENGTH: usize = 160;

impl Origin {
    pub fn new(source: Arc<SourceFile>, call_line: usize) -> Self {
        Self { source: Some(source), call_line, path: Vec::new() }
    }

    pub fn then(mut self, step: Step) -> Self {
        self.path.push(step);
        self
    }

    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.name.as_str())
    }

    /// The path as a script would write it: `clip.tracks.elbow.rz[2]`.
    pub fn field(&self) -> String {
        let mut text = String::new();
        for step in &self.path {
            match step {
                Step::Field(name) if text.is_empty() => text.push_str(name),
                Step::Field(name) => _ = write!(text, ".{name}"),
                Step::Item(index) => _ = write!(text, "[{}]", index + 1),
            }
        }
        text
    }

    /// The line of the value if the call spells it out, and otherwise that of the nearest table around it.
    pub fn line(&self) -> usize {
        let (Some(source), [Step::Field(constructor), steps @ ..]) = (&self.source, &self.path[..]) else {
            return self.call_line;
        };
        let start: usize = source.text.split_inclusive('\n').take(self.call_line.saturating_sub(1)).map(str::len).sum();
        let text = &source.text[start..];
        let first_line = text.lines().next().unwrap_or_default();
        let mut at = first_line.find(constructor.as_str()).unwrap_or(0);
        for step in steps {
            match find_entry(&text[at..], step) {
                Some(offset) => at += offset,
                None => break,
            }
        }
        self.call_line + text[..at].matches('\n').count()
    }

    pub fn source_line(&self) -> Option<String> {
        let text = self.source.as_ref()?.text.lines().nth(self.line().checked_sub(1)?)?;
        Some(text.trim_end().chars().take(QUOTE_LENGTH).collect())
    }
}

/// The offset of an entry in the table that opens on the first line of `text`.
fn find_entry(text: &str, step: &Step) -> Option<usize> {
    let open = text.find(['{', '\n', ',', '}']).filter(|&at| text[at..].starts_with('{'))?;
    let mut entries = entry_starts(text, open + 1).into_iter();
    match step {
        Step::Field(name) => entries.find(|&at| entry_name(&text[at..]) == Some(name)),
        Step::Item(index) => entries.filter(|&at| entry_name(&text[at..]).is_none()).nth(*index),
    }
}

/// Where each entry begins, from just inside a table's brace to its closing one.
fn entry_starts(text: &str, mut at: usize) -> Vec<usize> {
    let bytes = text.as_bytes();
    let skip_to = |from: usize, end: u8| bytes[from..].iter().position(|&b| b == end).map_or(bytes.len(), |n| from + n);
    let (mut starts, mut depth, mut between_entries) = (Vec::new(), 0, true);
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
