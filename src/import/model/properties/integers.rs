//! JSON has one kind of number, so an index may be written `2.0` or `2e0`. serde reads neither as an integer.

use std::fmt::Write;

/// Up to here, a double holds every integer.
const EXACT: f64 = (1u64 << 53) as f64;

/// The same JSON with its whole numbers in plain digits, padded so that errors still point to the right column.
pub fn with_plain_integers(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find(|letter: char| letter == '"' || letter == '-' || letter.is_ascii_digit()) {
        plain += &rest[..start];
        rest = &rest[start..];
        let length = if rest.starts_with('"') { string_length(rest) } else { number_length(rest) };
        let (token, after) = rest.split_at(length);
        match token.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && (0.0..=EXACT).contains(&number) => {
                _ = write!(plain, "{:>length$}", number as u64);
            }
            _ => plain += token,
        }
        rest = after;
    }
    plain + rest
}

fn number_length(text: &str) -> usize {
    text.find(|letter| !matches!(letter, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')).unwrap_or(text.len())
}

/// With both quotes.
fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return at + 1,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
    text.len()
}
