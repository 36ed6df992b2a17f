//! The list of games, and the one place where their types are erased.

use serde_json::value::to_raw_value;

use super::attempt::Attempt;
use super::sort::FixBolto;
use super::words::{either, excerpt};
use super::{About, Deal, DealError, Game, Means, Play, Setup, Terms};

pub struct Catalog {
    games: Vec<Box<dyn AnyGame>>,
}

impl Default for Catalog {
    fn default() -> Self {
        let games: Vec<Box<dyn AnyGame>> = vec![
            // One line per game, in the order that players see.
            Box::new(FixBolto),
        ];
        Self { games }
    }
}

impl Catalog {
    pub fn games(&self) -> impl Iterator<Item = &dyn AnyGame> {
        self.games.iter().map(|game| &**game)
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.games().map(|game| game.about().id).collect()
    }

    /// `Fix Bolto`, `fix_bolto` and `FixBolto` all name `fix-bolto`.
    pub fn find(&self, name: &str) -> Result<&dyn AnyGame, UnknownGame> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        let game = self.games().find(|game| letters(game.about().id).eq(letters(name)));
        game.ok_or_else(|| UnknownGame { name: excerpt(name), known: either(self.ids()) })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no game \"{name}\"; choose {known}")]
pub struct UnknownGame {
    name: String,
    known: String,
}

/// A [`Game`] without its types.
pub trait AnyGame: Send + Sync {
    fn about(&self) -> &'static About;
    fn deal(&self, setup: &Setup, means: Means) -> Result<Deal, DealError>;
    /// Fails only on a deal that this game did not make.
    fn begin(&self, deal: &Deal, terms: Terms) -> serde_json::Result<Box<dyn Play>>;
}

impl<G: Game> AnyGame for G {
    fn about(&self) -> &'static About {
        G::ABOUT
    }

    fn deal(&self, setup: &Setup, means: Means) -> Result<Deal, DealError> {
        setup.check(G::ABOUT)?;
        let deal = Game::deal(self, setup, means)?;
        Ok(deal.with_board(to_raw_value(&deal.board).expect("a board is plain data")))
    }

    fn begin(&self, deal: &Deal, terms: Terms) -> serde_json::Result<Box<dyn Play>> {
        Ok(Box::new(Attempt::<G>::of_stored(deal, terms, None)?))
    }
}
