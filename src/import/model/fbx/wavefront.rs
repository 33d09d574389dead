//! What an OBJ needs beyond an FBX: its material files, and the line of a fault.

use ufbx::{FileFormat, IndexErrorHandling, LoadOpts, SceneRoot};

use super::load::{describe, options};
use crate::base::{Error, Result, bail};
use crate::import::encoding::decode_text;
use crate::import::files::{InputFile, stem};
use crate::import::model::side_files::SideFiles;

/// The text of every MTL file that it names, or else of the one that has its own name.
pub fn material_library(file: &InputFile, text: &str) -> Result<String> {
    let side_files = SideFiles::of(file);
    let mut found: Vec<String> = Vec::new();
    let mut missing = Vec::new();
    for names in text.lines().filter_map(|line| line.trim_start().strip_prefix("mtllib")).map(str::trim) {
        // Spaces part the names, but exporters also leave them in a single one.
        let whole = side_files.find(names.trim_matches('"'), &[]);
        let each = names.split_whitespace().filter_map(|name| side_files.find(name, &[]));
        let present: Vec<String> = whole.map_or_else(|| each.collect(), |whole| vec![whole]);
        if present.is_empty() {
            missing.push(names);
        }
        found.extend(present.into_iter().filter(|name| !found.contains(name)).collect::<Vec<_>>());
    }
    if found.is_empty() && text.contains("usemtl") {
        found.extend(side_files.find(&format!("{}.mtl", stem(file.path)), &[]));
    }
    for name in missing {
        let instead = found.first().map_or("its materials are white".to_owned(), |own| format!("'{own}' is used"));
        file.notes.add(format!("'{name}' is not in the model's folder, so {instead}"));
    }
    let read = |name: &String| decode_text(&side_files.read(name)?, &file.notes).map_err(|error| error.within(name));
    Ok(found.iter().map(read).collect::<Result<Vec<_>>>()?.join("\n"))
}

pub fn load(text: &str, library: &str) -> Result<SceneRoot> {
    let scene = parse(text, library).map_err(|cause| match parse(text, "") {
        Ok(_) => at_line(library, &cause, |start| parse("\n", start).is_ok()).within("its material file"),
        Err(_) => at_line(text, &cause, |start| parse(start, "").is_ok()),
    })?;
    if scene.meshes.iter().all(|mesh| mesh.num_triangles == 0) {
        bail!("it has no faces, so there is nothing to show");
    }
    Ok(scene)
}

fn parse(text: &str, library: &str) -> Result<SceneRoot, String> {
    // One face may have normals or texture coordinates where the next has none.
    let index_error_handling = IndexErrorHandling::NoIndex;
    let options =
        LoadOpts { obj_mtl_data: library.as_bytes().into(), index_error_handling, ..options(FileFormat::Obj) };
    let bytes = if text.is_empty() { b"\n" } else { text.as_bytes() };
    let scene = ufbx::load_memory(bytes, options).map_err(|cause| describe(&cause))?;
    if scene.meshes.iter().any(|mesh| mesh.vertex_indices.iter().any(|&point| point as usize >= mesh.vertices.len())) {
        return Err("it names a vertex that is not there".to_owned());
    }
    Ok(scene)
}

/// The fault is on the last line of the shortest start of the text that is not sound.
fn at_line(text: &str, cause: &str, is_sound: impl Fn(&str) -> bool) -> Error {
    let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let line = ends.partition_point(|&end| is_sound(&text[..end]));
    Error::new(format!("line {}: {cause}: {:.80}", line + 1, text.lines().nth(line).unwrap_or_default().trim()))
}
