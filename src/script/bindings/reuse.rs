//! `limber.reuse`, with which the library skips work: building the same figure again, or finer than it will be seen.

use std::rc::Rc;

use mlua::{Function, IntoLua, Lua, Table, Value};

use crate::script::readers::{FigureObject, figure_object};
use crate::script::runtime::{FigureRequest, Host};
use crate::script::value::{Data, Literal, is_library};

/// At 128 pixels, triangles that are this much larger do not show, even in a close-up. At 2.3, hair has corners.
const SMALL_COARSENESS: f64 = 1.8;

pub fn open(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let coarseness = if host.settings.is_small { SMALL_COARSENESS } else { 1.0 };
    let host = host.clone();
    let figure = move |lua: &Lua, (options, build): (Value, Function)| {
        let Some(request) = request(lua, &host, &options, &build) else {
            return build.call(options);
        };
        if let Some(figure) = host.cache.figures.get(&request) {
            return figure_object(figure).into_lua(lua);
        }
        let built: Value = build.call(options)?;
        if let Some(FigureObject(figure)) = host.data(&built).ok().as_ref().and_then(Data::object) {
            host.cache.figures.put(request, figure.clone());
        }
        Ok(built)
    };
    lua.create_table_from([
        ("figure", lua.create_function(figure)?.into_lua(lua)?),
        ("coarseness", coarseness.into_lua(lua)?),
    ])
}

/// Nothing if a user's code may have a hand in the figure.
fn request(lua: &Lua, host: &Host, options: &Value, build: &Function) -> Option<FigureRequest> {
    let code = build.info();
    let maker = code.short_src?;
    if !is_library(&maker) || host.holds_library_parts.get() {
        return None;
    }
    let caller = host.sources.caller(lua);
    Some(FigureRequest {
        maker,
        maker_line: code.line_defined,
        file: caller.file().map(str::to_owned),
        line: caller.line(),
        line_text: caller.source_line(),
        options: Literal::of(&host.data(options).ok()?)?,
    })
}
