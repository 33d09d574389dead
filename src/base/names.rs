//! Looking things up by name, and saying what was probably meant when that fails.

use super::lookalike::Lookalike;
use super::{Error, Origin, Result};

const MOST_LISTED: usize = 40;

/// A name that is looked up later, with where it was written.
#[derive(Clone)]
pub struct Reference {
    pub name: String,
    pub origin: Origin,
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Reference {
    /// A name that no script wrote.
    pub fn to(name: &str) -> Self {
        Self { name: name.to_owned(), origin: Origin::default() }
    }

    /// Its index among `valid`.
    /// Looks the name up in some way, and blames the place where it was written if that fails.
    pub fn find<T>(&self, look_up: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        look_up(&self.name).map_err(|error| error.at(&self.origin))
    }

    pub fn position<'a>(&self, kind: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
        position(kind, &self.name, valid).map_err(|error| error.at(&self.origin))
    }
}

/// The valid name closest to a misspelt one, if any is close.
pub fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = (name.chars().count() + 1).div_ceil(3);
    valid
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// "unknown joint 'elbw'; did you mean 'elbow'?", or the list of valid names if none is near.
pub fn unknown<'a>(kind: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Error {
    let mut seen = std::collections::BTreeSet::new();
    let valid: Vec<&str> = valid.into_iter().filter(|name| seen.insert(*name)).collect();
    let help = match nearest(name, valid.iter().copied()) {
        Some(guess) => match name.chars().filter(|&letter| !guess.contains(letter)).find_map(Lookalike::of) {
            Some(lookalike) => format!("it has {lookalike} in it; did you mean '{guess}'?"),
            None => format!("did you mean '{guess}'?"),
        },
        None if valid.is_empty() => "there are none to choose from".to_owned(),
        None if valid.len() > MOST_LISTED => {
            format!("expected one of {} and {} more", valid[..MOST_LISTED].join(", "), valid.len() - MOST_LISTED)
        }
        None => format!("expected one of {}", valid.join(", ")),
    };
    Error::new(format!("unknown {kind} '{name}'; {help}"))
}

/// The index of `name` among `valid`.
pub fn position<'a>(kind: &str, name: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    valid.clone().position(|candidate| candidate == name).ok_or_else(|| unknown(kind, name, valid))
}

/// The value that `name` stands for in a table of choices.
pub fn choose<T: Clone>(kind: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    Ok(choices[position(kind, name, choices.iter().map(|choice| choice.0))?].1.clone())
}

/// The indices of all names that fit a pattern with `*` and `?`. A pattern that fits none is an error.
pub fn matching<'a>(kind: &str, pattern: &str, valid: impl Iterator<Item = &'a str> + Clone) -> Result<Vec<usize>> {
    let glob = wildmatch::WildMatch::new(pattern);
    let found: Vec<usize> = valid.clone().enumerate().filter(|(_, name)| glob.matches(name)).map(|(i, _)| i).collect();
    if found.is_empty() { Err(unknown(kind, pattern, valid)) } else { Ok(found) }
}

/// The patterns in some lists with commas. A list that fits a name as it stands is one pattern: names may hold commas.
pub fn split_lists<'a, 'b>(lists: &'a [String], valid: impl Iterator<Item = &'b str> + Clone) -> Vec<&'a str> {
    let mut patterns = Vec::new();
    for list in lists {
        let whole = wildmatch::WildMatch::new(list);
        if list.contains(',') && !valid.clone().any(|name| whole.matches(name)) {
            patterns.extend(list.split(',').map(str::trim));
        } else {
            patterns.push(list.as_str());
        }
    }
    patterns
}

/// The name with `_L` and `_R` swapped, if it ends in either.
pub fn other_side(name: &str) -> Option<String> {
    let swap = |from: &str, to: &str| name.strip_suffix(from).map(|stem| format!("{stem}{to}"));
    swap("_L", "_R").or_else(|| swap("_R", "_L"))
}

/// What a name might be on the other side, by the habits of riggers: `LeftArm`, `arm.L`, `l-arm`, `LHip`, `leg_FL`.
pub fn opposites(name: &str) -> Vec<String> {
    let mut found = Vec::new();
    let pairs = [["Left", "Right"], ["left", "right"], ["LEFT", "RIGHT"], ["L", "R"], ["l", "r"]];
    for [own, other] in pairs.into_iter().flat_map(|[left, right]| [[left, right], [right, left]]) {
        for (at, _) in name.match_indices(own) {
            let (before, after) = (&name[..at], &name[at + own.len()..]);
            let is_inside_word = after.starts_with(char::is_lowercase)
                || own.starts_with(char::is_lowercase) && before.ends_with(char::is_alphabetic);
            if own.len() > 1 || !is_inside_word {
                found.push(format!("{before}{other}{after}"));
            }
        }
    }
    found
}

/// For a message: "a, b and c".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// In bytes; file systems take 255, and a file's name may have several parts.
const LONGEST_NAME: usize = 100;

/// A name as part of a file's name.
pub fn file_safe(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let safe = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    if safe.is_empty() || safe.starts_with('.') { format!("_{safe}") } else { safe }
}
