//! Tables in which a misspelt name is an error.

use mlua::{Lua, Table, Value};

use crate::base::names;

/// The names in a table, in order.
pub fn keys(table: &Table) -> Vec<String> {
    let mut keys: Vec<String> =
        table.pairs::<Value, Value>().filter_map(|pair| Some(pair.ok()?.0.as_string()?.to_string_lossy())).collect();
    keys.sort();
    keys
}

/// Makes reading a name that a table lacks an error. Numbers stay nil, so that `ipairs` can find the end.
pub fn make_strict(lua: &Lua, table: &Table, kind: String) -> mlua::Result<()> {
    let missing = move |_: &Lua, (table, name): (Table, Value)| match name {
        Value::String(name) => {
            Err(names::unknown(&kind, &name.to_string_lossy(), keys(&table).iter().map(String::as_str)).into())
        }
        _ => Ok(Value::Nil),
    };
    table.set_metatable(Some(lua.create_table_from([("__index", lua.create_function(missing)?)])?))
}
