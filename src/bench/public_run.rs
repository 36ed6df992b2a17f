//! A run as an onlooker finds it: the way from one task's replay to the others.

use parlor_games::Outcome;
use schemars::JsonSchema;
use serde::Serialize;

use super::Runs;
use super::plan::read;
use super::run_task::RunTask;
use crate::error::{Error, Result};
use crate::store::{ReplayId, RunFilter, RunKey};

#[derive(Serialize, JsonSchema)]
pub struct PublicRun {
    /// The run's public id
    #[schemars(with = "String")]
    id: RunKey,
    agent: String,
    /// With its version
    suite: String,
    finished: bool,
    /// Those that have been dealt, in order
    tasks: Vec<PublicTask>,
}

#[derive(Serialize, JsonSchema)]
pub struct PublicTask {
    #[schemars(with = "String")]
    replay: ReplayId,
    /// Its player has been given the board. Until then the replay is closed
    started: bool,
    outcome: Outcome,
}

impl Runs {
    /// Looking neither keeps the run alive nor deals its next wave.
    pub async fn observe(&self, id: &str) -> Result<PublicRun> {
        let run = self.find_run(RunFilter::Key(id.parse().map_err(|()| Error::UnknownRun)?)).await?;
        let results: Vec<RunTask> = match &run.run.card {
            Some(card) => read(card)?,
            None => self.results(&run).await?,
        };
        let mut tasks = Vec::new();
        for (replay, result) in run.plan.tasks.iter().map(|task| task.replay).zip(results) {
            let started = result.outcome != Outcome::Pending
                || !self.table.observe(replay).await?.position.is_unseen_task();
            tasks.push(PublicTask { replay, started, outcome: result.outcome });
        }
        Ok(PublicRun {
            tasks,
            finished: run.run.card.is_some(),
            id: run.run.key,
            agent: run.run.agent,
            suite: run.run.suite,
        })
    }
}
