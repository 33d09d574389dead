//! The constants that a script can write: numbers, colors, vectors and rotations.

use glam::{Quat, Vec2, Vec3, Vec4};

use super::arg::{Arg, Read};
use super::data::Data;
use crate::base::{Color, Result, limits, math};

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
pub fn factors(arg: &Arg) -> Result<Vec3> {
    if matches!(arg.data, Data::Table(_)) { arg.to() } else { Ok(Vec3::splat(arg.to()?)) }
}

/// `true` for 1, `false` for 0, or a number up to `most`.
pub fn amount(arg: &Arg, most: f64) -> Result<f32> {
    if let Data::Bool(on) = *arg.data { Ok(f32::from(on)) } else { Ok(arg.within(0.0, most)? as f32) }
}

fn sound_number(data: &Data) -> Option<f64> {
    match *data {
        Data::Number(number) if number.abs() <= limits::NUMBER => Some(number),
        _ => None,
    }
}

impl Arg<'_> {
    /// A list of points, or of all their numbers in a row.
    pub fn points(&self) -> Result<Vec<Vec3>> {
        let table = self.table()?;
        if !matches!(table.items.first(), Some(Data::Number(_))) {
            return self.list()?.iter().map(Vec3::read).collect();
        }
        let numbers: Vec<f64> = match table.items.iter().map(sound_number).collect() {
            Some(numbers) if table.fields.is_empty() => numbers,
            _ => self.list()?.iter().map(f64::read).collect::<Result<_>>()?,
        };
        match numbers.as_chunks() {
            (points, []) => Ok(points.iter().map(|&point| glam::DVec3::from(point).as_vec3()).collect()),
            _ => Err(self.expected("three numbers for each point")),
        }
    }

    fn numbers<const N: usize>(&self, form: &str) -> Result<[f64; N]> {
        // Meshes have thousands of these, and only an error needs the way to each number.
        if let Data::Table(table) = self.data
            && let ([], Ok(items)) = (&table.fields[..], <&[Data; N]>::try_from(&table.items[..]))
            && items.iter().all(|item| sound_number(item).is_some())
        {
            return Ok(items.each_ref().map(|item| sound_number(item).unwrap_or_default()));
        }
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
