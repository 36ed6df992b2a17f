//! Dealing boards, off the async threads.

use std::sync::Arc;

use parlor_games::{About, Catalog, Deal, DealContext, Episode, EpisodeRequest, Rung, Setup};
use serde_json::{Map, Value};

use super::policy::SolverPolicy;
use super::pools::{Pool, SearchPools};
use super::rung_queue::{Need, Order};
use crate::error::Result;
use crate::limits;

/// The game, and a setup without a board. Only one that was accepted is ever stored.
type DealKey = (&'static str, Setup);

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

    pub async fn deal(&self, game: &'static str, setup: Setup, client: &str) -> Result<Deal> {
        self.deal_with(game, setup, client, self.policy.deal_context()).await
    }

    pub async fn deal_with(
        &self,
        game: &'static str,
        setup: Setup,
        client: &str,
        context: DealContext,
    ) -> Result<Deal> {
        let key = (setup.board.is_none() && setup.mode.is_none()).then(|| (game, setup.clone()));
        if let Some(deal) = key.as_ref().and_then(|key| self.cache.get(key)) {
            return Ok(deal);
        }
        let (rung, is_custom, catalog) = (setup.rung, setup.board.is_some(), self.catalog.clone());
        let deal = move |budget| Ok(catalog.find(game)?.deal(&setup, DealContext { budget, ..context })?);
        let deal = if is_custom && context.budget > 0 {
            let is_settled = |deal: &Result<Deal>| !deal.as_ref().is_ok_and(|deal| deal.par.is_none());
            self.pools.search(&self.pools.slow, context.budget, deal, is_settled).await??
        } else {
            self.run(rung, client, &self.pools.quick, move || deal(context.budget)).await??
        };
        if let Some(key) = key.filter(|_| !deal.drawn) {
            self.cache.insert(key, deal.clone());
        }
        Ok(deal)
    }

    pub async fn begin_episode(&self, game: &'static About, options: Map<String, Value>) -> Result<Episode> {
        let request = EpisodeRequest::read(game, options)?;
        let pool = if request.scenario.may_be_slow() { &self.pools.slow } else { &self.pools.quick };
        let rung = request.scenario.setup().rung;
        let (catalog, context) = (self.catalog.clone(), self.policy.deal_context());
        self.run(rung, "", pool, move || Ok(request.begin(catalog.find(game.id)?, context)?)).await?
    }

    /// In `pool`, unless it deals a rung.
    async fn run<T: Send + 'static>(
        &self,
        rung: Option<u32>,
        client: &str,
        pool: &Pool,
        deal: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        match rung.map(Rung::try_from) {
            Some(Ok(rung)) => {
                self.pools
                    .rungs
                    .join(Order { need: Need::Practice, rung, client: client.to_owned() })?
                    .run(deal)
                    .await
            }
            _ => pool.run(deal).await,
        }
    }
}
