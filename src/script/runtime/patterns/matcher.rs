//! Backtracks through a Lua pattern in the order in which Lua does, counting its steps.

use std::ops::Range;

use super::class;
use crate::base::{Error, Result};

/// Lua's own bounds, beyond which it refuses a pattern.
const MOST_DEPTH: usize = 200;
const MOST_CAPTURES: usize = 32;
/// Steps between reports.
const BATCH: usize = 1 << 14;
/// Bytes that are read in one step: of a set, and of text that is only compared.
const SET_BYTES_PER_STEP: usize = 4;
const TEXT_BYTES_PER_STEP: usize = 64;

/// Why a search was given up.
pub enum Stop {
    /// Lua raises its own error on coming to the same place.
    BadPattern,
    Refused(Box<Error>),
}

/// Where a match ends, if there is one.
type Outcome = Result<Option<usize>, Stop>;

#[derive(Clone, PartialEq)]
enum Capture {
    Open(usize),
    Text(Range<usize>),
    Position,
}

pub struct Matcher<'a> {
    subject: &'a [u8],
    captures: Vec<Capture>,
    unreported: usize,
    spend: &'a dyn Fn(u64) -> Result<()>,
}

impl<'a> Matcher<'a> {
    pub fn new(subject: &'a [u8], spend: &'a dyn Fn(u64) -> Result<()>) -> Self {
        Self { subject, captures: Vec::new(), unreported: 0, spend }
    }

    /// Reports the steps that are left over.
    pub fn finish(self) -> Result<()> {
        (self.spend)(self.unreported as u64)
    }

    /// The end of the first match that starts within `starts`, other than one that ends at `previous_end`.
    pub fn search(&mut self, pattern: &[u8], starts: Range<usize>, previous_end: Option<usize>) -> Outcome {
        for start in starts {
            self.captures.clear();
            let end = self.match_at(start, pattern, 1)?;
            if end.is_some() && end != previous_end {
                return Ok(end);
            }
        }
        Ok(None)
    }

    /// The end of the first occurrence of plain text.
    pub fn search_plain(&mut self, text: &[u8], start: usize) -> Outcome {
        if text.is_empty() {
            return Ok(Some(start));
        }
        for (offset, window) in self.subject[start..].windows(text.len()).enumerate() {
            if offset % TEXT_BYTES_PER_STEP == 0 {
                self.count(1)?;
            }
            if window[0] == text[0] && self.begins_with(start + offset, text)? {
                return Ok(Some(start + offset + text.len()));
            }
        }
        Ok(None)
    }

    #[inline]
    fn count(&mut self, steps: usize) -> Result<(), Stop> {
        self.unreported += steps;
        if self.unreported < BATCH {
            return Ok(());
        }
        (self.spend)(std::mem::take(&mut self.unreported) as u64).map_err(|error| Stop::Refused(Box::new(error)))
    }

    fn begins_with(&mut self, at: usize, text: &[u8]) -> Result<bool, Stop> {
        let Some(own) = self.subject[at..].get(..text.len()) else { return Ok(false) };
        for (own, wanted) in own.chunks(TEXT_BYTES_PER_STEP).zip(text.chunks(TEXT_BYTES_PER_STEP)) {
            self.count(1)?;
            if own != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn accepts(&mut self, class: &[u8], at: usize) -> Result<bool, Stop> {
        self.count(1 + class.len() / SET_BYTES_PER_STEP)?;
        Ok(self.subject.get(at).is_some_and(|&byte| class::contains(class, byte)))
    }

    fn match_at(&mut self, mut at: usize, mut pattern: &[u8], depth: usize) -> Outcome {
        if depth > MOST_DEPTH {
            return Err(Stop::BadPattern);
        }
        loop {
            self.count(1)?;
            // Items that leave a choice to come back to recurse. The others go on round the loop.
            let (next, rest) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.subject.len()).then_some(at)),
                [b'(', b')', rest @ ..] => return self.open(Capture::Position, at, rest, depth),
                [b'(', rest @ ..] => return self.open(Capture::Open(at), at, rest, depth),
                [b')', rest @ ..] => return self.close(at, rest, depth),
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close)?, rest),
                [b'%', b'f', b'[', ..] => {
                    let (set, rest) = split_class(&pattern[2..])?;
                    (self.frontier(at, set)?, rest)
                }
                [b'%', b'b' | b'f', ..] => return Err(Stop::BadPattern),
                [b'%', digit @ b'0'..=b'9', rest @ ..] => (self.repeated(at, usize::from(digit - b'0'))?, rest),
                _ => {
                    let (class, rest) = split_class(pattern)?;
                    match (self.accepts(class, at)?, rest) {
                        (false, [b'*' | b'?' | b'-', rest @ ..]) => (Some(at), rest),
                        (false, _) => return Ok(None),
                        (true, [b'*', rest @ ..]) => return self.longest(class, at, rest, depth),
                        (true, [b'+', rest @ ..]) => return self.longest(class, at + 1, rest, depth),
                        (true, [b'-', rest @ ..]) => return self.shortest(class, at, rest, depth),
                        (true, [b'?', rest @ ..]) => match self.match_at(at + 1, rest, depth + 1)? {
                            None => (Some(at), rest),
                            end => return Ok(end),
                        },
                        (true, _) => (Some(at + 1), rest),
                    }
                }
            };
            let Some(next) = next else { return Ok(None) };
            at = next;
            pattern = rest;
        }
    }

    fn longest(&mut self, class: &[u8], start: usize, rest: &[u8], depth: usize) -> Outcome {
        let mut last = start;
        while self.accepts(class, last)? {
            last += 1;
        }
        for at in (start..=last).rev() {
            if let Some(end) = self.match_at(at, rest, depth + 1)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    fn shortest(&mut self, class: &[u8], mut at: usize, rest: &[u8], depth: usize) -> Outcome {
        loop {
            let end = self.match_at(at, rest, depth + 1)?;
            if end.is_some() || !self.accepts(class, at)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, rest: &[u8], depth: usize) -> Outcome {
        if self.captures.len() == MOST_CAPTURES {
            return Err(Stop::BadPattern);
        }
        self.captures.push(capture);
        let end = self.match_at(at, rest, depth + 1)?;
        if end.is_none() {
            self.captures.pop();
        }
        Ok(end)
    }

    fn close(&mut self, at: usize, rest: &[u8], depth: usize) -> Outcome {
        let innermost = self.captures.iter().enumerate().rev().find_map(|(index, capture)| match capture {
            Capture::Open(start) => Some((index, *start)),
            _ => None,
        });
        let (index, start) = innermost.ok_or(Stop::BadPattern)?;
        self.captures[index] = Capture::Text(start..at);
        let end = self.match_at(at, rest, depth + 1)?;
        if end.is_none() {
            self.captures[index] = Capture::Open(start);
        }
        Ok(end)
    }

    /// `%1`: the text of a capture again.
    fn repeated(&mut self, at: usize, number: usize) -> Outcome {
        let subject = self.subject;
        match number.checked_sub(1).and_then(|index| self.captures.get(index)).cloned() {
            Some(Capture::Text(span)) => Ok(self.begins_with(at, &subject[span.clone()])?.then_some(at + span.len())),
            Some(Capture::Position) => Ok(None),
            Some(Capture::Open(_)) | None => Err(Stop::BadPattern),
        }
    }

    /// `%b()`.
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Outcome {
        // Lua takes the end of the subject for a zero byte, and nothing closes after that.
        if self.subject.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1usize;
        for (index, &byte) in self.subject.iter().enumerate().skip(at + 1) {
            self.count(1)?;
            if byte == close {
                unclosed -= 1;
                if unclosed == 0 {
                    return Ok(Some(index + 1));
                }
            } else if byte == open {
                unclosed += 1;
            }
        }
        Ok(None)
    }

    /// `%f[set]`. Beyond both ends of the subject are zero bytes.
    fn frontier(&mut self, at: usize, set: &[u8]) -> Outcome {
        self.count(set.len() / SET_BYTES_PER_STEP)?;
        let before = at.checked_sub(1).map_or(0, |index| self.subject[index]);
        let after = self.subject.get(at).copied().unwrap_or(0);
        Ok((!class::contains(set, before) && class::contains(set, after)).then_some(at))
    }
}

fn split_class(pattern: &[u8]) -> Result<(&[u8], &[u8]), Stop> {
    class::length(pattern).map(|length| pattern.split_at(length)).ok_or(Stop::BadPattern)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ITEMS: [&str; 32] = [
        "a", "b", ".", "*", "+", "-", "?", "(", ")", "()", "(a*)", "(.-)", "[", "]", "[^", "[a-b]", "[^a]", "%", "%a",
        "%S", "%d", "%p", "%z", "%1", "%2", "%b()", "%baa", "%f[a]", "%f[%z]", "$", "^", "1",
    ];

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]

        #[test]
        fn ends_where_lua_does(
            subject in proptest::collection::vec(proptest::sample::select(&b"aaabb1 ()]-%$\0\x0b"[..]), 0..12),
            items in proptest::collection::vec(proptest::sample::select(&ITEMS[..]), 0..6),
        ) {
            // The position capture keeps a `^` from being an anchor, and Lua from searching for plain text.
            let pattern = format!("(){}", items.concat());
            let lua = mlua::Lua::new();
            let find: mlua::Function = lua.load("return string.find").eval().unwrap();
            let wanted = find.call::<(Option<usize>, Option<usize>)>((lua.create_string(&subject).unwrap(), &*pattern));
            let got = Matcher::new(&subject, &|_| Ok(())).search(pattern.as_bytes(), 0..subject.len() + 1, None);
            match wanted {
                Ok((_, end)) => prop_assert_eq!(got.ok(), Some(end)),
                // Lua notices this one only after it has matched.
                Err(error) if error.to_string().contains("unfinished") => prop_assert!(matches!(got, Ok(Some(_)))),
                Err(_) => prop_assert!(matches!(got, Err(Stop::BadPattern))),
            }
        }
    }
}
