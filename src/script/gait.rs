//! `limber.gait`.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use mlua::{Lua, Table};

use super::animated::Clock;
use super::arg::{Arg, Fields};
use super::data::Data;
use super::host::{Host, register};
use super::object::Object;
use crate::base::Result;
use crate::motion::Source;
use crate::motion::gait::{Footstep, Gait, Jump, Kind, Manner, Route, Stride};

const MANNER_FIELDS: [&str; 5] = ["bounce", "lean", "sway", "arms", "step_height"];
const DEFAULT_SWING: f64 = 0.36;

pub(super) fn open(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let module = lua.create_table()?;
    register(lua, host, &module, "gait.walk", |_, arg| Object::motion(arg, |arg, clock| stride(arg, clock, 0.0)))?;
    register(lua, host, &module, "gait.run", |_, arg| Object::motion(arg, |arg, clock| stride(arg, clock, 1.0)))?;
    register(lua, host, &module, "gait.jump", |_, arg| Object::motion(arg, jump))?;
    register(lua, host, &module, "gait.steps", |_, arg| Object::motion(arg, steps))?;
    Ok(module)
}

fn gait(kind: Kind, fields: &Fields, clock: &Clock) -> Result<Arc<dyn Source>> {
    let dial = |name, default| fields.curve_or(name, clock, default);
    let manner = Manner {
        bounce: dial("bounce", 1.0)?,
        lean: dial("lean", 0.0)?,
        sway: dial("sway", 1.0)?,
        arms: dial("arms", 1.0)?,
        step_height: dial("step_height", 1.0)?,
    };
    Ok(Arc::new(Gait { kind, manner, origin: fields.table.origin() }))
}

fn stride(arg: &Arg, clock: &Clock, run: f32) -> Result<Arc<dyn Source>> {
    let fields = arg.fields(&[&["speed", "stride", "run", "duty", "phases", "path"], &MANNER_FIELDS[..]].concat())?;
    let route = |path: &Arg| match path.data {
        Data::Object(Object::Path { points, closed }) => path.blame(Route::through(points, *closed)),
        _ => Err(path.expected("path { point, point, ... }")),
    };
    let phase =
        |(leg, phase): &(&str, Arg)| Ok(((*leg).to_owned(), phase.within(0.0, 1.0)?.fract() as f32, phase.origin()));
    let stride = Stride {
        run: fields.curve_or("run", clock, run)?,
        speed: fields.curve("speed", clock)?,
        stride: fields.curve_or("stride", clock, 1.0)?,
        duty: fields.with("duty", |duty| duty.within(0.1, 0.95))?.map(|duty| duty as f32),
        phases: fields.entries("phases")?.iter().map(phase).collect::<Result<_>>()?,
        route: fields.with("path", route)?,
    };
    gait(Kind::Stride(stride), &fields, clock)
}

fn jump(arg: &Arg, clock: &Clock) -> Result<Arc<dyn Source>> {
    let fields = arg.fields(&["height", "distance", "crouch", "lean", "arms", "step_height"])?;
    let crouch = fields.with("crouch", |crouch| crouch.within(0.02, 0.5))?.unwrap_or(0.28) as f32;
    gait(
        Kind::Jump(Jump {
            height: fields.with("height", Arg::positive)?,
            distance: fields.or("distance", 0.0)?,
            crouch,
        }),
        &fields,
        clock,
    )
}

fn steps(arg: &Arg, clock: &Clock) -> Result<Arc<dyn Source>> {
    let fields = arg.options(&[&["swing"], &MANNER_FIELDS[..]].concat())?;
    let swing = |fields: &Fields| fields.with("swing", |swing| swing.within(0.05, 60.0));
    let step = |item: &Arg| {
        let ([time, leg, at], own) = item.tuple("a step, { time, leg, point }", &["turn", "swing"])?;
        let (heading, swing) =
            (own.or("turn", 0f32)?.to_radians(), swing(&own)?.or(swing(&fields)?).unwrap_or(DEFAULT_SWING));
        Ok(Footstep {
            time: time.seconds()?,
            leg: leg.to()?,
            at: at.to::<Vec3>()?.xz(),
            heading,
            swing,
            origin: item.origin(),
        })
    };
    gait(Kind::Footsteps(arg.items()?.iter().map(step).collect::<Result<_>>()?), &fields, clock)
}
