//! The state of one run, and the way in which a constructor is offered to scripts.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use mlua::{IntoLua, Lua, Table, Value};

use super::session::Session;
use crate::base::origin::PathStep;
use crate::base::{Error, Result};
use crate::import::Files;
use crate::project::{Param, Settings};
use crate::scene::ShotSpec;
use crate::script::value::{Arg, Data, Sources};

pub struct Host {
    pub settings: Settings,
    pub session: Session,
    pub sources: Rc<Sources>,
    pub shots: RefCell<Vec<ShotSpec>>,
    pub params: RefCell<Vec<Param>>,
    /// Whether the script has required a part of a library, such as `limber.humanoid.face`, and so may have altered it.
    pub holds_library_parts: Cell<bool>,
}

impl Host {
    pub fn new(settings: Settings, session: Session, sources: Sources) -> Self {
        Self {
            settings,
            session,
            sources: Rc::new(sources),
            shots: RefCell::default(),
            params: RefCell::default(),
            holds_library_parts: Cell::new(false),
        }
    }

    pub fn files(&self) -> &Files {
        &self.session.files
    }

    pub fn data(&self, value: &Value) -> Result<Data> {
        Data::from_lua(value, &self.sources)
    }

    /// The file that an argument names, from the folder of the script that wrote it.
    pub fn path(&self, name: &Arg) -> Result<PathBuf> {
        Ok(self.sources.beside(&name.origin(), name.text()?))
    }
}

/// Adds a function that takes one table. `name` may start with that of its module and a dot.
pub fn register<T: IntoLua>(
    lua: &Lua,
    host: &Rc<Host>,
    table: &Table,
    name: &'static str,
    read: impl Fn(&Host, &Arg) -> Result<T> + 'static,
) -> mlua::Result<()> {
    let host = host.clone();
    let call = move |lua: &Lua, arguments: mlua::MultiValue| {
        let origin = host.sources.caller(lua).then(PathStep::Field(name.to_owned()));
        let (1, Some(value @ Value::Table(_))) = (arguments.len(), arguments.front()) else {
            return Err(Error::new(format!("expected one table, as in {name} {{ ... }}")).at(&origin).into());
        };
        let data = host.data(value).map_err(|error| error.at(&origin))?;
        Ok(read(&host, &Arg::root(&data, origin.clone())).map_err(|error| error.at(&origin))?)
    };
    table.raw_set(name.rsplit('.').next(), lua.create_function(call)?)
}
