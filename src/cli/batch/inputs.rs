//! The files of a batch, and the values that their parameters take.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, bail, limits, names};
use crate::formats::{is_batched, list_endings};
use crate::project::{Param, ParamValue};

const MOST_VARIANTS: usize = 100_000;

pub struct BatchInput {
    pub path: PathBuf,
    /// Its path from the folder it was found in, without the ending.
    pub name: String,
}

/// Each varied parameter with one of its values.
pub type Variant = Vec<(String, String)>;

/// In an order that is the same on every machine, each file once.
pub fn find(inputs: &[PathBuf]) -> Result<Vec<BatchInput>> {
    let mut input_files = Vec::new();
    let mut seen = BTreeSet::new();
    for input in inputs {
        visit(input, None, &mut input_files, &mut seen)?;
    }
    if input_files.is_empty() {
        bail!("there is nothing to render: no {} file was found", list_endings(|format| format.is_batched));
    }
    // Files of one name, such as fox.lua and fox.glb, must not share their results.
    // The plain name is not for the file that another was converted from.
    let mut taken = BTreeSet::new();
    let mut claimants: Vec<&mut BatchInput> = input_files.iter_mut().collect();
    claimants.sort_by_key(|input| input.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("fbx")));
    for input_file in claimants {
        let own = input_file.name.clone();
        for number in 2.. {
            if taken.insert(input_file.name.to_lowercase()) {
                break;
            }
            input_file.name = format!("{own}-{number}");
        }
    }
    Ok(input_files)
}

/// `prefix` is the way down from a folder that was named; it is nothing for what was named itself.
fn visit(
    path: &Path,
    prefix: Option<&str>,
    input_files: &mut Vec<BatchInput>,
    seen: &mut BTreeSet<PathBuf>,
) -> Result<()> {
    let part = |part: Option<&std::ffi::OsStr>| names::file_safe(&part.unwrap_or_default().to_string_lossy());

    let is_wanted = prefix.is_none() || path.is_dir() || is_batched(path);
    if !is_wanted || !seen.insert(path.canonicalize().unwrap_or(path.to_owned())) {
        return Ok(());
    }
    if !path.is_dir() {
        let name = format!("{}{}", prefix.unwrap_or_default(), part(path.file_stem()));
        input_files.push(BatchInput { path: path.to_owned(), name });
        return Ok(());
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| Error::file("read", path, cause))?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(fs::DirEntry::file_name);
    let prefix = prefix.map_or(String::new(), |prefix| format!("{prefix}{}/", part(path.file_name())));
    entries.iter().try_for_each(|entry| visit(&entry.path(), Some(&prefix), input_files, seen))
}

/// The parameter that `--vary NAME=A,B` is about.
pub fn axis_name(axis: &str) -> &str {
    axis.split_once('=').map_or(axis, |(name, _)| name)
}

/// Every combination of values, on those axes that a file has a parameter for.
pub fn variants(axes: &[String], params: &[Param]) -> Result<Vec<Variant>> {
    let mut variants = vec![Variant::new()];
    for axis in axes {
        let Some(param) = params.iter().find(|param| param.name == axis_name(axis)) else { continue };
        let values: Vec<String> = match (axis.split_once('='), &param.default) {
            (Some((_, values)), _) => values.split(',').map(str::to_owned).collect(),
            _ if !param.choices.is_empty() => param.choices.iter().map(ToString::to_string).collect(),
            (_, ParamValue::Bool(_)) => vec!["false".to_owned(), "true".to_owned()],
            _ => bail!("'{axis}' has no choices to go through: list its values, as in --vary {axis}=A,B"),
        };
        limits::check(variants.len() * values.len(), MOST_VARIANTS, "variants")?;
        let with = |variant: &Variant, value: &String| [&variant[..], &[(param.name.clone(), value.clone())]].concat();
        variants = variants.iter().flat_map(|variant| values.iter().map(|value| with(variant, value))).collect();
    }
    Ok(variants)
}
