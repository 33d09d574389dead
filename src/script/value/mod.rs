//! Lua values as plain data that knows where it was written, and the reading of numbers, lists and fields from it.

mod arg;
mod data;
mod fields;
mod literal;
pub mod memory;
mod object;
mod read;
mod sources;
pub mod steps;
mod strict;

pub use arg::{Arg, Read};
pub use data::{Callback, Data};
pub use fields::Fields;
pub use literal::Literal;
pub use object::{Object, ObjectRef};
pub use read::{amount, factors};
pub use sources::{Sources, is_library};
pub use strict::{keys, make_strict};
