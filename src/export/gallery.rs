//! The outcome of a batch, and a static page that shows it on dark and light.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::platform::Platform;

/// One result of a batch, or one file that could not be loaded.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    pub file: String,
    pub shot: Option<String>,
    pub params: BTreeMap<String, String>,
    pub platform: Option<String>,
    /// From the batch's folder, with forward slashes.
    pub path: Option<String>,
    /// The other files of a sheet, likewise.
    pub companions: Vec<String>,
    pub size: Option<[usize; 2]>,
    pub frames: Option<usize>,
    pub bytes: Option<u64>,
    pub max_bytes: Option<u64>,
    pub notes: Vec<String>,
    /// As `limber check --json` gives them.
    pub findings: Vec<Value>,
    pub error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Written,
    Unchanged,
    /// Made, or failed, in an earlier batch into the same folder, and no part of this one.
    Earlier,
    #[default]
    Failed,
}

/// What comes before the style is how a gallery is told from a user's own page, so it must not change.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Limber batch</title>
<style>
body { font: 14px/1.4 system-ui, sans-serif; margin: 1.5em; background: #f4f3f7; color: #2b1d3a }
main { display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start }
figure { margin: 0; width: min-content; min-width: 18em; background: white; border-radius: 8px; overflow: hidden; box-shadow: 0 1px 4px #0003 }
.pair { display: flex }
.pair a { flex: 1; display: grid; place-items: center; padding: 8px; background: white }
.pair a:first-child { background: #313338 }
img, video { max-width: 256px; max-height: 256px }
.chat { display: flex; font-size: 15px }
.chat span { flex: 1; padding: 6px 8px; white-space: nowrap; color: #2e3338 }
.chat span:first-child { background: #313338; color: #dbdee1 }
.chat img, .chat video { vertical-align: middle; object-fit: contain }
figcaption { padding: .6em .8em; overflow-wrap: anywhere; border-top: 1px solid #0002 }
figcaption p { margin: .2em 0 0 }
.finding { color: #9a5200 }
.error { color: #b3122e; white-space: pre-wrap; font-family: monospace; min-width: 30em }
</style>
"#;

/// What may stand as it is in a relative address. A colon may not, so no name becomes a scheme.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Whether a page is one that [`gallery`] made, in this version or an earlier one.
pub fn is_gallery(page: &[u8]) -> bool {
    HEAD.split_once("<style>").is_some_and(|(opening, _)| page.starts_with(opening.as_bytes()))
}

/// Failures come first.
pub fn gallery(outcomes: &[Outcome]) -> String {
    let (failed, made): (Vec<_>, Vec<_>) = outcomes.iter().partition(|outcome| outcome.error.is_some());
    let figures: String = failed.iter().chain(&made).map(|outcome| figure(outcome)).collect();
    format!("{HEAD}<h1>{} made, {} failed</h1>\n<main>\n{figures}</main>\n", made.len(), failed.len())
}

fn figure(outcome: &Outcome) -> String {
    let params = outcome.params.iter().map(|(name, value)| format!("{name}={value}"));
    let title: Vec<String> = outcome.shot.iter().cloned().chain(params).chain(outcome.platform.clone()).collect();
    let limit = outcome.max_bytes.map_or(String::new(), |limit| format!(" of {limit}"));
    let facts = [
        outcome.size.map(|[width, height]| format!("{width} × {height}")),
        outcome.frames.map(|frames| format!("{frames} frames")),
        outcome.bytes.map(|bytes| format!("{bytes}{limit} bytes")),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let paragraph = |class: &str, text: &str| format!("<p class=\"{class}\">{}</p>", escaped(text));
    let mut lines = vec![paragraph("file", &outcome.file), paragraph("facts", &facts)];
    if outcome.status == Status::Earlier {
        lines.push(paragraph("note", "From an earlier batch"));
    }
    lines.extend(outcome.notes.iter().map(|note| paragraph("note", note)));
    let text = |finding: &Value, field: &str| finding[field].as_str().unwrap_or_default().to_owned();
    let findings = outcome.findings.iter().map(|finding| {
        format!(
            "{}{}: {}",
            text(finding, "rule"),
            if finding["severity"] == "minor" { " (minor)" } else { "" },
            text(finding, "message")
        )
    });
    lines.extend(findings.map(|finding| paragraph("finding", &finding)));
    lines.extend(outcome.error.iter().map(|error| paragraph("error", error)));
    let pictures = match &outcome.path {
        Some(path) if outcome.error.is_none() => pair(path) + &in_chat(outcome, path),
        _ => String::new(),
    };
    format!(
        "<figure>{pictures}<figcaption><b>{}</b>{}</figcaption></figure>\n",
        escaped(&title.join(" · ")),
        lines.concat()
    )
}

fn pair(path: &str) -> String {
    let link = format!("<a href=\"{}\">{}</a>", utf8_percent_encode(path, ENCODED), picture(path, ""));
    format!("<div class=\"pair\">{}</div>", link.repeat(2))
}

/// A line of chat on dark and on light, with the result as small as its platform shows it.
fn in_chat(outcome: &Outcome, path: &str) -> String {
    let platform = Platform::by_name().find(|(name, _)| Some(*name) == outcome.platform.as_deref());
    let Some((_, Platform { shown_at, .. })) = platform else { return String::new() };
    let line = format!("<span>hi {}</span>", picture(path, &format!(" width=\"{shown_at}\" height=\"{shown_at}\"")));
    format!("<div class=\"chat\">{}</div>", line.repeat(2))
}

fn picture(path: &str, attributes: &str) -> String {
    let address = utf8_percent_encode(path, ENCODED);
    match path.to_lowercase().rsplit('.').next() {
        Some("webm" | "mp4") => {
            format!("<video src=\"{address}\"{attributes} autoplay loop muted playsinline></video>")
        }
        _ => format!("<img src=\"{address}\"{attributes} alt=\"\" loading=\"lazy\">"),
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
