//! Reading a constructor's table, with every value knowing its way from the call for the sake of errors.

use std::rc::Rc;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::data::{Data, Table};
use crate::base::origin::Step;
use crate::base::{Color, Error, Origin, Result, limits, math, names};
use crate::motion::Span;

enum Trail<'a> {
    Root(Origin),
    Field(Rc<Trail<'a>>, &'a str),
    Item(Rc<Trail<'a>>, usize),
}

impl Trail<'_> {
    fn origin(&self) -> Origin {
        match self {
            Self::Root(origin) => origin.clone(),
            Self::Field(parent, name) => parent.origin().then(Step::Field((*name).to_owned())),
            Self::Item(parent, index) => parent.origin().then(Step::Item(*index)),
        }
    }
}

#[derive(Clone)]
pub(super) struct Arg<'a> {
    pub data: &'a Data,
    trail: Rc<Trail<'a>>,
}

/// A type that a script can write as a constant.
pub(super) trait Read: Sized {
    fn read(arg: &Arg) -> Result<Self>;
}

impl<'a> Arg<'a> {
    pub fn root(data: &'a Data, origin: Origin) -> Self {
        Self { data, trail: Rc::new(Trail::Root(origin)) }
    }

    /// Other data, such as a function's result, to be blamed on this place.
    pub fn standing_for<'b>(&self, data: &'b Data) -> Arg<'b>
    where
        'a: 'b,
    {
        Arg { data, trail: self.trail.clone() }
    }

    pub fn origin(&self) -> Origin {
        self.trail.origin()
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.origin())
    }

    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what}, not {}", self.data.describe()))
    }

    /// Blames this value for an error that has no place yet.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(&self.origin()))
    }

    pub fn to<T: Read>(&self) -> Result<T> {
        T::read(self)
    }

    pub fn table(&self) -> Result<&'a Table> {
        if let Data::Table(table) = self.data { Ok(table) } else { Err(self.expected("a table")) }
    }

    pub fn text(&self) -> Result<&'a str> {
        if let Data::Text(text) = self.data { Ok(text) } else { Err(self.expected("text")) }
    }

    pub fn choice<T: Clone>(&self, kind: &str, choices: &[(&str, T)]) -> Result<T> {
        self.blame(names::choose(kind, self.text()?, choices))
    }

    pub fn within(&self, least: f64, most: f64) -> Result<f64> {
        Some(self.to()?)
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.expected(&format!("a number from {least} to {most}")))
    }

    pub fn positive(&self) -> Result<f32> {
        Some(self.to()?).filter(|&number| number > 1e-9).ok_or_else(|| self.expected("a number above 0"))
    }

    pub fn seconds(&self) -> Result<f64> {
        self.within(0.0, limits::SECONDS)
    }

    pub fn direction(&self) -> Result<Vec3> {
        self.to::<Vec3>()?.try_normalize().ok_or_else(|| self.error("a direction cannot be { 0, 0, 0 }"))
    }

    /// The list part of a table, whatever its named fields.
    pub fn items(&self) -> Result<Vec<Self>> {
        let item = |(index, data)| {
            let item = Self { data, trail: Rc::new(Trail::Item(self.trail.clone(), index)) };
            if matches!(data, Data::Nil) { Err(item.error("the list has a hole: this entry is nil")) } else { Ok(item) }
        };
        self.table()?.items.iter().enumerate().map(item).collect()
    }

    /// A table that is only a list.
    pub fn list(&self) -> Result<Vec<Self>> {
        match self.table()?.fields.first() {
            Some((name, _)) => {
                Err(self.error(format!("expected a list, but found the field '{name}'; is a pair of braces missing?")))
            }
            None => self.items(),
        }
    }

    /// A list, or one value that is not a table standing for a list of one.
    pub fn one_or_more(&self) -> Result<Vec<Self>> {
        if matches!(self.data, Data::Table(_)) { self.list() } else { Ok(vec![self.clone()]) }
    }

    /// The named part of a table, whatever its list.
    pub fn named(&self) -> Result<Vec<(&'a str, Self)>> {
        let field = |(name, data): &'a (String, Data)| {
            (name.as_str(), Self { data, trail: Rc::new(Trail::Field(self.trail.clone(), name)) })
        };
        Ok(self.table()?.fields.iter().map(field).collect())
    }

    /// A table whose names are the script's to choose.
    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        match self.items()?.first() {
            Some(item) => Err(item.expected("name = value")),
            None => self.named(),
        }
    }

    /// A table of known fields, with no list.
    pub fn fields(&self, valid: &[&str]) -> Result<Fields<'a>> {
        self.entries()?;
        self.options(valid)
    }

    /// A table of known fields, beside a list.
    pub fn options(&self, valid: &[&str]) -> Result<Fields<'a>> {
        let named = self.named()?;
        match named.iter().find(|(name, _)| !valid.contains(name)) {
            Some((name, field)) => field.blame(Err(names::unknown("field", name, valid.iter().copied()))),
            None => Ok(Fields { table: self.clone(), named }),
        }
    }

    /// A table of exactly `N` items and some known fields. `form` shows how it is written.
    pub fn tuple<const N: usize>(&self, form: &str, valid: &[&str]) -> Result<([Self; N], Fields<'a>)> {
        let items = if matches!(self.data, Data::Table(_)) { self.items()? } else { Vec::new() };
        let fields = self.table().map_err(|_| self.expected(form)).and_then(|_| self.options(valid))?;
        Ok((items.try_into().map_err(|_| self.expected(form))?, fields))
    }

    fn numbers<const N: usize>(&self, form: &str) -> Result<[f64; N]> {
        let (items, _) = self.tuple::<N>(form, &[]).map_err(|error| {
            if self.table().is_ok_and(|table| table.fields.is_empty()) { error } else { self.expected(form) }
        })?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(&items) {
            *number = item.to()?;
        }
        Ok(numbers)
    }
}

pub(super) struct Fields<'a> {
    pub table: Arg<'a>,
    named: Vec<(&'a str, Arg<'a>)>,
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&Arg<'a>> {
        self.named.iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    pub fn need(&self, name: &str) -> Result<&Arg<'a>> {
        self.get(name).ok_or_else(|| self.table.error(format!("the field '{name}' is missing")))
    }

    /// A field read in some way, if it is there.
    pub fn with<T>(&self, name: &str, read: impl FnOnce(&Arg<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    pub fn maybe<T: Read>(&self, name: &str) -> Result<Option<T>> {
        self.with(name, Arg::to)
    }

    pub fn or<T: Read>(&self, name: &str, default: T) -> Result<T> {
        Ok(self.maybe(name)?.unwrap_or(default))
    }

    /// The items of a list field; none if it is left out.
    pub fn list(&self, name: &str) -> Result<Vec<Arg<'a>>> {
        Ok(self.with(name, Arg::one_or_more)?.unwrap_or_default())
    }

    pub fn entries(&self, name: &str) -> Result<Vec<(&'a str, Arg<'a>)>> {
        Ok(self.with(name, Arg::entries)?.unwrap_or_default())
    }

    /// An error if any of some fields is given. `why` follows the field's name.
    pub fn forbid(&self, names: &[&str], why: &str) -> Result<()> {
        names.iter().find_map(|name| Some(self.get(name)?.error(format!("'{name}' {why}")))).map_or(Ok(()), Err)
    }

    /// One number, or in and out.
    pub fn fade(&self) -> Result<Option<[f64; 2]>> {
        self.with("fade", |fade| match &fade.one_or_more()?[..] {
            [both] => Ok([both.seconds()?; 2]),
            [first, second] => Ok([first.seconds()?, second.seconds()?]),
            _ => Err(fade.expected("seconds, or { in, out }")),
        })
    }

    /// `start`, `stop` and `fade`.
    pub fn span(&self) -> Result<Span> {
        let start = self.with("start", Arg::seconds)?.unwrap_or(0.0);
        let after_start = |stop: &Arg| {
            Some(stop.seconds()?)
                .filter(|&stop| stop > start)
                .ok_or_else(|| stop.expected(&format!("a time after the start, {start}")))
        };
        Ok(Span { start, stop: self.with("stop", after_start)?, fade: self.fade()?.unwrap_or_default() })
    }
}

impl Read for f64 {
    fn read(arg: &Arg) -> Result<Self> {
        match *arg.data {
            Data::Number(number) if number.is_nan() => {
                Err(arg.error("this is NaN, not a number; was something like 0 / 0 computed?"))
            }
            Data::Number(number) if number.abs() > limits::NUMBER => {
                Err(arg.expected(&format!("a number within ±{:e}", limits::NUMBER)))
            }
            Data::Number(number) => Ok(number),
            _ => Err(arg.expected("a number")),
        }
    }
}

impl Read for f32 {
    fn read(arg: &Arg) -> Result<Self> {
        Ok(f64::read(arg)? as f32)
    }
}

impl Read for bool {
    fn read(arg: &Arg) -> Result<Self> {
        if let Data::Bool(value) = *arg.data { Ok(value) } else { Err(arg.expected("true or false")) }
    }
}

impl Read for String {
    fn read(arg: &Arg) -> Result<Self> {
        arg.text().map(str::to_owned)
    }
}

impl Read for Color {
    fn read(arg: &Arg) -> Result<Self> {
        arg.blame(Color::parse(arg.text().map_err(|_| arg.expected("a color such as \"#ff8800\""))?))
    }
}

impl Read for Vec2 {
    fn read(arg: &Arg) -> Result<Self> {
        Ok(glam::DVec2::from(arg.numbers("two numbers")?).as_vec2())
    }
}

impl Read for Vec3 {
    fn read(arg: &Arg) -> Result<Self> {
        Ok(glam::DVec3::from(arg.numbers("{ x, y, z }")?).as_vec3())
    }
}

impl Read for [f64; 4] {
    fn read(arg: &Arg) -> Result<Self> {
        arg.numbers("four numbers")
    }
}

/// Degrees about x, y and z, or the four numbers of a quaternion.
impl Read for Quat {
    fn read(arg: &Arg) -> Result<Self> {
        if !arg.table().is_ok_and(|table| table.items.len() == 4) {
            return Ok(math::from_degrees(glam::DVec3::from(arg.numbers("degrees { x, y, z }, or a quat")?).as_vec3()));
        }
        let unit = Vec4::from(arg.to::<[f64; 4]>()?.map(|number| number as f32)).try_normalize();
        unit.map(Self::from_vec4).ok_or_else(|| arg.error("a quaternion cannot be all zeros"))
    }
}

/// One factor for all three axes, or one for each.
pub(super) fn factors(arg: &Arg) -> Result<Vec3> {
    if matches!(arg.data, Data::Table(_)) { arg.to() } else { Ok(Vec3::splat(arg.to()?)) }
}
