//! `limber.gait`.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use mlua::{Lua, Table};

use crate::base::Result;
use crate::motion::Source;
use crate::motion::gait::{Footstep, Gait, GaitKind, Jump, Manner, Route, Stride};
use crate::script::readers::{PathObject, Timebase, motion_from_table};
use crate::script::runtime::{Host, register};
use crate::script::value::{Arg, Fields};

const MANNER_FIELDS: [&str; 5] = ["bounce", "lean", "sway", "arms", "step_height"];
const DEFAULT_SWING: f64 = 0.36;

pub fn open(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let module = lua.create_table()?;
    register(lua, host, &module, "gait.walk", |_, arg| {
        motion_from_table(arg, |arg, timebase| stride(arg, timebase, 0.0))
    })?;
    register(lua, host, &module, "gait.run", |_, arg| {
        motion_from_table(arg, |arg, timebase| stride(arg, timebase, 1.0))
    })?;
    register(lua, host, &module, "gait.jump", |_, arg| motion_from_table(arg, jump))?;
    register(lua, host, &module, "gait.steps", |_, arg| motion_from_table(arg, steps))?;
    Ok(module)
}

fn gait(kind: GaitKind, fields: &Fields, timebase: &Timebase) -> Result<Arc<dyn Source>> {
    let dial = |name, default| fields.curve_or(name, timebase, default);
    let manner = Manner {
        bounce: dial("bounce", 1.0)?,
        lean: dial("lean", 0.0)?,
        sway: dial("sway", 1.0)?,
        arms: dial("arms", 1.0)?,
        step_height: dial("step_height", 1.0)?,
    };
    Ok(Arc::new(Gait { kind, manner, origin: fields.table.origin() }))
}

fn stride(arg: &Arg, timebase: &Timebase, run: f32) -> Result<Arc<dyn Source>> {
    let fields = arg.fields(&[&["speed", "stride", "run", "duty", "phases", "path"], &MANNER_FIELDS[..]].concat())?;
    let route = |path: &Arg| match path.object() {
        Some(PathObject { points, closed }) => path.blame(Route::through(points, *closed)),
        _ => Err(path.expected("path { point, point, ... }")),
    };
    let phase =
        |(leg, phase): &(&str, Arg)| Ok(((*leg).to_owned(), phase.within(0.0, 1.0)?.fract() as f32, phase.origin()));
    let stride = Stride {
        run: fields.curve_or("run", timebase, run)?,
        speed: fields.curve("speed", timebase)?,
        stride: fields.curve_or("stride", timebase, 1.0)?,
        duty: fields.with("duty", |duty| duty.within(0.1, 0.95))?.map(|duty| duty as f32),
        phases: fields.entries("phases")?.iter().map(phase).collect::<Result<_>>()?,
        route: fields.with("path", route)?,
    };
    gait(GaitKind::Stride(stride), &fields, timebase)
}

fn jump(arg: &Arg, timebase: &Timebase) -> Result<Arc<dyn Source>> {
    let fields = arg.fields(&["height", "distance", "crouch", "lean", "arms", "step_height"])?;
    let crouch = fields.with("crouch", |crouch| crouch.within(0.02, 0.5))?.unwrap_or(0.28) as f32;
    gait(
        GaitKind::Jump(Jump {
            height: fields.with("height", Arg::positive)?,
            distance: fields.or("distance", 0.0)?,
            crouch,
        }),
        &fields,
        timebase,
    )
}

fn steps(arg: &Arg, timebase: &Timebase) -> Result<Arc<dyn Source>> {
    let fields = arg.options(&[&["swing"], &MANNER_FIELDS[..]].concat())?;
    let swing = |fields: &Fields| fields.with("swing", |swing| swing.within(0.05, 60.0));
    let step = |item: &Arg| {
        let ([time, leg, at], own) = item.tuple("a step, { time, leg, point }", &["turn", "swing"])?;
        let heading = own.or("turn", 0f32)?.to_radians();
        let swing = swing(&own)?.or(swing(&fields)?).unwrap_or(DEFAULT_SWING);
        Ok(Footstep {
            time: time.seconds()?,
            leg: leg.to()?,
            at: at.to::<Vec3>()?.xz(),
            heading,
            swing,
            origin: item.origin(),
        })
    };
    gait(GaitKind::Footsteps(arg.items()?.iter().map(step).collect::<Result<_>>()?), &fields, timebase)
}
