//! `limber.strict`, with which a library in Lua refuses misspelt names as the built-in constructors do.

use std::rc::Rc;

use mlua::{Lua, Table, Value};

use crate::base::origin::PathStep;
use crate::script::runtime::Host;
use crate::script::value::{Arg, make_strict};

pub fn open(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let host = host.clone();
    let fields = move |lua: &Lua, (name, options, valid): (String, Value, Vec<String>)| {
        let origin = host.sources.caller(lua).then(PathStep::Field(name));
        let data = host.data(&options).map_err(|error| error.at(&origin))?;
        Arg::root(&data, origin).fields(&valid.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(options)
    };
    let table = |lua: &Lua, (kind, table): (String, Table)| make_strict(lua, &table, kind).map(|()| table);
    lua.create_table_from([("fields", lua.create_function(fields)?), ("table", lua.create_function(table)?)])
}
