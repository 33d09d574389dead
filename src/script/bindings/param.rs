//! `param`: a value that a script leaves open to the command line and the preview.

use std::rc::Rc;

use mlua::{IntoLua, Lua, Value};

use crate::base::origin::PathStep;
use crate::base::{Color, Error, Result, limits};
use crate::project::{Param, ParamValue};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data};

fn read_param(name: String, default: &Arg, options: &Arg) -> Result<Param> {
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
    let default = value(default)?;
    let choices = options.list("choices")?.iter().map(value).collect::<Result<_>>()?;
    let min = options.maybe("min")?;
    let max = options.maybe("max")?;
    let step = options.with("step", |step| step.within(1e-9, limits::NUMBER))?;
    let param = Param { name, value: default.clone(), default, min, max, step, choices };
    param.parse(&param.default.to_string()).map_err(|error| error.within("the default"))?;
    Ok(param)
}

fn declare(host: &Host, mut param: Param) -> Result<ParamValue> {
    if let Some((name, text)) = host.settings.params.iter().rfind(|(name, _)| *name == param.name) {
        param.value = param.parse(text).map_err(|error| error.within(format!("--set {name}")))?;
    }
    if let Some((_, text)) = host.session.params.iter().find(|(name, _)| *name == param.name) {
        param.value = param.parse(text).unwrap_or(param.value);
    }
    let params = &mut host.params.borrow_mut();
    match params.iter().find(|other| other.name == param.name) {
        Some(other) if *other != param => {
            return Err(Error::new(format!("the parameter '{}' was declared differently before", param.name)));
        }
        Some(_) => {}
        None => params.push(param.clone()),
    }
    Ok(param.value)
}

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let host = host.clone();
    let param = move |lua: &Lua, (name, default, options): (String, Value, Option<mlua::Table>)| {
        let origin = host.sources.caller(lua).then(PathStep::Field("param".to_owned()));
        let options = Value::Table(options.map_or_else(|| lua.create_table(), Ok)?);
        let default = host.data(&default)?;
        let options = host.data(&options)?;
        let param = read_param(name, &Arg::root(&default, origin.clone()), &Arg::root(&options, origin.clone()));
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
