//! An entry of a drawing's `layers`.

use glam::Vec2;

use super::timebase::Timebase;
use crate::base::{Reference, Result, limits};
use crate::curve::Curve;
use crate::figure::{Attachment, LayerSettings, LayerSpec, Warp, WarpPin};
use crate::frame::BLEND_MODES;
use crate::script::value::{Arg, Data, Fields};

const FIELDS: [&str; 13] = [
    "joint", "bend", "stretch", "order", "tint", "visible", "swap", "clip", "depth", "blend", "opacity", "at", "morphs",
];

pub fn read_art_layer(name: &str, arg: &Arg) -> Result<LayerSpec> {
    let fields = arg.fields(&FIELDS)?;
    let settings = LayerSettings {
        attachment: read_attachment(&fields)?,
        stretch: fields.maybe("stretch")?,
        order: fields.with("order", read_order)?,
        tint: fields.maybe("tint")?,
        // Naming a layer shows it.
        visible: Some(fields.or("visible", true)?),
        opacity: fields.with("opacity", |opacity| Ok(opacity.within(0.0, 1.0)? as f32))?,
        blend: fields.with("blend", |blend| blend.choice("blend mode", &BLEND_MODES))?,
        depth: fields.maybe("depth")?,
        dome: None,
        warps: fields.entries("morphs")?.iter().map(|(dial, pins)| read_warp(dial, pins)).collect::<Result<_>>()?,
    };
    let swap = |(dial, other): &(&str, Arg)| {
        let substitute = if matches!(other.data, Data::Bool(false)) { None } else { Some(other.reference()?) };
        Ok(((*dial).to_owned(), substitute))
    };
    Ok(LayerSpec {
        layer: Reference { name: name.to_owned(), origin: arg.origin() },
        settings,
        clip: fields.with("clip", Arg::reference)?,
        swaps: fields.entries("swap")?.iter().map(swap).collect::<Result<_>>()?,
        at: fields.maybe("at")?,
    })
}

fn read_attachment(fields: &Fields) -> Result<Option<Attachment>> {
    let Some(bend) = fields.get("bend") else {
        return fields.with("joint", |joint| joint.reference().map(Attachment::Joint));
    };
    fields.forbid(&["joint", "stretch"], "cannot go with bend")?;
    let chain: Vec<Reference> = bend.list()?.iter().map(Arg::reference).collect::<Result<_>>()?;
    if chain.len() < 2 { Err(bend.expected("two or more joints")) } else { Ok(Some(Attachment::Bend(chain))) }
}

fn read_order(arg: &Arg) -> Result<Curve<f32>> {
    let timebase = Timebase::measuring();
    let order = arg.curve(&timebase)?;
    if timebase.must_read_again() {
        return Err(
            arg.error("a drawing's own order cannot be a function of time or a spring; put it in the actor's parts")
        );
    }
    Ok(order)
}

fn read_warp(dial: &str, arg: &Arg) -> Result<Warp> {
    let fields = arg.options(&["radius"])?;
    let pin = |pin: &Arg| {
        let ([x, y], fields) = pin.tuple("a pin, { x, y, to = { x, y } }", &["to"])?;
        let from = Vec2::new(x.to()?, y.to()?);
        Ok(WarpPin { from, to: fields.or("to", from)? })
    };
    let pins: Vec<WarpPin> = arg.items()?.iter().map(pin).collect::<Result<_>>()?;
    if pins.is_empty() {
        return Err(arg.expected("a list of pins, { x, y, to = { x, y } }"));
    }
    arg.blame(limits::check(pins.len(), limits::WARP_PINS, "pins"))?;
    if (1..pins.len()).any(|later| pins[..later].iter().any(|pin| pin.from == pins[later].from)) {
        return Err(arg.error("two pins are at one point"));
    }
    Ok(Warp { dial: dial.to_owned(), pins, radius: fields.with("radius", Arg::positive)? })
}
