//! Reads JSON into a schema, and keeps a list of the properties that the schema has no field for.
//!
//! So a schema must have fields only for what is used. All else is reported, unless `harmless` lists it.

mod harmless;
mod integers;

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde_ignored::Path;
use serde_json::Value;

use crate::base::{Error, Notes, Result, names};
use integers::with_plain_integers;

const MATERIALS: &str = "materials.";

/// Paths such as `materials.normalTexture`, without the places in lists.
#[derive(Default)]
pub struct Unused(Mutex<BTreeSet<String>>);

impl Unused {
    fn paths(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads a whole file.
    pub fn parse<T: DeserializeOwned>(&self, json: &str) -> serde_json::Result<T> {
        let parse = |json: &str| {
            let mut reader = serde_json::Deserializer::from_str(json);
            let parsed = serde_ignored::deserialize(&mut reader, |path| self.add(dotted("", &path)))?;
            reader.end().map(|()| parsed)
        };
        parse(json).or_else(|_| parse(&with_plain_integers(json)))
    }

    /// Reads the part of a file that is at `place`. A property that is switched off is no loss, and is not listed.
    pub fn read<T: DeserializeOwned>(&self, json: &Value, place: &str) -> Result<T> {
        let read = |json: &Value| {
            serde_ignored::deserialize(json, |path| {
                let name = dotted(place, &path);
                if extension(&name).is_some() || !is_off(at(json, &path)) {
                    self.add(name);
                }
            })
        };
        let again = |_| read(&serde_json::from_str(&with_plain_integers(&json.to_string()))?);
        read(json).or_else(again).map_err(|cause| Error::new(cause.to_string()))
    }

    pub fn add(&self, path: impl Into<String>) {
        self.paths().insert(path.into());
    }

    pub fn report(&self, notes: &Notes) {
        let paths = self.paths();
        let mut extensions = BTreeSet::new();
        let mut undrawn = BTreeSet::new();
        let mut others = Vec::new();
        for path in paths.iter().filter(|path| !harmless::is_harmless(path)) {
            match (extension(path), path.strip_prefix(MATERIALS)) {
                (Some(name), _) => _ = extensions.insert(name),
                (None, Some(property)) => _ = undrawn.insert(property.rsplit('.').next().unwrap_or(property)),
                (None, None) => others.push(path.strip_prefix("extensions.").unwrap_or(path)),
            }
        }
        if !extensions.is_empty() {
            let subject = if extensions.len() == 1 { ["extension", "is"] } else { ["extensions", "are"] };
            notes.add(format_args!("the {} {} {} ignored", subject[0], names::listed(extensions), subject[1]));
        }
        if !undrawn.is_empty() {
            notes.add(format_args!(
                "its materials are drawn without {}, which a baked GLB keeps",
                names::listed(undrawn)
            ));
        }
        if !others.is_empty() {
            notes.add(format_args!("these properties are left out: {}", names::listed(others)));
        }
    }
}

fn dotted(place: &str, path: &Path) -> String {
    match path {
        Path::Root => place.to_owned(),
        Path::Map { parent, key } => {
            let above = dotted(place, parent);
            if above.is_empty() { key.clone() } else { above + "." + key }
        }
        Path::Seq { parent, .. }
        | Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => dotted(place, parent),
    }
}

fn at<'a>(json: &'a Value, path: &Path) -> &'a Value {
    match path {
        Path::Root => json,
        Path::Map { parent, key } => &at(json, parent)[key],
        Path::Seq { parent, index } => &at(json, parent)[index],
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => at(json, parent),
    }
}

/// The name of the extension, if a path is that of a whole one.
fn extension(path: &str) -> Option<&str> {
    let (above, name) = path.rsplit_once('.')?;
    above.ends_with("extensions").then_some(name)
}

/// Nothing, zero, or a black color of any alpha.
fn is_off(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(is_on) => !is_on,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.iter().take(3).all(is_off),
        Value::Object(fields) => fields.is_empty(),
    }
}
