//! `import`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{IntoLua, Lua, Value};

use crate::base::{Origin, Result};
use crate::figure::{Drawing, GivenRole, PuppetSpec};
use crate::formats::{Reader, read_art, reader_for};
use crate::script::readers::{figure_object, fixed_motion};
use crate::script::runtime::{Host, ModelRequest};
use crate::script::value::{Arg, ObjectRef, memory};

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let host = host.clone();
    // Asking again gives the very same value, so that scripts can compare them.
    let imported: RefCell<Vec<(ModelRequest, Value)>> = RefCell::default();
    let function = move |lua: &Lua, (name, options): (String, Value)| {
        let caller = host.sources.caller(lua);
        let request =
            ModelRequest { path: host.sources.beside(&caller, &name), roles: given_roles(&host, &options, caller)? };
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

/// The `roles` of `import`'s second argument.
fn given_roles(host: &Host, options: &Value, origin: Origin) -> Result<Vec<GivenRole>> {
    if options.is_nil() {
        return Ok(Vec::new());
    }
    let data = host.data(options)?;
    let roles = Arg::root(&data, origin).fields(&["roles"])?.entries("roles")?;
    roles.iter().map(|(role, joint)| Ok(GivenRole { role: (*role).to_owned(), joint: joint.to()? })).collect()
}

fn import(host: &Host, request: &ModelRequest) -> Result<ObjectRef> {
    match reader_for(&request.path) {
        Some(Reader::Take(read)) => {
            let take = host.files().read(&request.path, read)?;
            let duration = take.duration();
            Ok(fixed_motion(Arc::new(take), Some(duration)))
        }
        Some(Reader::Model(_)) => host.session.model(request).map(figure_object),
        _ if !request.roles.is_empty() => host.session.model(request).map(figure_object),
        _ => {
            let artwork = read_art(&request.path, host.files())?;
            Drawing::figure(&artwork, &PuppetSpec::plain(1.0, None), &host.files().notes, |puppet| puppet.finish())
                .map(figure_object)
        }
    }
}
