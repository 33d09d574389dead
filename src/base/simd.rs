//! Which vector instructions to use. Every level gives the same bits.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The numbers in one `f32x8` or `i32x8`, whatever the level.
pub const LANES: usize = 8;

/// The best that the processor has; with `LIMBER_SIMD=baseline`, only what all of its family have.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var_os("LIMBER_SIMD") {
        Some(name) if name == "baseline" => Level::baseline(),
        _ => Level::new(),
    });
    *LEVEL
}

/// An array of an expression for each index. Unlike a closure given to `map`, it is sure to be inlined.
macro_rules! each {
    ($index:ident in [$($value:literal),+] => $body:expr) => { [$({ let $index: usize = $value; $body }),+] };
    ($index:ident in ..2 => $body:expr) => { each!($index in [0, 1] => $body) };
    ($index:ident in ..3 => $body:expr) => { each!($index in [0, 1, 2] => $body) };
    ($index:ident in ..4 => $body:expr) => { each!($index in [0, 1, 2, 3] => $body) };
    ($index:ident in ..8 => $body:expr) => { each!($index in [0, 1, 2, 3, 4, 5, 6, 7] => $body) };
}
pub(crate) use each;
