//! `limber.reuse`, which tells the library how coarse a figure may be.

use std::rc::Rc;

use mlua::{Function, IntoLua, Lua, Table, Value};

use crate::script::runtime::Host;

/// At 128 pixels, triangles that are this much larger do not show, even in a close-up. At 2.3, hair has corners.
const SMALL_COARSENESS: f64 = 1.8;

pub fn open(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let coarseness = if host.settings.is_small { SMALL_COARSENESS } else { 1.0 };
    // Only for scripts that call it: skins are reused by their shapes, whoever asks for them.
    let figure = |_: &Lua, (options, build): (Value, Function)| build.call::<Value>(options);
    lua.create_table_from([
        ("figure", lua.create_function(figure)?.into_lua(lua)?),
        ("coarseness", coarseness.into_lua(lua)?),
    ])
}
