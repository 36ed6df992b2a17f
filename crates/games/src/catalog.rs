//! Finding a game by its name.

use super::words::{either, excerpt};
use super::{AnyGame, LevelFile, LevelFileError};

pub struct Catalog {
    games: Vec<Box<dyn AnyGame>>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self { games: super::all_games() }
    }
}

impl Catalog {
    /// Adds the game that the guide points to, so that it stays true.
    #[cfg(test)]
    pub fn with_example() -> Self {
        let mut catalog = Self::default();
        catalog.games.push(super::Entry::<super::lamps::Lamps>::boxed());
        catalog
    }

    pub fn games(&self) -> impl Iterator<Item = &dyn AnyGame> {
        self.games.iter().map(|game| &**game)
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.games().map(|game| game.about().id).collect()
    }

    pub fn find(&self, name: &str) -> Result<&dyn AnyGame, UnknownGame> {
        Ok(&*self.games[self.position(name)?])
    }

    fn position(&self, name: &str) -> Result<usize, UnknownGame> {
        let position = self.games().position(|game| game.about().is_named(name));
        position.ok_or_else(|| UnknownGame { name: excerpt(name), known: either(self.ids()) })
    }

    /// Puts a level file in the place of its game's built-in list, and returns that game's id.
    pub fn load_levels(&mut self, text: &str) -> Result<&'static str, LevelFileError> {
        let file = LevelFile::parse(text)?;
        let position = self.position(file.game.as_deref().unwrap_or(LevelFile::DEFAULT_GAME));
        let game =
            &mut self.games[position.map_err(|unknown| LevelFileError::UnknownGame(unknown.into()))?];
        game.list(&file)?;
        Ok(game.about().id)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no game \"{name}\"; choose {known}")]
pub struct UnknownGame {
    name: String,
    known: String,
}
