//! How clips are played: retimed, and in layers.

use std::sync::Arc;

use super::timebase::Timebase;
use super::tracks::sides;
use crate::base::Result;
use crate::motion::{Layer, LayerMode, Retime, Source};
use crate::script::value::{Arg, Data, Fields};

pub const RETIME_FIELDS: [&str; 8] = ["loop", "ping_pong", "reverse", "speed", "trim", "times", "step", "mirror"];

pub fn read_retime(source: Arc<dyn Source>, fields: &Fields) -> Result<Retime> {
    let trim = |trim: &Arg| trim.fields(&["start", "stop"])?.span().map(|span| (span.start, span.stop));
    Ok(Retime {
        mirror: fields.or("mirror", false)?,
        trim: fields.with("trim", trim)?,
        speed: fields.with("speed", |speed| speed.within(1e-3, 1e3))?.unwrap_or(1.0),
        reverse: fields.or("reverse", false)?,
        ping_pong: fields.or("ping_pong", false)?,
        times: fields.with("times", |times| times.within(0.01, 1e5))?,
        endless: fields.maybe("loop")?,
        step: fields.with("step", |step| step.within(1.0, 1e3))?,
        ..Retime::of(source, fields.table.origin())
    })
}

/// `{ clip, start = ... }`, or a clip by itself.
pub fn read_layer(arg: &Arg, timebase: &Timebase) -> Result<Layer> {
    let alone = Data::list(vec![arg.data.clone()]);
    let arg = if matches!(arg.data, Data::Object(_)) { arg.standing_for(&alone) } else { arg.clone() };
    let own = ["start", "stop", "fade", "weight", "mode", "mask"];
    let ([source], fields) = arg.tuple("a layer, { clip, start = ... }", &[&own[..], &RETIME_FIELDS].concat())?;
    let mask = |mask: &Arg| {
        let names = mask
            .one_or_more()?
            .into_iter()
            .map(|name| Ok(sides(name.text()?).into_iter().map(|side| (side.0, name.origin())).collect()));
        Ok(names.collect::<Result<Vec<Vec<_>>>>()?.concat())
    };
    let span = fields.span()?;
    Ok(Layer {
        source: read_retime(source.motion(timebase)?, &fields)?,
        start: span.start,
        stop: span.stop,
        fade: fields.fade()?,
        weight: fields.curve_or("weight", timebase, 1.0)?,
        mode: fields.with("mode", |mode| {
            mode.choice("mode", &[("additive", LayerMode::Additive), ("override", LayerMode::Override)])
        })?,
        mask: fields.with("mask", mask)?,
    })
}
