//! Turns a file's bytes into text, for every format, and changes some of that text.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::{Notes, Result, bail};

/// NUL and Ctrl-Z, with which programs in C and from DOS close a text.
const END_MARKS: [char; 2] = ['\0', '\x1a'];

const SNIFFED_BYTES: usize = 4096;

/// Reads UTF-8, UTF-16, or else Windows-1252. Every line of the result ends in `\n`.
pub fn decode_text(bytes: &[u8], notes: &Notes) -> Result<String> {
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        bail!("it is UTF-32; save it as UTF-8");
    }
    let encoding = encoding(bytes);
    let bytes = match bytes {
        // The mark is one byte even after text of two bytes a letter.
        [text @ .., 0 | 0x1a] if bytes.len() % 2 == 1 && [UTF_16LE, UTF_16BE].contains(&encoding) => text,
        _ => bytes,
    };
    let (text, ..) = encoding.decode(bytes);
    let text = without_end_marks(&text);
    // Nothing in a file says which code page it is in.
    if encoding == WINDOWS_1252 {
        notes.add("it is read as Windows-1252; if its letters come out wrong, save it as UTF-8");
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() })
}

/// A file with some ranges of what [`decode_text`] gives for it replaced, and every other byte as it is. The ranges are
/// in order. New text gets the file's encoding, and the line end of its first line.
pub fn replace_text(bytes: &[u8], replacements: &[(Range<usize>, String)]) -> Result<Vec<u8>> {
    let encoding = encoding(bytes);
    let encode = |text: &str| match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    };
    let (stored, ..) = encoding.decode(bytes);
    let line_end = match stored.find(['\r', '\n']) {
        Some(at) if stored[at..].starts_with("\r\n") => "\r\n",
        Some(at) => &stored[at..=at],
        None => "\n",
    };
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let stored_offset =
        |offset: usize| stored.match_indices("\r\n").fold(offset, |offset, (at, _)| offset + usize::from(at < offset));
    let (mut result, mut copied) = (Vec::new(), 0);
    for (range, text) in replacements {
        let [before, through] = [range.start, range.end].map(|offset| encode(&stored[..stored_offset(offset)]));
        let new = encode(&text.replace('\n', line_end));
        if !bytes[mark..].starts_with(&through) || encoding == WINDOWS_1252 && encoding.encode(text).2 {
            bail!("its encoding cannot hold the change; save it as UTF-8");
        }
        result.extend([&bytes[copied..mark + before.len()], &new].concat());
        copied = mark + through.len();
    }
    Ok([&result, &bytes[copied..]].concat())
}

/// Whether a file begins with more control characters than any text has.
pub fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let (text, ..) = encoding(start).decode(start);
    let controls = text.chars().filter(|letter| letter.is_ascii_control() && !letter.is_ascii_whitespace()).count();
    controls > END_MARKS.len() && controls * 50 > text.len()
}

fn without_end_marks(text: &str) -> &str {
    let end = text.trim_end_matches(|letter: char| END_MARKS.contains(&letter) || letter.is_ascii_whitespace()).len();
    text[end..].find(END_MARKS).map_or(text, |mark| &text[..end + mark])
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        // Every format that is read begins with ASCII, so in UTF-16 every other byte there is zero.
        (_, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE,
        (_, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
