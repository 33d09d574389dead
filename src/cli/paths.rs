//! Where results go. A name cannot lead a file out of its folder, or onto another file.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::base::{Result, bail, names};

/// In bytes; file systems take 255, and a file's name may have several parts.
const LONGEST_NAME: usize = 100;

/// A name as part of a file's name.
pub fn file_safe(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let safe = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    if safe.is_empty() || safe.starts_with('.') { format!("_{safe}") } else { safe }
}

/// A pattern with each `{field}` replaced. Braces in the values mean nothing.
pub fn fill(pattern: &str, fields: &[(&str, String)]) -> Result<String> {
    let (mut filled, mut rest) = (String::new(), pattern);
    while let Some((before, (field, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?))) {
        filled += before;
        filled += &names::choose("field of the output pattern", field, fields)?;
        rest = after;
    }
    Ok(filled + rest)
}

/// Whether `-o` names a folder to put files in.
pub fn is_folder(output: &str) -> bool {
    output.ends_with(std::path::is_separator) || Path::new(output).extension().is_none()
}

/// The paths that are spoken for.
#[derive(Default)]
pub struct Claims {
    inputs: BTreeSet<PathBuf>,
    /// In lower case, since some file systems tell no difference.
    outputs: BTreeSet<String>,
}

impl Claims {
    pub fn protect(&mut self, inputs: &[PathBuf]) {
        self.inputs.extend(inputs.iter().filter_map(|input| input.canonicalize().ok()));
    }

    pub fn claim(&mut self, path: &Path) -> Result<()> {
        if path.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) {
            bail!("{} is one of the inputs; choose another name", path.display());
        }
        let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        if !self.outputs.insert(plain.to_string_lossy().to_lowercase()) {
            bail!("two results would be written to {}; rename a shot, or put more fields in the path", path.display());
        }
        Ok(())
    }
}
