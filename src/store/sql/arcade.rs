//! The terminal's high scores and bookmarks, in SQL. Each change is one statement, so terminals cannot race.

use sqlx::AnyPool;

use super::in_time;
use crate::clock::Millis;
use crate::store::{ReplayId, Result};

pub struct HighScore {
    pub replay: ReplayId,
    pub mode: String,
    pub score: u64,
    pub initials: String,
}

#[derive(Clone)]
pub struct ArcadeTables {
    pub(super) reading: AnyPool,
    pub(super) writing: AnyPool,
}

impl ArcadeTables {
    /// Enters a game under the initials of the latest entry. False if it was entered before.
    pub async fn insert_score(&self, replay: ReplayId, mode: &str, score: u64, now: Millis) -> Result<bool> {
        let sql = "INSERT INTO high_scores (replay, mode, score, initials, entered)
            VALUES ($1, $2, $3, coalesce((SELECT initials FROM high_scores ORDER BY entered DESC LIMIT 1), 'AAA'), $4)
            ON CONFLICT DO NOTHING";
        let query = sqlx::query(sql).bind(replay.0).bind(mode).bind(score.cast_signed()).bind(now);
        Ok(in_time(query.execute(&self.writing)).await?.rows_affected() == 1)
    }

    pub async fn sign_score(&self, replay: ReplayId, initials: &str) -> Result<()> {
        let query = sqlx::query("UPDATE high_scores SET initials = $1 WHERE replay = $2");
        in_time(query.bind(initials).bind(replay.0).execute(&self.writing)).await.map(drop)
    }

    /// The best first, and of equals the older.
    pub async fn high_scores(&self, limit: usize) -> Result<Vec<HighScore>> {
        let sql = "SELECT replay, mode, score, initials FROM high_scores ORDER BY score DESC, entered, replay LIMIT $1";
        let query = sqlx::query_as::<_, (_, _, i64, _)>(sql).bind(limit as i64);
        let rows = in_time(query.fetch_all(&self.reading)).await?.into_iter();
        let scores = rows.map(|(replay, mode, score, initials)| HighScore {
            replay: ReplayId(replay),
            mode,
            score: score.cast_unsigned(),
            initials,
        });
        Ok(scores.collect())
    }

    /// 0 before a game of that mode has been finished.
    pub async fn best_score(&self, mode: &str) -> Result<u64> {
        let query = sqlx::query_scalar("SELECT coalesce(max(score), 0) FROM high_scores WHERE mode = $1");
        in_time(query.bind(mode).fetch_one(&self.reading)).await.map(i64::cast_unsigned)
    }

    pub async fn set_bookmark(&self, game: &str, mode: &str, session: &str, now: Millis) -> Result<()> {
        let sql = "INSERT INTO bookmarks (game, mode, session, marked) VALUES ($1, $2, $3, $4)
            ON CONFLICT (game, mode) DO UPDATE SET session = excluded.session, marked = excluded.marked";
        let query = sqlx::query(sql).bind(game).bind(mode).bind(session).bind(now);
        in_time(query.execute(&self.writing)).await.map(drop)
    }

    pub async fn drop_bookmark(&self, session: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM bookmarks WHERE session = $1").bind(session);
        in_time(query.execute(&self.writing)).await.map(drop)
    }

    /// Their sessions, the latest first.
    pub async fn bookmarks(&self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT session FROM bookmarks ORDER BY marked DESC, game, mode");
        in_time(query.fetch_all(&self.reading)).await
    }
}
