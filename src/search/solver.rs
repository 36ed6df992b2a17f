//! Searches for players: solutions, hints, and the distance of a task from its win.

use std::sync::Arc;

use parlor_games::{
    Catalog, DealContext, Episode, MoveInput, Outlook, Play, PlayOptions, Reading, SEARCH_BUDGET, Setup,
    Stepped, Task,
};

use super::dealer::Dealer;
use super::hint::{Hint, hint_for};
use super::policy::SolverPolicy;
use super::pools::SearchPools;
use super::solution::{Playback, Solution, SolveOptions, SolveRequest, Solved};
use crate::error::{Error, Result};

/// A search this small takes less time than handing it to another thread.
const INLINE_BUDGET: u64 = 2_000;

pub struct Solver {
    catalog: Arc<Catalog>,
    pools: Arc<SearchPools>,
    dealer: Arc<Dealer>,
    policy: SolverPolicy,
}

impl Solver {
    pub fn new(
        catalog: Arc<Catalog>,
        pools: Arc<SearchPools>,
        dealer: Arc<Dealer>,
        policy: SolverPolicy,
    ) -> Self {
        Self { catalog, pools, dealer, policy }
    }

    pub async fn solve(&self, game: &str, setup: Setup) -> Result<Solved> {
        Ok(self.answer(game, SolveRequest { setup, options: SolveOptions::default() }).await?.solved)
    }

    pub async fn answer(
        &self,
        game: &str,
        SolveRequest { mut setup, options }: SolveRequest,
    ) -> Result<Solution> {
        self.policy.check_solutions()?;
        let game = self.catalog.find(game)?;
        setup.uneven = options.uneven;
        // No budget for the deal: the search that follows is the one that matters.
        let deal = |setup| self.dealer.deal_with(game.about().id, setup, "", DealContext::without_search());
        let mut deal = match (deal(setup.clone()).await, options.empty_if_full) {
            (Err(Error::Deal(fault)), empty @ Some(_)) if fault.is_all_full() => {
                setup.empty = empty;
                deal(setup).await?
            }
            (dealt, _) => dealt?,
        };
        let reading = Reading::prepare(game.about(), &mut deal, options.goal)?;
        if options.read_only {
            return Ok(Solution { solved: Outlook::Unknown.into(), reading, playback: None });
        }
        let play = game.begin(&deal, PlayOptions::default()).map_err(Error::internal)?;
        // A rung's par is proven, however many states that took.
        let budget = if deal.rung.is_some() { u64::MAX } else { SEARCH_BUDGET };
        let search = move |budget| {
            let solved = Solved::from(play.search(budget).outlook);
            let playback = options.steps.then(|| Playback::of(&*play, &solved));
            (solved, playback)
        };
        let (solved, playback) =
            self.pools.search(&self.pools.slow, budget, search, |(solved, _)| !solved.unknown).await?;
        Ok(Solution { solved, reading, playback })
    }

    /// `position` is fetched only if hints are allowed at all.
    pub async fn hint(&self, position: impl Future<Output = Result<Box<dyn Play>>>) -> Result<Hint> {
        self.policy.check_solutions()?;
        let play = position.await?;
        let search = move |budget| hint_for(&*play, budget);
        self.pools.search(&self.pools.slow, SEARCH_BUDGET, search, |hint| !hint.ran_out).await
    }

    /// Plays an episode's moves, and searches off this thread where that takes long.
    pub async fn step(&self, episode: &mut Episode, moves: Vec<MoveInput>) -> Stepped {
        let mut step = episode.begin_step(moves);
        while let Some(task) = step.next_search() {
            // The move stands, so a server too busy to search can only say that it does not know.
            if let Some(outlook) = self.outlook(task).await.unwrap_or(Some(Outlook::Unknown)) {
                task.learn(outlook);
            }
        }
        step.finish()
    }

    /// How far a task's position is from a win, if the task needs to know and its player may.
    pub async fn outlook(&self, task: &Task) -> Result<Option<Outlook<String>>> {
        if !task.needs_search() || !self.policy.may_reveal(task.play()) {
            return Ok(None);
        }
        Ok(Some(match task.search(INLINE_BUDGET) {
            Outlook::Unknown => {
                let (task, is_known) = (task.clone(), |outlook: &_| *outlook != Outlook::Unknown);
                let fallback = if task.play().deal().custom { &self.pools.slow } else { &self.pools.dealing };
                self.pools
                    .search(fallback, SEARCH_BUDGET, move |budget| task.search(budget), is_known)
                    .await?
            }
            outlook => outlook,
        }))
    }
}
