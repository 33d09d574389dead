//! A progress bar, drawn only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};

use crate::export::Progress;

pub fn bar(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_message(label.to_owned())
}

/// Shows a bar for as long as some work lasts.
pub fn during<T>(label: &str, work: impl FnOnce(Progress) -> T) -> T {
    let bar = bar(label);
    let result = work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    result
}
