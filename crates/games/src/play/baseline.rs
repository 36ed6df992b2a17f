//! Players that need no model. Scores are compared with theirs, so their choices must never change.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::words::excerpt;
use crate::{Dice, Game, Outlook, SEARCH_BUDGET};

/// The most that `search:N` may spend: 32 times what the top rung asks for, in about 100 MB.
const MAX_POSITIONS: u32 = 1 << 22;

/// optimal, greedy, random, or search:N
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
#[schemars(with = "String")]
pub enum Baseline {
    /// The solver, or in a game of chance the reference player.
    Optimal,
    /// The backtracking player, which gives up once it has visited this many positions.
    Search(u32),
    /// The move that looks best one move ahead.
    Greedy,
    /// Any legal move.
    Random,
}

impl Baseline {
    /// Those that can play every game.
    pub const GENERAL: [Self; 3] = [Self::Optimal, Self::Greedy, Self::Random];

    /// The next moves in a single attempt, or none to give up. The same position and count of moves made
    /// always give the same ones.
    pub(crate) fn choose<G: Game>(self, state: &G::State, made: u64) -> Vec<String> {
        let moves = match self {
            Self::Optimal => match G::search(state, 20 * SEARCH_BUDGET).outlook {
                Outlook::Win(path) => path,
                outlook => Vec::from_iter(outlook.best_move().copied()),
            },
            Self::Search(budget) => {
                G::backtrack(state, Dice::new(&G::text(state), &[]).roll(), budget.into()).unwrap_or_default()
            }
            Self::Greedy | Self::Random => Vec::from_iter(self.pick::<G>(state, made)),
        };
        moves.iter().map(ToString::to_string).collect()
    }

    fn pick<G: Game>(self, state: &G::State, made: u64) -> Option<G::Move> {
        let mut moves = G::legal_moves(state);
        moves.retain(|&mv| G::cost(mv) == 1);
        let mut dice =
            Dice::new(&moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(","), &[made]);
        if self == Self::Greedy {
            let heuristic = |&mv: &G::Move| {
                let mut after = state.clone();
                G::play(&mut after, mv).ok().map(|_| G::heuristic(&after))
            };
            let best = moves.iter().map(heuristic).max()?;
            moves.retain(|mv| heuristic(mv) == best);
        }
        moves.get(dice.below(moves.len())).copied()
    }
}

impl Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Optimal => f.write_str("optimal"),
            Self::Search(budget) => write!(f, "search:{budget}"),
            Self::Greedy => f.write_str("greedy"),
            Self::Random => f.write_str("random"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is no baseline; use random, greedy, optimal, or search:N with N from 1 to {MAX_POSITIONS}")]
pub struct UnknownBaseline(String);

impl FromStr for Baseline {
    type Err = UnknownBaseline;

    /// N may be written as a power of two, such as `search:2^9`.
    fn from_str(text: &str) -> Result<Self, UnknownBaseline> {
        let name = text.trim().to_lowercase();
        let search = || {
            let number = name.strip_prefix("search:")?.trim();
            let budget = match number.strip_prefix("2^") {
                Some(power) => 1u32.checked_shl(power.parse().ok()?)?,
                None => number.parse().ok()?,
            };
            (1..=MAX_POSITIONS).contains(&budget).then_some(Self::Search(budget))
        };
        let general = Self::GENERAL.into_iter().find(|baseline| baseline.to_string() == name);
        general.or_else(search).ok_or_else(|| UnknownBaseline(excerpt(text)))
    }
}

impl From<Baseline> for String {
    fn from(baseline: Baseline) -> Self {
        baseline.to_string()
    }
}

impl TryFrom<String> for Baseline {
    type Error = UnknownBaseline;

    fn try_from(text: String) -> Result<Self, UnknownBaseline> {
        text.parse()
    }
}
