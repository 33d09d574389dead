//! Where in a script a value was written.

use std::fmt::Write;
use std::sync::Arc;

/// A script's name and text, kept so that messages can quote it.
#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// Finds a value's line from the text, its call's line and its path. Only the script's host knows the syntax.
    pub line_of_value: fn(&str, usize, &[PathStep]) -> usize,
}

/// One step from a table to a value inside it.
#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    Field(String),
    /// Counted from 0.
    Item(usize),
}

impl From<&str> for PathStep {
    fn from(name: &str) -> Self {
        Self::Field(name.to_owned())
    }
}

/// The line of a constructor call, and the way from its table to one value.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    source: Option<Arc<SourceFile>>,
    call_line: usize,
    path: Vec<PathStep>,
}

const QUOTE_LENGTH: usize = 160;

impl Origin {
    pub fn new(source: Arc<SourceFile>, call_line: usize) -> Self {
        Self { source: Some(source), call_line, path: Vec::new() }
    }

    pub fn then(mut self, step: PathStep) -> Self {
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
                PathStep::Field(name) if text.is_empty() => text.push_str(name),
                PathStep::Field(name) => _ = write!(text, ".{name}"),
                PathStep::Item(index) => _ = write!(text, "[{}]", index + 1),
            }
        }
        text
    }

    /// The line of the value, counted from 1.
    pub fn line(&self) -> usize {
        match &self.source {
            Some(source) => (source.line_of_value)(&source.text, self.call_line, &self.path),
            None => self.call_line,
        }
    }

    pub fn source_line(&self) -> Option<String> {
        let text = self.source.as_ref()?.text.lines().nth(self.line().checked_sub(1)?)?;
        Some(text.trim_end().chars().take(QUOTE_LENGTH).collect())
    }
}
