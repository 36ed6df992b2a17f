//! What a search finds.

/// How many states one search may look at: far more than any level needs, and spent in about a second.
pub const SEARCH_BUDGET: u64 = 1_000_000;

#[derive(Debug, Clone, PartialEq)]
pub struct Search<M> {
    pub outlook: Outlook<M>,
    pub states: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outlook<M> {
    /// A shortest win, in moves that count one each.
    Win(Vec<M>),
    /// Proven: no sequence of moves wins.
    Lost,
    /// In a game of chance: each legal move with the points expected of it, best first.
    Estimate(Vec<(M, f64)>),
    /// The budget ran out first.
    Unknown,
}

impl<M> Search<M> {
    pub fn map<N>(self, convert: impl Fn(M) -> N) -> Search<N> {
        let outlook = match self.outlook {
            Outlook::Win(path) => Outlook::Win(path.into_iter().map(convert).collect()),
            Outlook::Lost => Outlook::Lost,
            Outlook::Estimate(moves) => {
                Outlook::Estimate(moves.into_iter().map(|(mv, worth)| (convert(mv), worth)).collect())
            }
            Outlook::Unknown => Outlook::Unknown,
        };
        Search { outlook, states: self.states }
    }
}

impl<M> Outlook<M> {
    pub fn best_move(&self) -> Option<&M> {
        match self {
            Self::Win(path) => path.first(),
            Self::Estimate(moves) => moves.first().map(|(mv, _)| mv),
            Self::Lost | Self::Unknown => None,
        }
    }

    /// Whether an estimate expects no more of any other move.
    pub fn rates_best(&self, chosen: &M) -> bool
    where
        M: PartialEq,
    {
        let Self::Estimate(moves) = self else { return false };
        moves.iter().any(|(mv, worth)| mv == chosen && *worth >= moves[0].1)
    }

    /// The proven number of moves to a win.
    pub fn distance(&self) -> Option<u32> {
        match self {
            Self::Win(path) => Some(path.len() as u32),
            _ => None,
        }
    }
}
