//! Lua as text: finding a value in it, changing that and no other byte, and merging two sets of changes.

mod marks;
mod merge;
mod patch;
mod table;
pub mod text;
mod tokens;
mod value_line;

pub use marks::with_marks;
pub use merge::{differences, merge};
pub use patch::{Patch, literal_span, param_default};
pub use value_line::line_of_value;
