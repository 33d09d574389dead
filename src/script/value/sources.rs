//! The scripts that a run has loaded, and the places in them that Lua's errors and stack frames mean.

use std::cell::{OnceCell, RefCell};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::{Arc, Mutex};

use mlua::Lua;

use crate::base::origin::SourceFile;
use crate::base::{Error, Origin, limits};
use crate::project::{ScriptText, TablePlace};
use crate::script::source::line_of_value;

/// What Lua calls the standard library's files begins with this.
const LIBRARY_LABEL: &str = "limber/";
/// Lua cuts longer names short in its messages.
const LABEL_LENGTH: usize = 48;

/// A mark is a script's number above these bits, and an offset in them.
const OFFSET_BITS: u32 = 32;

/// A user's script that has been loaded.
struct Chunk {
    /// What Lua calls it in messages.
    label: String,
    path: PathBuf,
    source: Arc<SourceFile>,
}

#[derive(Default)]
pub struct Sources {
    chunks: RefCell<Vec<Chunk>>,
    /// For the preview: the scripts that mark their tables, and a weak table from each of those to its place.
    marked: RefCell<Vec<Arc<ScriptText>>>,
    marks: OnceCell<mlua::Table>,
    /// Where the script was last seen running, for the errors that carry no place.
    pub last_seen: Arc<Mutex<Origin>>,
}

/// Whether Lua's name for a chunk is that of one of the standard library's files.
pub fn is_library(label: &str) -> bool {
    label.starts_with(LIBRARY_LABEL)
}

impl From<Error> for mlua::Error {
    fn from(error: Error) -> Self {
        Self::external(error)
    }
}

impl Sources {
    pub fn new(last_seen: Arc<Mutex<Origin>>) -> Self {
        Self { last_seen, ..Self::default() }
    }

    /// Keeps a script's text, and returns the name under which Lua is to load it.
    pub fn add(&self, path: &Path, text: &str) -> String {
        let mut chunks = self.chunks.borrow_mut();
        let name = path.display().to_string();
        let is_plain = name.len() <= LABEL_LENGTH && !name.contains(": ") && !is_library(&name);
        let label = if is_plain { name.clone() } else { format!("script {}", chunks.len() + 1) };
        let source = Arc::new(SourceFile { name, text: text.to_owned(), line_of_value });
        chunks.push(Chunk { label: label.clone(), path: path.to_owned(), source });
        label
    }

    /// The function that a script's text with marks is to be given.
    pub fn marker(&self, lua: &Lua, script: ScriptText) -> mlua::Result<mlua::Function> {
        const MARKER: &str =
            "local marks, script = ...; return function(offset, made) marks[made] = script + offset; return made end";
        if self.marks.get().is_none() {
            let marks = lua.create_table()?;
            marks.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
            _ = self.marks.set(marks);
        }
        let mut marked = self.marked.borrow_mut();
        marked.push(Arc::new(script));
        lua.load(MARKER).set_name("=marks").call((self.marks.get(), (marked.len() as i64 - 1) << OFFSET_BITS))
    }

    pub fn marked_scripts(&self) -> Vec<Arc<ScriptText>> {
        self.marked.borrow().clone()
    }

    pub fn place_of(&self, table: &mlua::Table) -> Option<TablePlace> {
        let mark: i64 = self.marks.get()?.raw_get::<Option<i64>>(table).ok()??;
        let script = self.marked.borrow()[(mark >> OFFSET_BITS) as usize].clone();
        Some(TablePlace { script, offset: (mark & ((1 << OFFSET_BITS) - 1)) as usize })
    }

    /// The file and the line that asks for something: in a user's script, or at the top level of a library's file.
    pub fn line_of_call(&self, lua: &Lua) -> String {
        let caller = self.caller(lua);
        let in_library = |level| {
            lua.inspect_stack(level, |frame| {
                let source = frame.source();
                Some(format!("{}:{}", source.short_src.filter(|_| source.what == "main")?, frame.current_line()?))
            })
        };
        let own = caller.file().map(|file| format!("{file}:{}", caller.line()));
        own.or_else(|| (0..).map_while(in_library).flatten().next()).unwrap_or_default()
    }

    pub fn source(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.chunks.borrow().iter().rfind(|chunk| chunk.path == path).map(|chunk| chunk.source.clone())
    }

    /// The script that was run first.
    pub fn main_path(&self) -> PathBuf {
        self.chunks.borrow().first().map(|chunk| chunk.path.clone()).unwrap_or_default()
    }

    /// The name after each `local` in the scripts.
    pub fn local_names(&self) -> Vec<String> {
        let chunks = self.chunks.borrow();
        let declarations = chunks.iter().flat_map(|chunk| chunk.source.text.split("local ").skip(1));
        let name = |rest: &str| {
            rest.trim_start_matches("function ")
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .map(str::to_owned)
        };
        declarations.filter_map(name).collect()
    }

    /// The innermost line of a user's script on the stack. A library that is being loaded has none:
    /// faults in what it defines belong to the line that uses it.
    pub fn caller(&self, lua: &Lua) -> Origin {
        let chunks = self.chunks.borrow();
        let frame = |level| {
            lua.inspect_stack(level, |frame| {
                let source = frame.source();
                match chunks.iter().find(|chunk| source.short_src.as_deref() == Some(&chunk.label)) {
                    Some(chunk) => Some(Origin::new(chunk.source.clone(), frame.current_line().unwrap_or(1))),
                    None => (source.what == "main" && source.short_src.is_some_and(|name| is_library(&name)))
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
        let folder = chunk.and_then(|chunk| chunk.path.parent()).unwrap_or(Path::new(""));
        folder.join(name.replace(['\\', '/'], MAIN_SEPARATOR_STR))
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
