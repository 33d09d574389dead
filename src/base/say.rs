//! Messages for the user.

/// `eprintln!`, but for the panic: work goes on when nobody is reading standard error any more.
macro_rules! say {
    ($($message:tt)*) => {{
        _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($message)*)));
    }};
}
pub(crate) use say;
