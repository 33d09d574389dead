//! What constructors return.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use mlua::{IntoLua, Lua, MetaMethod, UserData, UserDataMethods, Value};

use super::animated::Clock;
use super::arg::Arg;
use super::data::Data;
use super::sandbox::make_strict;
use super::shape::Piece;
use crate::base::{Result, limits, names};
use crate::motion::Source;
use crate::scene::{Figure, ShotSpec};

type MotionReader = dyn Fn(&Clock) -> Result<Arc<dyn Source>>;
type ThingReader = dyn Fn(&Clock, &mut Cast) -> Result<()>;

/// A shot being read.
pub(super) struct Cast {
    pub spec: ShotSpec,
    /// The ground's height function and the spacing of its samples, kept until the action's extent is known.
    pub height: Option<(mlua::Function, f32, crate::base::Origin)>,
}

#[derive(Clone)]
pub(super) enum Object {
    Figure(Arc<Figure>),
    /// A shape, a skin or a mesh, not yet on a skeleton.
    Piece(Rc<Piece>),
    /// Read again for each shot that plays it, since its functions may be of the shot's time.
    Motion {
        read: Rc<MotionReader>,
        duration: Option<f64>,
    },
    /// Something that goes in a shot, and is read against its clock.
    Thing(Rc<ThingReader>),
    /// A table, read when it is known what kind of value it stands for.
    Spring(Rc<(Data, crate::base::Origin)>),
    Path {
        points: Rc<[Vec3]>,
        closed: bool,
    },
}

impl Object {
    /// Motion that is the same in every shot.
    pub fn fixed_motion(source: impl Source + 'static, duration: Option<f64>) -> Self {
        Self::shared_motion(Arc::new(source), duration)
    }

    pub fn shared_motion(source: Arc<dyn Source>, duration: Option<f64>) -> Self {
        Self::Motion { read: Rc::new(move |_| Ok(source.clone())), duration }
    }

    /// Motion that each shot reads from a table. It is read once now, so that mistakes show at once.
    pub fn motion(arg: &Arg, read: impl Fn(&Arg, &Clock) -> Result<Arc<dyn Source>> + 'static) -> Result<Self> {
        read(arg, &Clock::measuring())?;
        let (data, origin) = (arg.data.clone(), arg.origin());
        Ok(Self::Motion { read: Rc::new(move |clock| read(&Arg::root(&data, origin.clone()), clock)), duration: None })
    }

    /// Like [`Self::motion`], for something that goes in a shot.
    pub fn thing(arg: &Arg, read: impl Fn(&Arg, &Clock, &mut Cast) -> Result<()> + 'static) -> Result<Self> {
        read(arg, &Clock::measuring(), &mut Cast { spec: ShotSpec::new(String::new(), arg.origin()), height: None })?;
        let (data, origin) = (arg.data.clone(), arg.origin());
        Ok(Self::Thing(Rc::new(move |clock, cast| read(&Arg::root(&data, origin.clone()), clock, cast))))
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Self::Figure(_) => "a figure",
            Self::Piece(_) => "a shape",
            Self::Motion { .. } => "a clip",
            Self::Thing(_) => "something for a shot",
            Self::Spring(_) => "a spring",
            Self::Path { .. } => "a path",
        }
    }

    fn field(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let valid: &[&str] = match (self, name) {
            (Self::Figure(figure), "clips") => return clips(lua, figure)?.into_lua(lua),
            (Self::Figure(figure), "joints") => {
                let bones = figure.rig.skeleton.joints().iter().filter(|joint| joint.is_bone);
                return bones.map(|joint| joint.name.as_str()).collect::<Vec<_>>().into_lua(lua);
            }
            (Self::Figure(figure), "parts") => {
                return figure.parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().into_lua(lua);
            }
            (Self::Figure(figure), "leg_length") => return figure.rig.leg_length.into_lua(lua),
            (Self::Figure(_), _) => &["clips", "joints", "parts", "leg_length"],
            (Self::Motion { duration: Some(duration), .. }, "duration") => return duration.into_lua(lua),
            (Self::Motion { duration: Some(_), .. }, _) => &["duration"],
            _ => &[],
        };
        Err(names::unknown(&format!("field of {}:", self.describe()), name, valid.iter().copied()).into())
    }
}

/// A figure's clips by number and by name.
fn clips(lua: &Lua, figure: &Figure) -> mlua::Result<mlua::Table> {
    let clip = |clip: &crate::motion::Recording| Object::fixed_motion(clip.clone(), Some(clip.duration));
    let named =
        lua.create_table_from(figure.clips.iter().rev().filter_map(|each| Some((each.name.clone()?, clip(each)))))?;
    make_strict(lua, &named, "clip".to_owned())?;
    let (numbered, count) = (lua.create_sequence_from(figure.clips.iter().map(clip))?, figure.clips.len());
    let by_name = named.clone();
    // `ipairs` reads one past the end.
    let missing = move |_: &Lua, (_, key): (Value, Value)| match key.as_integer() {
        Some(number) if number != count as i64 + 1 => {
            Err(crate::base::Error::new(format!("there is no clip {number}: the file has {count}, counted from 1"))
                .into())
        }
        _ => by_name.get::<Value>(key),
    };
    let pairs =
        move |lua: &Lua, _: Value| lua.globals().get::<mlua::Function>("pairs")?.call::<mlua::MultiValue>(&named);
    numbered.set_metatable(Some(lua.create_table_from([
        ("__index", lua.create_function(missing)?),
        ("__pairs", lua.create_function(pairs)?),
    ])?))?;
    Ok(numbered)
}

impl UserData for Object {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, object, name: Value| object.field(lua, &name.to_string()?));
        methods.add_meta_method(MetaMethod::ToString, |_, object, ()| Ok(object.describe()));
    }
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
    pub fn motion(&self, clock: &Clock) -> Result<Arc<dyn Source>> {
        if let Data::Object(Object::Motion { read, .. }) = self.data {
            self.blame(nested(|| read(clock)))
        } else {
            Err(self.expected("a clip, an emote or a gait"))
        }
    }

    pub fn figure(&self) -> Result<Arc<Figure>> {
        match self.data {
            Data::Object(Object::Figure(figure)) => Ok(figure.clone()),
            Data::Object(Object::Piece(_)) | Data::Table(_) => Ok(Arc::new(super::skeleton::rigid_figure(self)?)),
            _ => Err(self.expected("a figure: a skeleton, a humanoid, an import or a shape")),
        }
    }
}
