//! Dealing the next wave of an adaptive run. That can take minutes, so no request waits for all of it.

use std::sync::Arc;
use std::time::Duration;

use dashmap::DashMap;
use parlor_games::{Outcome, Place, Rung, Staircase, WAVE};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::plan::{PlannedRun, write};
use super::run_task::{RunTask, staircase};
use super::runs::Runs;
use crate::error::{Error, Result};
use crate::sessions::SessionRef;
use crate::store::{RunFilter, RunKey};

/// With the searches that a long list of moves needs, it stays well below the 60 s after which MCP clients give up.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// How often a run that waits is kept from expiring.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// By run and number. A token is cancelled once its wave is stored, or has failed.
pub type WavesUnderWay = DashMap<(RunKey, usize), CancellationToken>;

impl Runs {
    /// Joins the deal of the run's next wave, or begins it. False if it is still under way.
    pub(super) async fn wait_for_wave(self: &Arc<Self>, run: &mut PlannedRun) -> Result<bool> {
        let key @ (_, wave) = (run.run.key, run.next_wave());
        let begin = || {
            let (runs, run, ended) = (self.clone(), run.clone(), CancellationToken::new());
            let guard = ended.clone().drop_guard();
            tokio::spawn(async move {
                // A failure has been logged, and whoever waits finds no wave.
                let _ = runs.deal_wave(run).await;
                runs.waves.remove(&key);
                drop(guard);
            });
            ended
        };
        let ended = self.waves.entry(key).or_insert_with(begin).clone();
        let has_ended = timeout(LONGEST_WAIT, ended.cancelled()).await.is_ok();
        *run = self.find_run(RunFilter::Key(run.run.key)).await?;
        if has_ended && run.lacks_waves() && run.next_wave() == wave {
            return Err(Error::Busy("high rungs to deal"));
        }
        Ok(has_ended)
    }

    /// If another process stores the wave first, the run goes on with that one's sessions.
    async fn deal_wave(&self, mut run: PlannedRun) -> Result<()> {
        let so_far = staircase_so_far(&run, &self.later_results(&run).await?);
        let so_far = so_far.ok_or_else(|| Error::internal("only an adaptive run has waves"))?;
        let (source, places) = (run.source()?, so_far.next_wave());
        let boards = tokio::select! {
            biased;
            boards = self.boards.of_wave(&source, &places, run.run.ranked) => boards?,
            failure = self.keep_open(&run) => return failure,
        };
        run.run = self.store.runs.runs(RunFilter::Key(run.run.key)).await?.pop().ok_or(Error::UnknownRun)?;
        let (tasks, sessions) = self.new_tasks(&run.run, run.plan.tasks.len()..run.length(), boards)?;
        Ok(self.store.runs.insert_wave(run.run.key, run.next_wave(), &write(&tasks)?, &sessions).await?)
    }

    /// Keeps the wait off the run's clocks. It ends only if the run does.
    async fn keep_open(&self, run: &PlannedRun) -> Result<()> {
        let (clock, pause) = (&self.config.clock, self.config.tick().min(LONGEST_PAUSE));
        let mut since = clock.now();
        loop {
            sleep(pause).await;
            // Tasks end in any order, and only the last to end is surely alive.
            for task in run.plan.tasks.iter().rev().take(WAVE) {
                let _ =
                    self.sessions.state(SessionRef { session: &task.session.to_string(), game: None }).await;
            }
            let now = clock.now();
            if !self
                .store
                .runs
                .postpone_deadline(run.run.key, now - std::mem::replace(&mut since, now))
                .await?
            {
                return Ok(());
            }
        }
    }

    /// Waits for one task of a wave to end, so that a run which nobody plays costs nothing more.
    pub(super) async fn deal_ahead(&self, run: &PlannedRun) -> Result<()> {
        if run.suite.is_adaptive() {
            let places = if run.lacks_waves() { self.likely_next(run).await? } else { Vec::new() };
            self.boards.deal_ahead(run.run.key, &run.source()?, &places);
        }
        Ok(())
    }

    /// None before any task of this wave has ended.
    async fn likely_next(&self, run: &PlannedRun) -> Result<Vec<Place>> {
        let later = self.later_results(run).await?;
        let pending = later.iter().filter(|result| result.outcome == Outcome::Pending);
        let pending: Vec<Rung> = pending.filter_map(|result| result.rung).collect();
        let so_far = staircase_so_far(run, &later).filter(|_| pending.len() < WAVE);
        Ok(so_far.map_or_else(Vec::new, |so_far| so_far.likely_next(&pending)))
    }
}

fn staircase_so_far(run: &PlannedRun, later: &[RunTask]) -> Option<Staircase<'static>> {
    Some(staircase(run.suite.scale()?, run.ended.iter().map(AsRef::as_ref).chain(later)))
}
