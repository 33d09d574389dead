//! Runs a script on a thread of its own, and turns whatever goes wrong into an error with a place.

use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use mlua::Lua;

use super::host::Host;
use super::meter::{Heartbeat, Meter, out_of_time};
use super::sandbox;
use super::session::Session;
use crate::base::{Error, Origin, Result, limits};
use crate::project::Settings;
use crate::script::value::Sources;

/// Waits of a second are counted, not timed, so that a pause of any length is only one of them.
const WAIT: Duration = Duration::from_secs(1);
/// A script that takes no step in this many is stuck in one call that nothing can stop, and is abandoned.
const MOST_SILENT_WAITS: u64 = 2 * limits::SCRIPT_TIME.as_secs();

/// Lua's own limit on nested C calls must be reached before the thread's stack is.
const STACK_BYTES: usize = 64 << 20;

pub fn run<T: Send + 'static>(
    settings: &Settings,
    session: &Session,
    job: impl FnOnce(&Lua, &Rc<Host>) -> mlua::Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let last_seen = Arc::<Mutex<Origin>>::default();
    let heartbeat = Arc::<Heartbeat>::default();
    let work = {
        let heartbeat = heartbeat.clone();
        let settings = settings.clone();
        let session = session.clone();
        let last_seen = last_seen.clone();
        move || {
            let meter = Meter::new(session.cancelled.clone(), heartbeat);
            let host = Rc::new(Host::new(settings, session, meter, Sources::new(last_seen)));
            // Closing the state can take long, so the result is sent first.
            let lua = sandbox::new(&host);
            let result = lua.as_ref().map_err(Clone::clone).and_then(|lua| job(lua, &host));
            _ = sender.send(result.map_err(|error| host.sources.explain(&error)));
        }
    };
    std::thread::Builder::new()
        .name("script".to_owned())
        .stack_size(STACK_BYTES)
        .spawn(work)
        .map_err(|cause| Error::new(format!("cannot start the script: {cause}")))?;
    let mut silent_waits = 0;
    let error = loop {
        match receiver.recv_timeout(WAIT) {
            Ok(result) => return result,
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                break Error::new("the script was stopped by a fault in Limber");
            }
            Err(mpsc::RecvTimeoutError::Timeout) if heartbeat.take() => silent_waits = 0,
            Err(mpsc::RecvTimeoutError::Timeout) if silent_waits < MOST_SILENT_WAITS => silent_waits += 1,
            Err(mpsc::RecvTimeoutError::Timeout) => break out_of_time(),
        }
    };
    Err(error.at(&last_seen.lock().map(|origin| origin.clone()).unwrap_or_default()))
}
