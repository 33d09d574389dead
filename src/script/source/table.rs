//! The entries of one table, as it is written.

use std::ops::Range;

use super::tokens::{Kind, Token, tokens};
use crate::base::origin::PathStep;

pub struct Entry<'a> {
    /// Nothing for an item of the list.
    name: Option<&'a str>,
    /// With its name, and without the comma after it.
    pub span: Range<usize>,
    pub value: Range<usize>,
    /// Where its comma ends, if it has one.
    pub after_comma: Option<usize>,
    /// Whether the value is one number, text or boolean.
    pub is_literal: bool,
}

pub struct TableSyntax<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Between the braces.
    pub inside: Range<usize>,
}

pub fn is_literal(value: &[Token]) -> bool {
    match value {
        [sign, number] => sign.text == "-" && number.kind == Kind::Number,
        [only] => matches!(only.kind, Kind::Number | Kind::Text) || ["true", "false"].contains(&only.text),
        _ => false,
    }
}

impl<'a> Entry<'a> {
    fn new(tokens: &[Token<'a>], after_comma: Option<usize>) -> Option<Self> {
        let equals = tokens.iter().position(|token| token.text == "=");
        let (name, value) = match tokens {
            [name, equals, value @ ..] if equals.text == "=" => (Some(name.text), value),
            [open, name, _, equals, value @ ..]
                if open.text == "[" && equals.text == "=" && name.kind == Kind::Text =>
            {
                (name.text.get(1..name.text.len() - 1), value)
            }
            // A computed name is no name that can be asked for.
            [open, ..] if open.text == "[" => (Some("["), &tokens[equals? + 1..]),
            _ => (None, tokens),
        };
        let end = value.last()?.span().end;
        Some(Self {
            name,
            span: tokens[0].start..end,
            value: value[0].start..end,
            after_comma,
            is_literal: is_literal(value),
        })
    }
}

impl<'a> TableSyntax<'a> {
    /// `open` is the offset of its brace.
    pub fn parse(source: &'a str, open: usize) -> Self {
        let (mut entries, mut entry) = (Vec::new(), Vec::new());
        let mut depth = 0;
        let mut close = source.len();
        for token in tokens(source, open + 1) {
            match token.text {
                "}" if depth == 0 => {
                    close = token.start;
                    break;
                }
                "," | ";" if depth == 0 => {
                    entries.extend(Entry::new(&std::mem::take(&mut entry), Some(token.span().end)));
                    continue;
                }
                // A loop's block begins with its `do`.
                "{" | "(" | "[" | "function" | "if" | "do" => depth += 1,
                "}" | ")" | "]" | "end" => depth -= 1,
                _ => {}
            }
            entry.push(token);
        }
        entries.extend(Entry::new(&entry, None));
        Self { entries, inside: open + 1..close }
    }

    pub fn items(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|entry| entry.name.is_none())
    }

    pub fn entry(&self, step: &PathStep) -> Option<&Entry<'a>> {
        match step {
            PathStep::Field(name) => self.entries.iter().rfind(|entry| entry.name == Some(name)),
            PathStep::Item(index) => self.items().nth(*index),
        }
    }
}
