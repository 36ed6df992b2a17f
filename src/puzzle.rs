//! The library's front: one game in memory, with no server and no async runtime.

use std::fmt;
use std::sync::LazyLock;

use parlor_games::{AnyGame, Catalog, DealContext, Event, Outlook, Play, PlayOptions, Setup, Status, Step};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

/// A game in position. Moves are the short texts that the server takes.
///
/// ```
/// use parlor::{Puzzle, Solution, Status};
///
/// let mut puzzle = Puzzle::level("fix-bolto", 5)?;
/// let Solution::Shortest(path) = puzzle.solve(1_000_000) else { panic!("every level can be won") };
/// println!("{}", puzzle.play(&path[0])?);
/// puzzle.play_all(&path[1..])?;
/// assert_eq!(puzzle.status(), Status::Won);
/// assert_eq!(puzzle.par(), Some(puzzle.moves()));
/// # Ok::<(), parlor::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle {
    game: &'static dyn AnyGame,
    play: Box<dyn Play>,
}

/// What a move did. It displays as a sentence.
pub struct Played(Event);

impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.detail.fmt(f)
    }
}

impl fmt::Debug for Played {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {self}", self.0.text)
    }
}

/// What a search found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// A win in the fewest moves.
    Shortest(Vec<String>),
    /// Proven: nothing wins from here.
    Unsolvable,
    /// The budget ran out, or the game has no optimum.
    Unknown,
}

/// A refused game, setup or move. Its text says what to do.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn refused(cause: impl fmt::Display) -> Error {
    Error(cause.to_string())
}

impl Puzzle {
    /// The ids of all games.
    pub fn games() -> Vec<&'static str> {
        CATALOG.ids()
    }

    /// Starts a game on the board that `setup` asks for.
    ///
    /// # Errors
    ///
    /// If the game is unknown, does not take the setup, or proves the board unsolvable.
    pub fn new(game: &str, setup: &Setup) -> Result<Self, Error> {
        let game = CATALOG.find(game).map_err(refused)?;
        let deal = game.deal(setup, DealContext::new(rand::random())).map_err(refused)?;
        Ok(Self { game, play: game.begin(&deal, PlayOptions::of(setup)).map_err(refused)? })
    }

    /// Starts a numbered level.
    ///
    /// # Errors
    ///
    /// If the game is unknown or has no such level.
    pub fn level(game: &str, level: u32) -> Result<Self, Error> {
        Self::new(game, &Setup::builder().level(level).build())
    }

    /// Makes a move.
    ///
    /// # Errors
    ///
    /// If the move is illegal or not understood. Nothing changes then.
    pub fn play(&mut self, mv: &str) -> Result<Played, Error> {
        let applied = match self.play.apply(&mv.into()).map_err(refused)? {
            Step::Done(applied) => applied,
            Step::NeedsDeal(control, setup) => {
                let deal = self.game.deal(&setup, DealContext::new(rand::random())).map_err(refused)?;
                self.play.redeal(control, &deal).map_err(refused)?
            }
        };
        Ok(Played(applied.event))
    }

    /// Makes moves in order without describing them, which is faster.
    ///
    /// # Errors
    ///
    /// At the first move that is refused. The moves before it stand.
    pub fn play_all(&mut self, moves: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        for mv in moves {
            if !self.play.apply_plain(mv.as_ref()) {
                self.play(mv.as_ref())?;
            }
        }
        Ok(())
    }

    /// Every move that [`Self::play`] would accept, apart from `give_up`.
    pub fn legal_moves(&self) -> Vec<String> {
        self.play.legal_move_texts()
    }

    /// Where the attempt stands.
    pub fn status(&self) -> Status {
        self.play.status()
    }

    /// The moves that stand on this level.
    pub fn moves(&self) -> u32 {
        self.play.moves()
    }

    /// The proven fewest moves from the level's start.
    pub fn par(&self) -> Option<u32> {
        self.play.par()
    }

    /// Searches for a shortest win from here, through at most `budget` states.
    pub fn solve(&self, budget: u64) -> Solution {
        match self.play.search(budget).outlook {
            Outlook::Win(path) => Solution::Shortest(path),
            Outlook::Lost => Solution::Unsolvable,
            Outlook::Estimate(_) | Outlook::Unknown => Solution::Unknown,
        }
    }
}

/// The board as plain text, enough to play from.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.play.text())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {self}", self.game.about().id)
    }
}
