//! Points that may move or go with something named, and paths through fixed ones.

use glam::Vec3;

use super::timebase::Timebase;
use crate::base::Result;
use crate::curve::Curve;
use crate::figure::PointSpec;
use crate::script::value::{Arg, Data, Object};

pub struct PathObject {
    pub points: Vec<Vec3>,
    pub closed: bool,
}

impl Object for PathObject {
    fn bytes(&self) -> usize {
        size_of_val(&self.points[..])
    }

    fn describe(&self) -> &'static str {
        "a path"
    }
}

impl Arg<'_> {
    /// An animatable point, a name, or `{ name, offset = point }`.
    pub fn point(&self, timebase: &Timebase) -> Result<PointSpec> {
        self.point_with(timebase, &[])
    }

    /// The same, where the last form may have other fields too.
    pub fn point_with(&self, timebase: &Timebase, others: &[&str]) -> Result<PointSpec> {
        let named = |name: &Arg, offset| Ok(PointSpec { of: Some(name.to()?), offset, origin: self.origin() });
        match self.data {
            Data::Text(_) => named(self, Curve::constant(Vec3::ZERO)),
            Data::Table(table) if matches!(table.items.first(), Some(Data::Text(_))) => {
                let ([name], fields) = self.tuple("{ \"name\", offset = point }", &[&["offset"], others].concat())?;
                named(&name, fields.curve_or("offset", timebase, Vec3::ZERO)?)
            }
            _ => Ok(PointSpec { of: None, offset: self.curve(timebase)?, origin: self.origin() }),
        }
    }
}
