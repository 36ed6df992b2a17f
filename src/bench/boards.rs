//! Dealing the boards of runs, off the async threads.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, Weak};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, try_join_all};
use parlor_games::{Baseline, Catalog, Dealt, Place, Suite};
use quick_cache::sync::Cache;
use tokio_util::task::AbortOnDropHandle;

use crate::error::{Error, Result};
use crate::limits;
use crate::search::{Need, Order, SearchPools, Spot};
use crate::store::RunKey;

const UNPOISONED: &str = "nothing panics with the deals locked";

/// A task's board, and what each baseline scores on it.
#[derive(Clone)]
pub struct TaskBoard {
    pub dealt: Dealt,
    pub baselines: BTreeMap<Baseline, f64>,
}

/// Whose boards they are.
pub struct Source<'a> {
    pub suite: &'static Suite,
    pub seed: u128,
    pub agent: &'a str,
}

/// The suite's id, the seed and the place.
type BoardKey = (&'static str, u128, Place);

impl Source<'_> {
    fn key(&self, place: Place) -> BoardKey {
        (self.suite.id(), self.seed, place)
    }
}

/// A deal that is under way. It stops when the last of those who hold it lets go.
struct Dealing {
    spot: Spot,
    board: Shared<BoxFuture<'static, Option<Dealt>>>,
}

pub struct Boards {
    catalog: Arc<Catalog>,
    pools: Arc<SearchPools>,
    dealt: Arc<Cache<BoardKey, Dealt>>,
    under_way: Mutex<HashMap<BoardKey, Weak<Dealing>>>,
    /// For the runs that last ended a task.
    ahead: Mutex<VecDeque<(RunKey, Vec<Arc<Dealing>>)>>,
}

impl Boards {
    pub fn new(catalog: Arc<Catalog>, pools: Arc<SearchPools>) -> Self {
        let dealt = Arc::new(Cache::new(limits::CACHED_DEALS));
        Self { catalog, pools, dealt, under_way: Mutex::default(), ahead: Mutex::default() }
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
        source: &Source<'_>,
        places: &[Place],
        is_ranked: bool,
    ) -> Result<Vec<TaskBoard>> {
        let need = if is_ranked { Need::RankedRun } else { Need::Run };
        let board = |place| async move {
            let dealt = match self.dealt.get(&source.key(place)) {
                Some(dealt) => dealt,
                None => {
                    let dealing = self.order(source, place, need)?;
                    dealing.board.clone().await.ok_or_else(|| Error::internal("a deal failed"))?
                }
            };
            Ok(TaskBoard { dealt, baselines: BTreeMap::new() })
        };
        try_join_all(places.iter().copied().map(board)).await
    }

    /// Starts on boards that a run may need soon, with whatever time the machine has to spare, and stops on those
    /// that it was thought to need before.
    pub fn deal_ahead(&self, run: RunKey, source: &Source, places: &[Place]) {
        let is_due =
            |place: &Place| place.rung.is_slow_to_deal() && !self.dealt.contains_key(&source.key(*place));
        let due = places.iter().copied().filter(is_due);
        let deals: Vec<_> = due.flat_map(|place| self.order(source, place, Need::Ahead)).collect();
        let mut ahead = self.ahead.lock().expect(UNPOISONED);
        ahead.retain(|(other, _)| *other != run);
        if !deals.is_empty() {
            ahead.push_front((run, deals));
            ahead.truncate(limits::RUNS_DEALT_AHEAD);
        }
    }

    /// Joins the deal of this board, or begins it.
    fn order(&self, source: &Source, place: Place, need: Need) -> Result<Arc<Dealing>> {
        let &Source { suite, seed, agent } = source;
        let (key, mut under_way) = (source.key(place), self.under_way.lock().expect(UNPOISONED));
        if let Some(dealing) = under_way.get(&key).and_then(Weak::upgrade) {
            dealing.spot.promote(need);
            return Ok(dealing);
        }
        let ticket = self.pools.rungs.join(Order { need, rung: place.rung, client: agent.to_owned() })?;
        let (spot, catalog, cache) = (ticket.spot(), self.catalog.clone(), self.dealt.clone());
        let task = AbortOnDropHandle::new(tokio::spawn(async move {
            cache.get_or_insert_async(&key, ticket.run(move || suite.deal_place(&catalog, seed, place))).await
        }));
        let dealing = Arc::new(Dealing { spot, board: async { task.await.ok()?.ok() }.boxed().shared() });
        under_way.retain(|_, dealing| dealing.strong_count() > 0);
        under_way.insert(key, Arc::downgrade(&dealing));
        Ok(dealing)
    }
}

#[cfg(test)]
mod tests {
    use parlor_games::Rung;

    use super::*;

    #[tokio::test]
    async fn a_board_that_has_been_dealt_needs_no_place_in_the_queue() {
        let boards = Boards::new(Arc::default(), Arc::new(SearchPools::new(1)));
        let source = Source { suite: Suite::find("horizon").unwrap(), seed: 1, agent: "late" };
        let [dealt, new] = [0, 1].map(|index| Place { rung: Rung::nearest(2.0), index });
        boards.of_wave(&source, &[dealt], false).await.unwrap();

        let order = |n: usize| Order { need: Need::RankedRun, rung: dealt.rung, client: n.to_string() };
        let _queue = Vec::from_iter((0..).map_while(|n| boards.pools.rungs.join(order(n)).ok()));
        assert!(boards.of_wave(&source, &[dealt], false).await.is_ok());
        assert!(matches!(boards.of_wave(&source, &[new], false).await, Err(Error::Busy(_))));
    }
}
