//! Dealing the boards of runs, off the async threads.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::try_join_all;
use parlor_games::{Baseline, Catalog, Dealt, Place, Suite};
use quick_cache::sync::Cache;

use crate::error::{Error, Result};
use crate::limits;
use crate::search::{Pool, SearchPools};

/// A task's board, and what each baseline scores on it.
#[derive(Clone)]
pub struct TaskBoard {
    pub dealt: Dealt,
    pub baselines: BTreeMap<Baseline, f64>,
}

/// The suite's id, the seed and the place.
type BoardKey = (&'static str, u128, Place);

#[derive(Clone)]
pub struct Boards {
    catalog: Arc<Catalog>,
    pools: Arc<SearchPools>,
    /// Whoever asks for a board that is being dealt waits for that deal.
    cache: Arc<Cache<BoardKey, Dealt>>,
}

impl Boards {
    pub fn new(catalog: Arc<Catalog>, pools: Arc<SearchPools>) -> Self {
        Self { catalog, pools, cache: Arc::new(Cache::new(limits::CACHED_DEALS)) }
    }

    /// All the tasks of a suite that is not adaptive.
    pub async fn of_suite(&self, suite: &'static Suite, seed: u128, count: usize) -> Result<Vec<TaskBoard>> {
        let catalog = self.catalog.clone();
        let deal = move || {
            let with_baselines = |dealt: Dealt| {
                let game = catalog.find(dealt.game)?;
                let score = |player| (player, dealt.task.begin(game).played_by(player).score());
                Ok(TaskBoard { baselines: Baseline::GENERAL.map(score).into(), dealt })
            };
            suite.deal(&catalog, seed, count).into_iter().map(with_baselines).collect()
        };
        self.pools.dealing.run(deal).await?
    }

    /// A baseline's horizon needs a staircase of its own, so these boards come without baselines.
    pub async fn of_wave(
        &self,
        suite: &'static Suite,
        seed: u128,
        places: &[Place],
    ) -> Result<Vec<TaskBoard>> {
        let deal = async |&place: &Place| {
            let boards = self.clone();
            // A task of its own finishes the deal for the next request, if this one gives up waiting.
            let dealing = tokio::spawn(async move {
                let pool =
                    if place.rung.is_slow_to_deal() { &boards.pools.dealing } else { &boards.pools.quick };
                boards.deal(pool, suite, seed, place).await
            });
            Ok(TaskBoard { dealt: dealing.await.map_err(Error::internal)??, baselines: BTreeMap::new() })
        };
        try_join_all(places.iter().map(deal).collect::<Vec<_>>()).await
    }

    /// Starts on boards that may be needed soon, with whatever time the machine has to spare.
    pub fn deal_ahead(&self, suite: &'static Suite, seed: u128, places: Vec<Place>) {
        for place in places.into_iter().filter(|place| place.rung.is_slow_to_deal()) {
            let boards = self.clone();
            tokio::spawn(async move { boards.deal(&boards.pools.ahead, suite, seed, place).await.is_ok() });
        }
    }

    async fn deal(&self, pool: &Pool, suite: &'static Suite, seed: u128, place: Place) -> Result<Dealt> {
        let (catalog, cache, key) = (self.catalog.clone(), self.cache.clone(), (suite.id(), seed, place));
        if let Some(dealt) = cache.get(&key) {
            return Ok(dealt);
        }
        // The place in the cache is taken only once a thread is free, so that a board which is needed now
        // never waits in the queue of those that are dealt ahead.
        pool.run(move || cache.get_or_insert_with(&key, || Ok(suite.deal_place(&catalog, seed, place))))
            .await?
    }
}
