//! The entries of an actor's `drive`.

use super::timebase::Timebase;
use crate::base::{Origin, Result};
use crate::curve::{Curve, Space, Value, sample_function};
use crate::scene::{DriverInput, DriverMap, DriverSpec, DriverTarget};
use crate::script::value::{Arg, Callback, Data, memory};

const FIELDS: [&str; 8] = ["by", "map", "twist", "space", "weight", "start", "stop", "fade"];

/// A driver's `map` as the script wrote it, kept until it is known what the driver reads.
pub struct MapFunction {
    function: Callback,
    origin: Origin,
}

pub fn read_driver(arg: &Arg, timebase: &Timebase) -> Result<(DriverSpec, Option<MapFunction>)> {
    let fields = arg.options(&FIELDS)?;
    let target = match (&arg.items()?[..], fields.list("twist")?) {
        ([name], twist) if twist.is_empty() => DriverTarget::Channel(name.reference()?),
        ([], twist) if !twist.is_empty() => {
            DriverTarget::Twist(twist.iter().map(Arg::reference).collect::<Result<_>>()?)
        }
        _ => return Err(arg.expected("{ \"joint.rz\", by = ... } or { twist = { joints }, by = joint }")),
    };
    let mut function = None;
    let map = match fields.get("map") {
        None => DriverMap::Identity,
        Some(map @ Arg { data: Data::Function(callback), .. }) => {
            function = Some(MapFunction { function: callback.clone(), origin: map.origin() });
            DriverMap::Unsampled
        }
        // These keys are not at times, so they do not lengthen the shot.
        Some(map) if map.is_keys() => DriverMap::Keys(map.curve(&Timebase::measuring())?),
        Some(map) => return Err(map.expected("a function of one number, or keys such as { { 0, 1 }, { 90, 0 } }")),
    };
    let span = fields.span()?;
    timebase.reach(span.stop.unwrap_or(span.start + span.fade[0]));
    let space = fields.with("space", |space| space.choice("space", &[("local", false), ("shot", true)]))?;
    let spec = DriverSpec {
        target,
        by: read_input(fields.need("by")?)?,
        map,
        in_shot_space: space.unwrap_or(false),
        weight: fields.curve_or("weight", timebase, 1.0)?,
        span,
        origin: arg.origin(),
    };
    Ok((spec, function))
}

fn read_input(by: &Arg) -> Result<DriverInput> {
    if by.text().is_ok() {
        return by.reference().map(DriverInput::Channel);
    }
    let form = || by.expected("a channel's name, { distance = { a, b } }, { speed = name } or { travel = name }");
    by.table().map_err(|_| form())?;
    by.fields(&["distance", "speed", "travel"])?;
    match &by.named()?[..] {
        [("distance", ends)] => {
            let ([from, to], _) = ends.tuple("the names of two things or joints", &[])?;
            Ok(DriverInput::Distance([from.reference()?, to.reference()?]))
        }
        [("speed", name)] => name.reference().map(DriverInput::Speed),
        [("travel", name)] => name.reference().map(DriverInput::Travel),
        _ => Err(form()),
    }
}

impl MapFunction {
    /// Its values from the least to the most that its driver reads.
    pub fn sample(&self, range @ [least, most]: [f32; 2]) -> Result<DriverMap> {
        let mut value = |at: f64| {
            let input = f64::from(least) + f64::from(most - least) * at / DriverMap::SAMPLED_SPAN;
            let result = self.function.call(input)?;
            let number = Arg::root(&result, self.origin.clone()).to::<f32>();
            number.map(Value::pack).map_err(|error| error.within(format!("for the value {}", input as f32)))
        };
        let track = sample_function(&mut value, DriverMap::SAMPLED_SPAN, Space::Linear);
        let track = track.map_err(|error| error.at(&self.origin))?;
        memory::charge_scope(track.bytes())?;
        Ok(DriverMap::Sampled(range, Curve::new(track)))
    }
}
