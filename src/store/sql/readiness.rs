//! Whether the database would take a move right now.

use sqlx::AnyPool;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::in_time;
use crate::store::Result;

/// A new game's rows, under keys that no game has, and their removal. It is committed, because only a commit
/// reaches the disk, and it is as large as a real write, because a smaller one may fit where those no longer do.
const REHEARSAL: &str = "
    INSERT INTO sessions (replay, session, agent, keep, created, seen) VALUES (-1, '', '', 0, 0, 0);
    INSERT INTO log (replay, at, lines) VALUES (-1, 0, '');
    INSERT INTO tallies (agent, game, games, wins, efficiency, accepted, refused) VALUES ('', '', 0, 0, 0, 0, 0);
    DELETE FROM tallies WHERE agent = '';
    DELETE FROM sessions WHERE replay = -1";

/// The latest check, and when it ended.
#[derive(Default)]
pub struct Readiness(Mutex<Option<(Result<()>, Instant)>>);

impl Readiness {
    /// Callers that overlap share one check, so that a flood of them cannot crowd out the moves.
    pub async fn check(&self, reading: &AnyPool, writing: &AnyPool) -> Result<()> {
        let asked = Instant::now();
        let mut latest = self.0.lock().await;
        if let Some((outcome, _)) = latest.as_ref().filter(|(_, ended)| *ended > asked) {
            return outcome.clone();
        }
        let outcome = in_time(rehearse(reading, writing)).await;
        *latest = Some((outcome.clone(), Instant::now()));
        outcome
    }
}

async fn rehearse(reading: &AnyPool, writing: &AnyPool) -> sqlx::Result<()> {
    sqlx::query("SELECT version FROM parlor_format").fetch_one(reading).await?;
    let mut transaction = writing.begin().await?;
    sqlx::raw_sql(REHEARSAL).execute(&mut *transaction).await?;
    transaction.commit().await
}
