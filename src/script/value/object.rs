//! What constructors return. The kinds are defined where they are read, so that nothing here knows them.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, MetaMethod, UserData, UserDataMethods, Value};

use super::memory::Charge;
use crate::base::names;
use crate::project::Call;

/// About what any object takes, with the place in the script that it came from.
const OBJECT_BYTES: usize = 512;

pub trait Object: Any {
    /// For "expected ..., not ...".
    fn describe(&self) -> &'static str;

    /// The memory that it alone holds, if that can be much.
    fn bytes(&self) -> usize {
        0
    }

    /// The names of the fields that a script can read.
    fn field_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// One of those fields.
    fn field(&self, _lua: &Lua, _name: &str) -> mlua::Result<Value> {
        Ok(Value::Nil)
    }
}

struct Charged<T: ?Sized> {
    _charge: Charge,
    /// For the preview.
    call: OnceCell<Arc<Call>>,
    object: T,
}

/// An object as a script holds it.
#[derive(Clone)]
pub struct ObjectRef(Rc<Charged<dyn Object>>);

impl ObjectRef {
    pub fn new(object: impl Object) -> Self {
        Self(Rc::new(Charged { _charge: Charge::new(OBJECT_BYTES + object.bytes()), call: OnceCell::new(), object }))
    }

    /// The call that made it, if that was noted.
    pub fn call(&self) -> Option<&Arc<Call>> {
        self.0.call.get()
    }

    pub fn with_call(self, call: Option<Arc<Call>>) -> Self {
        call.into_iter().for_each(|call| _ = self.0.call.set(call));
        self
    }

    pub fn get<T: Object>(&self) -> Option<&T> {
        (&self.0.object as &dyn Any).downcast_ref()
    }

    pub fn describe(&self) -> &'static str {
        self.0.object.describe()
    }
}

impl UserData for ObjectRef {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, this, name: Value| {
            let object = &this.0.object;
            let name = name.to_string()?;
            names::position(&format!("field of {}:", object.describe()), &name, object.field_names().iter().copied())?;
            object.field(lua, &name)
        });
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(this.describe()));
    }
}
