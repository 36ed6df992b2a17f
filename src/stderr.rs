//! Notes on standard error, which nobody may be reading.

/// Replaces the standard macro in this crate. That one panics on a closed pipe, a full disk or a lost terminal.
macro_rules! eprintln {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}
