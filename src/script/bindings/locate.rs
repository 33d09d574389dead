//! `locate`.

use std::rc::Rc;

use mlua::{Function, IntoLua, Lua, Value};

use crate::base::{Result, limits};
use crate::scene::{ActorId, ActorSpec, Place, ShotSpec, World};
use crate::script::readers::{FUNCTION_SECONDS, Timebase};
use crate::script::runtime::{Host, register};
use crate::script::value::Arg;

/// A joint or a socket of a figure that plays a clip at the origin.
struct Located {
    world: World,
    place: Place,
    time: Option<f64>,
    /// The library's `vec3`, whatever a script does with that name.
    vec3: Function,
}

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let vec3: Function = lua.globals().get("vec3")?;
    register(lua, host, &lua.globals(), "locate", move |host, arg| locate(host, arg, vec3.clone()))
}

fn locate(host: &Host, arg: &Arg, vec3: Function) -> Result<Located> {
    let form = "one joint, as in locate { \"wrist_R\", figure = hero, play = wave, time = 0.5 }";
    let ([name], fields) = arg.tuple(form, &["figure", "play", "time"])?;
    let figure = fields.need("figure")?.figure()?;
    let socket = name.blame(figure.rig.place(name.text()?))?;
    let time = fields.with("time", Arg::seconds)?;
    let play = |timebase: &Timebase| {
        let mut actor =
            ActorSpec { springs: Vec::new(), ..ActorSpec::new(String::new(), figure.clone(), arg.origin()) };
        actor.motion.bottom = fields.with("play", |play| play.motion(timebase))?;
        host.meter.unmetered(|| World::new(ShotSpec::of(String::new(), actor).scene))
    };
    let measuring = Timebase::measuring();
    let mut world = play(&measuring)?;
    if measuring.must_read_again() {
        let own = if world.duration > 0.0 { world.duration } else { FUNCTION_SECONDS };
        world = play(&Timebase::lasting(Some(own.max(time.unwrap_or(0.0)))))?;
    }
    Ok(Located { world, place: Place { actor: ActorId::FIRST, socket: Some(socket) }, time, vec3 })
}

impl Located {
    fn at(&self, time: f64) -> mlua::Result<Value> {
        let state = self.world.state(if time > 0.0 { time.min(limits::SECONDS) } else { 0.0 });
        let point = self.place.position(&self.world.actors, &state);
        self.vec3.call((point.x, point.y, point.z))
    }
}

impl IntoLua for Located {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self.time {
            Some(time) => self.at(time),
            None => lua.create_function(move |_, time: f64| self.at(time)).map(Value::Function),
        }
    }
}
