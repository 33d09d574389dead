//! Writes names, text and numbers so that Lua reads them back as they were.

const KEYWORDS: &str =
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{{{:x}}}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

pub fn key(name: &str) -> String {
    let is_plain = name.starts_with(|letter: char| !letter.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !is_keyword(name);
    if is_plain { name.to_owned() } else { format!("[{}]", quoted(name)) }
}

/// With at most some decimals, and no zeros at the end.
pub fn number(value: f64, decimals: i32) -> String {
    let steps = libm::exp10(decimals.into());
    // Adding zero turns -0 into 0.
    ((value * steps).round() / steps + 0.0).to_string()
}

/// A table of items, or of fields that have their names in front.
pub fn table(entries: impl IntoIterator<Item = String>) -> String {
    let entries: Vec<String> = entries.into_iter().collect();
    if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", entries.join(", ")) }
}
