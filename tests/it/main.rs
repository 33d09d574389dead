//! Tests that run the real binary.

mod batch;
mod formats;
mod formats_support;
mod gif;
mod platforms;
mod reload;
mod reload_support;
mod sheets;
mod sheets_engines;
mod support;
