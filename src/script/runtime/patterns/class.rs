//! The items of a Lua pattern that match one byte: `x`, `.`, `%d` and `[set]`.

/// The length of the class at the start of a pattern, or nothing if it is cut short.
pub fn length(pattern: &[u8]) -> Option<usize> {
    match pattern.first()? {
        b'%' => pattern.get(1).map(|_| 2),
        b'[' => {
            let first = if pattern.get(1) == Some(&b'^') { 2 } else { 1 };
            let mut at = first;
            loop {
                match pattern.get(at)? {
                    // The first member may itself be a bracket.
                    b']' if at > first => return Some(at + 1),
                    b'%' => at += 2,
                    _ => at += 1,
                }
            }
        }
        _ => Some(1),
    }
}

/// `class` is a whole class, as [`length`] measures it.
#[inline]
pub fn contains(class: &[u8], byte: u8) -> bool {
    match class {
        [b'.'] => true,
        [b'%', name] => is_named(*name, byte),
        [b'[', b'^', members @ .., b']'] => !is_member(members, byte),
        [b'[', members @ .., b']'] => is_member(members, byte),
        _ => class[0] == byte,
    }
}

fn is_member(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (found, rest) = match members {
            [] => return false,
            [b'%', name, rest @ ..] => (is_named(*name, byte), rest),
            // A range that ends in `%` leaves the next one to escape the closing bracket.
            [b'%'] => return byte == b']',
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [only, rest @ ..] => (*only == byte, rest),
        };
        if found {
            return true;
        }
        members = rest;
    }
}

/// As in the C locale. A capital names the complement.
fn is_named(name: u8, byte: u8) -> bool {
    let is_in = match name.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return name == byte,
    };
    is_in != name.is_ascii_uppercase()
}
