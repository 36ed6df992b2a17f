//! What a person at the terminal keeps between visits: high scores, and the games to go on with.

use std::sync::Arc;

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::sessions::{SessionAnswer, SessionRef, Sessions};
use crate::store::{HighScore, ReplayId, Store};
use parlor_games::Status;

/// The length of the table. Lower scores stay stored, since one may be the best of its mode.
const HIGH_SCORES: usize = 100;

pub struct SavedGames {
    store: Store,
    sessions: Arc<Sessions>,
    clock: Clock,
}

impl SavedGames {
    pub fn new(store: Store, sessions: Arc<Sessions>, clock: Clock) -> Self {
        Self { store, sessions, clock }
    }

    /// Makes this the session to go on with, in its game and mode. Returns whether it has just become a
    /// high score instead, by being a finished game for points.
    pub async fn save(&self, game: &SessionAnswer) -> Result<bool> {
        let (sql, now) = (&self.store.arcade, self.clock.now());
        let (play, session) = (game.state.play(), game.session.to_string());
        let mode = play.deal().mode.unwrap_or_default();
        let Some(score) = play.points().filter(|_| play.status() == Status::Lost) else {
            sql.set_bookmark(play.about().id, &mode, &session, now).await?;
            return Ok(false);
        };
        let is_new = score > 0 && sql.insert_score(game.replay, &mode, score, now).await?;
        // Last, so that a game whose score was not stored can be taken up again.
        sql.drop_bookmark(&session).await?;
        Ok(is_new)
    }

    /// The games to go on with, the latest first.
    pub async fn unfinished(&self) -> Result<Vec<SessionAnswer>> {
        let mut games = Vec::new();
        for session in self.store.arcade.bookmarks().await? {
            match self.sessions.state(SessionRef { session: &session, game: None }).await {
                Ok(game) => games.push(game),
                Err(Error::Store) => return Err(Error::Store),
                // A session that is gone or damaged must not lock the player out of the others.
                Err(_) => {}
            }
        }
        Ok(games)
    }

    pub async fn high_scores(&self) -> Result<Vec<HighScore>> {
        Ok(self.store.arcade.high_scores(HIGH_SCORES).await?)
    }

    pub async fn best_score(&self, mode: &str) -> Result<u64> {
        Ok(self.store.arcade.best_score(mode).await?)
    }

    pub async fn sign_score(&self, replay: ReplayId, initials: &str) -> Result<()> {
        Ok(self.store.arcade.sign_score(replay, initials).await?)
    }
}
