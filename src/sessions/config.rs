use std::time::Duration;

use super::{Clock, Keys};

/// What an operator may choose about sessions.
pub struct Config {
    pub idle_timeout: Duration,
    /// How long a named game stays as a replay after it expires.
    pub retain: Duration,
    pub max_sessions: usize,
    pub max_names: usize,
    pub search_threads: usize,
    pub keys: Keys,
    /// Whether players may ask what the solver knows.
    pub solver: bool,
    /// Where the pages are served, if this process serves them.
    pub base_url: Option<String>,
    pub clock: Clock,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            idle_timeout: Duration::from_hours(6),
            retain: Duration::from_hours(30 * 24),
            max_sessions: 1_000_000,
            max_names: 100_000,
            // Half the cores stay free for moves, and the cap bounds the memory of searches.
            search_threads: std::thread::available_parallelism().map_or(1, |n| (n.get() / 2).clamp(1, 8)),
            keys: Keys::default(),
            solver: true,
            base_url: None,
            clock: Clock::default(),
        }
    }
}
