//! Searches for players: solutions, hints, and the distance of a task from its win.

use std::sync::Arc;

use parlor_games::words::plural;
use parlor_games::{
    Catalog, DealContext, Episode, MoveInput, Outlook, Play, PlayOptions, Reading, SEARCH_BUDGET, Setup,
    Status, Task, Transition,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::solution::{Playback, Solution, SolveOptions, SolveRequest, Solved};
use super::{Dealer, Error, Result, SearchPools, SolverPolicy};

/// A search this small takes less time than handing it to another thread.
const INLINE_BUDGET: u64 = 2_000;

#[derive(Default, Serialize, JsonSchema)]
pub struct Hint {
    /// A best move, ready to send
    pub r#move: Option<MoveInput>,
    /// The fewest moves that win from here, that one included
    pub moves_to_win: Option<u32>,
    /// Where no win is left: how many moves to take back to have one again
    go_back: Option<usize>,
    /// The search gave up, which proves nothing
    unknown: bool,
    /// The move comes from a strong player, not from a proof
    estimate: bool,
    pub message: String,
    /// One of its searches gave up, so a larger budget might say more.
    #[serde(skip)]
    ran_out: bool,
}

impl Hint {
    pub(super) fn gives_help(&self) -> bool {
        self.r#move.is_some() || self.go_back.is_some()
    }
}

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
        SolveRequest { setup, options }: SolveRequest,
    ) -> Result<Solution> {
        self.policy.check_solutions()?;
        let game = self.catalog.find(game)?;
        // No budget for the deal: the search that follows is the one that matters.
        let deal = |setup| self.dealer.deal_with(game.about().id, setup, DealContext::without_search());
        let mut deal = match (deal(setup.clone()).await, options.empty_if_full) {
            (Err(Error::Deal(fault)), empty @ Some(_)) if fault.remedy() == Some("empty") => {
                let mut setup = setup;
                setup.empty = empty;
                deal(setup).await?
            }
            (dealt, _) => dealt?,
        };
        let reading = Reading::prepare(game.about(), &mut deal, options.goal)?;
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
    pub(super) async fn hint(&self, position: impl Future<Output = Result<Box<dyn Play>>>) -> Result<Hint> {
        self.policy.check_solutions()?;
        let play = position.await?;
        let search = move |budget| hint_for(&*play, budget);
        self.pools.search(&self.pools.slow, SEARCH_BUDGET, search, |hint| !hint.ran_out).await
    }

    /// Plays an episode's moves until one is refused or it ends, and searches after each.
    pub async fn step<'a>(&self, episode: &'a mut Episode, moves: &[MoveInput]) -> Transition<'a> {
        let mut last = Ok(String::new());
        episode.begin_step();
        for input in moves {
            last = episode.apply(input);
            if last.is_err() {
                break;
            }
            // The move stands, so a server too busy to search can only say that it does not know.
            if let Some(outlook) = self.outlook(episode.task()).await.unwrap_or(Some(Outlook::Unknown)) {
                episode.learn(outlook);
            }
            if episode.task().is_over() {
                break;
            }
        }
        episode.finish_step(last)
    }

    /// How far a task's position is from a win, if the task needs to know and its player may.
    pub(super) async fn outlook(&self, task: &Task) -> Result<Option<Outlook<String>>> {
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

fn hint_for(play: &dyn Play, budget: u64) -> Hint {
    let say = |message: &str| Hint { message: message.to_owned(), ..Hint::default() };
    match play.status() {
        Status::Won => return Hint { moves_to_win: Some(0), ..say("This level is won.") },
        Status::Lost => return say("This attempt is over; retry to start again."),
        _ => {}
    }
    match play.search(budget).outlook {
        Outlook::Win(path) => Hint {
            r#move: play.spell_out(&path[0]),
            moves_to_win: Some(path.len() as u32),
            ..say(&format!("Play {}; the win is {} move{} away.", path[0], path.len(), plural(path.len())))
        },
        Outlook::Estimate(moves) => Hint {
            r#move: play.spell_out(&moves[0].0),
            estimate: true,
            ..say(&format!("Play {}; it promises the most points, by an estimate.", moves[0].0))
        },
        Outlook::Unknown => {
            Hint { unknown: true, ran_out: true, ..say("No best move is known: the search gave up.") }
        }
        Outlook::Lost => {
            let (go_back, ran_out) = steps_back_to_a_win(play, budget);
            let can_undo = |steps| {
                play.legal_move_texts().iter().any(|mv| mv == "undo")
                    && play.undos_left().is_none_or(|left| left as usize >= steps)
            };
            let way_on = match go_back {
                Some(steps) if can_undo(steps) => {
                    format!("undo {steps} move{} to have one again", plural(steps))
                }
                Some(steps) => {
                    format!("the last was {steps} move{} ago, too far to undo, so retry", plural(steps))
                }
                None => "going back finds none either".to_owned(),
            };
            Hint { go_back, ran_out, ..say(&format!("This board, as it is, has no win left; {way_on}.")) }
        }
    }
}

/// Whatever led to a winnable position was winnable too, so the boundary can be found by halving. It also
/// tells whether a search gave up.
fn steps_back_to_a_win(play: &dyn Play, budget: u64) -> (Option<usize>, bool) {
    // A share of the budget each, so that all the probes together cost no more than one search.
    let (budget, mut ran_out) = (budget / u64::from(play.moves().max(1).ilog2() + 2), false);
    let candidates: Vec<usize> = (1..=play.moves() as usize).collect();
    let lost = candidates.partition_point(|&steps| {
        let outlook = play.earlier(steps).map(|earlier| earlier.search(budget).outlook);
        ran_out |= outlook == Some(Outlook::Unknown);
        outlook.is_some_and(|outlook| outlook.distance().is_none())
    });
    (play.earlier(lost + 1).map(|_| lost + 1), ran_out)
}
