//! A dealt board.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Rung, SEARCH_BUDGET, Setup, Split};

/// What the caller supplies to a deal, so that the rules need no settings or randomness of their own.
#[derive(Debug, Clone, Copy)]
pub struct DealContext {
    /// States that may be searched for the par of a board that the game did not make itself.
    pub budget: u64,
    /// Fresh random bits, for a game of chance that was given no seed.
    pub entropy: u64,
    /// Where a rung's board comes from.
    pub split: Split,
}

impl DealContext {
    /// For a deal that is to prove nothing about a player's own board.
    pub fn without_search() -> Self {
        Self { budget: 0, ..Self::default() }
    }

    pub const fn new(entropy: u64) -> Self {
        Self { budget: SEARCH_BUDGET, entropy, split: Split::Train }
    }
}

impl Default for DealContext {
    fn default() -> Self {
        Self::new(0)
    }
}

/// A board with the facts about it. The board is stored beside its seed, so that neither a changed
/// generator nor another level file alters a stored game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deal<B = Box<RawValue>> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The seed came from [`DealContext::entropy`]: it stays secret until the attempt is lost, and retry draws another.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drawn: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<Box<str>>,
    /// The proven fewest moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub par: Option<u32>,
    /// The player chose the board, so winning it proves nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub custom: bool,
    pub board: B,
}

impl<B> Deal<B> {
    pub fn of_level(setup: &Setup, board: B, par: Option<u32>) -> Self {
        Self { level: Some(setup.level.unwrap_or(1)), seed: setup.seed, ..Self::unnumbered(board, par) }
    }

    pub fn custom(board: B, par: Option<u32>) -> Self {
        Self { custom: true, ..Self::unnumbered(board, par) }
    }

    pub fn unnumbered(board: B, par: Option<u32>) -> Self {
        Self { level: None, rung: None, seed: None, drawn: false, mode: None, par, custom: false, board }
    }

    /// The same facts about another form of the board.
    pub fn with_board<C>(&self, board: C) -> Deal<C> {
        let &Self { level, rung, seed, drawn, ref mode, par, custom, board: _ } = self;
        Deal { level, rung, seed, drawn, mode: mode.clone(), par, custom, board }
    }
}
