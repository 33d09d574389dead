//! `require`: the standard library, and scripts beside a script.

use std::rc::Rc;

use include_dir::Dir;
use mlua::chunk::ChunkMode;
use mlua::{Lua, Table, Value};

use crate::base::{Error, names};
use crate::import::stem;
use crate::script::runtime::{Host, LIBRARY, run_file};
use crate::script::value::make_strict;

/// A module of the standard library that is written in Rust.
pub struct NativeModule {
    pub name: &'static str,
    pub open: fn(&Lua, &Rc<Host>) -> mlua::Result<Table>,
}

struct Modules {
    host: Rc<Host>,
    native: &'static [NativeModule],
    loaded: Table,
}

pub fn install(lua: &Lua, host: &Rc<Host>, native: &'static [NativeModule]) -> mlua::Result<()> {
    let modules = Modules { host: host.clone(), native, loaded: lua.create_table()? };
    lua.globals().set("require", lua.create_function(move |lua, name: String| modules.require(lua, &name))?)
}

impl Modules {
    fn require(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let caller = self.host.sources.caller(lua);
        if let Some(module) = name.strip_prefix("limber.") {
            if module.contains(['.', '/']) && caller.file().is_some() {
                self.host.holds_library_parts.set(true);
            }
            return once(&self.loaded, name, || self.open_library(lua, name));
        }
        let stem = name.strip_suffix(".lua").unwrap_or(name);
        let relative = if stem.contains(['/', '\\']) { stem.to_owned() } else { stem.replace('.', "/") };
        let path = self.host.sources.beside(&caller, &format!("{relative}.lua"));
        once(&self.loaded, &path.to_string_lossy(), || run_file(lua, &self.host, &path))
    }

    fn open_library(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let path = format!("{}.lua", name.replace('.', "/"));
        let module = if let Some(native) = self.native.iter().find(|module| module.name == name) {
            Value::Table((native.open)(lua, &self.host)?)
        } else if let Some(file) = LIBRARY.get_file(&path) {
            lua.load(file.contents()).set_name(format!("={path}")).set_mode(ChunkMode::Text).call(())?
        } else {
            let files = LIBRARY.get_dir("limber").into_iter().flat_map(Dir::files);
            let scripted = files.map(|file| format!("limber.{}", stem(file.path())));
            let known: Vec<String> = self.native.iter().map(|module| module.name.to_owned()).chain(scripted).collect();
            return Err(names::unknown("library", name, known.iter().map(String::as_str)).into());
        };
        if let Some(table) = module.as_table().filter(|table| !table.has_metatable()) {
            make_strict(lua, table, format!("name in {name}:"))?;
        }
        Ok(module)
    }
}

/// Makes a value the first time that it is asked for.
fn once(cache: &Table, key: &str, make: impl FnOnce() -> mlua::Result<Value>) -> mlua::Result<Value> {
    match cache.raw_get(key)? {
        Value::Nil => {}
        Value::LightUserData(_) => {
            return Err(Error::new(format!("{key} requires itself, directly or through other files")).into());
        }
        value => return Ok(value),
    }
    cache.raw_set(key, Value::NULL)?;
    let made = make().map(|value| if value.is_nil() { Value::Boolean(true) } else { value });
    cache.raw_set(key, made.clone().unwrap_or(Value::Nil))?;
    made
}
