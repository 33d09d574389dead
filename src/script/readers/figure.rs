//! A figure, as a script holds it.

use std::sync::Arc;

use mlua::{IntoLua, Lua, Value};

use super::footprint::charge_figure;
use super::motion::fixed_motion;
use super::piece::PieceObject;
use crate::base::{Error, Result};
use crate::figure::Figure;
use crate::motion::Recording;
use crate::script::value::{Arg, Data, Object, ObjectRef, make_strict};

pub struct FigureObject(pub Arc<Figure>);

pub fn figure_object(figure: impl Into<Arc<Figure>>) -> ObjectRef {
    let figure = figure.into();
    charge_figure(&figure);
    ObjectRef::new(FigureObject(figure))
}

impl Object for FigureObject {
    fn describe(&self) -> &'static str {
        "a figure"
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["clips", "joints", "parts", "leg_length"]
    }

    fn field(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let Self(figure) = self;
        match name {
            "clips" => clips(lua, figure)?.into_lua(lua),
            "joints" => {
                let bones = figure.rig.skeleton.joints().iter().filter(|joint| joint.is_bone);
                bones.map(|joint| joint.name.as_str()).collect::<Vec<_>>().into_lua(lua)
            }
            "parts" => figure.parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().into_lua(lua),
            _ => figure.rig.leg_length.into_lua(lua),
        }
    }
}

/// A figure's clips by number and by name.
fn clips(lua: &Lua, figure: &Figure) -> mlua::Result<mlua::Table> {
    let clip = |clip: &Recording| fixed_motion(Arc::new(clip.clone()), Some(clip.duration));
    let named =
        lua.create_table_from(figure.clips.iter().rev().filter_map(|each| Some((each.name.clone()?, clip(each)))))?;
    make_strict(lua, &named, "clip".to_owned())?;
    let numbered = lua.create_sequence_from(figure.clips.iter().map(clip))?;
    let count = figure.clips.len();
    let by_name = named.clone();
    // `ipairs` reads one past the end.
    let missing = move |_: &Lua, (_, key): (Value, Value)| match key.as_integer() {
        Some(number) if number != count as i64 + 1 => {
            Err(Error::new(format!("there is no clip {number}: the file has {count}, counted from 1")).into())
        }
        _ => by_name.get::<Value>(key),
    };
    let pairs =
        move |lua: &Lua, _: Value| lua.globals().get::<mlua::Function>("pairs")?.call::<mlua::MultiValue>(&named);
    numbered.set_metatable(Some(lua.create_table_from([
        ("__index", lua.create_function(missing)?),
        ("__pairs", lua.create_function(pairs)?),
    ])?))?;
    Ok(numbered)
}

impl Arg<'_> {
    /// A figure, or a prop made of shapes.
    pub fn figure(&self) -> Result<Arc<Figure>> {
        if let Some(FigureObject(figure)) = self.object() {
            Ok(figure.clone())
        } else if self.object::<PieceObject>().is_some() || matches!(self.data, Data::Table(_)) {
            let figure = Arc::new(Figure::prop(&self.pieces()?)?);
            charge_figure(&figure);
            Ok(figure)
        } else {
            Err(self.expected("a figure: a skeleton, a humanoid, an import or a shape"))
        }
    }
}
