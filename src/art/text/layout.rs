//! Lays text out in centered lines. Each line is split by direction, script and font, and each such run is shaped.

use std::ops::Range;

use glam::{Affine2, Vec2};
use skrifa::GlyphId;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::EM;
use super::fonts::Fonts;
use crate::base::{Error, Result};

/// In ems: the pitch of lines, the first baseline, the middle of a letter above its baseline, and a missing space.
const LEADING: f32 = 1.15;
const BASELINE: f32 = 0.9;
const LETTER_MIDDLE: f32 = 0.33;
const SPACE: f32 = 0.25;
/// The room that a thickened letter is given, in widths of the thickening.
const TRACKING: f32 = 1.2;

/// Scripts whose letters touch, so that a word cannot be pulled apart.
const JOINED: [Script; 7] = [
    Script::Arabic,
    Script::Syriac,
    Script::Nko,
    Script::Mongolian,
    Script::Devanagari,
    Script::Bengali,
    Script::Gurmukhi,
];

/// In pixels, [`EM`] to the em, with y down.
pub struct Layout {
    /// In the order of reading.
    pub letters: Vec<Letter>,
    /// The corners of the lines, whatever is drawn in them.
    pub corners: [Vec2; 2],
}

/// What moves as one: a letter with its marks, an emoji, or a word whose letters touch.
pub struct Letter {
    pub glyphs: Vec<Glyph>,
    pub center: Vec2,
    /// Its line, and where in that it starts.
    order: (usize, usize),
}

pub struct Glyph {
    pub font: usize,
    pub id: GlyphId,
    /// From the font's units.
    pub place: Affine2,
    /// Where the middle of its letter is across the line.
    middle: f32,
}

/// Text of one script in one font.
struct Run {
    bytes: Range<usize>,
    font: usize,
    script: Script,
}

impl Layout {
    pub fn new(text: &str, fonts: &mut Fonts) -> Result<Self> {
        let mut layout = Self { letters: Vec::new(), corners: [Vec2::ZERO; 2] };
        for (number, line) in text.lines().enumerate() {
            let mut pen = Pen {
                at: Vec2::new(0.0, (BASELINE + number as f32 * LEADING) * EM),
                letters: Vec::new(),
                line: number,
            };
            let line = line.replace(char::is_control, " ");
            if !line.is_empty() {
                pen.write(&line, fonts)?;
            }
            let half = pen.at.x / 2.0;
            for letter in &mut pen.letters {
                letter.transform(|_| Affine2::from_translation(Vec2::NEG_X * half));
                letter.glyphs.iter_mut().for_each(|glyph| glyph.middle -= half);
            }
            layout.letters.append(&mut pen.letters);
            let half = half.max(layout.corners[1].x);
            layout.corners = [Vec2::new(-half, 0.0), Vec2::new(half, (number + 1) as f32 * LEADING * EM)];
        }
        layout.letters.sort_by_key(|letter| letter.order);
        Ok(layout)
    }

    pub fn scale(&mut self, factor: f32) {
        self.letters.iter_mut().for_each(|letter| letter.transform(|_| Affine2::from_scale(Vec2::splat(factor))));
        self.corners = self.corners.map(|corner| corner * factor);
    }

    /// Bends its widest line through some radians, with the middle highest if they are positive.
    pub fn bend(&mut self, radians: f32) {
        let [low, high] = self.corners;
        if radians.abs() < 1e-3 || high.x <= 0.0 {
            return;
        }
        // The innermost baseline keeps its length, or letters would run into each other.
        let radius = (high.x - low.x) / radians;
        let inner =
            if radians > 0.0 { high.y - (LEADING - BASELINE) * EM } else { (BASELINE - 2.0 * LETTER_MIDDLE) * EM };
        let center = Vec2::new(0.0, inner + radius);
        let turn = |x: f32| {
            Affine2::from_translation(center)
                * Affine2::from_angle(x / radius)
                * Affine2::from_translation(-center - Vec2::X * x)
        };
        self.letters.iter_mut().for_each(|letter| letter.transform(turn));
        let centers = self.letters.iter().map(|letter| letter.center);
        self.corners = centers.fold([Vec2::MAX, Vec2::MIN], |[low, high], center| [low.min(center), high.max(center)]);
    }
}

impl Letter {
    /// By a transform that depends on the place across the line.
    fn transform(&mut self, at: impl Fn(f32) -> Affine2) {
        self.center = at(self.center.x).transform_point2(self.center);
        for glyph in &mut self.glyphs {
            glyph.place = at(glyph.middle) * glyph.place;
        }
    }
}

struct Pen {
    at: Vec2,
    line: usize,
    letters: Vec<Letter>,
}

impl Pen {
    fn write(&mut self, line: &str, fonts: &mut Fonts) -> Result<()> {
        let directions = ParagraphBidiInfo::new(line, None);
        let (levels, spans) = directions.visual_runs(0..line.len());
        for span in spans {
            let is_right_to_left = levels[span.start].is_rtl();
            let mut runs = runs(line, span, fonts)?;
            if is_right_to_left {
                runs.reverse();
            }
            runs.iter().for_each(|run| self.write_run(line, run, is_right_to_left, fonts));
        }
        Ok(())
    }

    fn write_run(&mut self, line: &str, run: &Run, is_right_to_left: bool, fonts: &Fonts) {
        let font = fonts.get(run.font);
        let text = &line[run.bytes.clone()];
        let is_joined = JOINED.contains(&run.script);
        let tracking = if is_joined { 0.0 } else { TRACKING * font.boldness * EM };
        // Where the word began, while its letters are being joined.
        let mut word_start = None;
        for cluster in font.shape(text, is_right_to_left).chunk_by(|a, b| a.cluster == b.cluster) {
            let start = self.at.x;
            if text[cluster[0].cluster..].starts_with(char::is_whitespace) {
                self.at.x += tracking + EM * if cluster[0].id == GlyphId::NOTDEF { SPACE } else { cluster[0].advance };
                word_start = None;
                continue;
            }
            let width = cluster.iter().map(|glyph| glyph.advance * EM).sum::<f32>() + tracking;
            let mut glyphs = Vec::new();
            for glyph in cluster {
                let origin = self.at + Vec2::new(tracking / 2.0, 0.0) + glyph.offset * Vec2::new(EM, -EM);
                let place = Affine2::from_scale_angle_translation(Vec2::new(EM, -EM) / font.units_per_em, 0.0, origin);
                glyphs.push(Glyph { font: run.font, id: glyph.id, place, middle: start + width / 2.0 });
                self.at.x += glyph.advance * EM;
            }
            self.at.x += tracking;
            let center = |start: f32| Vec2::new((start + self.at.x) / 2.0, self.at.y - LETTER_MIDDLE * EM);
            match (word_start, self.letters.last_mut()) {
                (Some(start), Some(word)) => {
                    word.glyphs.append(&mut glyphs);
                    word.center = center(start);
                }
                _ => {
                    let order = (self.line, run.bytes.start + cluster[0].cluster);
                    self.letters.push(Letter { glyphs, center: center(start), order });
                    word_start = is_joined.then_some(start);
                }
            }
        }
    }
}

/// Spaces, digits, punctuation and emoji have none.
fn own_script(grapheme: &str) -> Option<Script> {
    let script = grapheme.chars().next()?.script();
    match script {
        Script::Common | Script::Inherited | Script::Unknown => None,
        // Japanese mixes them within a word.
        Script::Hiragana | Script::Katakana => Some(Script::Han),
        script => Some(script),
    }
}

fn is_emoji(grapheme: &str) -> bool {
    let is_picture = |letter| matches!(letter, '\u{fe0f}' | '\u{231a}'..='\u{23ff}' | '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{1f000}'..='\u{1faff}');
    grapheme.contains(is_picture) && !grapheme.contains('\u{fe0e}')
}

/// In the order of reading. All the letters of one script get one font if any has them all, so that they match.
fn runs(line: &str, span: Range<usize>, fonts: &mut Fonts) -> Result<Vec<Run>> {
    let graphemes: Vec<(usize, &str)> = line[span.clone()].grapheme_indices(true).collect();
    let mut script = graphemes.iter().find_map(|(_, grapheme)| own_script(grapheme)).unwrap_or(Script::Common);
    let mut script_font = None;
    let mut runs: Vec<Run> = Vec::new();
    for (start, grapheme) in graphemes {
        let own = own_script(grapheme).unwrap_or(script);
        if own != script || runs.is_empty() {
            script = own;
            let letters: String = line.graphemes(true).filter(|other| own_script(other) == Some(script)).collect();
            script_font = fonts.for_letters(&letters);
        }
        let font = match script_font {
            _ if is_emoji(grapheme) => fonts.for_emoji(grapheme),
            Some(font) if grapheme.trim().is_empty() || fonts.get(font).has(grapheme) => Some(font),
            _ if grapheme.trim().is_empty() => Some(0),
            _ => fonts.for_letters(grapheme),
        };
        let font = font.ok_or_else(|| missing(grapheme))?;
        let bytes = span.start + start..span.start + start + grapheme.len();
        match runs.last_mut() {
            Some(run) if run.font == font && run.script == script => run.bytes.end = bytes.end,
            _ => runs.push(Run { bytes, font, script }),
        }
    }
    Ok(runs)
}

fn missing(grapheme: &str) -> Error {
    let code = grapheme.chars().next().map_or(0, u32::from);
    Error::new(format!(
        "no font here has '{grapheme}' (U+{code:04X}); give one that has, with font = \"file.ttf\" or --font"
    ))
}
