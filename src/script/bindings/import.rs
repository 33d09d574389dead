//! `import`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{IntoLua, Lua, Value};

use crate::base::{Origin, Result};
use crate::figure::{Drawing, GivenRole, PuppetSpec};
use crate::formats::{Cutout, Reader, read_art_cut_out, reader_for};
use crate::script::readers::{figure_object, fixed_motion, read_cutout};
use crate::script::runtime::{Host, ModelRequest};
use crate::script::value::{Arg, ObjectRef, memory};

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let host = host.clone();
    // Asking again gives the very same value, so that scripts can compare them.
    let imported: RefCell<Vec<(Request, Value)>> = RefCell::default();
    let function = move |lua: &Lua, (name, options): (String, Value)| {
        let request = read_request(&host, &name, &options, host.sources.caller(lua))?;
        if let Some((_, value)) = imported.borrow().iter().find(|(known, _)| *known == request) {
            return Ok(value.clone());
        }
        let value = host.meter.unmetered(|| import(&host, &request))?.into_lua(lua)?;
        memory::check()?;
        imported.borrow_mut().push((request, value.clone()));
        Ok(value)
    };
    lua.globals().set("import", lua.create_function(function)?)
}

/// A file, and how it is to be read.
#[derive(PartialEq)]
struct Request {
    model: ModelRequest,
    cutout: Cutout,
}

fn read_request(host: &Host, name: &str, options: &Value, origin: Origin) -> Result<Request> {
    let path = host.sources.beside(&origin, name);
    if options.is_nil() {
        return Ok(Request { model: ModelRequest { path, roles: Vec::new() }, cutout: Cutout::Never });
    }
    let data = host.data(options)?;
    let fields = Arg::root(&data, origin).fields(&["roles", "cutout"])?;
    let roles = fields.entries("roles")?;
    let roles = roles.iter().map(|(role, joint)| Ok(GivenRole { role: (*role).to_owned(), joint: joint.to()? }));
    let roles = roles.collect::<Result<_>>()?;
    let cutout = fields.with("cutout", |arg| read_cutout(host, arg))?.unwrap_or(Cutout::Never);
    if cutout != Cutout::Never && matches!(reader_for(&path), Some(Reader::Model(_) | Reader::Take(_))) {
        fields.forbid(&["cutout"], "is for pictures")?;
    }
    Ok(Request { model: ModelRequest { path, roles }, cutout })
}

fn import(host: &Host, Request { model: request, cutout }: &Request) -> Result<ObjectRef> {
    match reader_for(&request.path) {
        Some(Reader::Take(read)) => {
            let take = host.files().read(&request.path, read)?;
            let duration = take.duration();
            Ok(fixed_motion(Arc::new(take), Some(duration)))
        }
        Some(Reader::Model(_)) => host.session.model(request).map(figure_object),
        _ if !request.roles.is_empty() => host.session.model(request).map(figure_object),
        _ => {
            let artwork = read_art_cut_out(&request.path, cutout, host.files())?;
            Drawing::figure(&artwork, &PuppetSpec::plain(1.0, None), &host.files().notes, |puppet| puppet.finish())
                .map(figure_object)
        }
    }
}
