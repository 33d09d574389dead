//! The `limber` command.

fn main() -> std::process::ExitCode {
    limber::main()
}

/// Lua's `^` and the joints of rigid bodies call the C library's functions, whose last bits differ between systems. The
/// linker takes these instead.
// SAFETY: each has the signature and the meaning of the function that it replaces.
#[allow(unsafe_code)]
mod same_on_every_system {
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

    #[unsafe(no_mangle)]
    extern "C" fn sincosf(angle: f32, sine: &mut std::mem::MaybeUninit<f32>, cosine: &mut std::mem::MaybeUninit<f32>) {
        let (own_sine, own_cosine) = libm::sincosf(angle);
        sine.write(own_sine);
        cosine.write(own_cosine);
    }
}
