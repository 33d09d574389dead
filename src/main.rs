//! The `limber` command.

fn main() -> std::process::ExitCode {
    limber::main()
}

/// Lua's `^` calls the C library's `pow`, whose last bit differs between systems. The linker takes this one instead.
// SAFETY: it has the signature and the meaning of the function that it replaces.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}
