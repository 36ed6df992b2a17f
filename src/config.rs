//! What an operator may choose.

use std::time::Duration;

use parlor_games::arc::GameId;

use crate::clock::{Clock, Millis};

pub struct Config {
    pub idle_timeout: Duration,
    /// How long a ranked run may take in all.
    pub run_deadline: Duration,
    /// How long a named game stays as a replay after it expires.
    pub retain: Duration,
    /// Without one, a plain game is gone as soon as it expires.
    pub has_database: bool,
    pub max_sessions: usize,
    pub max_names: usize,
    pub search_threads: usize,
    /// What ARC clients are told that there is to play.
    pub arc_games: Vec<GameId>,
    /// Where the pages are served, if this process serves them.
    pub base_url: Option<String>,
    pub clock: Clock,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            idle_timeout: Duration::from_hours(6),
            run_deadline: Duration::from_hours(48),
            retain: Duration::from_hours(30 * 24),
            has_database: true,
            max_sessions: 1_000_000,
            max_names: 100_000,
            // Half the cores stay free for moves, and the cap bounds the memory of searches.
            search_threads: (parlor_games::all_cores() / 2).clamp(1, 8),
            arc_games: Vec::new(),
            base_url: None,
            clock: Clock::default(),
        }
    }
}

impl Config {
    /// How far the store's time of last use may lag, and how often the sweepers run.
    pub fn tick(&self) -> Duration {
        (self.idle_timeout.min(self.run_deadline) / 10)
            .clamp(Duration::from_millis(10), Duration::from_secs(60))
    }

    /// A stored time of last use before this is too old, however far it lags.
    pub fn surely_expired_before(&self) -> Millis {
        self.clock.ago(self.idle_timeout.saturating_add(self.tick()))
    }
}
