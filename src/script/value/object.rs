//! What constructors return. The kinds are defined where they are read, so that nothing here knows them.

use std::any::Any;
use std::rc::Rc;

use mlua::{Lua, MetaMethod, UserData, UserDataMethods, Value};

use crate::base::names;

pub trait Object: Any {
    /// For "expected ..., not ...".
    fn describe(&self) -> &'static str;

    /// The names of the fields that a script can read.
    fn field_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// One of those fields.
    fn field(&self, _lua: &Lua, _name: &str) -> mlua::Result<Value> {
        Ok(Value::Nil)
    }
}

/// An object as a script holds it.
#[derive(Clone)]
pub struct ObjectRef(pub Rc<dyn Object>);

impl ObjectRef {
    pub fn new(object: impl Object) -> Self {
        Self(Rc::new(object))
    }

    pub fn get<T: Object>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl UserData for ObjectRef {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, Self(object), name: Value| {
            let name = name.to_string()?;
            names::position(&format!("field of {}:", object.describe()), &name, object.field_names().iter().copied())?;
            object.field(lua, &name)
        });
        methods.add_meta_method(MetaMethod::ToString, |_, Self(object), ()| Ok(object.describe()));
    }
}
