//! A Lua state that is safe for other people's scripts, and that behaves the same on every run.

use std::cell::Cell;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{HookTriggers, Lua, LuaOptions, StdLib, Table, Value, Variadic, VmState};

use super::host::Host;
use super::patterns;
use crate::base::{Error, limits, names, say};
use crate::script::value::{keys, make_strict, memory};

/// Instructions between reports to the meter.
const HOOK_INTERVAL: u32 = 1000;
/// Reports between notes of the line that is running, which take longer.
const NOTE_INTERVAL: u32 = 20;
const WITHHELD: [&str; 7] = ["io", "os", "debug", "package", "dofile", "loadfile", "collectgarbage"];

type Unary = (&'static str, fn(f64) -> f64);

/// The C library's versions differ from one system to another in their last bits.
const TRANSCENDENTALS: [Unary; 6] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("exp", libm::exp),
];

pub fn new(host: &Rc<Host>) -> mlua::Result<Lua> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE;
    let lua = Lua::new_with(libraries, LuaOptions::default())?;
    lua.set_memory_limit(limits::SCRIPT_MEMORY)?;
    memory::attach(&lua);
    let globals = lua.globals();
    WITHHELD.iter().try_for_each(|&name| globals.raw_remove(name))?;
    // Standard output is for results.
    let tostring: mlua::Function = globals.get("tostring")?;
    let print = move |_: &Lua, values: Variadic<Value>| {
        let text = |value| Ok(tostring.call::<mlua::LuaString>(value)?.to_string_lossy());
        say!("{}", values.iter().map(text).collect::<mlua::Result<Vec<_>>>()?.join("\t"));
        Ok(())
    };
    globals.set("print", lua.create_function(print)?)?;
    let math: Table = globals.get("math")?;
    for (name, function) in TRANSCENDENTALS {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    math.set("atan", lua.create_function(|_, (y, x): (f64, Option<f64>)| Ok(libm::atan2(y, x.unwrap_or(1.0))))?)?;
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.set("log", lua.create_function(log)?)?;

    set_hook(&lua, host)?;
    let library = |name: &str, text| lua.load(text).set_name(format!("=limber/{name}")).set_mode(ChunkMode::Text);
    library("ordering.lua", include_str!("../../../stdlib/ordering.lua")).exec()?;
    library("sandbox.lua", include_str!("../../../stdlib/sandbox.lua")).call::<()>(natives(&lua, host)?)?;
    Ok(lua)
}

/// Keeps the line that is running, for the errors that carry no place.
fn note_line(lua: &Lua, host: &Host) {
    let origin = host.sources.caller(lua);
    if let (Ok(mut last_seen), Some(_)) = (host.sources.last_seen.lock(), origin.file()) {
        *last_seen = origin;
    }
}

fn set_hook(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let host = host.clone();
    let reports = Cell::new(0);
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(HOOK_INTERVAL), move |lua, _| {
        reports.set((reports.get() + 1) % NOTE_INTERVAL);
        if reports.get() == 0 {
            note_line(lua, &host);
        }
        let within_limits = host.meter.spend(HOOK_INTERVAL.into()).and_then(|()| memory::check());
        within_limits.map_err(|error| error.at(&host.sources.caller(lua)))?;
        Ok(VmState::Continue)
    })
}

/// What `sandbox.lua` is given. It describes each.
fn natives(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let natives = lua.create_table()?;
    let own = host.clone();
    natives.set("spend", lua.create_function(move |_, steps: f64| Ok(own.meter.spend(steps as u64)?))?)?;
    let own = host.clone();
    natives.set("is_stopped", lua.create_function(move |_, ()| Ok(own.meter.spend(0).is_err()))?)?;
    let own = host.clone();
    let note = move |lua: &Lua, ()| {
        note_line(lua, &own);
        Ok(())
    };
    natives.set("note_line", lua.create_function(note)?)?;
    natives.set("dry_run", patterns::dry_runs(lua, host)?)?;
    Ok(natives)
}

/// Makes reading a global, or a field of a built-in library, that does not exist an error.
pub fn seal(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    for library in ["math", "string", "table", "coroutine", "utf8"] {
        make_strict(lua, &lua.globals().get(library)?, format!("{library} function"))?;
    }
    let host = host.clone();
    let missing = move |_: &Lua, (globals, name): (Table, Value)| -> mlua::Result<()> {
        let name = name.to_string()?;
        if WITHHELD.contains(&name.as_str()) {
            return Err(Error::new(format!(
                "'{name}' is not available: scripts have no access to the system; use import and require for files"
            ))
            .into());
        }
        let known = keys(&globals);
        let locals = host.sources.local_names();
        let guess =
            names::nearest(&name, known.iter().chain(&locals).map(String::as_str).filter(|other| *other != name));
        let help = guess.map_or_else(
            || "declare it with local before using it".to_owned(),
            |guess| format!("did you mean '{guess}'?"),
        );
        Err(Error::new(format!("unknown global '{name}'; {help}")).into())
    };
    lua.globals().set_metatable(Some(lua.create_table_from([("__index", lua.create_function(missing)?)])?))
}
