//! Splits Lua into tokens. It takes any text, and every byte is in some token.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Spaces, a line's end, or a comment.
    Blank,
    Name,
    Number,
    Text,
    /// One character, except that `==` is one token.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The tokens from an offset on, blanks included.
pub fn all_tokens(source: &str, mut start: usize) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (kind, length) = first_token(&source[start..])?;
        start += length;
        Some(Token { kind, text: &source[start - length..start], start: start - length })
    })
}

pub fn tokens(source: &str, start: usize) -> impl Iterator<Item = Token<'_>> {
    all_tokens(source, start).filter(|token| token.kind != Kind::Blank)
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let run = |is_in: fn(char) -> bool| text.find(|letter| !is_in(letter)).unwrap_or(text.len());
    Some(match *text.as_bytes() {
        [] => return None,
        [b'\n', ..] => (Kind::Blank, 1),
        [b'-', b'-', ..] => {
            (Kind::Blank, long_brackets(&text[2..]).map_or(run(|letter| letter != '\n'), |length| 2 + length))
        }
        [first, ..] if first.is_ascii_whitespace() => {
            (Kind::Blank, run(|letter| letter.is_ascii_whitespace() && letter != '\n'))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(text.as_bytes())),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (Kind::Name, run(|letter| letter.is_ascii_alphanumeric() || letter == '_'))
        }
        [b'"' | b'\'', ..] => (Kind::Text, quoted(text.as_bytes())),
        [b'=', b'=', ..] | [b'.', b'.', ..] => (Kind::Symbol, 2),
        _ => long_brackets(text).map_or((Kind::Symbol, text.chars().next()?.len_utf8()), |length| (Kind::Text, length)),
    })
}

/// The length of `[==[ ... ]==]`, if the text begins with that.
fn long_brackets(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = inside.find(|letter| letter != '=').filter(|&level| inside[level..].starts_with('['))?;
    let close = format!("]{}]", &inside[..level]);
    Some(text.find(&close).map_or(text.len(), |at| at + close.len()))
}

fn number(bytes: &[u8]) -> usize {
    let exponent = if bytes.get(1).is_some_and(|second| second.eq_ignore_ascii_case(&b'x')) { b'p' } else { b'e' };
    let goes_on = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].eq_ignore_ascii_case(&exponent),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).find(|at| !goes_on(at)).unwrap_or(bytes.len())
}

fn quoted(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}
