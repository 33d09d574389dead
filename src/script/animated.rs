//! The three forms of anything animatable: a constant, a list of keys, or a function of time.

use std::cell::Cell;
use std::sync::Arc;

use glam::Vec4;

use super::arg::{Arg, Fields, Read};
use super::data::Data;
use super::host;
use super::object::Object;
use crate::base::Result;
use crate::curve::{Curve, Ease, Handle, Interpolation, Key, Keys, Space, Track, Value, sample_function};

/// The length of a clip or shot that has functions and nothing else to go by.
pub(super) const FUNCTION_SECONDS: f64 = 1.0;

const INTERPOLATIONS: [(&str, Interpolation); 8] = [
    ("linear", Interpolation::Linear),
    ("step", Interpolation::Step),
    ("spline", Interpolation::Spline),
    ("hermite", Interpolation::Spline),
    ("bezier", Interpolation::Bezier),
    ("slerp", Interpolation::Linear),
    ("nlerp", Interpolation::Nlerp),
    ("squad", Interpolation::Spline),
];
pub(super) const LIST_OPTIONS: [&str; 3] = ["interpolate", "ease", "closed"];
const HANDLE_FIELDS: [&str; 6] = ["tangent", "in_tangent", "out_tangent", "handle", "in_handle", "out_handle"];

/// The timeline that values are read against.
///
/// Functions must be sampled over the final duration, which depends on the keys beside them. So a
/// table is read once to measure it, and again if it had functions.
pub(super) struct Clock {
    duration: Option<f64>,
    /// Whether its end runs into its start, so that springs must close.
    pub loops: bool,
    last_time: Cell<f64>,
    met_function: Cell<bool>,
}

impl Clock {
    pub fn measuring() -> Self {
        Self::lasting(None)
    }

    pub fn lasting(duration: Option<f64>) -> Self {
        Self { duration, loops: false, last_time: Cell::new(0.0), met_function: Cell::new(false) }
    }

    pub fn looping(self, loops: bool) -> Self {
        Self { loops, ..self }
    }

    /// The duration, or 0 while it is being measured; then the table will be read again.
    pub fn need_duration(&self) -> f64 {
        self.met_function.set(true);
        self.duration.unwrap_or(0.0)
    }

    /// Notes a time that the whole should last until.
    pub fn reach(&self, time: f64) {
        self.last_time.set(self.last_time.get().max(time));
    }

    pub fn last_time(&self) -> f64 {
        self.last_time.get()
    }

    /// Whether a function was met while the duration was unknown.
    pub fn must_read_again(&self) -> bool {
        self.duration.is_none() && self.met_function.get()
    }
}

pub(super) type Reader<'r> = &'r dyn Fn(&Arg) -> Result<Vec4>;

impl Arg<'_> {
    pub fn curve<T: Read + Value>(&self, clock: &Clock) -> Result<Curve<T>> {
        self.curve_with(clock, T::read)
    }

    pub fn curve_with<T: Value>(&self, clock: &Clock, read: impl Fn(&Arg) -> Result<T>) -> Result<Curve<T>> {
        Ok(Curve::new(self.track(clock, T::SPACE, &|arg| Ok(read(arg)?.pack()))?))
    }

    pub fn is_keys(&self) -> bool {
        self.table().is_ok_and(|table| matches!(table.items.first(), Some(Data::Table(_))))
    }

    pub fn track(&self, clock: &Clock, space: Space, read: Reader) -> Result<Track> {
        if let Data::Function(function) = self.data {
            let mut sample = |time: f64| {
                let result = Data::from_lua(&host::call(function, time)?)?;
                read(&self.standing_for(&result)).map_err(|error| error.within(format!("at time {}", time as f32)))
            };
            return self.blame(sample_function(&mut sample, clock.need_duration(), space));
        }
        if let Data::Object(Object::Spring(spring)) = self.data {
            return super::simulation::spring::follow(&Arg::root(&spring.0, spring.1.clone()), clock, space, read);
        }
        if !self.is_keys() {
            return Ok(Track::constant(read(self)?, space));
        }
        let mut keys = list_options(&self.options(&LIST_OPTIONS)?)?;
        for item in self.items()? {
            let ([time, value], options) =
                item.tuple("a key, { time, value }", &[&["ease"], &HANDLE_FIELDS[..]].concat())?;
            let ease = options.maybe("ease")?.unwrap_or_default();
            let [arrive, leave] = handles(&options, keys.interpolation, space, read)?;
            keys.keys.push(Key { time: time.to()?, value: read(&value)?, ease, arrive, leave });
        }
        let track = self.blame(keys.build(space))?;
        clock.reach(track.end());
        Ok(track)
    }
}

impl Fields<'_> {
    pub fn curve<T: Read + Value>(&self, name: &str, clock: &Clock) -> Result<Option<Curve<T>>> {
        self.with(name, |arg| arg.curve(clock))
    }

    pub fn curve_or<T: Read + Value>(&self, name: &str, clock: &Clock, default: T) -> Result<Curve<T>> {
        Ok(self.curve(name, clock)?.unwrap_or_else(|| Curve::constant(default)))
    }
}

/// An empty list of keys with the options that sit beside them.
pub(super) fn list_options(options: &Fields) -> Result<Keys> {
    let interpolation =
        options.with("interpolate", |arg| arg.choice("interpolation", &INTERPOLATIONS))?.unwrap_or_default();
    Ok(Keys { keys: Vec::new(), interpolation, ease: options.maybe("ease")?, closed: options.or("closed", false)? })
}

/// The handles before and after a key.
fn handles(options: &Fields, interpolation: Interpolation, space: Space, read: Reader) -> Result<[Handle; 2]> {
    if !matches!(interpolation, Interpolation::Spline | Interpolation::Bezier) {
        options.forbid(&HANDLE_FIELDS, "needs interpolate = \"hermite\" or \"bezier\" beside the keys")?;
    }
    // A change of rotation is degrees about the joint's own axes.
    let change = |arg: &Arg| {
        if space == Space::Rotation { Ok((arg.to::<glam::Vec3>()? * 1f32.to_radians()).pack()) } else { read(arg) }
    };
    let handle = |arg: &Arg, sign: f64| {
        if matches!(arg.data, Data::Text(_)) {
            return arg.choice("handle", &[("flat", Handle::Flat), ("auto", Handle::Auto)]);
        }
        let ([seconds, value], _) = arg.tuple("\"flat\", \"auto\" or { seconds, change }", &[])?;
        match seconds.to::<f64>()? * sign {
            reach if reach <= 0.0 => {
                Err(seconds.expected(if sign > 0.0 { "a time above 0" } else { "a time below 0" }))
            }
            reach => Ok(Handle::Free { seconds: reach, change: change(&value)? * sign as f32 }),
        }
    };
    let side = |prefix: &str, sign: f64| {
        let tangent = |name: &str| options.with(name, |arg| Ok(Handle::Tangent(change(arg)?)));
        let own = options
            .with(&format!("{prefix}_handle"), |arg| handle(arg, sign))?
            .or(tangent(&format!("{prefix}_tangent"))?);
        Ok(own.or(options.with("handle", |arg| handle(arg, 1.0))?).or(tangent("tangent")?).unwrap_or_default())
    };
    let sides: [Result<Handle>; 2] = [side("in", -1.0), side("out", 1.0)];
    let [arrive, leave] = sides;
    Ok([arrive?, leave?])
}

impl Read for Ease {
    fn read(arg: &Arg) -> Result<Self> {
        match arg.data {
            Data::Text(name) => arg.blame(Ease::named(name)),
            Data::Table(_) => arg.blame(Ease::bezier(arg.to()?)),
            Data::Function(_) => {
                Ok(Ease::Table(Arc::new(
                    arg.track(&Clock::lasting(Some(1.0)), Space::Linear, &|arg| Ok(arg.to::<f32>()?.pack()))?,
                )))
            }
            _ => Err(arg.expected("an ease: a name, four Bézier numbers, or a function")),
        }
    }
}
