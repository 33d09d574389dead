//! A glTF file's JSON and the bytes that it refers to.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::schema::{Asset, BufferView, Header, Root, ViewExtensions, item};
use super::unset;
use crate::base::{Error, Notes, Result, bail};
use crate::import::encoding::decode_text;
use crate::import::files::InputFile;
use crate::import::model::allowance::Allowance;
use crate::import::model::properties::Unused;
use crate::import::model::side_files::SideFiles;

const SUPPORTED: &[&str] = &[
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_texture_basisu",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_springBone",
    "VRMC_materials_mtoon",
];
/// Beginnings of the names of extensions that only refine lighting, which is Limber's own anyway.
const LIGHTING: [&str; 2] = ["KHR_materials_", "KHR_lights_"];

pub struct Document {
    pub root: Root,
    /// Each is read when first needed.
    buffers: Vec<OnceLock<Result<Vec<u8>>>>,
    side_files: SideFiles,
    pub allowance: Allowance,
    pub unused: Unused,
    pub notes: Notes,
}

impl Document {
    pub fn open(file: &InputFile) -> Result<Self> {
        let InputFile { bytes, notes, .. } = file;
        let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (&bytes[..], None) };
        let unused = Unused::default();
        let root = parse(&decode_text(json, notes)?, &unused)?;
        let mut buffers = vec![OnceLock::new(); root.buffers.len()];
        if let Some(binary) = binary
            && root.buffers.first().is_some_and(|buffer| buffer.uri.is_none())
        {
            buffers[0] = Ok(binary.to_vec()).into();
        }
        let side_files = SideFiles::of(file);
        Ok(Self { root, buffers, side_files, allowance: Allowance::default(), unused, notes: notes.clone() })
    }

    /// Counts memory that is about to be used against the limit.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.allowance.spend(bytes)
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

    /// Takes in decoded bytes as a buffer, and returns a view of all of them.
    pub fn adopt(&mut self, bytes: Vec<u8>, byte_stride: usize) -> BufferView {
        let buffer = self.buffers.len();
        let byte_length = bytes.len();
        self.buffers.push(Ok(bytes).into());
        BufferView { buffer, byte_offset: 0, byte_length, byte_stride, extensions: ViewExtensions::default() }
    }

    pub fn buffer(&self, index: usize) -> Result<&[u8]> {
        let read = || {
            let Some(uri) = &self.root.buffers[index].uri else { bail!("buffer {index} has no data") };
            self.fetch(uri).map_err(|error| error.within(format!("buffer {index}")))
        };
        item(&self.buffers, index, "buffer")?.get_or_init(read).as_deref().map_err(Error::clone)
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
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        // Some exporters escape nothing, so a name's % may be meant as it stands.
        let is_literal = !self.side_files.exists(&name) && self.side_files.exists(uri);
        let bytes = self.side_files.read(if is_literal { uri } else { &name })?;
        self.spend(bytes.len())?;
        Ok(bytes)
    }
}

fn parse(json: &str, unused: &Unused) -> Result<Root> {
    let invalid = |cause| Error::new(format!("not valid glTF: {cause}"));
    let root = unused
        .parse::<Root>(json)
        .or_else(|cause| unset::tidied(json).and_then(|json| unused.parse(&json).ok()).ok_or(cause));
    if let Ok(Root { asset: Some(asset), extensions_required, .. }) = &root {
        check_header(asset, extensions_required, unused)?;
    } else {
        let header: Header = serde_json::from_str(json).map_err(invalid)?;
        check_header(&header.asset, &header.extensions_required, unused)?;
    }
    root.map_err(invalid)
}

/// Refuses what cannot be read.
fn check_header(asset: &Asset, required: &[String], unused: &Unused) -> Result<()> {
    if asset.version.split('.').next() != Some("2") {
        bail!("this is glTF {}; only version 2 can be read", asset.version);
    }
    let unsupported = required.iter().map(String::as_str).filter(|name| !SUPPORTED.contains(name));
    let (ignored, needed): (Vec<&str>, Vec<&str>) =
        unsupported.partition(|name| LIGHTING.iter().any(|start| name.starts_with(start)));
    if !needed.is_empty() {
        bail!("it requires {}, which is not supported; export it again without", needed.join(" and "));
    }
    for name in ignored {
        unused.add(format!("extensions.{name}"));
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
