//! Lets a preview skip the library's Lua that would build the same figure or emotes again.

use std::rc::Rc;

use mlua::{Function, IntoLua, Lua, Table, Value};

use super::animated::Clock;
use super::data::Data;
use super::host::Host;
use super::object::Object;

pub(super) const EMOTES: &str = "limber.emotes";

/// The module `limber.reuse`.
pub(super) fn open(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let host = host.clone();
    let figure = move |lua: &Lua, (options, build): (Value, Function)| {
        let (Some(cache), Some(key)) = (&host.session.cache, key(lua, &host, &options, &build)) else {
            return build.call(options);
        };
        if let Some(figure) = cache.figures.get(&key) {
            return Object::Figure(figure).into_lua(lua);
        }
        let built: Value = build.call(options)?;
        if let Ok(Data::Object(Object::Figure(figure))) = Data::from_lua(&built) {
            cache.figures.put(key, figure);
        }
        Ok(built)
    };
    lua.create_table_from([("figure", lua.create_function(figure)?)])
}

/// The table of stock emotes that `build` gives, or that it gave in an earlier load.
pub(super) fn emotes(
    lua: &Lua,
    host: &Host,
    loaded: &Table,
    build: impl FnOnce() -> mlua::Result<Value>,
) -> mlua::Result<Value> {
    // A script that already holds their helpers may have altered them.
    let is_pristine = !host.holds_library_parts.get() && !loaded.contains_key("limber.acting")?;
    let Some(cache) = host.session.cache.as_ref().filter(|_| is_pristine) else { return build() };
    if let Some(emotes) = cache.emotes.get() {
        let objects =
            emotes.iter().map(|(name, clip, seconds)| (name.as_str(), Object::shared_motion(clip.clone(), *seconds)));
        return lua.create_table_from(objects).map(Value::Table);
    }
    let (built, mut emotes) = (build()?, Vec::new());
    if let Data::Table(table) = Data::from_lua(&built)? {
        for (name, emote) in &table.fields {
            let Data::Object(Object::Motion { read, duration }) = emote else { return Ok(built) };
            emotes.push((name.clone(), read(&Clock::measuring())?, *duration));
        }
        cache.emotes.get_or_init(|| emotes);
    }
    Ok(built)
}

/// All that the figure depends on, or nothing if a user's code may have a hand in it.
fn key(lua: &Lua, host: &Host, options: &Value, build: &Function) -> Option<String> {
    let code = build.info();
    let module = code.short_src.filter(|name| name.starts_with("limber/") && !host.holds_library_parts.get())?;
    // A figure remembers the line that asked for it, to quote in messages.
    let caller = host.caller(lua);
    let place = (caller.file(), caller.line(), caller.source_line());
    Some(format!("{module}{:?}{place:?}{}", code.line_defined, spelling(&Data::from_lua(options).ok()?)?))
}

fn spelling(data: &Data) -> Option<String> {
    Some(match data {
        Data::Nil | Data::Bool(_) | Data::Number(_) => data.describe(),
        Data::Text(text) => format!("{text:?}"),
        Data::Table(table) => {
            let fields = table.fields.iter().map(|(name, value)| Some(format!("{name:?}={}", spelling(value)?)));
            format!("{{{}}}", table.items.iter().map(spelling).chain(fields).collect::<Option<Vec<_>>>()?.join(","))
        }
        Data::Function(_) | Data::Object(_) => return None,
    })
}
