//! Meeting limits on time, frames and bytes.

mod psnr;
mod search;

pub use search::{fit, rate_ceiling};
