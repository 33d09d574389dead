//! Loads and runs Lua source: a user's file, or one of the standard library's.

use std::path::Path;

use include_dir::{Dir, include_dir};
use mlua::chunk::ChunkMode;
use mlua::{Lua, Value};

use super::host::Host;
use super::pasted;
use crate::base::Error;
use crate::project::ScriptText;
use crate::script::source::with_marks;

/// The standard library, the editor stubs and the templates.
pub static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/stdlib");

pub fn run_file(lua: &Lua, host: &Host, path: &Path) -> mlua::Result<Value> {
    let text = host.session.script(path)?;
    if text.starts_with('\x1b') {
        return Err(Error::file("run", path, "it is compiled Lua, and only source text is run").into());
    }
    let label = host.sources.add(path, &text);
    let compile = |text: &str| lua.load(text).set_name(format!("={label}")).set_mode(ChunkMode::Text).into_function();
    match compile(&text) {
        // Lua gives no place for this one.
        Err(error) if error.to_string().contains("C stack overflow") => {
            Err(Error::file("run", path, "its brackets or blocks are nested too deeply").into())
        }
        Err(mlua::Error::SyntaxError { message, incomplete_input }) => {
            let syntax_error = |text: &str| match compile(text) {
                Err(mlua::Error::SyntaxError { message, .. }) => Some(message),
                _ => None,
            };
            let message = pasted::explain(&message, &label, &text, syntax_error).unwrap_or(message);
            Err(mlua::Error::SyntaxError { message, incomplete_input })
        }
        // A script at Lua's limits may not compile with marks. It then runs as it is, with all its values locked.
        Ok(_)
            if host.session.drafts.is_some()
                && let Ok(marked) = compile(&with_marks(&text)) =>
        {
            marked.call(host.sources.marker(lua, ScriptText { path: path.to_owned(), text: text.into() })?)
        }
        function => function?.call(()),
    }
}
