//! A copy of a Lua value as plain data, so that nothing a script does later can change it.

use std::rc::Rc;
use std::sync::Arc;

use mlua::Value;

use super::memory::Charge;
use super::object::{Object, ObjectRef};
use super::sources::Sources;
use crate::base::{Error, Result, bail, limits};
use crate::project::{TablePlace, Written, WrittenTable};

#[derive(Clone, Default)]
pub enum Data {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    Table(Rc<Table>),
    Function(Callback),
    Object(ObjectRef),
}

#[derive(Default)]
pub struct Table {
    /// A hole is kept as `Nil`, to be reported where the list is read.
    pub items: Vec<Data>,
    /// In the order of their names.
    pub fields: Vec<(String, Data)>,
    /// Known only in the preview.
    place: Option<TablePlace>,
    charge: Charge,
}

impl Table {
    pub fn is_in_script(&self) -> bool {
        self.place.is_some()
    }

    /// Without the tables and objects in it, which count for themselves.
    fn bytes(&self) -> usize {
        let text = |value: &Data| if let Data::Text(text) = value { text.len() } else { 0 };
        let items: usize = self.items.iter().map(text).sum();
        let fields: usize = self.fields.iter().map(|(name, value)| name.len() + text(value)).sum();
        let slots = self.items.capacity() * size_of::<Data>() + self.fields.capacity() * size_of::<(String, Data)>();
        size_of::<Self>() + slots + items + fields
    }
}

/// A script's function, which is called while its constructor is read.
#[derive(Clone)]
pub struct Callback {
    function: mlua::Function,
    sources: Rc<Sources>,
}

impl Callback {
    pub fn call(&self, arguments: impl mlua::IntoLuaMulti) -> Result<Data> {
        let result = self.function.call(arguments).map_err(|error| self.sources.explain(&error))?;
        Data::from_lua(&result, &self.sources)
    }

    /// For a function that is called very often, and gives a point as two numbers.
    pub fn call_for_point(&self, arguments: impl mlua::IntoLuaMulti) -> Result<Option<glam::Vec2>> {
        let (x, y): (Value, Value) = self.function.call(arguments).map_err(|error| self.sources.explain(&error))?;
        let number = |value: Value| value.as_f32().or(value.as_integer().map(|whole| whole as f32));
        Ok(number(x).zip(number(y)).map(glam::Vec2::from).filter(|point| point.is_finite()))
    }
}

/// The most nils in a row that count as holes in a list rather than as a misused table.
const LONGEST_HOLE: usize = 1000;

impl Data {
    pub fn from_lua(value: &Value, sources: &Rc<Sources>) -> Result<Self> {
        Self::copy(value, sources, 0, &mut 0)
    }

    /// A table that is only a list.
    pub fn list(items: Vec<Self>) -> Self {
        Self::Table(Rc::new(Table { items, ..Table::default() }))
    }

    pub fn to_written(&self) -> Written {
        match self {
            Self::Nil => Written::Nil,
            &Self::Bool(value) => Written::Bool(value),
            &Self::Number(number) => Written::Number(number),
            Self::Text(text) => Written::Text(text.to_string()),
            Self::Function(_) => Written::Function,
            Self::Object(object) => Written::Object(object.call().cloned()),
            Self::Table(table) => Written::Table(Arc::new(WrittenTable {
                place: table.place.clone(),
                items: table.items.iter().map(Self::to_written).collect(),
                fields: table.fields.iter().map(|(name, value)| (name.clone(), value.to_written())).collect(),
            })),
        }
    }

    /// Functions and objects are lost.
    pub fn from_written(written: &Written) -> Self {
        match written {
            Written::Nil | Written::Function | Written::Object(_) => Self::Nil,
            &Written::Bool(value) => Self::Bool(value),
            &Written::Number(number) => Self::Number(number),
            Written::Text(text) => Self::Text(text.as_str().into()),
            Written::Table(table) => Self::Table(Rc::new(Table {
                items: table.items.iter().map(Self::from_written).collect(),
                fields: table.fields.iter().map(|(name, value)| (name.clone(), Self::from_written(value))).collect(),
                ..Table::default()
            })),
        }
    }

    pub fn object<T: Object>(&self) -> Option<&T> {
        if let Self::Object(handle) = self { handle.get() } else { None }
    }

    fn copy(value: &Value, sources: &Rc<Sources>, depth: usize, count: &mut usize) -> Result<Self> {
        // Lua shares a text among its uses, and a copy does not, so it counts by the room that it takes.
        *count += 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / size_of::<Self>());
        limits::check(*count, limits::TABLE_VALUES, "values in one table")?;
        Ok(match value {
            Value::Nil => Self::Nil,
            &Value::Boolean(value) => Self::Bool(value),
            &Value::Integer(number) => Self::Number(number as f64),
            &Value::Number(number) => Self::Number(number),
            Value::String(text) => Self::Text(text.to_string_lossy().into()),
            Value::Function(function) => {
                Self::Function(Callback { function: function.clone(), sources: sources.clone() })
            }
            Value::UserData(object) => {
                Self::Object(object.borrow::<ObjectRef>().map_err(|error| Error::new(error.to_string()))?.clone())
            }
            Value::Table(_) if depth >= limits::TABLE_DEPTH => {
                bail!("tables are nested over {depth} deep; does one contain itself?")
            }
            Value::Table(table) => Self::Table(Rc::new(Self::copy_table(table, sources, depth + 1, count)?)),
            other => bail!("a {} cannot be used here", other.type_name()),
        })
    }

    fn copy_table(source: &mlua::Table, sources: &Rc<Sources>, depth: usize, count: &mut usize) -> Result<Table> {
        let mut table = Table { place: sources.place_of(source), ..Table::default() };
        let length = source.raw_len();
        table.items.reserve_exact(length.min(LONGEST_HOLE));
        let mut add = |key: Value, value: Value| {
            *count += key.as_string().map_or(0, |name| name.as_bytes().len() / size_of::<Self>());
            let value = Self::copy(&value, sources, depth, count)?;
            match key {
                Value::String(name) => table.fields.push((name.to_string_lossy(), value)),
                Value::Integer(index @ 1..) if index as usize <= length.min(limits::TABLE_VALUES) + LONGEST_HOLE => {
                    match table.items.get_mut(index as usize - 1) {
                        Some(item) => *item = value,
                        None => {
                            table.items.resize(index as usize - 1, Self::Nil);
                            table.items.push(value);
                        }
                    }
                }
                key => bail!(
                    "[{}] is neither a name nor a place in a list; write a key as {{ time, value }}",
                    key.to_string().unwrap_or_default()
                ),
            }
            Ok(())
        };
        let copied = source.for_each(|key, value| Ok(add(key, value)?));
        copied
            .map_err(|error| error.downcast_ref::<Error>().cloned().unwrap_or_else(|| Error::new(error.to_string())))?;
        table.fields.sort_by(|a, b| a.0.cmp(&b.0));
        table.charge = Charge::new(table.bytes());
        Ok(table)
    }

    /// For "expected ..., not ...".
    pub fn describe(&self) -> String {
        match self {
            Self::Nil => "nil".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => format!("the number {number}"),
            Self::Text(text) => format!("the text \"{}\"", text.chars().take(40).collect::<String>()),
            Self::Table(table) if table.fields.is_empty() => format!("a list of {}", table.items.len()),
            Self::Table(_) => "a table with named fields".to_owned(),
            Self::Function(_) => "a function".to_owned(),
            Self::Object(object) => object.describe().to_owned(),
        }
    }
}
