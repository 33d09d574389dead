//! Changes to the values that a script spells out, as changes to its text that leave all else as it is.

use std::ops::Range;
use std::sync::Arc;

use super::table::{Entry, TableSyntax, is_literal};
use super::text::{key, table};
use super::tokens::{Token, tokens};
use crate::base::origin::PathStep;
use crate::base::{Error, Result, bail};
use crate::project::{ScriptText, TablePlace, Written};

#[derive(Clone, Debug, Default)]
pub struct Patch {
    replacements: Vec<Replacement>,
    /// Fields that are not there yet. They are written together at the end, since several may share a new table.
    new_fields: Vec<NewField>,
}

#[derive(Clone, Debug)]
struct Replacement {
    script: Arc<ScriptText>,
    bytes: Range<usize>,
    text: String,
}

#[derive(Clone, Debug)]
struct NewField {
    place: TablePlace,
    path: Vec<String>,
    text: String,
}

/// A table as it is written, if that is in a user's script.
fn syntax_of(written: &Written) -> Result<(&TablePlace, TableSyntax<'_>)> {
    let Some(place) = written.table().and_then(|table| table.place.as_ref()) else {
        let line = written.call().map_or("the standard library", |call| &call.line);
        bail!("locked: this is made in {line}");
    };
    Ok((place, TableSyntax::parse(&place.script.text, place.offset)))
}

fn computed(place: &TablePlace, offset: usize) -> Error {
    Error::new(format!("locked: this is computed, at {}", place.line_at(offset)))
}

/// A loop may have added items, and then the list is no longer the one that is written.
fn check_items(written: &Written, place: &TablePlace, syntax: &TableSyntax) -> Result<()> {
    if syntax.items().count() == written.items().len() { Ok(()) } else { Err(computed(place, place.offset)) }
}

/// Where the value at a step of a table is written, if it is a number, a text or a boolean there, or a table of its own.
pub fn literal_span<'a>(written: &'a Written, step: &PathStep) -> Result<(&'a TablePlace, Range<usize>)> {
    let (place, syntax) = syntax_of(written)?;
    let entry = syntax.entry(step).ok_or_else(|| computed(place, place.offset))?;
    let spelled = &place.script.text[entry.value.clone()];
    let is_as_written = match written.get(step) {
        // The script may have changed it since.
        Some(&Written::Number(number)) => {
            entry.is_literal && spelled.replace(' ', "").parse().ok().is_none_or(|own: f64| own == number)
        }
        Some(Written::Table(table)) => {
            table.place.as_ref().is_some_and(|own| own.offset == entry.value.start && spelled.ends_with('}'))
        }
        _ => entry.is_literal,
    };
    if is_as_written { Ok((place, entry.value.clone())) } else { Err(computed(place, entry.value.start)) }
}

/// Where the default of `param("name", default)` is, if it is a literal and the only one.
pub fn param_default(source: &str, name: &str) -> Option<Range<usize>> {
    let tokens: Vec<Token> = tokens(source, 0).collect();
    let mut calls = (0..tokens.len()).filter(|&at| match &tokens[at..] {
        [function, open, named, comma, ..] if [function.text, open.text, comma.text] == ["param", "(", ","] => {
            named.text.get(1..named.text.len() - 1) == Some(name)
        }
        _ => false,
    });
    let rest = &tokens[calls.next().filter(|_| calls.next().is_none())? + 4..];
    let value = &rest[..rest.iter().position(|token| [",", ")"].contains(&token.text))?];
    is_literal(value).then(|| value[0].start..value[value.len() - 1].span().end)
}

/// The spaces before an entry, if it is the first thing on its line.
fn indent<'a>(source: &'a str, entry: &Entry) -> Option<&'a str> {
    let before = &source[source[..entry.span.start].rfind('\n')? + 1..entry.span.start];
    before.trim().is_empty().then_some(before)
}

/// The end of an entry's line, if there is nothing after it but its comma and a comment.
fn line_end(source: &str, entry: &Entry) -> Option<usize> {
    let from = entry.after_comma.unwrap_or(entry.span.end);
    let rest = source[from..].split('\n').next()?;
    let is_clear = rest.trim().is_empty() || rest.trim_start().starts_with("--") && !rest.contains("--[");
    is_clear.then_some(from + rest.len())
}

impl Patch {
    pub fn replace(&mut self, script: &Arc<ScriptText>, bytes: Range<usize>, text: impl Into<String>) {
        self.replacements.push(Replacement { script: script.clone(), bytes, text: text.into() });
    }

    /// Sets the value at the end of a path from a table. Fields that are missing on the way are made.
    pub fn set(&mut self, written: &Written, path: &[PathStep], text: String) -> Result<()> {
        let Some((step, rest)) = path.split_first() else { return Ok(()) };
        match written.get(step) {
            Some(inner) if !rest.is_empty() && inner.table().is_some() => self.set(inner, rest, text),
            Some(_) => {
                let (place, bytes) = literal_span(written, step)?;
                self.replace(&place.script, bytes, nested(&names(rest)?, text));
                Ok(())
            }
            None => {
                let (place, _) = syntax_of(written)?;
                self.new_fields.push(NewField { place: place.clone(), path: names(path)?, text });
                Ok(())
            }
        }
    }

    /// Adds an item that then has this index.
    pub fn insert(&mut self, list: &Written, index: usize, text: &str) -> Result<()> {
        let (place, syntax) = syntax_of(list)?;
        check_items(list, place, &syntax)?;
        match syntax.items().next().filter(|_| index == 0) {
            Some(first) => {
                let gap = indent(&place.script.text, first).map_or(" ".to_owned(), |indent| format!("\n{indent}"));
                self.replace(&place.script, first.span.start..first.span.start, format!("{text},{gap}"));
            }
            None => {
                let before = index.checked_sub(1).and_then(|before| syntax.items().nth(before));
                self.add_after(place, &syntax, before.or(syntax.entries.last()), &[text.to_owned()]);
            }
        }
        Ok(())
    }

    /// New entries take lines of their own if the one before has its own.
    fn add_after(&mut self, place: &TablePlace, syntax: &TableSyntax, before: Option<&Entry>, entries: &[String]) {
        let (script, source) = (&place.script, &*place.script.text);
        let Some(before) = before else {
            let gap = if syntax.inside.is_empty() { " " } else { "" };
            return self.replace(
                script,
                syntax.inside.start..syntax.inside.start,
                format!(" {}{gap}", entries.join(", ")),
            );
        };
        let end = before.span.end;
        match indent(source, before).zip(line_end(source, before)) {
            Some((indent, line_end)) => {
                let lines: String = entries.iter().map(|entry| format!("\n{indent}{entry},")).collect();
                let comma = if before.after_comma.is_none() { "," } else { "" };
                self.replace(script, end..line_end, format!("{comma}{}{lines}", &source[end..line_end]));
            }
            None => self.replace(script, end..end, format!(", {}", entries.join(", "))),
        }
    }

    /// A comment beside it stays.
    pub fn remove(&mut self, written: &Written, step: &PathStep) -> Result<()> {
        let (place, syntax) = syntax_of(written)?;
        check_items(written, place, &syntax)?;
        let entry = syntax.entry(step).ok_or_else(|| computed(place, place.offset))?;
        let source = &*place.script.text;
        let (start, end) = (entry.span.start, entry.after_comma.unwrap_or(entry.span.end));
        let spaces = source[end..].find(|letter| letter != ' ').unwrap_or(0);
        let before = source[..start].trim_end_matches(' ');
        let bytes = match indent(source, entry) {
            Some(indent) if source[end + spaces..].starts_with('\n') => start - indent.len()..end + spaces + 1,
            None if entry.after_comma.is_none() && before.ends_with(',') => before.len() - 1..end,
            _ => start..end + spaces,
        };
        self.replace(&place.script, bytes, "");
        Ok(())
    }

    /// Each script that it changes, with its new text.
    pub fn texts(mut self) -> Vec<(Arc<ScriptText>, String)> {
        let mut fields = std::mem::take(&mut self.new_fields);
        while let Some(place) = fields.first().map(|field| field.place.clone()) {
            let is_here = |field: &mut NewField| {
                field.place.offset == place.offset && Arc::ptr_eq(&field.place.script, &place.script)
            };
            let here: Vec<NewField> = fields.extract_if(.., is_here).collect();
            let syntax = TableSyntax::parse(&place.script.text, place.offset);
            let paths: Vec<(&[String], &str)> =
                here.iter().map(|field| (&field.path[..], field.text.as_str())).collect();
            self.add_after(&place, &syntax, syntax.entries.last(), &grouped(&paths));
        }
        let mut texts = Vec::new();
        while let Some(script) = self.replacements.first().map(|first| first.script.clone()) {
            let mut own: Vec<Replacement> =
                self.replacements.extract_if(.., |other| Arc::ptr_eq(&other.script, &script)).collect();
            own.sort_by_key(|replacement| (replacement.bytes.start, replacement.bytes.end));
            // A table that is used twice is changed once.
            own.dedup_by(|a, b| a.bytes == b.bytes);
            let (mut text, mut copied) = (String::new(), 0);
            for Replacement { bytes, text: new, .. } in own {
                text += &script.text[copied..bytes.start.max(copied)];
                text += &new;
                copied = copied.max(bytes.end);
            }
            texts.push((script.clone(), text + &script.text[copied..]));
        }
        texts
    }
}

fn names(path: &[PathStep]) -> Result<Vec<String>> {
    let name = |step: &PathStep| match step {
        PathStep::Field(name) => Ok(name.clone()),
        PathStep::Item(_) => bail!("locked: this is not written as a list"),
    };
    path.iter().map(name).collect()
}

fn nested(path: &[String], text: String) -> String {
    if path.is_empty() { text } else { table(grouped(&[(path, &text)])) }
}

/// `name = value` for some values at paths, with those that share a first name in one table.
fn grouped(values: &[(&[String], &str)]) -> Vec<String> {
    let mut entries = Vec::new();
    for (index, (path, text)) in values.iter().enumerate() {
        if values[..index].iter().all(|(earlier, _)| earlier[0] != path[0]) {
            let inner = values.iter().filter(|(other, _)| other[0] == path[0] && other.len() > 1);
            let inner: Vec<(&[String], &str)> = inner.map(|(other, text)| (&other[1..], *text)).collect();
            let value = if inner.is_empty() { (*text).to_owned() } else { table(grouped(&inner)) };
            entries.push(format!("{} = {value}", key(&path[0])));
        }
    }
    entries
}
