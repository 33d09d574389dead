//! Small functions for scripts: noise, eases, colors and vectors.

use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{IntoLua, Lua, Value};

use crate::base::{Color, Result, noise};
use crate::curve::{Ease, Value as _};
use crate::script::runtime::{Host, register};
use crate::script::value::{Arg, Read};

struct Noise {
    seed: u64,
    frequency: f64,
    amplitude: f64,
    octaves: u32,
    /// Seconds after which it repeats.
    period: Option<f64>,
}

impl Noise {
    fn read(_: &Host, arg: &Arg) -> Result<Self> {
        let fields = arg.fields(&["seed", "frequency", "amplitude", "octaves", "period"])?;
        Ok(Self {
            seed: fields.or("seed", 0.0f64)?.to_bits(),
            frequency: fields.with("frequency", Arg::positive)?.map_or(1.0, f64::from),
            amplitude: fields.or("amplitude", 1.0)?,
            octaves: fields.with("octaves", |octaves| octaves.within(1.0, 12.0))?.map_or(1, |octaves| octaves as u32),
            period: fields.with("period", |period| period.within(1e-3, 1e6))?,
        })
    }

    fn at(&self, x: f64, y: f64) -> f64 {
        let mut sum = 0.0;
        let mut total = 0.0;
        for octave in 0..self.octaves {
            let scale = f64::from(1 << octave);
            let cells = self.period.map(|period| (period * self.frequency).round().max(1.0) * scale);
            let frequency = cells.zip(self.period).map_or(self.frequency * scale, |(cells, period)| cells / period);
            sum += noise::smooth(
                self.seed ^ u64::from(octave),
                [x * frequency, y * frequency],
                cells.map(|cells| cells as i64),
            ) / scale;
            total += 1.0 / scale;
        }
        self.amplitude * sum / total
    }
}

impl IntoLua for Noise {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        lua.create_function(move |_, (x, y): (f64, Option<f64>)| Ok(self.at(x, y.unwrap_or(0.0)))).map(Value::Function)
    }
}

fn read_value<T: Read>(host: &Host, value: &Value) -> Result<T> {
    Arg::root(&host.data(value)?, Default::default()).to()
}

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let globals = lua.globals();
    register(lua, host, &globals, "noise", Noise::read)?;
    let for_ease = host.clone();
    let ease = move |lua: &Lua, ease: Value| {
        let ease: Ease = read_value(&for_ease, &ease)?;
        lua.create_function(move |_, share: f64| Ok(ease.at(share)))
    };
    globals.set("ease", lua.create_function(ease)?)?;
    let host = host.clone();
    let mix = move |_: &Lua, (from, to, share): (Value, Value, f32)| {
        let from: Color = read_value(&host, &from)?;
        let to: Color = read_value(&host, &to)?;
        Ok(Color::unpack(from.pack().lerp(to.pack(), share)).to_hex())
    };
    globals.set("mix", lua.create_function(mix)?)?;
    lua.load(include_str!("../../../stdlib/geometry.lua"))
        .set_name("=limber/geometry.lua")
        .set_mode(ChunkMode::Text)
        .exec()
}
