//! Tests that run the real binary.

mod batch;
mod formats;
mod formats_support;
mod gif;
mod platforms;
mod sheets;
mod sheets_engines;
mod support;
