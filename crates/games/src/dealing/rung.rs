//! The scale of difficulty that the `horizon` suite climbs.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
#[error("`rung` must be from 1 to {}", Rung::TOP)]
pub struct RungOutOfRange;

/// A step on the scale of effort. Each one doubles the search that a backtracking player needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(inline, with = "u8")]
pub struct Rung(u8);

impl Rung {
    /// A wave of the next rung would take minutes to deal.
    pub const TOP: Self = Self(20);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (1..=Self::TOP.0).map(Self)
    }

    pub fn nearest(effort: f64) -> Self {
        Self((effort.round() as u8).clamp(1, Self::TOP.0))
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    /// Such a rung may start part-played, and may repeat a board.
    pub fn has_few_boards(self) -> bool {
        self.0 <= 3
    }

    /// Whether a deal may take longer than a player would notice.
    pub fn is_slow_to_deal(self) -> bool {
        self.0 > 12
    }
}

impl TryFrom<u32> for Rung {
    type Error = RungOutOfRange;

    fn try_from(number: u32) -> Result<Self, RungOutOfRange> {
        Self::all().find(|rung| u32::from(rung.0) == number).ok_or(RungOutOfRange)
    }
}

impl Display for Rung {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A board of some rung, with a shortest win.
pub struct Rated<B, M> {
    pub board: B,
    pub path: Vec<M>,
    /// The binary logarithm of the positions that the backtracking player visits, averaged over its tries.
    pub effort: f64,
}

impl<B, M> Rated<B, M> {
    pub fn map<N>(self, convert: impl Fn(M) -> N) -> Rated<B, N> {
        Rated { board: self.board, path: self.path.into_iter().map(convert).collect(), effort: self.effort }
    }
}
