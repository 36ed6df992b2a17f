//! The task that a row of `parlor export` describes, by the rules of its suite.

use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::*;

/// More than any run has, so that a damaged row cannot ask for endless dealing.
const MAX_TASKS: usize = 1_000;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("this row of an export is damaged ({0}); give it as `parlor export` wrote it")]
    Damaged(String),
    #[error("the run expired before this task was dealt; leave the row out")]
    NeverDealt,
    #[error("this task is dealt from the run's `seed`, which is secret until the run ends; export it then")]
    SecretSeed,
    #[error(
        "`suite` and `seed` do not deal this `board` as that `task`; give the row as `parlor export` wrote it"
    )]
    OtherBoard,
    #[error(transparent)]
    Suite(#[from] UnknownSuite),
    #[error("`start`: {0}")]
    Deal(#[from] DealError),
}

#[derive(Deserialize)]
pub struct ExportedTask {
    suite: String,
    #[serde(default, deserialize_with = "lenient::optional_wide")]
    seed: Option<u128>,
    /// Its fingerprint.
    board: String,
    start: Start,
    #[serde(default, deserialize_with = "lenient::optional_whole")]
    solver_moves: Option<u32>,
    #[serde(deserialize_with = "lenient::whole")]
    refused: u32,
    outcome: Outcome,
    /// How often the run played each board.
    #[serde(default, deserialize_with = "lenient::optional_whole")]
    repeats: Option<usize>,
}

#[derive(Deserialize)]
struct Start {
    text: String,
    task: Position,
}

#[derive(Deserialize)]
struct Position {
    number: usize,
    of: usize,
}

impl ExportedTask {
    /// `None` for a row of any other kind.
    pub fn read(fields: &Map<String, Value>) -> Result<Option<Self>, ExportError> {
        if !["run", "suite", "replay"].iter().all(|name| fields.contains_key(*name)) {
            return Ok(None);
        }
        if fields["replay"] == "" {
            return Err(ExportError::NeverDealt);
        }
        if !fields.contains_key("start") {
            return Ok(None);
        }
        let read = serde_path_to_error::deserialize(fields);
        read.map(Some).map_err(|cause| ExportError::Damaged(cause.to_string()))
    }

    pub fn begin(&self, catalog: &Catalog, game: &dyn AnyGame) -> Result<Task, ExportError> {
        let suite = Suite::find(&self.suite)?;
        let begin =
            |deal: &Deal| game.begin(deal, PlayOptions::SINGLE_ATTEMPT).expect("the game made the deal");
        if game.about().options.contains(&"board") {
            let deal =
                game.deal(&Setup::builder().board(&*self.start.text).build(), DealContext::default())?;
            // The par of a high rung took a longer search than one board gets here.
            let play = begin(&Deal { par: deal.par.or(self.solver_moves), ..deal });
            let goal = Goal::to_win(&*play);
            return Ok(Task::new(play, goal, suite.rule_set));
        }
        let dealt = self.deal_again(catalog, suite).and_then(|dealt| {
            let is_same = dealt.game == game.about().id && board_id(dealt.fingerprint) == self.board;
            is_same.then_some(dealt).ok_or(ExportError::OtherBoard)
        })?;
        Ok(Task::new(begin(&dealt.deal), dealt.goal, suite.rule_set))
    }

    /// For a game whose state does not show all of its deal, such as the tiles to come.
    fn deal_again(&self, catalog: &Catalog, suite: &Suite) -> Result<Dealt, ExportError> {
        /// The suite's id, the seed and the number of tasks.
        type Run = (String, u128, usize);
        static RUNS: LazyLock<Cache<Run, Arc<[Dealt]>>> = LazyLock::new(|| Cache::new(256));

        let (seed, Position { number, of }) = (self.seed.ok_or(ExportError::SecretSeed)?, &self.start.task);
        if suite.is_adaptive() || *of > MAX_TASKS || !(1..=*of).contains(number) {
            return Err(ExportError::OtherBoard);
        }
        let boards = of.div_ceil(self.repeats.unwrap_or(1).max(1));
        let run = (suite.id(), seed, boards);
        // Waiting for another thread's deal could block a pool that the deal itself needs.
        let tasks = RUNS.get(&run).unwrap_or_else(|| suite.deal(catalog, seed, boards).into());
        RUNS.insert(run, tasks.clone());
        Ok(tasks[(number - 1) % boards].clone())
    }

    pub(super) fn record(&self, moves: Vec<MoveInput>) -> Answer {
        Answer::Record { moves, refused: self.refused, outcome: self.outcome }
    }
}
