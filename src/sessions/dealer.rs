//! Dealing boards, off the async threads.

use std::sync::Arc;

use parlor_games::{About, Catalog, Deal, Dealt, Episode, EpisodeRequest, Setup, Suite};
use serde_json::{Map, Value};

use super::{Result, SearchPools, SolverPolicy, limits};

/// The game, level and seed.
type DealKey = (&'static str, Option<u32>, Option<u64>);

pub struct Dealer {
    catalog: Arc<Catalog>,
    pools: Arc<SearchPools>,
    policy: SolverPolicy,
    /// Deals that never vary, so that a popular level is searched once.
    cache: quick_cache::sync::Cache<DealKey, Deal>,
}

impl Dealer {
    pub fn new(catalog: Arc<Catalog>, pools: Arc<SearchPools>, policy: SolverPolicy) -> Self {
        Self { catalog, pools, policy, cache: quick_cache::sync::Cache::new(limits::CACHED_DEALS) }
    }

    pub async fn deal(&self, game: &'static str, setup: Setup) -> Result<Deal> {
        let is_plain =
            setup == Setup::builder().level(setup.level).seed(setup.seed).frame(setup.frame).build();
        let key = is_plain.then_some((game, setup.level, setup.seed));
        if let Some(deal) = key.and_then(|key| self.cache.get(&key)) {
            return Ok(deal);
        }
        let pool = if setup.board.is_some() { &self.pools.slow } else { &self.pools.quick };
        let (catalog, context) = (self.catalog.clone(), self.policy.deal_context());
        let deal =
            pool.run(move || -> Result<Deal> { Ok(catalog.find(game)?.deal(&setup, context)?) }).await??;
        if let Some(key) = key.filter(|_| !deal.drawn) {
            self.cache.insert(key, deal.clone());
        }
        Ok(deal)
    }

    pub async fn deal_suite(&self, suite: &'static Suite, seed: u128, count: usize) -> Result<Vec<Dealt>> {
        let catalog = self.catalog.clone();
        self.pools.slow.run(move || suite.deal(&catalog, seed, count)).await
    }

    pub async fn begin_episode(&self, game: &'static About, options: Map<String, Value>) -> Result<Episode> {
        let request = EpisodeRequest::read(game, options)?;
        let pool = if request.scenario.may_be_slow() { &self.pools.slow } else { &self.pools.quick };
        let (catalog, context) = (self.catalog.clone(), self.policy.deal_context());
        pool.run(move || Ok(request.begin(catalog.find(game.id)?, context)?)).await?
    }
}
