//! What scripts can call. Each file reads its constructors' tables into plain data, and imports no other binding.

mod actor;
mod blending;
mod capture;
mod clip;
mod cloth;
mod drawing;
mod gait;
mod hair;
mod helpers;
mod import;
mod locate;
mod mesh;
mod param;
mod particles;
mod require;
mod reuse;
mod rig;
mod rigid;
mod scenery;
mod shape;
mod shot;
mod skeleton;
mod spring;
mod strict;
mod text;

use std::rc::Rc;

use mlua::{Lua, Value};

use super::runtime::{Host, register, seal};
use super::value::{Arg, ObjectRef};
use crate::base::Result;
use require::NativeModule;

/// Reads a constructor's table.
type Constructor = fn(&Host, &Arg) -> Result<ObjectRef>;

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
    ("rig", rig::rig),
    ("text", text::text),
    ("clip", clip::clip),
    ("emote", clip::emote),
    ("sequence", clip::sequence),
    ("retarget", capture::retarget),
    ("clean", capture::clean),
    ("fix", capture::fix),
    ("blend", blending::blend),
    ("states", blending::states),
    ("actor", actor::actor),
    ("prop", actor::prop),
    ("spring", spring::spring),
    ("particles", particles::particles),
    ("cloth", cloth::cloth),
    ("hair", hair::hair),
    ("fur", hair::fur),
    ("rigid", rigid::rigid),
    ("ground", scenery::ground),
    ("path", scenery::path),
    ("line", scenery::line),
    ("circle", scenery::circle),
    ("trail", scenery::trail),
];

const NATIVE_MODULES: &[NativeModule] = &[
    NativeModule { name: "limber.gait", open: gait::open },
    NativeModule { name: "limber.reuse", open: reuse::open },
    NativeModule { name: "limber.strict", open: strict::open },
];

/// Defines every global, and then makes reading any other an error.
pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let globals = lua.globals();
    for &(name, constructor) in CONSTRUCTORS {
        register(lua, host, &globals, name, constructor)?;
    }
    register(lua, host, &globals, "shot", |host, arg| shot::shot(host, arg).map(|()| Value::Nil))?;
    require::install(lua, host, NATIVE_MODULES)?;
    import::install(lua, host)?;
    param::install(lua, host)?;
    helpers::install(lua, host)?;
    locate::install(lua, host)?;
    seal(lua, host)
}
