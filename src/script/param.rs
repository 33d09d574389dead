//! `param`: a value that a script leaves open to the command line and the preview.

use std::rc::Rc;

use mlua::{IntoLua, Lua, Value};

use super::arg::Arg;
use super::data::Data;
use super::host::Host;
use crate::base::origin::Step;
use crate::base::{Color, Error, Result, bail, limits, names};

#[derive(Clone, Debug, PartialEq)]
pub enum ParamValue {
    Number(f64),
    Bool(bool),
    Color(String),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub default: ParamValue,
    pub value: ParamValue,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    /// Empty if any value of its kind will do.
    pub choices: Vec<ParamValue>,
}

impl std::fmt::Display for ParamValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Color(text) | Self::Text(text) => f.write_str(text),
        }
    }
}

impl Param {
    fn read(name: String, default: &Arg, options: &Arg) -> Result<Self> {
        let options = options.fields(&["min", "max", "step", "choices"])?;
        let value = |arg: &Arg| match arg.data {
            &Data::Bool(value) => Ok(ParamValue::Bool(value)),
            Data::Text(text)
                if options.get("choices").is_none()
                    && Color::parse(text).is_ok()
                    && (text.starts_with('#') || !text.chars().all(|c| c.is_ascii_hexdigit())) =>
            {
                Ok(ParamValue::Color(text.to_string()))
            }
            Data::Text(text) => Ok(ParamValue::Text(text.to_string())),
            Data::Number(_) => Ok(ParamValue::Number(arg.to()?)),
            _ => Err(arg.expected("a default: a number, a color, a boolean or text")),
        };
        let (default, choices) = (value(default)?, options.list("choices")?.iter().map(value).collect::<Result<_>>()?);
        let (min, max, step) = (
            options.maybe("min")?,
            options.maybe("max")?,
            options.with("step", |step| step.within(1e-9, limits::NUMBER))?,
        );
        let param = Self { name, value: default.clone(), default, min, max, step, choices };
        param.parse(&param.default.to_string()).map_err(|error| error.within("the default"))?;
        Ok(param)
    }

    /// Reads a value as it is typed after `--set`.
    pub fn parse(&self, text: &str) -> Result<ParamValue> {
        if !self.choices.is_empty() {
            let choices: Vec<String> = self.choices.iter().map(ToString::to_string).collect();
            return Ok(self.choices[names::position("choice", text, choices.iter().map(String::as_str))?].clone());
        }
        let (least, most) = (self.min.unwrap_or(-limits::NUMBER), self.max.unwrap_or(limits::NUMBER));
        Ok(match (&self.default, text.parse::<f64>()) {
            (ParamValue::Number(_), Ok(number)) if (least..=most).contains(&number) => ParamValue::Number(number),
            (ParamValue::Number(_), Ok(_)) => bail!("{text} is not from {least} to {most}"),
            (ParamValue::Number(_), Err(_)) => bail!("'{text}' is not a number"),
            (ParamValue::Bool(_), _) => {
                ParamValue::Bool(names::choose("boolean", text, &[("true", true), ("false", false)])?)
            }
            (ParamValue::Color(_), _) => Color::parse(text).map(|_| ParamValue::Color(text.to_owned()))?,
            (ParamValue::Text(_), _) => ParamValue::Text(text.to_owned()),
        })
    }
}

fn declare(host: &Host, mut param: Param) -> Result<ParamValue> {
    if let Some((name, text)) = host.settings.params.iter().rfind(|(name, _)| *name == param.name) {
        param.value = param.parse(text).map_err(|error| error.within(format!("--set {name}")))?;
    }
    if let Some((_, text)) = host.session.params.iter().find(|(name, _)| *name == param.name) {
        param.value = param.parse(text).unwrap_or(param.value);
    }
    let params = &mut host.project.borrow_mut().params;
    match params.iter().find(|other| other.name == param.name) {
        Some(other) if *other != param => {
            return Err(Error::new(format!("the parameter '{}' was declared differently before", param.name)));
        }
        Some(_) => {}
        None => params.push(param.clone()),
    }
    Ok(param.value)
}

pub(super) fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let host = host.clone();
    let param = move |lua: &Lua, (name, default, options): (String, Value, Option<mlua::Table>)| {
        let origin = host.caller(lua).then(Step::Field("param".to_owned()));
        let options = Value::Table(options.map_or_else(|| lua.create_table(), Ok)?);
        let (default, options) = (Data::from_lua(&default)?, Data::from_lua(&options)?);
        let param = Param::read(name, &Arg::root(&default, origin.clone()), &Arg::root(&options, origin.clone()));
        match param.and_then(|param| declare(&host, param)).map_err(|error| error.at(&origin))? {
            // A whole number stays an integer, so that it prints and counts as one.
            ParamValue::Number(number) if number.fract() == 0.0 => (number as i64).into_lua(lua),
            ParamValue::Number(number) => number.into_lua(lua),
            ParamValue::Bool(value) => value.into_lua(lua),
            ParamValue::Color(text) | ParamValue::Text(text) => text.into_lua(lua),
        }
    };
    lua.globals().set("param", lua.create_function(param)?)
}
