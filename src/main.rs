//! The `limber` command.

fn main() -> std::process::ExitCode {
    limber::main()
}

/// Lua's `^` and the joints of rigid bodies call the C library's functions, whose last bits differ between systems. The
/// linker takes these instead.
// SAFETY: each has the signature and the meaning of the function that it replaces.
#[allow(unsafe_code)]
mod same_on_every_system {
    use std::mem::MaybeUninit;

    macro_rules! from_libm {
        ($($name:ident($($argument:ident),+): $float:ty;)+) => {$(
            #[unsafe(no_mangle)]
            extern "C" fn $name($($argument: $float),+) -> $float {
                libm::$name($($argument),+)
            }
        )+};
    }

    from_libm! {
        pow(base, exponent): f64;
        powf(base, exponent): f32;
        expf(exponent): f32;
        sinf(angle): f32;
        cosf(angle): f32;
        acosf(cosine): f32;
    }

    macro_rules! sine_and_cosine {
        ($($name:ident: $float:ty;)+) => {$(
            #[unsafe(no_mangle)]
            extern "C" fn $name(angle: $float, sine: &mut MaybeUninit<$float>, cosine: &mut MaybeUninit<$float>) {
                let both = libm::$name(angle);
                sine.write(both.0);
                cosine.write(both.1);
            }
        )+};
    }

    // MinGW has these in one object file, so neither can be replaced alone.
    sine_and_cosine! {
        sincos: f64;
        sincosf: f32;
    }
}
