//! Runs a script on a thread of its own, and turns whatever goes wrong into an error with a place.

use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use mlua::Lua;

use super::host::Host;
use super::sandbox;
use super::session::Session;
use crate::base::{Error, Origin, Result, limits};
use crate::project::Settings;
use crate::script::value::Sources;

/// How long after the time limit a script that no hook can stop, as in a string pattern, is abandoned.
const GRACE: Duration = Duration::from_secs(1);

/// Lua's own limit on nested C calls must be reached before the thread's stack is.
const STACK_BYTES: usize = 64 << 20;

pub fn run<T: Send + 'static>(
    settings: &Settings,
    session: &Session,
    job: impl FnOnce(&Lua, &Rc<Host>) -> mlua::Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let last_seen = Arc::<Mutex<Origin>>::default();
    let work = {
        let settings = settings.clone();
        let session = session.clone();
        let last_seen = last_seen.clone();
        move || {
            let host = Rc::new(Host::new(settings, session, Sources::new(last_seen)));
            // Closing the state can take long, so the result is sent first.
            let lua = sandbox::new(&host);
            let result = lua.as_ref().map_err(Clone::clone).and_then(|lua| job(lua, &host));
            _ = sender.send(result.map_err(|error| host.sources.explain(&error)));
        }
    };
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(work)
        .map_err(|cause| Error::new(format!("cannot start the script: {cause}")))?;
    receiver.recv_timeout(limits::SCRIPT_TIME + GRACE).unwrap_or_else(|cause| {
        let error = match cause {
            mpsc::RecvTimeoutError::Timeout => sandbox::out_of_time(),
            mpsc::RecvTimeoutError::Disconnected => Error::new("the script was stopped by a fault in Limber"),
        };
        Err(error.at(&last_seen.lock().map(|origin| origin.clone()).unwrap_or_default()))
    })
}
