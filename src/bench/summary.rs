//! The result of a task, and what results add up to.

use std::collections::BTreeMap;

use parlor_games::{Baseline, Goal, Outcome, Rung, Staircase, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan::Planned;
use super::statistics::{self, Sample};
use crate::sessions::Assigned;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Par50 {
    par50: Par50Value,
    /// On which side of the range tested it lies, if it is outside
    #[serde(default, skip_serializing_if = "Option::is_none")]
    par50_bound: Option<Side>,
}

/// The par at which a player wins half the time, or "outside the range tested"
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Par50")]
enum Par50Value {
    At(f64),
    Outside(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Side {
    Above,
    Below,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TaskResult {
    pub game: String,
    pub outcome: Outcome,
    /// Par ÷ actions if won (in horizon, 1), else 0; for points, their share of the reference player's
    pub score: f64,
    /// Moves and refused moves
    pub actions: u32,
    pub refused: u32,
    pub solver_moves: Option<u32>,
    /// 1 − the nearest distance to a win ÷ par
    pub progress: Option<f64>,
    pub trap: bool,
    /// Equal for tasks that are the same puzzle
    pub board: String,
    /// It and `board` are empty if the run expired before the task was dealt
    pub replay: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rung: Option<Rung>,
    /// The binary logarithm of the positions that a backtracking player visits on this board
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<f64>,
    /// From when its board was first given out to its end
    #[serde(default)]
    pub seconds: Option<f64>,
    /// What each baseline scores on this board
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub baselines: BTreeMap<Baseline, f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub usage: Option<super::Usage>,
}

impl TaskResult {
    pub fn of(task: &Task, board: u64) -> Self {
        Self {
            game: task.play().about().id.to_owned(),
            outcome: task.outcome(),
            score: task.score(),
            actions: task.actions(),
            refused: task.refused(),
            solver_moves: if let Goal::Win { par } = task.goal() { Some(par) } else { None },
            progress: task.progress(),
            trap: false,
            board: parlor_games::board_id(board),
            replay: String::new(),
            rung: task.play().deal().rung,
            effort: None,
            seconds: None,
            baselines: BTreeMap::new(),
            usage: None,
        }
    }

    pub(super) fn in_run(assigned: &Assigned, planned: &Planned) -> Self {
        let mut result = Self {
            trap: planned.trap,
            replay: planned.replay.to_string(),
            effort: planned.effort.map(|effort| (effort * 100.0).round() / 100.0),
            seconds: assigned.seconds(),
            baselines: planned.baselines.clone(),
            ..Self::of(&assigned.task, planned.board)
        };
        if assigned.hides_par() {
            (result.solver_moves, result.progress) = (None, result.progress.and(Some(0.0)));
        }
        result
    }

    /// The loss of a task that an expired run never reached, or whose log is damaged.
    pub(super) fn unplayed(game: &str, rung: Option<Rung>) -> Self {
        Self {
            game: game.to_owned(),
            outcome: Outcome::Expired,
            score: 0.0,
            actions: 0,
            refused: 0,
            solver_moves: None,
            progress: Some(0.0),
            trap: false,
            board: String::new(),
            replay: String::new(),
            rung,
            effort: None,
            seconds: Some(0.0),
            baselines: BTreeMap::new(),
            usage: None,
        }
    }

    /// The same board with `player`'s score, and whether it won.
    pub(super) fn of_baseline(&self, player: Baseline) -> Option<Self> {
        let score = *self.baselines.get(&player)?;
        Some(Self { score, outcome: if score > 0.0 { Outcome::Won } else { Outcome::Lost }, ..self.clone() })
    }

    fn efficiency(&self) -> Option<f64> {
        let par = self.solver_moves.filter(|_| self.outcome == Outcome::Won)?;
        Some((f64::from(par) / f64::from(self.actions)).min(1.0))
    }
}

/// The tasks on a rung that have ended.
pub fn staircase(tasks: &[TaskResult]) -> Staircase {
    let ended = tasks.iter().filter(|task| task.outcome != Outcome::Pending);
    Staircase(ended.filter_map(|task| Some((task.rung?, task.outcome == Outcome::Won))).collect())
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// From 0 to 1: the mean over the tasks, a pending one counting as 0; or the horizon ÷ the top rung
    pub score: f64,
    /// A 95% interval for it
    pub ci95: [f64; 2],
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
            efficiency: mean(tasks.clone().filter_map(TaskResult::efficiency)),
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
    pub fn of(repeats: usize, tasks: &[TaskResult]) -> Self {
        let boards = tasks.len() / repeats;
        let wins_on =
            |board| tasks[board..].iter().step_by(boards).filter(|task| task.outcome == Outcome::Won).count();
        let wins = (0..boards).filter(|&board| tasks[board].progress.is_some()).map(wins_on);
        let share = |least| mean(wins.clone().map(|wins| (wins >= least).into()));
        Self { repeats, won_at_least_once: share(1), won_every_time: share(repeats) }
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
        let side = |share| if share >= 0.5 { Side::Above } else { Side::Below };
        Self {
            par50: par
                .map_or_else(|| Par50Value::Outside("outside the range tested".to_owned()), Par50Value::At),
            par50_bound: mean(results.iter().map(|&(_, won)| won.into())).filter(|_| par.is_none()).map(side),
        }
    }
}

impl std::fmt::Display for Par50 {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&self.par50, self.par50_bound) {
            (Par50Value::At(par), _) => par.fmt(f),
            (_, Some(Side::Above)) => f.write_str("above the range tested"),
            (_, Some(Side::Below)) => f.write_str("below the range tested"),
            (Par50Value::Outside(words), None) => words.fmt(f),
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
