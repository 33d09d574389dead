//! A table whose field names are known, so that a misspelt one is an error.

use super::arg::{Arg, Read};
use super::data::Data;
use crate::base::{Result, names, noise};
use crate::motion::Span;

pub struct Fields<'a> {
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

    pub fn number(&self, name: &str, [least, most]: [f64; 2], default: f32) -> Result<f32> {
        Ok(self.with(name, |arg| arg.within(least, most))?.map_or(default, |number| number as f32))
    }

    /// A number from 0 to 1.
    pub fn share(&self, name: &str, default: f32) -> Result<f32> {
        self.number(name, [0.0, 1.0], default)
    }

    pub fn count(&self, name: &str, range: [usize; 2], default: usize) -> Result<usize> {
        Ok(self.with(name, |arg| arg.whole(range))?.unwrap_or(default))
    }

    /// By default each thing has randomness of its own, which its name decides.
    pub fn seed(&self) -> Result<u64> {
        let name: String = self.or("name", String::new())?;
        Ok(self.maybe::<f64>("seed")?.map_or(noise::seed_of(&name), f64::to_bits))
    }
}

impl<'a> Arg<'a> {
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
}
