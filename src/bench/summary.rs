//! The result of a task, and what results add up to.

use std::collections::BTreeMap;

use parlor_games::{Goal, Outcome, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::statistics::{self, Sample};

/// The par at which a player wins half the time, or "outside the range tested"
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Par50 {
    At(f64),
    Outside(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TaskResult {
    pub game: String,
    pub outcome: Outcome,
    /// Par ÷ actions if won, else 0; for points, their share of the reference player's
    pub score: f64,
    /// Moves and refused moves
    actions: u32,
    refused: u32,
    pub solver_moves: Option<u32>,
    /// 1 − the nearest distance to a win ÷ par
    pub progress: Option<f64>,
    pub trap: bool,
    /// Equal for tasks that are the same puzzle
    pub board: String,
    pub replay: String,
}

impl TaskResult {
    pub fn of(task: &Task, board: u64, trap: bool, replay: String) -> Self {
        Self {
            game: task.play().about().id.to_owned(),
            outcome: task.outcome(),
            score: task.score(),
            actions: task.actions(),
            refused: task.refused(),
            solver_moves: if let Goal::Win { par } = task.goal() { Some(par) } else { None },
            progress: task.progress(),
            trap,
            board: format!("b{board:016x}"),
            replay,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// The mean over the tasks, from 0 to 1. One that is pending counts as 0
    pub score: f64,
    /// A 95% interval for it
    pub ci95: [f64; 2],
    /// Among the tasks that can be won
    pub win_rate: Option<f64>,
    /// The mean score of the wins
    pub efficiency: Option<f64>,
    pub progress: Option<f64>,
    /// Refused moves in all
    pub refused: u32,
    pub outcomes: BTreeMap<Outcome, usize>,
}

impl Summary {
    pub fn of<'a>(tasks: impl Iterator<Item = &'a TaskResult> + Clone) -> Self {
        let score = mean(tasks.clone().map(|task| task.score)).unwrap_or(0.0);
        let is_won = |task: &&TaskResult| task.outcome == Outcome::Won;
        let mut outcomes = BTreeMap::new();
        tasks.clone().for_each(|task| *outcomes.entry(task.outcome).or_default() += 1);
        Self {
            score,
            ci95: ci95(Sample::of_boards(tasks.clone().map(|task| (&task.board, task.score))), score),
            win_rate: mean(
                tasks.clone().filter(|task| task.progress.is_some()).map(|task| is_won(&task).into()),
            ),
            efficiency: mean(tasks.clone().filter(is_won).map(|task| task.score)),
            progress: mean(tasks.clone().filter_map(|task| task.progress)),
            refused: tasks.map(|task| task.refused).sum(),
            outcomes,
        }
    }

    pub fn by_game(tasks: &[TaskResult]) -> BTreeMap<String, Self> {
        let games: std::collections::BTreeSet<_> = tasks.iter().map(|task| &task.game).collect();
        games
            .into_iter()
            .map(|game| (game.clone(), Self::of(tasks.iter().filter(|task| task.game == *game))))
            .collect()
    }
}

/// A score weighs each task alike and a sample each board, so the interval is stretched if it has to be.
pub fn ci95(sample: Sample, score: f64) -> [f64; 2] {
    let [low, high] = sample.interval(0.05);
    [low.min(score), high.max(score)]
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The par of each task that has ended and could be won, and whether it was.
fn wins_by_par(tasks: &[TaskResult]) -> impl Iterator<Item = (u32, bool)> {
    let ended = tasks.iter().filter(|task| task.outcome != Outcome::Pending);
    ended.filter_map(|task| Some((task.solver_moves?, task.outcome == Outcome::Won)))
}

impl Par50 {
    pub fn of(tasks: &[TaskResult]) -> Self {
        let results: Vec<_> = wins_by_par(tasks).map(|(par, won)| (par.into(), won)).collect();
        let par = statistics::par50(&results).map(|par| (par * 10.0).round() / 10.0);
        par.map_or_else(|| Self::Outside("outside the range tested".to_owned()), Self::At)
    }
}

impl std::fmt::Display for Par50 {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::At(par) => par.fmt(f),
            Self::Outside(words) => words.fmt(f),
        }
    }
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
    pub fn of(tasks: &[TaskResult]) -> Vec<Self> {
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
