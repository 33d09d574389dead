//! Characters that word processors, chats and web pages put in place of plain ones.

use std::fmt;

/// Displays as "a curly quote (U+201C)".
#[derive(Clone, Copy)]
pub struct Lookalike {
    letter: char,
    name: &'static str,
    /// What was meant; empty if it only needs deleting.
    pub plain: &'static str,
}

impl Lookalike {
    pub fn of(letter: char) -> Option<Self> {
        let (name, plain) = match letter {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", " "),
            '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => ("a typographic space", " "),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
                ("an invisible character", "")
            }
            '\u{2018}'..='\u{201b}' => ("a curly quote", "'"),
            '\u{201c}'..='\u{201f}' => ("a curly quote", "\""),
            '\u{2010}'..='\u{2013}' | '\u{2212}' => ("a typographic dash", "-"),
            '\u{2014}' => ("a long dash", "--"),
            '\u{2026}' => ("an ellipsis", "..."),
            '\u{d7}' => ("a multiplication sign", "*"),
            '\u{ff0c}' => ("a full-width comma", ","),
            _ => return None,
        };
        Some(Self { letter, name, plain })
    }

    /// How to mend it.
    pub fn advice(self) -> String {
        match self.plain {
            "" => "delete it".to_owned(),
            " " => "type a plain space in its place".to_owned(),
            plain => format!("type {plain} in its place"),
        }
    }
}

impl fmt::Display for Lookalike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (U+{:04X})", self.name, u32::from(self.letter))
    }
}
