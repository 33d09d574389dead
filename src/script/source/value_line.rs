//! Finds the line on which a value is written inside a constructor's table, which Lua itself does not keep.

use super::table::TableSyntax;
use crate::base::origin::PathStep;

/// The line of the value at `path` if the call on `call_line` spells it out, and otherwise that of the nearest table
/// around it. The path begins with the constructor's name.
pub fn line_of_value(source: &str, call_line: usize, path: &[PathStep]) -> usize {
    let [PathStep::Field(constructor), steps @ ..] = path else { return call_line };
    let start: usize = source.split_inclusive('\n').take(call_line.saturating_sub(1)).map(str::len).sum();
    let text = &source[start..];
    let first_line = text.lines().next().unwrap_or_default();
    let mut at = first_line.find(constructor.as_str()).unwrap_or(0);
    for step in steps {
        // The table must open on the line where its entry begins.
        let open =
            text[at..].find(['{', '\n', ',', '}']).map(|open| at + open).filter(|&open| text[open..].starts_with('{'));
        match open.and_then(|open| Some(TableSyntax::parse(text, open).entry(step)?.span.start)) {
            Some(entry) => at = entry,
            None => break,
        }
    }
    call_line + text[..at].matches('\n').count()
}
