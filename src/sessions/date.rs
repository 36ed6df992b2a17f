//! A stored time as text.

use std::time::{Duration, UNIX_EPOCH};

use crate::store::Millis;

/// The year 10000, which RFC 3339 cannot write.
const END: u64 = 253_402_300_800_000;

/// In RFC 3339, to the second.
pub fn date(time: Millis) -> Option<String> {
    let millis = u64::try_from(time).ok().filter(|&millis| millis < END)?;
    Some(humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(millis)).to_string())
}
