//! A glTF file's JSON and the bytes that it refers to.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::integers::with_plain_integers;
use super::schema::{Header, Root, item};
use crate::base::{Error, Notes, Result, bail, limits};
use crate::import::encoding::decode_text;
use crate::import::files::{Files, InputFile};

const SUPPORTED: [&str; 5] = [
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_pbrSpecularGlossiness",
    "EXT_texture_webp",
];
/// Beginnings of the names of extensions that only refine lighting, which is Limber's own anyway.
const LIGHTING: [&str; 2] = ["KHR_materials_", "KHR_lights_"];
/// Optional extensions without which a model has fewer things in it, or less motion.
const MISSED: [&str; 3] = ["EXT_mesh_gpu_instancing", "KHR_animation_pointer", "KHR_node_visibility"];

pub struct Document {
    pub root: Root,
    folder: PathBuf,
    /// Each is read when first needed.
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// Bytes read or decoded so far. A small file can name the same large data many times.
    spent: Cell<usize>,
    pub notes: Notes,
    files: Files,
}

impl Document {
    pub fn open(file: &InputFile) -> Result<Self> {
        let InputFile { path, bytes, files, notes } = file;
        let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (&bytes[..], None) };
        let json = decode_text(json, notes)?;
        let invalid = |cause| Error::new(format!("not valid glTF: {cause}"));
        check_header(&serde_json::from_str(&json).map_err(invalid)?, notes)?;
        let root = serde_json::from_str(&json).or_else(|_| serde_json::from_str(&with_plain_integers(&json)));
        let root: Root = root.map_err(invalid)?;
        let mut buffers = vec![OnceCell::new(); root.buffers.len()];
        if let Some(binary) = binary
            && root.buffers.first().is_some_and(|buffer| buffer.uri.is_none())
        {
            buffers[0] = binary.to_vec().into();
        }
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).to_owned();
        Ok(Self { root, folder, buffers, spent: Cell::new(0), notes: notes.clone(), files: Files::clone(files) })
    }

    /// Counts memory that is about to be used against the limit.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        limits::check(self.spent.get(), limits::FILE_BYTES, "bytes of unpacked data")
    }

    /// The bytes of a buffer view, and its stride (0 if tightly packed).
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        match buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)) {
            Some(bytes) => Ok((bytes, view.byte_stride)),
            None => bail!("buffer view {index} runs past the {} bytes of buffer {}", buffer.len(), view.buffer),
        }
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let cell = item(&self.buffers, index, "buffer")?;
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let Some(uri) = &self.root.buffers[index].uri else { bail!("buffer {index} has no data") };
        let bytes = self.fetch(uri).map_err(|error| error.within(format!("buffer {index}")))?;
        Ok(cell.get_or_init(|| bytes))
    }

    /// The bytes of a data URI, or of a file in the model's folder or below it.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some((kind, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            let data: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
            if !kind.ends_with(";base64") {
                return Ok(data);
            }
            let digits: Vec<u8> =
                data.into_iter().filter(|&byte| byte != b'=' && !byte.is_ascii_whitespace()).collect();
            return STANDARD_NO_PAD.decode(digits).map_err(|cause| Error::new(format!("bad base64 data: {cause}")));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let outside = || {
            Error::new(format!("'{uri}' is not in the model's folder; copy it there and name it by a relative path"))
        };
        let depth = |depth: usize, step: &str| match step {
            ".." => depth.checked_sub(1),
            "." | "" => Some(depth),
            _ => Some(depth + 1),
        };
        if name.starts_with('/') || name.contains(':') || name.split('/').try_fold(0, depth).is_none() {
            return Err(outside());
        }
        // Some exporters escape nothing, so a name's % may be meant as it stands.
        let as_written = Some(self.folder.join(uri.replace('\\', "/")));
        let path = self.folder.join(name);
        let path = as_written.filter(|other| !self.files.exists(&path) && self.files.exists(other)).unwrap_or(path);

        // A link could lead out as well.
        let folder = self.folder.canonicalize().map_err(|cause| Error::file("read", &self.folder, cause))?;
        if !self.files.real_path(&path)?.starts_with(folder) {
            return Err(outside());
        }
        let bytes = self.files.bytes(&path)?;
        self.spend(bytes.len())?;

        Ok(bytes)
    }
}

/// Refuses what cannot be read, and notes the extensions that are ignored.
fn check_header(header: &Header, notes: &Notes) -> Result<()> {
    if header.asset.version.split('.').next() != Some("2") {
        bail!("this is glTF {}; only version 2 can be read", header.asset.version);
    }
    let unsupported = header.extensions_required.iter().map(String::as_str).filter(|name| !SUPPORTED.contains(name));
    let (ignored, needed): (Vec<&str>, Vec<&str>) =
        unsupported.partition(|name| LIGHTING.iter().any(|start| name.starts_with(start)));
    if !needed.is_empty() {
        bail!("it requires {}, which is not supported; export it again without", needed.join(" and "));
    }
    let missed = header.extensions_used.iter().map(String::as_str).filter(|name| MISSED.contains(name));
    for name in ignored.into_iter().chain(missed) {
        notes.add(format_args!("the extension {name} is ignored"));
    }
    Ok(())
}

/// The JSON and the binary chunk of a GLB.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let cut_short = || Error::new(format!("the file is cut short, at {} bytes", bytes.len()));
    let (version, length) = word(4).zip(word(8)).ok_or_else(cut_short)?;
    if version != 2 {
        bail!("this is glTF {version}; only version 2 can be read");
    }
    let mut json = None;
    let mut binary = None;
    let mut at = 12;
    while at + 8 <= length {
        let size = word(at).ok_or_else(cut_short)?;
        let chunk = bytes.get(at + 8..).and_then(|rest| rest.get(..size)).ok_or_else(cut_short)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + size;
    }
    Ok((json.ok_or_else(|| Error::new("not valid glTF: it has no JSON chunk"))?, binary))
}
