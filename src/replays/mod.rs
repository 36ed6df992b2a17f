//! What anyone may see of a game: where it stands, its replay and review, and its states as they come.

mod attempts;
mod overview;
mod refused;
mod watcher;

use std::sync::Arc;
use std::time::Duration;

use parlor_games::{Review, SEARCH_BUDGET};
use quick_cache::sync::Cache;

use self::attempts::{Ended, Fallback};
pub use self::attempts::{Replay, ReplayQuery};
use self::overview::Overview;
pub use self::overview::RecentGames;
use self::watcher::Watcher;
use crate::error::{Error, Result};
use crate::limits;
use crate::search::{SearchPools, SolverPolicy};
use crate::sessions::{Locked, SessionRef, SessionTable, State};
use crate::store::ReplayId;

/// How lately a game was used, if it counts as being played now.
const RECENT: Duration = Duration::from_mins(5);
const RECENT_GAMES: usize = 12;

/// Bytes of a log that take several milliseconds to replay.
const LONG_LOG: usize = 16 * 1024;

/// A session, and where in its log the reviewed attempt ends.
type ReviewKey = (ReplayId, usize);

#[derive(Clone)]
struct ByMoves;

impl quick_cache::Weighter<ReviewKey, Arc<Review>> for ByMoves {
    fn weight(&self, _: &ReviewKey, review: &Arc<Review>) -> u64 {
        review.moves.iter().map(|mv| 1 + mv.better_line.as_ref().map_or(0, Vec::len) as u64 / 4).sum::<u64>()
            + 1
    }
}

pub struct Replays {
    table: Arc<SessionTable>,
    pools: Arc<SearchPools>,
    policy: SolverPolicy,
    reviews: Arc<Cache<ReviewKey, Arc<Review>, ByMoves>>,
}

impl Replays {
    pub fn new(table: Arc<SessionTable>, pools: Arc<SearchPools>, policy: SolverPolicy) -> Self {
        Self {
            table,
            pools,
            policy,
            reviews: Arc::new(Cache::with_weighter(1_000, limits::CACHED_GRADES, ByMoves)),
        }
    }

    async fn observe(&self, replay: ReplayId) -> Result<Locked> {
        let session = self.table.observe(replay).await?;
        if session.position.is_unseen_task() { Err(Error::NotStarted) } else { Ok(session) }
    }

    pub async fn overview(&self, replay: ReplayId) -> Result<Overview> {
        Ok(Overview::of(&*self.observe(replay).await?, &self.table.config))
    }

    /// A sample of the games being played now.
    pub async fn recent(&self) -> Result<RecentGames> {
        let (config, mut games) = (&self.table.config, Vec::new());
        let since = config.clock.ago(RECENT);
        for replay in self.table.recent(since, RECENT_GAMES).await? {
            match self.observe(replay).await {
                Ok(session) if session.seen >= since => {
                    games.push((session.seen, Overview::of(&session, config)))
                }
                // One damaged log, which has been logged, should not hide the other games.
                Ok(_) | Err(Error::UnknownReplay | Error::NotStarted | Error::Damaged) => {}
                Err(error) => return Err(error),
            }
        }
        games.sort_by_key(|(seen, game)| std::cmp::Reverse((game.is_in_play(), *seen)));
        Ok(RecentGames { games: games.into_iter().take(RECENT_GAMES).map(|(_, game)| game).collect() })
    }

    pub async fn replay(&self, replay: &str, query: ReplayQuery) -> Result<Replay> {
        self.build(self.observe(replay_id(replay)?).await?, query, Fallback::LastPlayed).await
    }

    /// The replay of a session's last attempt that has ended.
    pub async fn review(&self, session: SessionRef<'_>) -> Result<Replay> {
        let session = self.table.lock_fresh(session).await?;
        if session.position.is_sealed() {
            return Err(Error::InArcPlay);
        }
        let replay = self.build(session, ReplayQuery::default(), Fallback::LastEnded).await?;
        if replay.review.is_some() { Ok(replay) } else { Err(Error::SolverOff) }
    }

    /// Replays the whole log and may search, so it lets go of the session and runs in a pool.
    async fn build(&self, session: Locked, query: ReplayQuery, fallback: Fallback) -> Result<Replay> {
        let (overview, log) =
            (Overview::of(&session, &self.table.config), self.table.log_of(&session).await?);
        let is_sealed = session.position.is_sealed();
        drop(session);
        let (table, reviews, is_long) = (self.table.clone(), self.reviews.clone(), log.len() > LONG_LOG);
        let policy = self.policy;
        let build = move |budget| {
            let review = |attempt: Ended| {
                // Running out of a small budget is no result, so it must stay out of the cache.
                let search = || {
                    let mut review = attempt.review(budget)?.ok_or(Error::Busy("searches"))?;
                    if !policy.may_show_lines(attempt.start.task().is_some()) {
                        review.moves.iter_mut().for_each(|graded| graded.better_line = None);
                    }
                    Ok(Arc::new(review))
                };
                let key = (overview.replay, attempt.end);
                let cached = || match budget {
                    SEARCH_BUDGET => reviews.get_or_insert_with(&key, search),
                    // A quick thread must not wait for a slow one that is at this review.
                    _ => reviews
                        .get(&key)
                        .map_or_else(|| search().inspect(|new| reviews.insert(key, new.clone())), Ok),
                };
                (!is_sealed && policy.may_reveal(attempt.start.play())).then(cached).transpose()
            };
            Replay::of(&table.catalog, overview.clone(), &log, &query, fallback, policy, review)
        };
        if is_long {
            return self.pools.slow.run(move || build(SEARCH_BUDGET)).await?;
        }
        self.pools
            .search(&self.pools.slow, SEARCH_BUDGET, build, |built| !matches!(built, Err(Error::Busy(_))))
            .await?
    }

    pub async fn watch(&self, replay: ReplayId) -> Result<(State, Watcher)> {
        drop(self.observe(replay).await?);
        Watcher::start(self.table.clone(), replay).await
    }
}

pub fn replay_id(text: &str) -> Result<ReplayId> {
    text.parse().map_err(|()| Error::UnknownReplay)
}
