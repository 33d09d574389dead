//! The tables that a script gave its constructors, with the places where they were written. The preview edits by these.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::origin::PathStep;

/// A script's text as it was run.
#[derive(Debug)]
pub struct ScriptText {
    pub path: PathBuf,
    pub text: Arc<str>,
}

/// Where a table's opening brace is.
#[derive(Clone, Debug)]
pub struct TablePlace {
    pub script: Arc<ScriptText>,
    /// In bytes.
    pub offset: usize,
}

#[derive(Clone, Debug, Default)]
pub enum Written {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    Function,
    Table(Arc<WrittenTable>),
    /// What a constructor made. Nothing is known of one that the library called to build a figure, or of a file's clip.
    Object(Option<Arc<Call>>),
}

#[derive(Debug, Default)]
pub struct WrittenTable {
    /// Nothing for a table that the library made.
    pub place: Option<TablePlace>,
    pub items: Vec<Written>,
    pub fields: Vec<(String, Written)>,
}

#[derive(Debug)]
pub struct Call {
    pub constructor: &'static str,
    pub table: Written,
    /// The file and the line, in a script or in the library.
    pub line: String,
}

#[derive(Clone, Debug)]
pub struct WrittenShot {
    pub name: String,
    pub table: Written,
    /// Each actor's name, and the thing that it came from.
    pub actors: Vec<(String, Written)>,
}

impl TablePlace {
    /// The file and the line of a byte of its script.
    pub fn line_at(&self, offset: usize) -> String {
        let name = self.script.path.file_name().unwrap_or_default().to_string_lossy();
        format!("{name}:{}", self.script.text[..offset].matches('\n').count() + 1)
    }
}

impl Written {
    /// Of an object, the table that its constructor was given.
    pub fn table(&self) -> Option<&WrittenTable> {
        match self {
            Self::Table(table) => Some(table),
            _ => self.call()?.table.table(),
        }
    }

    /// Whether it is a table whose place in a user's script is known.
    pub fn is_in_script(&self) -> bool {
        self.table().is_some_and(|table| table.place.is_some())
    }

    pub fn call(&self) -> Option<&Call> {
        if let Self::Object(call) = self { call.as_deref() } else { None }
    }

    pub fn items(&self) -> &[Self] {
        self.table().map_or(&[], |table| &table.items)
    }

    pub fn fields(&self) -> &[(String, Self)] {
        self.table().map_or(&[], |table| &table.fields)
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    pub fn get(&self, step: &PathStep) -> Option<&Self> {
        match step {
            PathStep::Field(name) => self.field(name),
            PathStep::Item(index) => self.items().get(*index),
        }
    }

    pub fn at(&self, path: &[PathStep]) -> Option<&Self> {
        path.iter().try_fold(self, Self::get)
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// Whether it is a list of `{ time, value }`.
    pub fn is_keys(&self) -> bool {
        let is_key =
            |item: &Self| matches!(item, Self::Table(key) if key.items.len() == 2 && key.items[0].number().is_some());
        matches!(self, Self::Table(_)) && !self.items().is_empty() && self.items().iter().all(is_key)
    }
}
