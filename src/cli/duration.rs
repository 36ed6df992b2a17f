//! Lengths of time in flags.

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
#[error("{0}; write it like 90s, 6h or 30d")]
pub struct BadDuration(humantime::DurationError);

pub fn duration(text: &str) -> Result<Duration, BadDuration> {
    humantime::parse_duration(text).map_err(BadDuration)
}
