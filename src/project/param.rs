//! A value that a script leaves open to the command line and the preview.

use crate::base::{Color, Result, bail, limits, names};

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
