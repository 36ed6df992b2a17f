//! Runs of one player, taken together.

use std::collections::BTreeMap;

use parlor_games::words::clipped;
use parlor_games::{Baseline, Horizon, Outcome, Rung, RungCount};

use super::run_task::RunTask;
use super::scorecard::Scorecard;
use super::summary::{Measure, Summary};
use super::variants::variants;

/// Runs with the same name, suite and settings.
#[derive(Clone)]
pub struct Pool {
    /// Never empty.
    pub runs: Vec<Scorecard>,
    /// What tells it from other pools of its name, such as `low`. Empty if there are none.
    pub variant: String,
    /// Its runs were not played, but made of the figures that other runs hold.
    pub is_baseline: bool,
}

impl Pool {
    /// In the order of their first runs. A run that is given twice counts once.
    pub fn all(cards: impl IntoIterator<Item = Scorecard>) -> Vec<Self> {
        let mut pools: Vec<Self> = Vec::new();
        for card in cards {
            match pools.iter_mut().find(|pool| pool.takes(&card)) {
                Some(pool) if pool.runs.iter().any(|run| run.id == card.id) => {}
                Some(pool) => pool.runs.push(card),
                None => pools.push(Self::of(card)),
            }
        }
        let variants = variants(&pools.iter().map(Self::first).collect::<Vec<_>>());
        pools.into_iter().zip(variants).map(|(pool, variant)| Self { variant, ..pool }).collect()
    }

    pub fn of(card: Scorecard) -> Self {
        Self { runs: vec![card], variant: String::new(), is_baseline: false }
    }

    /// Its play on the boards of `cards`, or its recorded horizon. `None` if they hold neither.
    pub fn of_baseline<'a>(player: Baseline, cards: impl IntoIterator<Item = &'a Scorecard>) -> Option<Self> {
        let mut played = cards.into_iter().filter_map(|card| card.of_baseline(player));
        let mut runs = vec![played.next()?];
        if runs[0].horizon().is_none() {
            runs.extend(played);
        }
        Some(Self { runs, variant: String::new(), is_baseline: true })
    }

    /// A run with tasks that nobody played stays alone, since they would drag the others down.
    fn takes(&self, card: &Scorecard) -> bool {
        let (own, is_whole) = (self.first(), |card: &Scorecard| card.finished && card.expired_tasks() == 0);
        (&own.agent, &own.suite, &own.settings) == (&card.agent, &card.suite, &card.settings)
            && is_whole(own) == is_whole(card)
            && (is_whole(card) || own.id == card.id)
    }

    pub fn first(&self) -> &Scorecard {
        &self.runs[0]
    }

    pub fn name(&self) -> String {
        clipped(&self.first().agent, 100)
    }

    /// Such as `gpt (low)`.
    pub fn label(&self) -> String {
        if self.variant.is_empty() { self.name() } else { format!("{} ({})", self.name(), self.variant) }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &RunTask> + Clone {
        self.runs.iter().flat_map(|run| &run.tasks)
    }

    pub fn summary(&self) -> Summary {
        if let [only] = &self.runs[..] {
            return only.overall.clone();
        }
        let summary = Summary::of(None, self.tasks());
        match self.first().scale() {
            Some(scale) => {
                Summary { measure: Measure::Horizon(Horizon::of(scale, self.by_rung())), ..summary }
            }
            None => summary,
        }
    }

    /// Runs of one seed meet the same boards. Each counts once, by its share of wins, as a repeat adds no certainty.
    pub(super) fn by_rung(&self) -> Vec<RungCount> {
        if let [only] = &self.runs[..] {
            return only.horizon().map(|fit| fit.by_rung.clone()).unwrap_or_default();
        }
        let mut rungs: BTreeMap<Rung, BTreeMap<&str, Vec<f64>>> = BTreeMap::new();
        for (rung, task) in self.tasks().filter_map(|task| Some((task.rung?, task))) {
            let plays = rungs.entry(rung).or_default().entry(&task.board).or_default();
            plays.push((task.outcome == Outcome::Won).into());
        }
        let count = |(rung, boards): (Rung, BTreeMap<_, Vec<f64>>)| {
            let shares = boards.values().map(|plays| plays.iter().sum::<f64>() / plays.len() as f64);
            let wins = shares.sum::<f64>().round_ties_even() as u32;
            RungCount { rung, wins, losses: boards.len() as u32 - wins }
        };
        rungs.into_iter().map(count).collect()
    }

    pub fn played(&self) -> impl Iterator<Item = &RunTask> {
        self.tasks().filter(|task| !matches!(task.outcome, Outcome::Pending | Outcome::Expired))
    }

    /// Over the tasks that were played to their end and counted.
    pub fn tokens_per_task(&self) -> Option<f64> {
        self.per_task(|task| Some(task.usage?.tokens as f64).filter(|&tokens| tokens > 0.0))
    }

    pub fn cost_per_task(&self) -> Option<f64> {
        self.per_task(|task| task.usage?.cost)
    }

    fn per_task(&self, spent: impl Fn(&RunTask) -> Option<f64>) -> Option<f64> {
        let amounts: Vec<_> = self.played().filter_map(spent).collect();
        (!amounts.is_empty()).then(|| amounts.iter().sum::<f64>() / amounts.len() as f64)
    }
}
