//! Paired differences between runs on the same boards.

use serde::Serialize;
use serde_json::json;

use super::scorecard::{Scorecard, Settings};
use super::statistics::Sample;

const ALPHA: f64 = 0.05;

/// How much better run `a` did than run `b`.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// Places in the list of runs, from 0.
    pub a: usize,
    pub b: usize,
    /// The mean over distinct boards, from -1 to 1.
    pub difference: f64,
    /// All the intervals of a comparison hold together with a chance of 95%.
    pub ci95: [f64; 2],
    /// The interval leaves out 0.
    pub significant: bool,
}

/// Every pair of runs, with Bonferroni's correction.
pub fn compare(cards: &[Scorecard]) -> Result<Vec<Difference>, CompareError> {
    cards.iter().try_for_each(|card| check(card, &cards[0]))?;
    let pairs: Vec<_> = (0..cards.len()).flat_map(|a| (a + 1..cards.len()).map(move |b| (a, b))).collect();
    let difference = |&(a, b): &(usize, usize)| {
        // An interval takes values from 0 to 1.
        let gaps = scores(&cards[a]).into_iter().zip(scores(&cards[b]));
        let sample = Sample::of_boards(gaps.map(|((board, a), (_, b))| (board, (a - b + 1.0) / 2.0)));
        let unfold = |value: f64| 2.0 * value - 1.0;
        let ci95 @ [low, high] = sample.interval(ALPHA / pairs.len() as f64).map(unfold);
        Difference { a, b, difference: unfold(sample.mean()), ci95, significant: low > 0.0 || high < 0.0 }
    };
    Ok(pairs.iter().map(difference).collect())
}

#[derive(Debug, thiserror::Error)]
pub enum CompareError {
    #[error("run {0} is unfinished; finish it first")]
    Unfinished(String),
    #[error("the scorecard of run {0} is damaged; save it again")]
    Damaged(String),
    #[error("runs {} and {} are of different suites, {} and {}", runs[0], runs[1], suites[0], suites[1])]
    Suites { runs: [String; 2], suites: [String; 2] },
    #[error("runs {} and {} have different settings, {} and {}", runs[0], runs[1], json!(settings[0]), json!(settings[1]))]
    Settings { runs: [String; 2], settings: [Settings; 2] },
    #[error("runs {} and {} have different boards; run both with the same --seed and --tasks", runs[0], runs[1])]
    Boards { runs: [String; 2] },
}

fn check(card: &Scorecard, first: &Scorecard) -> Result<(), CompareError> {
    let boards = |card| scores(card).into_iter().map(|(board, _)| board);
    let runs = [first.id.clone(), card.id.clone()];
    Err(if !card.finished {
        CompareError::Unfinished(card.id.clone())
    } else if card.tasks.is_empty() || !card.tasks.iter().all(|task| (0.0..=1.0).contains(&task.score)) {
        CompareError::Damaged(card.id.clone())
    } else if card.suite != first.suite {
        CompareError::Suites { runs, suites: [first.suite.clone(), card.suite.clone()] }
    } else if card.settings != first.settings {
        CompareError::Settings { runs, settings: [first.settings, card.settings] }
    } else if !boards(card).eq(boards(first)) {
        CompareError::Boards { runs }
    } else {
        return Ok(());
    })
}

/// In order of board.
fn scores(card: &Scorecard) -> Vec<((&str, &str), f64)> {
    let mut scores: Vec<_> =
        card.tasks.iter().map(|task| ((&*task.game, &*task.board), task.score)).collect();
    scores.sort_by_key(|(board, _)| *board);
    scores
}
