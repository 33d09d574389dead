//! Reading a constructor's table, with every value knowing its way from the call for the sake of errors.

use std::rc::Rc;

use glam::Vec3;

use super::data::{Data, Table};
use super::object::Object;
use crate::base::origin::PathStep;
use crate::base::{Error, Origin, Reference, Result, limits, names};

enum ArgPath<'a> {
    Root(Origin),
    Field(Rc<ArgPath<'a>>, &'a str),
    Item(Rc<ArgPath<'a>>, usize),
}

impl ArgPath<'_> {
    fn origin(&self) -> Origin {
        match self {
            Self::Root(origin) => origin.clone(),
            Self::Field(parent, name) => parent.origin().then(PathStep::Field((*name).to_owned())),
            Self::Item(parent, index) => parent.origin().then(PathStep::Item(*index)),
        }
    }
}

#[derive(Clone)]
pub struct Arg<'a> {
    pub data: &'a Data,
    path: Rc<ArgPath<'a>>,
}

/// A type that a script can write as a constant.
pub trait Read: Sized {
    fn read(arg: &Arg) -> Result<Self>;
}

impl<'a> Arg<'a> {
    pub fn root(data: &'a Data, origin: Origin) -> Self {
        Self { data, path: Rc::new(ArgPath::Root(origin)) }
    }

    /// Other data, such as a function's result, to be blamed on this place.
    pub fn standing_for<'b>(&self, data: &'b Data) -> Arg<'b>
    where
        'a: 'b,
    {
        Arg { data, path: self.path.clone() }
    }

    pub fn origin(&self) -> Origin {
        self.path.origin()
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
        let number = self.to()?;
        if (least..=most).contains(&number) {
            Ok(number)
        } else {
            Err(self.expected(&format!("a number from {least} to {most}")))
        }
    }

    pub fn positive(&self) -> Result<f32> {
        let number = self.to()?;
        if number > 1e-9 { Ok(number) } else { Err(self.expected("a number above 0")) }
    }

    pub fn seconds(&self) -> Result<f64> {
        self.within(0.0, limits::SECONDS)
    }

    pub fn direction(&self) -> Result<Vec3> {
        self.to::<Vec3>()?.try_normalize().ok_or_else(|| self.error("a direction cannot be { 0, 0, 0 }"))
    }

    pub fn whole(&self, [least, most]: [usize; 2]) -> Result<usize> {
        let number = self.within(least as f64, most as f64)?;
        if number.fract() == 0.0 { Ok(number as usize) } else { Err(self.expected("a whole number")) }
    }

    /// A velocity or an acceleration, small enough to simulate.
    pub fn motion_vector(&self) -> Result<Vec3> {
        let vector: Vec3 = self.to()?;
        if vector.length() > limits::SPEED {
            return Err(self.expected(&format!("a vector no longer than {}", limits::SPEED)));
        }
        Ok(vector)
    }

    /// What a constructor returned, if it is of this kind.
    pub fn object<T: Object>(&self) -> Option<&'a T> {
        self.data.object()
    }

    pub fn reference(&self) -> Result<Reference> {
        Ok(Reference { name: self.text()?.to_owned(), origin: self.origin() })
    }

    /// The list part of a table, whatever its named fields.
    pub fn items(&self) -> Result<Vec<Self>> {
        let item = |(index, data)| {
            let item = Self { data, path: Rc::new(ArgPath::Item(self.path.clone(), index)) };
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
            (name.as_str(), Self { data, path: Rc::new(ArgPath::Field(self.path.clone(), name)) })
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
}
