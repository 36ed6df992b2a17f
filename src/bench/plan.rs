//! Which tasks a run has, as that is stored. Its JSON is part of the database format.

use std::collections::BTreeMap;

use parlor_games::{Baseline, Rung, Suite, WAVE, lenient};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::store::{ReplayId, Run, SessionId, Store};

#[derive(Serialize, Deserialize)]
pub struct Plan {
    /// The version that began the run.
    pub parlor: Option<String>,
    pub seed: Value,
    pub is_seed_secret: bool,
    /// As stored with the run, the first wave. A [`PlannedRun`] has the later ones too.
    pub tasks: Vec<Planned>,
    /// In an adaptive suite, how many tasks there will be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// How often each board is among the tasks.
    pub repeats: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Planned {
    pub session: SessionId,
    pub replay: ReplayId,
    pub board: u64,
    pub trap: bool,
    pub game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<f64>,
    /// What each baseline scores on this board.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub baselines: BTreeMap<Baseline, f64>,
}

/// A run, with the tasks that have been dealt so far.
pub struct PlannedRun {
    pub run: Run,
    pub suite: &'static Suite,
    pub plan: Plan,
    /// It expired before its last wave, and gets no more.
    is_cut_short: bool,
}

impl PlannedRun {
    /// With its first wave only.
    pub fn of(run: Run) -> Result<Self> {
        Ok(Self { suite: Suite::find(&run.suite)?, plan: read(&run.plan)?, run, is_cut_short: false })
    }

    /// Adds the waves that this or another process has stored since.
    pub async fn catch_up(&mut self, store: &Store) -> Result<()> {
        if self.lacks_waves() {
            for wave in store.runs.waves(self.run.key).await?.iter().skip(self.next_wave() - 1) {
                let tasks: Vec<Planned> = read(wave)?;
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

    pub fn seed(&self) -> Result<u128> {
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
