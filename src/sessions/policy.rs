//! What `--no-solver` withholds. Every part that could give away the solver's knowledge asks here.

use parlor_games::{DealContext, Play};

use super::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SolverPolicy {
    Open,
    /// Players get no hints or solutions. Nor do they learn anything about a board of their own, since a
    /// pasted benchmark task would turn its par, its review or its rewards into a solver.
    Withheld,
}

impl SolverPolicy {
    pub(super) fn check_solutions(self) -> Result<()> {
        if self == Self::Open { Ok(()) } else { Err(Error::SolverOff) }
    }

    /// Whether a player may hear what a search says about this game: a review, or the distance to a win.
    pub(super) fn may_reveal(self, play: &dyn Play) -> bool {
        self == Self::Open || !play.deal().custom
    }

    /// It allows a search for the par of a player's own board, or does not.
    pub(super) fn deal_context(self) -> DealContext {
        let context = if self == Self::Open { DealContext::default() } else { DealContext::without_search() };
        DealContext { entropy: rand::random(), ..context }
    }

    /// Whether this server can vouch that it helped nobody to a score.
    pub(super) fn helps_nobody(self) -> bool {
        self == Self::Withheld
    }
}
