//! Every format. A new one is a row here, and a reader in `import` or a writer in `export`.

use std::path::Path;

use crate::art::Artwork;
use crate::base::Result;
use crate::export::{BakeFormat, Codec};
use crate::figure::ModelData;
use crate::import::art::{aseprite, flat, krita, open_raster, psd, svg, unsupported};
use crate::import::model::{bvh, fbx, gltf, skeleton_sheet};
use crate::import::{InputFile, take};
use crate::motion::take::Take;

pub struct Format {
    /// In lower case, without the first dot. The first is the usual one.
    pub endings: &'static [&'static str],
    pub reader: Option<Reader>,
    pub writer: Option<Writer>,
    /// Whether `batch` takes such files from a folder.
    pub is_batched: bool,
    /// Whether its reader only says what to export instead, so that no message offers it.
    is_refused: bool,
}

#[derive(Clone, Copy)]
pub enum Reader {
    Script,
    Model(fn(&InputFile) -> Result<ModelData>),
    Art(fn(&InputFile) -> Result<Artwork>),
    Take(fn(&InputFile) -> Result<Take>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writer {
    Still,
    Animation(Codec),
    Bake(BakeFormat),
}

pub const TAKE_ENDING: &str = "take.json";

const fn format(endings: &'static [&'static str], reader: Option<Reader>, writer: Option<Writer>) -> Format {
    Format { endings, reader, writer, is_batched: false, is_refused: false }
}

const fn batched(format: Format) -> Format {
    Format { is_batched: true, ..format }
}

const fn refused(endings: &'static [&'static str], reader: fn(&InputFile) -> Result<Artwork>) -> Format {
    Format { is_refused: true, ..format(endings, Some(Reader::Art(reader)), None) }
}

/// The first row that fits a file's name counts.
pub static FORMATS: &[Format] = &[
    batched(format(&["lua"], Some(Reader::Script), None)),
    batched(format(&["glb"], Some(Reader::Model(gltf::read)), Some(Writer::Bake(BakeFormat::Glb)))),
    batched(format(&["gltf"], Some(Reader::Model(gltf::read)), None)),
    batched(format(&["vrm"], Some(Reader::Model(gltf::read)), None)),
    format(&["vrma"], Some(Reader::Model(gltf::read)), None),
    batched(format(&["fbx"], Some(Reader::Model(fbx::read)), None)),
    batched(format(&["obj"], Some(Reader::Model(fbx::read_obj)), None)),
    batched(format(&["bvh"], Some(Reader::Model(bvh::read)), Some(Writer::Bake(BakeFormat::Bvh)))),
    format(&[TAKE_ENDING], Some(Reader::Take(take::read)), None),
    format(&["json"], Some(Reader::Model(skeleton_sheet::read)), Some(Writer::Bake(BakeFormat::Json))),
    format(&["gif"], Some(Reader::Art(flat::read)), Some(Writer::Animation(Codec::Gif))),
    format(&["apng"], Some(Reader::Art(flat::read)), Some(Writer::Animation(Codec::Apng))),
    format(&["webp"], Some(Reader::Art(flat::read)), Some(Writer::Animation(Codec::Webp))),
    format(&["webm"], None, Some(Writer::Animation(Codec::Webm))),
    format(&["mp4"], None, Some(Writer::Animation(Codec::Mp4))),
    format(&["png"], Some(Reader::Art(flat::read)), Some(Writer::Still)),
    format(&["jpg", "jpeg", "jfif"], Some(Reader::Art(flat::read)), None),
    format(&["svg"], Some(Reader::Art(svg::read)), None),
    format(&["ora"], Some(Reader::Art(open_raster::read)), None),
    format(&["psd", "psb"], Some(Reader::Art(psd::read)), None),
    format(&["kra"], Some(Reader::Art(krita::read)), None),
    format(&["aseprite", "ase"], Some(Reader::Art(aseprite::read)), None),
    refused(&["procreate"], unsupported::procreate),
    refused(&["clip"], unsupported::clip_studio),
    refused(&["xcf"], unsupported::gimp),
];

fn formats_of(path: &Path) -> impl Iterator<Item = &'static Format> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let fits = move |ending: &&str| name.strip_suffix(ending).is_some_and(|stem| stem.len() > 1 && stem.ends_with('.'));
    FORMATS.iter().filter(move |format| format.endings.iter().any(&fits))
}

pub fn is_known(path: &Path) -> bool {
    formats_of(path).next().is_some()
}

pub fn is_batched(path: &Path) -> bool {
    formats_of(path).any(|format| format.is_batched)
}

pub fn reader_for(path: &Path) -> Option<Reader> {
    formats_of(path).find_map(|format| format.reader)
}

pub fn writer_for(path: &Path) -> Option<Writer> {
    formats_of(path).find_map(|format| format.writer)
}

/// The usual ending of the files that a writer makes.
pub fn ending_of(writer: Writer) -> &'static str {
    FORMATS.iter().find(|format| format.writer == Some(writer)).map_or("", |format| format.endings[0])
}

impl Format {
    /// Whether a shot can be rendered to it.
    pub fn holds_pictures(&self) -> bool {
        matches!(self.writer, Some(Writer::Still | Writer::Animation(_)))
    }
}

/// The usual endings of some formats, for a message: ".glb, .bvh or .json".
pub fn list_endings(is_wanted: impl Fn(&Format) -> bool) -> String {
    let wanted = FORMATS.iter().filter(|format| !format.is_refused && is_wanted(format));
    let endings: Vec<String> = wanted.map(|format| format!(".{}", format.endings[0])).collect();
    match endings.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => endings.concat(),
    }
}
