//! How clips are played: retimed, in sequence, and in layers.

use std::sync::Arc;

use super::animated::Clock;
use super::arg::{Arg, Fields};
use super::data::Data;
use super::host::Host;
use super::object::Object;
use super::tracks::sides;
use crate::base::Result;
use crate::motion::{Layer, Mode, Retime, Sequence, Source};

pub(super) const RETIME_FIELDS: [&str; 8] =
    ["loop", "ping_pong", "reverse", "speed", "trim", "times", "step", "mirror"];

pub(super) fn read_retime(source: Arc<dyn Source>, fields: &Fields) -> Result<Retime> {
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

pub(super) fn sequence(_: &Host, arg: &Arg) -> Result<Object> {
    Object::motion(arg, |arg, clock| {
        let fields = arg.options(&[&["fade"], &RETIME_FIELDS[..]].concat())?;
        let parts = arg.items()?.iter().map(|part| part.motion(clock)).collect::<Result<_>>()?;
        let sequence = Sequence { parts, fade: fields.with("fade", Arg::seconds)?.unwrap_or(0.0) };
        Ok(Arc::new(read_retime(Arc::new(sequence), &fields)?))
    })
}

/// `{ clip, start = ... }`, or a clip by itself.
pub(super) fn read_layer(arg: &Arg, clock: &Clock) -> Result<Layer> {
    let alone = Data::Table(super::data::Table { items: vec![arg.data.clone()], fields: Vec::new() }.into());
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
        source: read_retime(source.motion(clock)?, &fields)?,
        start: span.start,
        stop: span.stop,
        fade: fields.fade()?,
        weight: fields.curve_or("weight", clock, 1.0)?,
        mode: fields
            .with("mode", |mode| mode.choice("mode", &[("additive", Mode::Additive), ("override", Mode::Override)]))?,
        mask: fields.with("mask", mask)?,
    })
}
