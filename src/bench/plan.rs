//! Which tasks a run has, as that is stored. Its JSON is part of the database format.

use std::sync::Arc;

use parlor_games::{Suite, WAVE, lenient};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::boards::Source;
use super::run_task::{Planned, RunTask};
use crate::error::{Error, Result};
use crate::store::{Run, Store};

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The version that began the run.
    pub parlor: Option<String>,
    pub seed: Value,
    pub is_seed_secret: bool,
    /// As stored with the run, the first wave. A [`PlannedRun`] has the later ones too.
    pub tasks: Vec<Arc<Planned>>,
    /// In an adaptive suite, how many tasks there will be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// How often each board is among the tasks.
    pub repeats: usize,
}

/// A run, with the tasks that have been dealt so far.
#[derive(Clone)]
pub struct PlannedRun {
    pub run: Run,
    pub suite: &'static Suite,
    pub plan: Plan,
    /// It expired before its last wave, and gets no more.
    is_cut_short: bool,
    /// The results of its first tasks, as far as they are known to have ended.
    pub ended: Vec<Arc<RunTask>>,
}

impl PlannedRun {
    /// With its first wave only.
    pub fn of(run: Run) -> Result<Self> {
        Ok(Self {
            suite: Suite::find(&run.suite)?,
            plan: read(&run.plan)?,
            run,
            is_cut_short: false,
            ended: Vec::new(),
        })
    }

    pub fn with_record(self, run: Run) -> Self {
        Self { run, ..self }
    }

    /// Adds the waves that this or another process has stored since.
    pub async fn catch_up(&mut self, store: &Store) -> Result<()> {
        if self.lacks_waves() {
            for wave in store.runs.waves(self.run.key, self.next_wave()).await? {
                let tasks: Vec<Arc<Planned>> = read(&wave)?;
                self.is_cut_short |= tasks.is_empty();
                self.plan.tasks.extend(tasks);
            }
        }
        Ok(())
    }

    pub fn length(&self) -> usize {
        self.plan.length.unwrap_or(self.plan.tasks.len())
    }

    pub fn lacks_waves(&self) -> bool {
        !self.is_cut_short && self.plan.tasks.len() < self.length()
    }

    /// Its number, from 0.
    pub fn next_wave(&self) -> usize {
        self.plan.tasks.len() / WAVE
    }

    pub fn source(&self) -> Result<Source<'_>> {
        Ok(Source { suite: self.suite, seed: self.seed()?, agent: &self.run.agent })
    }

    fn seed(&self) -> Result<u128> {
        let seed = lenient::optional_wide(&self.plan.seed).map_err(Error::internal)?;
        seed.ok_or_else(|| Error::internal("a run has no seed"))
    }
}

pub fn read<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(Error::internal)
}

pub fn write(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}
