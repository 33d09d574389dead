//! Finds the pasted character behind a syntax error, which Lua gives only as the number of a byte.

use crate::base::lookalike::Lookalike;

/// How Lua quotes a byte that it cannot print.
const NEAR_A_BYTE: &str = "near '<\\";

/// A better message than Lua's, in the same form, if such a character is the cause.
/// `syntax_error` gives Lua's message for another text.
pub fn explain(
    message: &str,
    label: &str,
    text: &str,
    syntax_error: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let number = line_number(message, label)?;
    let mut lines: Vec<&str> = text.split('\n').collect();
    let line = *lines.get(number.checked_sub(1)?)?;
    let (index, letter) = if message.contains(NEAR_A_BYTE) {
        first_stray(line)?
    } else {
        // A curly quote that was meant to close a string is inside it, so only Lua can tell whether it is the cause.
        let curly = line.chars().enumerate().find(|&(_, letter)| straight(letter).is_some())?;
        let straightened: String = line.chars().map(|letter| straight(letter).unwrap_or(letter)).collect();
        lines[number - 1] = &straightened;
        if syntax_error(&lines.join("\n")).is_some_and(|error| line_number(&error, label) <= Some(number)) {
            return None;
        }
        curly
    };
    let cause = match Lookalike::of(letter) {
        Some(lookalike) => format!("{lookalike}; {}", lookalike.advice()),
        None => format!("'{letter}' (U+{:04X}), which Lua takes only in strings and comments", u32::from(letter)),
    };
    Some(format!("{label}:{number}: column {} has {cause}", index + 1))
}

fn line_number(message: &str, label: &str) -> Option<usize> {
    message.strip_prefix(label)?.split(':').nth(1)?.parse().ok()
}

/// The straight quote that a curly one stands for.
fn straight(letter: char) -> Option<char> {
    Lookalike::of(letter)?.plain.chars().find(|plain| matches!(plain, '"' | '\''))
}

/// The first character outside of strings that is not ASCII, and its index.
fn first_stray(line: &str) -> Option<(usize, char)> {
    // What ends the string or the comment that is open.
    let mut closer: Option<&str> = None;
    let mut letters = line.char_indices().enumerate();
    while let Some((index, (at, letter))) = letters.next() {
        let rest = &line[at..];
        match (closer, letter) {
            (Some("\"" | "'"), '\\') => _ = letters.next(),
            (Some(end), _) if rest.starts_with(end) => closer = None,
            (None, '"' | '\'') => closer = Some(&rest[..1]),
            (None, '[') if rest.starts_with("[[") => closer = Some("]]"),
            (None, _) if !letter.is_ascii() => return Some((index, letter)),
            _ => {}
        }
    }
    None
}
