//! Early exporters of VRM write -1 or null for what is not set, where glTF leaves the property out.

use serde_json::Value;

/// The lists in which -1 can only be a missing index.
const INDEXED: [&str; 7] = ["nodes", "meshes", "skins", "accessors", "bufferViews", "textures", "images"];

/// The JSON without those, if it is a VRM's.
pub fn tidied(json: &str) -> Option<String> {
    let mut root: Value = serde_json::from_str(json).ok()?;
    root.get("extensions")?.get("VRM")?;
    for (_, list) in root.as_object_mut()?.iter_mut().filter(|(name, _)| INDEXED.contains(&name.as_str())) {
        remove(list, &|name, field| field.is_null() || *field == -1 || name == "extra");
    }
    Some(root.to_string())
}

pub fn remove_nulls(json: &mut Value) {
    remove(json, &|_, field| field.is_null());
}

fn remove(json: &mut Value, is_unset: &dyn Fn(&str, &Value) -> bool) {
    match json {
        Value::Object(fields) => {
            fields.retain(|name, field| !is_unset(name, field));
            fields.values_mut().for_each(|field| remove(field, is_unset));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| remove(item, is_unset)),
        _ => {}
    }
}
