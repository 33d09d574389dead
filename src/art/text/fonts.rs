//! The fonts of a text, and the search for one that has its letters.

use std::sync::{Arc, LazyLock};

use fontdb::{Database, FaceInfo};
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use resvg::tiny_skia::{Path, PathBuilder};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use unicode_segmentation::UnicodeSegmentation;

use crate::base::{Error, Notes, Result, bail};

/// In ems, how much the built-in font is thickened, and a system's font that is not bold. Thin letters are lost in chat.
const BUILT_IN_BOLDNESS: f32 = 0.04;
const REGULAR_BOLDNESS: f32 = 0.018;

/// The best for a caption first: upright, bold and plain.
static SYSTEM: LazyLock<(Database, Vec<fontdb::ID>)> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let rank = |face: &FaceInfo| {
        let name = &face.post_script_name;
        let is_plain = ["Sans", "Gothic", "Hei", "Arial", "Segoe", "Helvetica"].iter().any(|word| name.contains(word));
        let is_odd = face.style != fontdb::Style::Normal || face.stretch != fontdb::Stretch::Normal;
        (is_odd, face.monospaced || name.contains("Mono"), !is_plain, face.weight.0.abs_diff(700), name.clone())
    };
    // This font has a box for every letter.
    let mut faces: Vec<&FaceInfo> =
        database.faces().filter(|face| !face.post_script_name.contains("LastResort")).collect();
    faces.sort_by_cached_key(|face| rank(face));
    let order = faces.iter().map(|face| face.id).collect();
    (database, order)
});

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

#[derive(Clone)]
pub struct Font {
    bytes: Bytes,
    /// Its place in a collection.
    index: u32,
    shaper: harfrust::Font,
    pub units_per_em: f32,
    /// In ems, on each side of a stroke.
    pub boldness: f32,
    is_color: bool,
}

/// In ems.
pub struct ShapedGlyph {
    pub id: GlyphId,
    /// Where in the text its letters start, in bytes.
    pub cluster: usize,
    pub offset: glam::Vec2,
    pub advance: f32,
}

impl Font {
    /// From a TrueType or OpenType file, or the first font of a collection.
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(b"wOF") {
            bail!("this is a web font (WOFF); convert it to TrueType or OpenType, as woff2_decompress does");
        }
        Self::open(Arc::new(bytes), 0, 0.0).ok_or_else(|| Error::new("this is not a TrueType or OpenType font"))
    }

    fn open(bytes: Bytes, index: u32, boldness: f32) -> Option<Self> {
        let tables = FontRef::from_index((*bytes).as_ref(), index).ok()?;
        let units_per_em = f32::from(tables.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
        let is_color = is_color(&tables);
        let shaper = harfrust::Font::new(harfrust::font::Blob::from(bytes.clone()), index)?;
        let boldness = if is_color { 0.0 } else { boldness };
        (units_per_em > 0.0).then_some(Self { bytes, index, shaper, units_per_em, boldness, is_color })
    }

    pub fn tables(&self) -> Option<FontRef<'_>> {
        FontRef::from_index((*self.bytes).as_ref(), self.index).ok()
    }

    /// From left to right.
    pub fn shape(&self, text: &str, is_right_to_left: bool) -> Vec<ShapedGlyph> {
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new()).is_err() {
            return Vec::new();
        }
        let glyph = |(info, place): (&harfrust::GlyphInfo, &harfrust::GlyphPosition)| ShapedGlyph {
            id: GlyphId::new(info.glyph_id),
            cluster: info.cluster as usize,
            offset: glam::Vec2::new(place.x_offset as f32, place.y_offset as f32) / self.units_per_em,
            advance: place.x_advance as f32 / self.units_per_em,
        };
        buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(glyph).collect()
    }

    /// The shaper has the last word, since it can compose a letter and its accent, or take them apart.
    pub fn has(&self, text: &str) -> bool {
        let is_mapped = self.tables().is_some_and(|tables| text.chars().all(|letter| maps(&tables, letter)));
        is_mapped || self.shape(text, false).iter().all(|glyph| glyph.id != GlyphId::NOTDEF)
    }

    /// In the font's units, with y up.
    pub fn outline(&self, glyph: GlyphId) -> Option<Path> {
        let mut pen = Pen::default();
        self.tables()?.outline_glyphs().get(glyph)?.draw(Size::unscaled(), &mut pen).ok()?;
        pen.path.finish()
    }
}

fn maps(tables: &FontRef, letter: char) -> bool {
    tables.charmap().map(letter).is_some_and(|glyph| glyph != GlyphId::NOTDEF)
}

fn is_color(tables: &FontRef) -> bool {
    [b"COLR", b"CBDT", b"sbix"].iter().any(|name| tables.table_data(skrifa::Tag::new(name)).is_some())
}

/// Leaves out contours of one point, which fonts have as anchors: thickened, each would be a dot.
#[derive(Default)]
struct Pen {
    path: PathBuilder,
    contour: PathBuilder,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contour.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.contour.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.contour.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.contour.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.contour.close();
        let contour = std::mem::take(&mut self.contour).finish();
        if let Some(contour) = contour.filter(|contour| contour.bounds().width() * contour.bounds().height() > 0.0) {
            self.path.push_path(&contour);
        }
    }
}

/// The fonts that were given, then the built-in one, and then those of the system that have been needed.
pub struct Fonts {
    list: Vec<Font>,
    /// How many were given.
    given: usize,
    notes: Notes,
}

impl Fonts {
    pub fn new(mut list: Vec<Font>, notes: &Notes) -> Self {
        let given = list.len();
        list.extend(Font::open(Arc::new(epaint_default_fonts::UBUNTU_LIGHT), 0, BUILT_IN_BOLDNESS));
        Self { list, given, notes: notes.clone() }
    }

    pub fn get(&self, font: usize) -> &Font {
        &self.list[font]
    }

    /// The first that has all of some letters.
    pub fn for_letters(&mut self, letters: &str) -> Option<usize> {
        let known = self.list.iter().position(|font| font.has(letters));
        known.or_else(|| self.add_from_system(letters, false)).or_else(|| self.add_from_system(letters, true))
    }

    /// One that was given, or else one in color, or else the built-in one that has only outlines.
    pub fn for_emoji(&mut self, emoji: &str) -> Option<usize> {
        let suits = |(index, font): &(usize, &Font)| (*index < self.given || font.is_color) && font.has(emoji);
        let known = self.list.iter().enumerate().find(suits).map(|(index, _)| index);
        known
            .or_else(|| self.add_from_system(emoji, true))
            .or_else(|| self.add_plain_emoji(emoji))
            .or_else(|| self.for_letters(emoji))
    }

    fn add_plain_emoji(&mut self, emoji: &str) -> Option<usize> {
        let font =
            Font::open(Arc::new(epaint_default_fonts::NOTO_EMOJI_REGULAR), 0, 0.0).filter(|font| font.has(emoji))?;
        self.notes.add("this machine has no font with color emoji, so they are drawn in one color");
        self.list.push(font);
        Some(self.list.len() - 1)
    }

    fn add_from_system(&mut self, letters: &str, in_color: bool) -> Option<usize> {
        let (database, order) = &*SYSTEM;
        // Marks and joiners may be there only by way of the shaper. This spares copying each font to ask it.
        let sure = letters.chars().take(1).chain(letters.chars().filter(|letter| letter.is_alphanumeric()));
        for face in order.iter().filter_map(|&id| database.face(id)) {
            let open = |bytes: &[u8], index: u32| {
                let tables = FontRef::from_index(bytes, index).ok()?;
                let is_likely = is_color(&tables) == in_color && sure.clone().all(|letter| maps(&tables, letter));
                let boldness = if face.weight.0 < 600 { REGULAR_BOLDNESS } else { 0.0 };
                is_likely.then(|| Font::open(Arc::new(bytes.to_vec()), index, boldness))?
            };
            if let Some(font) = database.with_face_data(face.id, open).flatten().filter(|font| font.has(letters)) {
                let name = face.families.first().map_or(&face.post_script_name, |family| &family.0);
                let is_new = |letter: &&str| self.list.iter().all(|font| !font.has(letter));
                let letter = letters.graphemes(true).find(is_new).unwrap_or(letters);
                self.notes.add(format!(
                    "'{letter}' is drawn in this machine's font {name}; give a font, for the same picture on any machine"
                ));
                self.list.push(font);
                return Some(self.list.len() - 1);
            }
        }
        None
    }
}
