//! Meeting limits on time, frames and bytes.

mod frame_rate;
mod psnr;
mod search;
mod trade_off;

pub use frame_rate::rate_ceiling;
pub use trade_off::encode_within;
