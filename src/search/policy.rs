//! What `--no-solver` withholds. Every part that could give away the solver's knowledge asks here.

use parlor_games::{DealContext, Play, Status};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SolverPolicy {
    #[default]
    Open,
    /// Players get no hints or solutions. Nor do they learn anything about a board of their own, since a
    /// pasted benchmark task would turn its par, its review or its rewards into a solver.
    Withheld,
}

impl SolverPolicy {
    pub fn check_solutions(self) -> Result<()> {
        if self == Self::Open { Ok(()) } else { Err(Error::SolverOff) }
    }

    /// Whether a player may hear what a search says about this game: a review, or the distance to a win.
    pub fn may_reveal(self, play: &dyn Play) -> bool {
        self == Self::Open || !play.deal().custom
    }

    /// Whether an attempt that has stopped like this may be reviewed. A stuck player could undo, and play on
    /// with what the review said.
    pub fn may_review(self, status: Status) -> bool {
        status != Status::Playing && (self == Self::Open || status != Status::Stuck)
    }

    /// Whether a review may spell out whole wins. A level can be played again, and a task cannot.
    pub fn may_show_lines(self, is_task: bool) -> bool {
        self == Self::Open || is_task
    }

    /// It allows a search for the par of a player's own board, or does not.
    pub fn deal_context(self) -> DealContext {
        let context = if self == Self::Open { DealContext::default() } else { DealContext::without_search() };
        DealContext { entropy: rand::random(), ..context }
    }

    /// Whether this server can vouch that it helped nobody to a score.
    pub fn helps_nobody(self) -> bool {
        self == Self::Withheld
    }
}
