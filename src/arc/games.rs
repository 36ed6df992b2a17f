//! The levels of ARC's games. Its client gives up after 10 seconds, so every wait here has an earlier end.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::{OptionFuture, join};
use parlor_games::arc::{GameId, Level};
use parlor_games::{AnyGame, Catalog, Deal, DealContext, Listed, PlayOptions, SEARCH_BUDGET, Setup};
use quick_cache::sync::Cache;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::limits;
use crate::search::SearchPools;

pub(super) const GAME: &str = "sp80";
const LONGEST_WAIT: Duration = Duration::from_secs(6);
/// For all the seeds of a list of games.
const LISTING_WAIT: Duration = Duration::from_secs(3);
/// That of `parlor solve`, which is enough for the original's levels.
const PROOF_BUDGET: u64 = 20 * SEARCH_BUDGET;
/// For a level whose file states its par, which will do as a baseline.
const CHECK_BUDGET: u64 = SEARCH_BUDGET / 5;

pub struct Games {
    catalog: Arc<Catalog>,
    pools: Arc<SearchPools>,
    /// Those that clients are told of.
    offered: Vec<GameId>,
    seeded: Cache<u64, Arc<[Level]>>,
    proofs: OnceLock<Proofs>,
}

pub struct Listing {
    pub id: GameId,
    pub levels: usize,
    /// Unless they are secret, or not known in time.
    pub baselines: Option<Vec<u32>>,
}

impl Games {
    pub fn new(catalog: Arc<Catalog>, pools: Arc<SearchPools>, offered: &[GameId]) -> Self {
        let mut seen = std::collections::HashSet::new();
        let offered = offered.iter().copied().filter(|&id| seen.insert(id)).collect();
        Self {
            catalog,
            pools,
            offered,
            seeded: Cache::new(limits::CACHED_ARC_SEEDS),
            proofs: OnceLock::new(),
        }
    }

    pub async fn list(&self) -> Vec<Listing> {
        self.list_of(&self.offered).await
    }

    pub async fn list_of(&self, ids: &[GameId]) -> Vec<Listing> {
        let listed = OptionFuture::from(ids.contains(&GameId::Listed).then(|| self.listed()));
        let (listed, _) = join(listed, timeout(LISTING_WAIT, self.deal_ahead(ids))).await;
        let listing = |&id| {
            let levels = match id {
                GameId::Listed => listed.clone(),
                GameId::Seed(seed) => self.seeded.get(&seed),
                GameId::Secret => None,
            };
            let baselines = levels.map(|levels| Vec::from_iter(levels.iter().map(|level| level.baseline)));
            Listing { id, levels: baselines.as_ref().map_or(GameId::LEVELS as usize, Vec::len), baselines }
        };
        ids.iter().map(listing).collect()
    }

    /// One seed at a time, so that a long list leaves room for new plays.
    async fn deal_ahead(&self, ids: &[GameId]) -> Result<()> {
        for &id in ids {
            if let GameId::Seed(seed) = id {
                self.of_seed(seed).await?;
            }
        }
        Ok(())
    }

    /// The levels of a new play, and their seed if it is secret.
    pub(super) async fn deal(&self, id: GameId) -> Result<(Arc<[Level]>, Option<u64>)> {
        let late = |_| Error::Busy("ARC games to deal");
        match id {
            GameId::Listed => Ok((self.listed().await, None)),
            GameId::Seed(seed) => Ok((timeout(LONGEST_WAIT, self.of_seed(seed)).await.map_err(late)??, None)),
            GameId::Secret => {
                let seed = rand::random();
                let deals = timeout(LONGEST_WAIT, self.generate(seed)).await.map_err(late)??;
                Ok((
                    deals.into_iter().map(|deal| Level::of(Deal { seed: None, ..deal })).collect(),
                    Some(seed),
                ))
            }
        }
    }

    async fn of_seed(&self, seed: u64) -> Result<Arc<[Level]>> {
        let deal = async { Ok(self.generate(seed).await?.into_iter().map(Level::of).collect()) };
        self.seeded.get_or_insert_async(&seed, deal).await
    }

    async fn generate(&self, seed: u64) -> Result<Vec<Deal>> {
        let catalog = self.catalog.clone();
        let deal = move |level| {
            let setup = Setup::builder().level(level).seed(seed).build();
            Ok(sp80(&catalog).deal(&setup, DealContext::default())?)
        };
        self.pools.arc.run(move || (1..=GameId::LEVELS).map(deal).collect()).await?
    }

    /// With the pars that are proven by now.
    async fn listed(&self) -> Arc<[Level]> {
        let proofs = self.proofs.get_or_init(|| Proofs::start(self.catalog.clone()));
        let _ = timeout_at(proofs.worth_waiting_until, proofs.done.cancelled()).await;
        let level = |(listed, par): (&Listed, &OnceLock<Option<u32>>)| {
            let setup = Setup::builder().level(listed.id).build();
            Level::of(Deal::of_level(&setup, listed.deal.board.clone(), par.get().copied().flatten()))
        };
        sp80(&self.catalog).listed().iter().zip(&*proofs.pars).map(level).collect()
    }
}

fn sp80(catalog: &Catalog) -> &dyn AnyGame {
    catalog.find(GAME).expect("every catalog has sp80")
}

/// The search for the pars of the listed levels. It runs once, and goes on when no request waits for it.
struct Proofs {
    pars: Arc<[OnceLock<Option<u32>>]>,
    done: CancellationToken,
    worth_waiting_until: Instant,
}

impl Proofs {
    fn start(catalog: Arc<Catalog>) -> Self {
        let levels = sp80(&catalog).listed().iter().take(GameId::MAX_LEVELS);
        let proofs = Self {
            pars: levels.map(|_| OnceLock::new()).collect(),
            done: CancellationToken::new(),
            worth_waiting_until: Instant::now() + LONGEST_WAIT,
        };
        let (pars, done) = (proofs.pars.clone(), proofs.done.clone().drop_guard());
        // A thread of its own, because in a pool it could be refused, or hold up the deals for minutes.
        std::thread::spawn(move || {
            let (game, _done) = (sp80(&catalog), done);
            for (Listed { deal, .. }, par) in game.listed().iter().zip(&*pars) {
                let budget = if Level::stated_par(deal).is_some() { CHECK_BUDGET } else { PROOF_BUDGET };
                let play = game.begin(deal, PlayOptions::default()).ok();
                par.get_or_init(|| play?.search(budget).outlook.distance());
            }
        });
        proofs
    }
}
