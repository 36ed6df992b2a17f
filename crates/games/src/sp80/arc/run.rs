//! One go at the levels from the first, and ARC's score for it.

use serde::{Deserialize, Serialize};

/// What a level scores at most, however far it beats its baseline.
const BEST_LEVEL_SCORE: f64 = 115.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum RunState {
    NotFinished,
    /// The last level is won.
    Win,
    GameOver,
}

/// Its JSON is part of the database format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub state: RunState,
    pub levels_completed: usize,
    pub resets: u32,
    /// For every level, over all its attempts.
    pub level_actions: Vec<u32>,
}

impl Run {
    pub fn new(levels: usize) -> Self {
        Self { state: RunState::NotFinished, levels_completed: 0, resets: 0, level_actions: vec![0; levels] }
    }

    pub fn actions(&self) -> u32 {
        self.level_actions.iter().sum()
    }

    pub fn level_scores(&self, baselines: &[u32]) -> Vec<f64> {
        let score = |(level, (&actions, &baseline)): (usize, (&u32, &u32))| {
            let ratio = f64::from(baseline) / f64::from(actions);
            if level < self.levels_completed { BEST_LEVEL_SCORE.min(100.0 * ratio * ratio) } else { 0.0 }
        };
        self.level_actions.iter().zip(baselines).enumerate().map(score).collect()
    }

    /// From 0 to 100. A level weighs as much as its number.
    pub fn score(&self, baselines: &[u32]) -> f64 {
        let weight_of_first = |levels: usize| (levels * (levels + 1) / 2) as f64;
        let weighted = self.level_scores(baselines).into_iter().zip(1u32..);
        let earned: f64 = weighted.map(|(score, weight)| score * f64::from(weight)).sum();
        earned.min(100.0 * weight_of_first(self.levels_completed)) / weight_of_first(baselines.len())
    }
}
