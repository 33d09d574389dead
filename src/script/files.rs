//! `require` and `import`: the standard library, and files beside a script.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use mlua::chunk::ChunkMode;
use mlua::{IntoLua, Lua, Table, Value};

use super::arg::Arg;
use super::data::Data;
use super::host::{Chunk, Host};
use super::object::Object;
use super::{drawing, gait, helpers, reuse, sandbox};
use crate::base::origin::SourceFile;
use crate::base::{Error, Origin, names};
use crate::import;

/// The standard library, the editor stubs and the templates.
pub static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/stdlib");

type Opener = fn(&Lua, &Rc<Host>) -> mlua::Result<Table>;

const NATIVE_MODULES: &[(&str, Opener)] =
    &[("limber.gait", gait::open), ("limber.reuse", reuse::open), ("limber.strict", helpers::open_strict)];
/// Lua cuts longer names short in its messages.
const LABEL_LENGTH: usize = 48;

pub(super) fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let (loaded, for_require) = (lua.create_table()?, host.clone());
    lua.globals()
        .set("require", lua.create_function(move |lua, name: String| require(lua, &for_require, &loaded, &name))?)?;
    let (imported, host) = (lua.create_table()?, host.clone());
    let import = move |lua: &Lua, (name, options): (String, Value)| {
        let (path, roles) = (host.beside(&host.caller(lua), &name), given_roles(&options, host.caller(lua))?);
        once(&imported, &format!("{}{roles:?}", path.display()), || import(&host, &path, &roles)?.into_lua(lua))
    };
    lua.globals().set("import", lua.create_function(import)?)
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

/// The `roles` of `import`'s second argument: each role with the name of its joint.
fn given_roles(options: &Value, origin: Origin) -> crate::base::Result<Vec<(String, String)>> {
    if options.is_nil() {
        return Ok(Vec::new());
    }
    let data = Data::from_lua(options)?;
    let roles = Arg::root(&data, origin).fields(&["roles"])?.entries("roles")?;
    roles.iter().map(|(role, joint)| Ok(((*role).to_owned(), joint.to()?))).collect()
}

fn import(host: &Host, path: &Path, roles: &[(String, String)]) -> crate::base::Result<Object> {
    if !import::is_model(path) && roles.is_empty() {
        return drawing::from_file(host, path);
    }
    host.project.borrow_mut().files.push(path.to_owned());
    if import::take::is_take(path) {
        let take = import::take::read(path)?;
        return Ok(Object::fixed_motion(take.clone(), Some(take.duration())));
    }
    let model = host.session.model(path, roles)?;
    let mut project = host.project.borrow_mut();
    project.files.extend(model.files.into_iter().filter(|file| file != path));
    project.notes.extend(model.notes.iter().map(|note| format!("{}: {note}", path.display())));
    Ok(Object::Figure(model.figure))
}

fn require(lua: &Lua, host: &Rc<Host>, loaded: &Table, name: &str) -> mlua::Result<Value> {
    if let Some(module) = name.strip_prefix("limber.") {
        if module.contains(['.', '/']) && host.caller(lua).file().is_some() {
            host.holds_library_parts.set(true);
        }
        return once(loaded, name, || open_library(lua, host, loaded, name));
    }
    let stem = name.strip_suffix(".lua").unwrap_or(name);
    let relative = if stem.contains(['/', '\\']) { stem.to_owned() } else { stem.replace('.', "/") };
    let path = host.beside(&host.caller(lua), &format!("{relative}.lua"));
    once(loaded, &path.to_string_lossy(), || run_file(lua, host, &path))
}

fn open_library(lua: &Lua, host: &Rc<Host>, loaded: &Table, name: &str) -> mlua::Result<Value> {
    let path = format!("{}.lua", name.replace('.', "/"));
    let module = if let Some((_, open)) = NATIVE_MODULES.iter().find(|module| module.0 == name) {
        Value::Table(open(lua, host)?)
    } else if let Some(file) = LIBRARY.get_file(&path) {
        let run = || lua.load(file.contents()).set_name(format!("={path}")).set_mode(ChunkMode::Text).call(());
        if name == reuse::EMOTES { reuse::emotes(lua, host, loaded, run)? } else { run()? }
    } else {
        let files = LIBRARY.get_dir("limber").into_iter().flat_map(Dir::files);
        let scripted = files.map(|file| format!("limber.{}", super::host::stem(file.path())));
        let known: Vec<String> = NATIVE_MODULES.iter().map(|module| module.0.to_owned()).chain(scripted).collect();
        return Err(names::unknown("library", name, known.iter().map(String::as_str)).into());
    };
    if let Some(table) = module.as_table().filter(|table| !table.has_metatable()) {
        sandbox::make_strict(lua, table, format!("name in {name}:"))?;
    }
    Ok(module)
}

pub(super) fn run_file(lua: &Lua, host: &Host, path: &Path) -> mlua::Result<Value> {
    host.project.borrow_mut().files.push(path.to_owned());
    let text = import::read_text(path)?;
    if text.starts_with('\x1b') {
        return Err(Error::file("run", path, "it is compiled Lua, and only source text is run").into());
    }
    let source = Arc::new(SourceFile { name: path.display().to_string(), text });
    let mut label = source.name.clone();
    if label.len() > LABEL_LENGTH || label.contains(": ") || label.starts_with("limber/") {
        label = format!("script {}", host.chunks.borrow().len() + 1);
    }
    let function = lua.load(&source.text).set_name(format!("={label}")).set_mode(ChunkMode::Text).into_function();
    host.chunks.borrow_mut().push(Chunk { label, path: path.to_owned(), source });
    match function {
        // Lua gives no place for this one.
        Err(error) if error.to_string().contains("C stack overflow") => {
            Err(Error::file("run", path, "its brackets or blocks are nested too deeply").into())
        }
        function => function?.call(()),
    }
}
