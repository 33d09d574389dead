//! `spring`.

use crate::base::Result;
use crate::script::readers::SpringObject;
use crate::script::runtime::Host;
use crate::script::value::{Arg, ObjectRef};

pub fn spring(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    SpringObject::new(arg).map(ObjectRef::new)
}
