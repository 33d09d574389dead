//! Runs a script on a thread of its own, and turns whatever goes wrong into an [`Error`] with a place.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use mlua::{IntoLua, Lua, Table, Value};

use super::animated::Clock;
use super::arg::Arg;
use super::data::Data;
use super::object::Object;
use super::{
    Project, Session, Settings, actor, clip, drawing, files, helpers, mesh, param, playback, sandbox, scenery, shape,
    shot, simulation, skeleton,
};
use crate::base::origin::{SourceFile, Step};
use crate::base::{Error, Origin, Result, bail, limits, names};
use crate::motion::Source;
use crate::scene::{Shot, ShotSpec};

/// How long after the time limit a script that no hook can stop, as in a string pattern, is abandoned.
const GRACE: Duration = Duration::from_secs(1);
/// Lua's own limit on nested C calls must be reached before the thread's stack is.
const STACK_BYTES: usize = 64 << 20;

/// A user's script that has been loaded.
pub(super) struct Chunk {
    /// What Lua calls it in messages.
    pub label: String,
    pub path: PathBuf,
    pub source: Arc<SourceFile>,
}

/// The state of one run.
#[derive(Default)]
pub(super) struct Host {
    pub settings: Settings,
    pub session: Session,
    pub chunks: RefCell<Vec<Chunk>>,
    pub shots: RefCell<Vec<ShotSpec>>,
    pub project: RefCell<Project>,
    /// Where the script was last seen running, for the errors that carry no place.
    pub last_seen: Arc<Mutex<Origin>>,
    /// Whether the script has required a part of a library, such as `limber.humanoid.face`, and so may have altered it.
    pub holds_library_parts: Cell<bool>,
}

/// Reads a constructor's table.
pub(super) type Constructor = fn(&Host, &Arg) -> Result<Object>;

const CONSTRUCTORS: &[(&str, Constructor)] = &[
    ("skeleton", skeleton::skeleton),
    ("sphere", shape::sphere),
    ("ellipsoid", shape::ellipsoid),
    ("capsule", shape::capsule),
    ("box", shape::cuboid),
    ("cylinder", shape::cylinder),
    ("cone", shape::cone),
    ("torus", shape::torus),
    ("skin", shape::skin),
    ("mesh", mesh::mesh),
    ("drawing", drawing::drawing),
    ("text", drawing::text),
    ("clip", clip::clip),
    ("emote", clip::emote),
    ("sequence", playback::sequence),
    ("retarget", super::capture::retarget),
    ("clean", super::capture::clean),
    ("blend", super::blending::blend),
    ("states", super::blending::states),
    ("actor", actor::actor),
    ("prop", actor::prop),
    ("spring", simulation::spring::spring),
    ("particles", simulation::particles::particles),
    ("cloth", simulation::cloth::cloth),
    ("hair", simulation::hair::hair),
    ("fur", simulation::hair::fur),
    ("rigid", simulation::rigid::rigid),
    ("ground", scenery::ground),
    ("path", scenery::path),
    ("line", scenery::line),
    ("circle", scenery::circle),
    ("trail", scenery::trail),
];

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn load(path: &Path, settings: &Settings, session: &Session) -> Result<Project> {
    if !settings.clips.is_empty() || !settings.emotes.is_empty() || settings.rest {
        bail!("--clip, --emote and --rest are for models; choose among a script's shots with --shot");
    }
    let file = path.to_owned();
    let (mut project, shots) = run(settings, session, move |lua, host| {
        files::run_file(lua, host, &file)?;
        super::poses::load(lua, host, &file)?;
        Ok((host.project.take(), host.shots.take()))
    })?;
    for (name, _) in &settings.params {
        names::position("parameter", name, project.params.iter().map(|param| param.name.as_str()))?;
    }
    if shots.is_empty() {
        bail!("{} declares no shot; add one, as in shot {{ actor {{ figure = ... }} }}", path.display());
    }
    project.shots = settings.apply(shots)?.into_iter().map(Shot::new).collect::<Result<_>>()?;
    Ok(project)
}

/// The stock emotes whose names fit some patterns.
pub fn stock_emotes(patterns: &[String]) -> Result<Vec<(String, Arc<dyn Source>)>> {
    let patterns = patterns.to_vec();
    run(&Settings::default(), &Session::default(), move |lua, _| {
        let library = Data::from_lua(&lua.load("return require 'limber.emotes'").eval()?)?;
        let emotes = Arg::root(&library, Origin::default()).entries()?;
        let mut chosen: Vec<(String, Arc<dyn Source>)> = Vec::new();
        for pattern in &patterns {
            for index in names::matching("emote", pattern, emotes.iter().map(|emote| emote.0))? {
                if chosen.iter().all(|emote| emote.0 != emotes[index].0) {
                    chosen.push((emotes[index].0.to_owned(), emotes[index].1.motion(&Clock::measuring())?));
                }
            }
        }
        Ok(chosen)
    })
}

fn run<T: Send + 'static>(
    settings: &Settings,
    session: &Session,
    job: impl FnOnce(&Lua, &Rc<Host>) -> mlua::Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let (settings, last_seen) = (settings.clone(), Arc::<Mutex<Origin>>::default());
    let (shared, session) = (last_seen.clone(), session.clone());
    let work = move || {
        crate::import::witness::appoint(session.witness.clone());
        let host = Rc::new(Host { settings, session, last_seen: shared, ..Host::default() });
        CURRENT.set(host.clone());
        let lua = start(&host);
        let result = lua.as_ref().map_err(Clone::clone).and_then(|lua| job(lua, &host));
        _ = sender.send(result.map_err(|error| host.explain(&error)));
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

fn start(host: &Rc<Host>) -> mlua::Result<Lua> {
    let lua = sandbox::new(host)?;
    let globals = lua.globals();
    for &(name, constructor) in CONSTRUCTORS {
        register(&lua, host, &globals, name, constructor)?;
    }
    register(&lua, host, &globals, "shot", |host, arg| shot::shot(host, arg).map(|()| Value::Nil))?;
    files::install(&lua, host)?;
    param::install(&lua, host)?;
    helpers::install(&lua, host)?;
    sandbox::seal(&lua, host)?;
    Ok(lua)
}

/// Adds a function that takes one table. `name` may start with that of its module and a dot.
pub(super) fn register<T: IntoLua>(
    lua: &Lua,
    host: &Rc<Host>,
    table: &Table,
    name: &'static str,
    read: impl Fn(&Host, &Arg) -> Result<T> + 'static,
) -> mlua::Result<()> {
    let host = host.clone();
    let call = move |lua: &Lua, arguments: mlua::MultiValue| {
        let origin = host.caller(lua).then(Step::Field(name.to_owned()));
        let (1, Some(value @ Value::Table(_))) = (arguments.len(), arguments.front()) else {
            return Err(Error::new(format!("expected one table, as in {name} {{ ... }}")).at(&origin).into());
        };
        let data = Data::from_lua(value).map_err(|error| error.at(&origin))?;
        Ok(read(&host, &Arg::root(&data, origin.clone())).map_err(|error| error.at(&origin))?)
    };
    table.raw_set(name.rsplit('.').next(), lua.create_function(call)?)
}

impl From<Error> for mlua::Error {
    fn from(error: Error) -> Self {
        Self::external(error)
    }
}

impl Host {
    /// The innermost line of a user's script on the stack. A library that is being loaded has none:
    /// faults in what it defines belong to the line that uses it.
    pub fn caller(&self, lua: &Lua) -> Origin {
        let chunks = self.chunks.borrow();
        let frame = |level| {
            lua.inspect_stack(level, |frame| {
                let source = frame.source();
                match chunks.iter().find(|chunk| source.short_src.as_deref() == Some(&chunk.label)) {
                    Some(chunk) => Some(Origin::new(chunk.source.clone(), frame.current_line().unwrap_or(1))),
                    None => (source.what == "main" && source.short_src.is_some_and(|name| name.starts_with("limber/")))
                        .then(Origin::default),
                }
            })
        };
        (0..).map_while(frame).flatten().next().unwrap_or_default()
    }

    /// A path as the script at `origin` means it.
    pub fn beside(&self, origin: &Origin, name: &str) -> PathBuf {
        let chunks = self.chunks.borrow();
        let chunk = chunks.iter().find(|chunk| origin.file() == Some(&chunk.source.name)).or(chunks.first());
        chunk.and_then(|chunk| chunk.path.parent()).unwrap_or(Path::new("")).join(name.replace('\\', "/"))
    }

    /// The first `file:line:` of a user's script in some text.
    fn place_in(&self, text: &str) -> Option<Origin> {
        let chunks = self.chunks.borrow();
        text.lines().find_map(|line| {
            chunks.iter().find_map(|chunk| {
                let (number, _) = line.trim_start().strip_prefix(&chunk.label)?.strip_prefix(':')?.split_once(':')?;
                Some(Origin::new(chunk.source.clone(), number.parse().ok()?))
            })
        })
    }

    pub fn explain(&self, error: &mlua::Error) -> Error {
        let last_seen = || self.last_seen.lock().map(|origin| origin.clone()).unwrap_or_default();
        match error {
            mlua::Error::CallbackError { cause, traceback } => {
                let place = self.place_in(traceback).unwrap_or_default();
                match &**cause {
                    mlua::Error::BadArgument { pos, cause, .. } => {
                        Error::new(format!("argument {pos}: {cause}")).at(&place)
                    }
                    cause => self.explain(cause).at(&place),
                }
            }
            mlua::Error::MemoryError(_) => {
                Error::new(format!("the script used more than {} MB of memory", limits::SCRIPT_MEMORY >> 20))
                    .at(&last_seen())
            }
            mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
                let message = text.split("\nstack traceback:").next().unwrap_or_default();
                let without_place =
                    self.place_in(message).and(message.split_once(": ")).map_or(message, |(_, rest)| rest);
                Error::new(without_place).at(&self.place_in(text).unwrap_or_default())
            }
            error => error.downcast_ref::<Error>().cloned().unwrap_or_else(|| Error::new(error.to_string())),
        }
    }
}

thread_local! {
    /// Each run has a thread to itself, so a script's functions can find their host without carrying it.
    static CURRENT: RefCell<Rc<Host>> = RefCell::default();
}

/// The session of the script that this thread runs.
pub(super) fn session() -> Session {
    CURRENT.with_borrow(|host| host.session.clone())
}

/// Calls a script's function while a constructor is being read.
pub(super) fn call<R: mlua::FromLuaMulti>(function: &mlua::Function, arguments: impl mlua::IntoLuaMulti) -> Result<R> {
    function.call(arguments).map_err(|error| CURRENT.with_borrow(|host| host.explain(&error)))
}
