//! The time, and a stored time as text.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Milliseconds since the Unix epoch. Wall-clock time, because deadlines must outlive a restart.
pub type Millis = i64;

/// The wall clock, or in tests one that moves only when told to.
#[derive(Clone, Default)]
pub enum Clock {
    #[default]
    System,
    #[cfg(test)]
    Manual(std::sync::Arc<std::sync::atomic::AtomicI64>),
}

impl Clock {
    pub fn now(&self) -> Millis {
        match self {
            Self::System => millis(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()),
            #[cfg(test)]
            Self::Manual(now) => now.load(std::sync::atomic::Ordering::Relaxed),
        }
    }

    /// The moment `duration` before now.
    pub fn ago(&self, duration: Duration) -> Millis {
        self.now().saturating_sub(millis(duration))
    }

    /// The moment `duration` from now.
    pub fn after(&self, duration: Duration) -> Millis {
        self.now().saturating_add(millis(duration))
    }

    #[cfg(test)]
    pub fn advance(&self, by: Duration) {
        let Self::Manual(now) = self else { panic!("the system clock cannot be moved") };
        now.fetch_add(millis(by), std::sync::atomic::Ordering::Relaxed);
    }
}

pub fn millis(duration: Duration) -> Millis {
    duration.as_millis().try_into().unwrap_or(Millis::MAX)
}

/// The year 10000, which RFC 3339 cannot write.
const END: u64 = 253_402_300_800_000;

/// In RFC 3339, to the second.
pub fn date(time: Millis) -> Option<String> {
    let millis = u64::try_from(time).ok().filter(|&millis| millis < END)?;
    Some(humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(millis)).to_string())
}
