//! Small functions for scripts: noise, eases, colours, vectors, and strictness for libraries.

use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{IntoLua, Lua, Table, Value};

use super::arg::{Arg, Read};
use super::data::Data;
use super::host::{Host, register};
use super::sandbox::make_strict;
use crate::base::origin::Step;
use crate::base::{Color, Result, noise};
use crate::curve::{Ease, Value as _};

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
        let (mut sum, mut total) = (0.0, 0.0);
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

fn read_value<T: Read>(value: &Value) -> Result<T> {
    Arg::root(&Data::from_lua(value)?, Default::default()).to()
}

pub(super) fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let globals = lua.globals();
    register(lua, host, &globals, "noise", Noise::read)?;
    let ease = |lua: &Lua, ease: Value| {
        let ease: Ease = read_value(&ease)?;
        lua.create_function(move |_, share: f64| Ok(ease.at(share)))
    };
    globals.set("ease", lua.create_function(ease)?)?;
    let mix = |_: &Lua, (from, to, share): (Value, Value, f32)| {
        Ok(Color::unpack(read_value::<Color>(&from)?.pack().lerp(read_value::<Color>(&to)?.pack(), share)).to_hex())
    };
    globals.set("mix", lua.create_function(mix)?)?;
    lua.load(include_str!("../../stdlib/geometry.lua"))
        .set_name("=limber/geometry.lua")
        .set_mode(ChunkMode::Text)
        .exec()
}

/// `limber.strict`, with which a library in Lua refuses misspelt names as the built-in constructors do.
pub(super) fn open_strict(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let host = host.clone();
    let fields = move |lua: &Lua, (name, options, valid): (String, Value, Vec<String>)| {
        let origin = host.caller(lua).then(Step::Field(name));
        let data = Data::from_lua(&options).map_err(|error| error.at(&origin))?;
        Arg::root(&data, origin).fields(&valid.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(options)
    };
    let table = |lua: &Lua, (kind, table): (String, Table)| make_strict(lua, &table, kind).map(|()| table);
    lua.create_table_from([("fields", lua.create_function(fields)?), ("table", lua.create_function(table)?)])
}
