//! Carries changes that were made to one version of a script over to another version.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::tokens::{Kind, Token, all_tokens};

pub struct Merged {
    pub text: String,
    /// The changes that no longer apply, each with its line.
    pub dropped: Vec<(usize, String)>,
}

/// Some tokens of the base, and the text that takes their place.
#[derive(PartialEq)]
struct Hunk {
    tokens: Range<usize>,
    text: String,
}

/// The share of a line's tokens that may have changed for it to be the same line still.
const SAME_LINE: f32 = 0.5;
const LONGEST_QUOTE: usize = 40;

fn hunks(base: &[Token], changed: &str) -> Vec<Hunk> {
    let old: Vec<&str> = base.iter().map(|token| token.text).collect();
    let new: Vec<&str> = all_tokens(changed, 0).map(|token| token.text).collect();
    let is_value = |tokens: &[&str]| tokens.iter().all(|token| !["{", "}", ",", "="].contains(token));
    let mut spans: Vec<[Range<usize>; 2]> = Vec::new();
    // Places are counted here, since `similar` may give an insertion or a deletion one that is out of order.
    let mut ends = [0, 0];
    for (tag, from, to) in capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|op| op.as_tag_tuple()) {
        let [from, to] = [ends[0]..ends[0] + from.len(), ends[1]..ends[1] + to.len()];
        ends = [from.end, to.end];
        // A new key or a deleted one may come in pieces, which must stand or fall together.
        let is_piece =
            |from: &Range<usize>, to: &Range<usize>| !is_value(&old[from.clone()]) || !is_value(&new[to.clone()]);
        match spans.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some([last_from, last_to])
                if is_piece(last_from, last_to)
                    && is_piece(&from, &to)
                    && !old[last_from.end..from.start].contains(&"\n") =>
            {
                (last_from.end, last_to.end) = (from.end, to.end);
            }
            _ => spans.push([from, to]),
        }
    }
    spans.into_iter().map(|[tokens, to]| Hunk { tokens, text: new[to].concat() }).collect()
}

fn bytes_of(base: &[Token], tokens: &Range<usize>) -> Range<usize> {
    let start = |token: usize| {
        base.get(token).map_or_else(|| base.last().map_or(0, |last| last.span().end), |token| token.start)
    };
    start(tokens.start)..start(tokens.end)
}

/// The ranges of `base` that are changed in `changed`, in order, each with what takes its place.
pub fn differences(base: &str, changed: &str) -> Vec<(Range<usize>, String)> {
    let tokens: Vec<Token> = all_tokens(base, 0).collect();
    hunks(&tokens, changed).into_iter().map(|hunk| (bytes_of(&tokens, &hunk.tokens), hunk.text)).collect()
}

/// `theirs` with those changes from `base` to `ours` that it has left room for. None of its own is lost.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    if base == theirs || base == ours || ours == theirs {
        return Merged { text: if base == theirs { ours } else { theirs }.to_owned(), dropped: Vec::new() };
    }
    let tokens: Vec<Token> = all_tokens(base, 0).collect();
    let mut applied = hunks(&tokens, theirs);
    let is_changed = |token: &usize| applied.iter().any(|hunk| hunk.tokens.contains(token));
    let clashes = |own: &Hunk| {
        let Range { start, end } = own.tokens;
        let is_end = |token: &usize| tokens[*token].text == "\n";
        let line = (0..start).rfind(is_end).map_or(0, |before| before + 1)
            ..(end..tokens.len()).find(is_end).unwrap_or(tokens.len());
        let words = || line.clone().filter(|&token| tokens[token].kind != Kind::Blank);
        let is_rewritten = words().filter(is_changed).count() as f32 > SAME_LINE * words().count() as f32;
        is_rewritten || applied.iter().any(|other| other.tokens.start <= end && start <= other.tokens.end)
    };
    let own = hunks(&tokens, ours).into_iter().filter(|own| !applied.contains(own));
    let (lost, kept): (Vec<Hunk>, Vec<Hunk>) = own.partition(clashes);
    applied.extend(kept);
    applied.sort_by_key(|hunk| hunk.tokens.start);

    let mut text = base.to_owned();
    applied.iter().rev().for_each(|hunk| text.replace_range(bytes_of(&tokens, &hunk.tokens), &hunk.text));
    let describe = |hunk: &Hunk| {
        let bytes = bytes_of(&tokens, &hunk.tokens);
        let [from, to] =
            [&base[bytes.clone()], &hunk.text].map(|text| text.trim().chars().take(LONGEST_QUOTE).collect::<String>());
        let change = match (from.is_empty(), to.is_empty()) {
            (true, _) => format!("adding {to}"),
            (_, true) => format!("deleting {from}"),
            _ => format!("{from} to {to}"),
        };
        (base[..bytes.start].matches('\n').count() + 1, change)
    };
    Merged { text, dropped: lost.iter().map(describe).collect() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn patched(base: &str, changed: &str) -> String {
        let mut text = base.to_owned();
        differences(base, changed).into_iter().rev().for_each(|(bytes, new)| text.replace_range(bytes, &new));
        text
    }

    #[test]
    fn a_deletion_beside_an_insertion_keeps_its_place() {
        assert_eq!(patched("}1\n", "\n\n,"), "\n\n,");
    }

    proptest! {
        #[test]
        fn the_differences_turn_one_text_into_the_other(base in "[{},1\n]{0,12}", changed in "[{},1\n]{0,12}") {
            prop_assert_eq!(patched(&base, &changed), changed);
        }
    }
}
