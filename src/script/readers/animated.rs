//! The three forms of anything animatable: a constant, a list of keys, or a function of time.

use std::sync::Arc;

use glam::Vec4;

use super::timebase::Timebase;
use super::value_spring::SpringObject;
use crate::base::Result;
use crate::curve::{Curve, Ease, Interpolation, Key, KeyHandle, Keys, Space, Track, Value, sample_function};
use crate::script::value::{Arg, Data, Fields, Read, memory};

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
pub const LIST_OPTIONS: [&str; 3] = ["interpolate", "ease", "closed"];
const HANDLE_FIELDS: [&str; 6] = ["tangent", "in_tangent", "out_tangent", "handle", "in_handle", "out_handle"];

pub type ValueReader<'r> = &'r dyn Fn(&Arg) -> Result<Vec4>;

impl Arg<'_> {
    pub fn curve<T: Read + Value>(&self, timebase: &Timebase) -> Result<Curve<T>> {
        self.curve_with(timebase, T::read)
    }

    pub fn curve_with<T: Value>(&self, timebase: &Timebase, read: impl Fn(&Arg) -> Result<T>) -> Result<Curve<T>> {
        Ok(Curve::new(self.track(timebase, T::SPACE, &|arg| Ok(read(arg)?.pack()))?).repeating(timebase.period))
    }

    pub fn is_keys(&self) -> bool {
        self.table().is_ok_and(|table| matches!(table.items.first(), Some(Data::Table(_))))
    }

    /// Keys of things that have nothing between them. `form` says how one is written.
    pub fn steps<T>(&self, form: &str, read: impl Fn(&Arg) -> Result<T>) -> Result<Vec<(f64, T)>> {
        let mut keys: Vec<(f64, T)> = Vec::new();
        for key in self.list()? {
            let ([time, value], _) = key.tuple(form, &[])?;
            let seconds = time.seconds()?;
            if keys.last().is_some_and(|last| last.0 >= seconds) {
                return Err(time.expected("a time after that of the key before"));
            }
            keys.push((seconds, read(&value)?));
        }
        Ok(keys)
    }

    pub fn track(&self, timebase: &Timebase, space: Space, read: ValueReader) -> Result<Track> {
        let track = self.read_track(timebase, space, read)?;
        self.blame(memory::charge_scope(track.bytes()))?;
        Ok(track)
    }

    fn read_track(&self, timebase: &Timebase, space: Space, read: ValueReader) -> Result<Track> {
        if let Data::Function(function) = self.data {
            let mut sample = |time: f64| {
                let result = function.call(time)?;
                read(&self.standing_for(&result)).map_err(|error| error.within(format!("at time {}", time as f32)))
            };
            return self.blame(sample_function(&mut sample, timebase.need_duration(), space));
        }
        if let Some(spring) = self.object::<SpringObject>() {
            return spring.follow(timebase, space, read, |goal| goal.track(timebase, space, read));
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
        timebase.reach(track.end());
        Ok(track)
    }
}

impl Fields<'_> {
    pub fn curve<T: Read + Value>(&self, name: &str, timebase: &Timebase) -> Result<Option<Curve<T>>> {
        self.with(name, |arg| arg.curve(timebase))
    }

    pub fn curve_or<T: Read + Value>(&self, name: &str, timebase: &Timebase, default: T) -> Result<Curve<T>> {
        Ok(self.curve(name, timebase)?.unwrap_or_else(|| Curve::constant(default)))
    }
}

/// An empty list of keys with the options that sit beside them.
pub fn list_options(options: &Fields) -> Result<Keys> {
    let interpolation =
        options.with("interpolate", |arg| arg.choice("interpolation", &INTERPOLATIONS))?.unwrap_or_default();
    Ok(Keys { keys: Vec::new(), interpolation, ease: options.maybe("ease")?, closed: options.or("closed", false)? })
}

/// The handles before and after a key.
fn handles(options: &Fields, interpolation: Interpolation, space: Space, read: ValueReader) -> Result<[KeyHandle; 2]> {
    if !matches!(interpolation, Interpolation::Spline | Interpolation::Bezier) {
        options.forbid(&HANDLE_FIELDS, "needs interpolate = \"hermite\" or \"bezier\" beside the keys")?;
    }
    // A change of rotation is degrees about the joint's own axes.
    let change = |arg: &Arg| {
        if space == Space::Rotation { Ok((arg.to::<glam::Vec3>()? * 1f32.to_radians()).pack()) } else { read(arg) }
    };
    let handle = |arg: &Arg, sign: f64| {
        if matches!(arg.data, Data::Text(_)) {
            return arg.choice("handle", &[("flat", KeyHandle::Flat), ("auto", KeyHandle::Auto)]);
        }
        let ([seconds, value], _) = arg.tuple("\"flat\", \"auto\" or { seconds, change }", &[])?;
        match seconds.to::<f64>()? * sign {
            reach if reach <= 0.0 => {
                Err(seconds.expected(if sign > 0.0 { "a time above 0" } else { "a time below 0" }))
            }
            reach => Ok(KeyHandle::Free { seconds: reach, change: change(&value)? * sign as f32 }),
        }
    };
    let side = |prefix: &str, sign: f64| {
        let tangent = |name: &str| options.with(name, |arg| Ok(KeyHandle::Tangent(change(arg)?)));
        let own = options
            .with(&format!("{prefix}_handle"), |arg| handle(arg, sign))?
            .or(tangent(&format!("{prefix}_tangent"))?);
        Ok(own.or(options.with("handle", |arg| handle(arg, 1.0))?).or(tangent("tangent")?).unwrap_or_default())
    };
    Ok([side("in", -1.0)?, side("out", 1.0)?])
}

impl Read for Ease {
    fn read(arg: &Arg) -> Result<Self> {
        match arg.data {
            Data::Text(name) => arg.blame(Ease::named(name)),
            Data::Table(_) => arg.blame(Ease::bezier(arg.to()?)),
            Data::Function(_) => {
                Ok(Ease::Table(Arc::new(
                    arg.track(&Timebase::lasting(Some(1.0)), Space::Linear, &|arg| Ok(arg.to::<f32>()?.pack()))?,
                )))
            }
            _ => Err(arg.expected("an ease: a name, four Bézier numbers, or a function")),
        }
    }
}
