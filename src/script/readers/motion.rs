//! A clip, an emote or a gait, as a script holds it.

use std::cell::Cell;
use std::sync::Arc;

use mlua::{IntoLua, Lua, Value};

use super::timebase::Timebase;
use crate::base::{Origin, Result, limits};
use crate::motion::Source;
use crate::script::value::{Arg, Callback, Object, ObjectRef};

type MotionReader = dyn Fn(&Timebase) -> Result<Arc<dyn Source>>;

/// It is read again for each shot that plays it, since its functions may be of the shot's time.
pub struct MotionObject {
    read: Box<MotionReader>,
    pub duration: Option<f64>,
    pub stage: Option<StageFunction>,
}

/// A clip's `stage`.
#[derive(Clone)]
pub struct StageFunction {
    pub function: Callback,
    pub duration: f64,
    pub poster: f64,
    pub loops: bool,
    /// Whether the clip has no keys of its own.
    pub is_all: bool,
    pub origin: Origin,
}

impl Object for MotionObject {
    fn describe(&self) -> &'static str {
        "a clip"
    }

    fn field_names(&self) -> &'static [&'static str] {
        if self.duration.is_some() { &["duration"] } else { &[] }
    }

    fn field(&self, lua: &Lua, _: &str) -> mlua::Result<Value> {
        self.duration.into_lua(lua)
    }
}

/// Motion that is the same in every shot.
pub fn fixed_motion(source: Arc<dyn Source>, duration: Option<f64>) -> ObjectRef {
    ObjectRef::new(MotionObject { read: Box::new(move |_| Ok(source.clone())), duration, stage: None })
}

/// The same, for a clip with a stage.
pub fn staged_motion(source: Arc<dyn Source>, stage: StageFunction) -> ObjectRef {
    let duration = Some(stage.duration);
    ObjectRef::new(MotionObject { read: Box::new(move |_| Ok(source.clone())), duration, stage: Some(stage) })
}

/// Motion that each shot reads from a table. It is read once now, so that mistakes show at once.
pub fn motion_from_table(
    arg: &Arg,
    read: impl Fn(&Arg, &Timebase) -> Result<Arc<dyn Source>> + 'static,
) -> Result<ObjectRef> {
    read(arg, &Timebase::measuring())?;
    let data = arg.data.clone();
    let origin = arg.origin();
    let read = Box::new(move |timebase: &Timebase| read(&Arg::root(&data, origin.clone()), timebase));
    Ok(ObjectRef::new(MotionObject { read, duration: None, stage: None }))
}

/// Reads one clip within the limits, counting it and those inside it toward the outermost.
fn nested<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local! {
        static DEPTH: Cell<usize> = const { Cell::new(0) };
        static PARTS: Cell<usize> = const { Cell::new(0) };
    }
    let depth = DEPTH.get();
    PARTS.set(if depth == 0 { 1 } else { PARTS.get() + 1 });
    limits::check(depth + 1, limits::CLIP_DEPTH, "levels of clips within clips")?;
    limits::check(PARTS.get(), limits::CLIP_PARTS, "clips within one clip")?;
    DEPTH.set(depth + 1);
    let clip = read();
    DEPTH.set(depth);
    clip
}

impl Arg<'_> {
    pub fn motion(&self, timebase: &Timebase) -> Result<Arc<dyn Source>> {
        let motion: &MotionObject = self.object().ok_or_else(|| self.expected("a clip, an emote or a gait"))?;
        if motion.stage.as_ref().is_some_and(|stage| stage.is_all) {
            return Err(self.error("this clip is all stage, as a meme is, so it can only be an actor's play"));
        }
        self.blame(nested(|| (motion.read)(timebase)))
    }
}
