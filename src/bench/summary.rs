//! What the results of tasks add up to.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use parlor_games::{Horizon, Outcome, Scale};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::run_task::{RunTask, staircase};
use super::statistics::Sample;

/// The one number of a run, a row or a baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Measure {
    /// In an adaptive suite
    Horizon(Horizon),
    Score {
        /// From 0 to 1: the mean over the tasks, a pending one counting as 0
        score: f64,
        /// A 95% interval for it
        ci95: [f64; 2],
    },
}

impl Measure {
    /// A score weighs each task alike and a sample each board, so the interval is stretched if it has to be.
    pub(super) fn score(score: f64, sample: Sample) -> Self {
        let [low, high] = sample.interval(0.05);
        Self::Score { score, ci95: [low.min(score), high.max(score)] }
    }

    fn of<'a>(scale: Option<&Scale>, tasks: impl Iterator<Item = &'a RunTask> + Clone) -> Self {
        if let Some(scale) = scale {
            return Self::Horizon(staircase(scale, tasks).horizon());
        }
        let score = mean(tasks.clone().map(RunTask::score)).unwrap_or(0.0);
        Self::score(score, Sample::of_boards(tasks.map(|task| (&task.board, task.score()))))
    }

    pub fn horizon(&self) -> Option<&Horizon> {
        if let Self::Horizon(horizon) = self { Some(horizon) } else { None }
    }

    pub fn value(&self) -> f64 {
        match *self {
            Self::Horizon(Horizon { horizon: value, .. }) | Self::Score { score: value, .. } => value,
        }
    }

    /// Its 95% interval, in words.
    pub fn interval(&self) -> String {
        match self {
            Self::Horizon(Horizon { horizon_ci95: [low, high], .. }) => format!("{low:.1} to {high:.1}"),
            Self::Score { ci95: [low, high], .. } => format!("{low:.3} to {high:.3}"),
        }
    }
}

impl Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Horizon(horizon) => horizon.fmt(f),
            Self::Score { score, .. } => write!(f, "{score:.3}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    #[serde(flatten)]
    pub measure: Measure,
    /// Among the tasks that can be won
    pub win_rate: Option<f64>,
    /// The mean of par ÷ actions over the wins
    pub efficiency: Option<f64>,
    pub progress: Option<f64>,
    /// Refused moves in all
    pub refused: u32,
    pub outcomes: BTreeMap<Outcome, usize>,
}

impl Summary {
    /// `scale` is that of an adaptive suite.
    pub fn of<'a>(scale: Option<&Scale>, tasks: impl Iterator<Item = &'a RunTask> + Clone) -> Self {
        let is_won = |task: &&RunTask| task.outcome == Outcome::Won;
        let mut outcomes = BTreeMap::new();
        tasks.clone().for_each(|task| *outcomes.entry(task.outcome).or_default() += 1);
        Self {
            measure: Measure::of(scale, tasks.clone()),
            win_rate: mean(
                tasks.clone().filter(|task| task.progress.is_some()).map(|task| is_won(&task).into()),
            ),
            efficiency: mean(tasks.clone().filter_map(RunTask::efficiency)),
            progress: mean(tasks.clone().filter_map(|task| task.progress)),
            refused: tasks.map(|task| task.refused).sum(),
            outcomes,
        }
    }

    pub fn by_game(tasks: &[RunTask]) -> BTreeMap<String, Self> {
        let games: std::collections::BTreeSet<_> = tasks.iter().map(|task| &task.game).collect();
        games
            .into_iter()
            .map(|game| (game.to_string(), Self::of(None, tasks.iter().filter(|task| task.game == *game))))
            .collect()
    }
}

/// In a run that plays each board several times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repeats {
    /// How often each board is played
    pub repeats: usize,
    /// The share of the boards that were won at least once
    pub won_at_least_once: Option<f64>,
    pub won_every_time: Option<f64>,
}

impl Repeats {
    /// `tasks` hold one round of the boards after another.
    pub fn of(repeats: usize, tasks: &[RunTask]) -> Self {
        let boards = tasks.len() / repeats;
        let wins_on =
            |board| tasks[board..].iter().step_by(boards).filter(|task| task.outcome == Outcome::Won).count();
        let wins = (0..boards).filter(|&board| tasks[board].progress.is_some()).map(wins_on);
        let share = |least| mean(wins.clone().map(|wins| (wins >= least).into()));
        Self { repeats, won_at_least_once: share(1), won_every_time: share(repeats) }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The par of each task that has ended and could be won, and whether it was.
fn wins_by_par(tasks: &[RunTask]) -> impl Iterator<Item = (u32, bool)> {
    let ended = tasks.iter().filter(|task| task.outcome != Outcome::Pending);
    ended.filter_map(|task| Some((task.solver_moves?, task.outcome == Outcome::Won)))
}

/// Wins among the tasks whose par lies in a range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ParBand {
    /// The least and the greatest par
    par: [u32; 2],
    tasks: u32,
    wins: u32,
}

impl ParBand {
    pub fn of(tasks: &[RunTask]) -> Vec<Self> {
        const WIDTH: u32 = 5;
        let mut bands = BTreeMap::new();
        for (par, won) in wins_by_par(tasks) {
            let least = par - par % WIDTH;
            let band =
                bands.entry(least).or_insert(Self { par: [least, least + WIDTH - 1], tasks: 0, wins: 0 });
            (band.tasks, band.wins) = (band.tasks + 1, band.wins + u32::from(won));
        }
        bands.into_values().collect()
    }
}
