//! Looks up values in Photoshop's descriptors, where each follows its key and its type. The few that are wanted have
//! keys of their own, so the nesting around them is not parsed.

fn after<'a>(descriptor: &'a [u8], key: &str, kind: &str) -> impl Iterator<Item = &'a [u8]> {
    let mark = [key, kind].concat().into_bytes();
    (0..descriptor.len()).filter_map(move |start| descriptor[start..].strip_prefix(mark.as_slice()))
}

pub fn number(descriptor: &[u8], key: &str) -> Option<f64> {
    Some(f64::from_be_bytes(*after(descriptor, key, "doub").next()?.first_chunk()?))
}

pub fn integer(descriptor: &[u8], key: &str) -> Option<i32> {
    Some(i32::from_be_bytes(*after(descriptor, key, "long").next()?.first_chunk()?))
}

/// Whether any switch with this key is set so.
pub fn has_switch(descriptor: &[u8], key: &str, value: bool) -> bool {
    after(descriptor, key, "bool").any(|rest| rest.first() == Some(&u8::from(value)))
}

/// Its first color, if that is given as red, green and blue, or as gray.
pub fn color(descriptor: &[u8]) -> Option<[u8; 4]> {
    let rgb = |keys: [&str; 3], scale: f64| {
        let [red, green, blue] = keys.map(|key| number(descriptor, key).map(|value| (value * scale).round() as u8));
        Some([red?, green?, blue?, 255])
    };
    // Gray is a percentage of black.
    let gray = || number(descriptor, "Gry ").map(|ink| (255.0 - 2.55 * ink).round() as u8);
    rgb(["Rd  ", "Grn ", "Bl  "], 1.0)
        .or_else(|| rgb(["redFloat", "greenFloat", "blueFloat"], 255.0))
        .or_else(|| gray().map(|gray| [gray, gray, gray, 255]))
}
