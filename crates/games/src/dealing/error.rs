//! Why a deal can fail.

use crate::RungOutOfRange;
use crate::words::either;

pub const MAX_LEVEL: u32 = 1_000_000_000;

/// An error of a type that only one game knows, such as what is wrong with a board.
pub type GameError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum DealError {
    #[error("{game} takes no `{option}`; it takes {}", either(*known))]
    UnknownOption { game: &'static str, option: &'static str, known: &'static [&'static str] },
    #[error("`level` must be from 1 to {MAX_LEVEL}")]
    LevelOutOfRange,
    #[error(transparent)]
    Rung(#[from] RungOutOfRange),
    #[error("`rung` chooses the board; leave out `level` and `board`")]
    RungWithLevel,
    #[error("`board` is a board of your own; leave out `level` and `seed`")]
    BoardWithLevel,
    #[error("`capacity`, `top_first` and `empty` describe a `board`; send one, or leave them out")]
    NoBoardToDescribe,
    /// The game refuses the board or the mode.
    #[error("{0}")]
    Refused(GameError),
    #[error("this board is proven unsolvable; check the colours and their order, or add an empty stack")]
    Unsolvable,
}

impl DealError {
    pub fn refused(cause: impl Into<GameError>) -> Self {
        Self::Refused(cause.into())
    }
}
