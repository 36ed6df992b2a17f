//! What the page is told: `Entry` and `Reported` in `web/report/types.d.ts`.

use anyhow::Result;
use serde::Serialize;

use super::losses::{Loss, losses};
use crate::bench::{Pool, Scorecard, Settings, Summary};
use crate::runner::Record;

#[derive(Clone, Serialize)]
pub struct Reported {
    card: Scorecard,
    losses: Vec<Loss>,
}

impl Reported {
    pub fn of(card: Scorecard, record: Option<&Record>) -> Result<Self> {
        Ok(Self { losses: losses(&card, record)?, card })
    }
}

/// A pool of runs.
#[derive(Serialize)]
pub struct Entry {
    pub label: String,
    pub agent: String,
    variant: String,
    pub suite: String,
    settings: Settings,
    #[serde(flatten)]
    pub summary: Summary,
    pub tokens_per_task: Option<f64>,
    pub cost_per_task: Option<f64>,
    runs: Vec<Reported>,
    #[serde(skip)]
    pub pool: Pool,
}

impl Entry {
    pub fn all(runs: &[Reported]) -> Vec<Self> {
        let reported = |card: &Scorecard| {
            let is_it = |run: &&Reported| (&run.card.id, &run.card.tasks) == (&card.id, &card.tasks);
            runs.iter().find(is_it).map(|run| Reported { card: card.clone(), losses: run.losses.clone() })
        };
        let entry = |pool: Pool| Self {
            label: pool.label(),
            agent: pool.name(),
            variant: pool.variant.clone(),
            suite: pool.first().suite.clone(),
            settings: pool.first().settings.clone(),
            summary: pool.summary(),
            tokens_per_task: pool.tokens_per_task(),
            cost_per_task: pool.cost_per_task(),
            runs: pool.runs.iter().filter_map(reported).collect(),
            pool,
        };
        Pool::all(runs.iter().map(|run| run.card.clone())).into_iter().map(entry).collect()
    }
}
