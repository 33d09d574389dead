//! The state of one run, and the way in which a constructor is offered to scripts.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{IntoLua, Lua, Table, Value};

use super::meter::Meter;
use super::session::{LoadCache, Session};
use crate::base::origin::PathStep;
use crate::base::{Error, Result};
use crate::import::Files;
use crate::mesh::MeshPool;
use crate::project::{Call, Param, Settings, WrittenShot};
use crate::scene::ShotSpec;
use crate::script::value::{Arg, Data, ObjectRef, Sources, memory};

/// What calling a constructor counts as, before the copy of its table and whatever it builds.
const CONSTRUCTOR_STEPS: u64 = 200;

pub struct Host {
    pub settings: Settings,
    pub session: Session,
    pub meter: Meter,
    pub sources: Rc<Sources>,
    pub meshes: RefCell<MeshPool>,
    /// The session's, or one for this run alone.
    pub cache: Arc<LoadCache>,
    pub shots: RefCell<Vec<ShotSpec>>,
    pub params: RefCell<Vec<Param>>,
    /// For the preview.
    pub written: RefCell<Vec<WrittenShot>>,
    /// Whether the script has required a part of a library, such as `limber.humanoid.face`, and so may have altered it.
    pub holds_library_parts: Cell<bool>,
}

impl Host {
    pub fn new(settings: Settings, session: Session, meter: Meter, sources: Sources) -> Self {
        Self {
            cache: session.cache.clone().unwrap_or_default(),
            settings,
            session,
            meter,
            sources: Rc::new(sources),
            meshes: RefCell::default(),
            shots: RefCell::default(),
            params: RefCell::default(),
            written: RefCell::default(),
            holds_library_parts: Cell::new(false),
        }
    }

    pub fn files(&self) -> &Files {
        &self.session.files
    }

    pub fn data(&self, value: &Value) -> Result<Data> {
        Data::from_lua(value, &self.sources)
    }

    /// In the preview, has an object remember the table that it was made from. Of the library's, only motion does.
    pub fn note_call(&self, lua: &Lua, made: &Value, constructor: &'static str, table: &Data) {
        let Some(object) = made.as_userdata().filter(|_| self.session.drafts.is_some()) else { return };
        let is_own = matches!(table, Data::Table(table) if table.is_in_script());
        if let (Ok(object), true) = (object.borrow::<ObjectRef>(), is_own || ["clip", "emote"].contains(&constructor)) {
            let call = Call { constructor, table: table.to_written(), line: self.sources.line_of_call(lua) };
            object.clone().with_call(Some(Arc::new(call)));
        }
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
        let build = || {
            host.meter.spend(CONSTRUCTOR_STEPS)?;
            let _scope = memory::Scope::open();
            let data = host.data(value)?;
            let built = read(&host, &Arg::root(&data, origin.clone()))?;
            memory::check().map(|()| (built, data))
        };
        let (built, data) = build().map_err(|error| error.at(&origin))?;
        let built = built.into_lua(lua)?;
        host.note_call(lua, &built, name, &data);
        Ok(built)
    };
    table.raw_set(name.rsplit('.').next(), lua.create_function(call)?)
}
