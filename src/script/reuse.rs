//! `limber.reuse`: lets a preview skip the Lua that builds a library figure, if its options have not changed.

use std::rc::Rc;

use mlua::{Function, IntoLua, Lua, Table, Value};

use super::data::Data;
use super::host::Host;
use super::object::Object;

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
