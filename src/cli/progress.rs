use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, which only a terminal shows and which leaves no trace.
pub fn bar(total: usize, noun: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {wide_bar} {human_pos}/{human_len} {prefix} {elapsed} {msg}");
    let bar = ProgressBar::new(total as u64).with_style(style.expect("a valid template"));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar.with_prefix(noun).with_finish(ProgressFinish::AndClear)
}
