//! Where results go. A name cannot lead a file out of its folder, or onto another file.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::base::{Notes, Result, bail, names};
use crate::export::follow_links;
use crate::scene::Shot;

/// A pattern with each `{field}` replaced. Braces in the values mean nothing.
pub fn fill(pattern: &str, fields: &[(&str, String)]) -> Result<String> {
    let mut filled = String::new();
    let mut rest = pattern;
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

/// Where a path will lead once its folders have been made, through any links.
fn resolve(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    whole.components().fold(PathBuf::new(), |above, part| match part {
        Component::ParentDir => above.parent().unwrap_or(&above).to_owned(),
        Component::Normal(name) => above.join(name).canonicalize().unwrap_or_else(|_| above.join(name)),
        part => above.join(part),
    })
}

/// A file's path as a script would name it, from the script's own folder.
pub fn relative_to(file: &Path, script: &Path) -> PathBuf {
    let [file, script] = [file, script].map(resolve);
    let folder = script.parent().unwrap_or(&script);
    let found = folder.ancestors().enumerate().find_map(|(up, above)| Some((up, file.strip_prefix(above).ok()?)));
    found.map_or(file.clone(), |(up, rest)| {
        std::iter::repeat_n(Component::ParentDir, up).chain(rest.components()).collect()
    })
}

fn is_numbered(picture: &Path) -> bool {
    let name = picture.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".png").is_some_and(|stem| stem.len() >= 4 && stem.bytes().all(|byte| byte.is_ascii_digit()))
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
        self.vacant(path).map(|key| _ = self.outputs.insert(key))
    }

    /// Whether it could be claimed.
    pub fn check(&self, path: &Path) -> Result<()> {
        self.vacant(path).map(drop)
    }

    /// The path as `outputs` would hold it.
    fn vacant(&self, path: &Path) -> Result<String> {
        let real = resolve(&follow_links(path)?);
        if self.inputs.contains(&real) {
            bail!("{} is one of the inputs; choose another name", path.display());
        }
        // What goes in a folder is numbered frames.
        if let Some(input) = self.inputs.iter().find(|input| input.parent() == Some(&real) && is_numbered(input)) {
            bail!("a frame could replace {}, which is one of the inputs; choose another folder", input.display());
        }
        let key = real.to_string_lossy().to_lowercase();
        if self.outputs.contains(&key) {
            bail!("two results would be written to {}; rename a shot, or put more fields in the path", path.display());
        }
        Ok(key)
    }
}

/// One file for all the shots, or one for each if the path has `{shot}` in it.
pub fn files_for<'a>(path: &str, shots: &'a [Shot]) -> Vec<(PathBuf, Vec<&'a Shot>)> {
    if path.contains("{shot}") {
        shots.iter().map(|shot| (path.replace("{shot}", &names::file_safe(shot.name())).into(), vec![shot])).collect()
    } else {
        vec![(path.into(), shots.iter().collect())]
    }
}

/// The path that holds Limber's own file, or else the first that is free.
pub fn own_or_free<'a>(paths: &'a [PathBuf; 2], is_own: impl Fn(&[u8]) -> bool, notes: &Notes) -> Result<&'a Path> {
    let [usual, spare] = paths;
    let own = paths.iter().find(|path| path.is_file() && std::fs::read(path).is_ok_and(|bytes| is_own(&bytes)));
    let Some(chosen) = own.or_else(|| paths.iter().find(|path| !path.exists())) else {
        bail!("{} and {} are not Limber's own; move one, or choose another folder", usual.display(), spare.display());
    };
    if chosen == spare && usual.exists() {
        notes.add(format!(
            "{} is not Limber's own, so it is kept, and {} is written",
            usual.display(),
            spare.display()
        ));
    }
    Ok(chosen)
}
