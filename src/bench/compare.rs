//! Differences between runs: of their scores on the same boards, or of their horizons.

use parlor_games::Fit;
use serde::Serialize;
use serde_json::json;

use super::scorecard::{Protocol, Scorecard, Settings, Tools};
use super::statistics::Sample;

const ALPHA: f64 = 0.05;

/// How much better run `a` did than run `b`.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// Places in the list of runs, from 0.
    pub a: usize,
    pub b: usize,
    /// The mean over distinct boards, from -1 to 1; or in rungs, between horizons.
    pub difference: f64,
    /// All the intervals of a comparison hold together with a chance of 95%.
    pub ci95: [f64; 2],
    /// The interval leaves out 0.
    pub significant: bool,
}

/// Every pair of runs, with Bonferroni's correction.
pub fn compare(cards: &[Scorecard]) -> Result<Vec<Difference>, CompareError> {
    let first = cards.iter().find(|card| !is_program(card)).unwrap_or(&cards[0]);
    cards.iter().try_for_each(|card| check(card, first))?;
    let pairs: Vec<_> = (0..cards.len()).flat_map(|a| (a + 1..cards.len()).map(move |b| (a, b))).collect();
    let difference = |&(a, b): &(usize, usize)| {
        let (difference, ci95 @ [low, high]) = lead(&cards[a], &cards[b], ALPHA / pairs.len() as f64);
        Difference { a, b, difference, ci95, significant: low > 0.0 || high < 0.0 }
    };
    Ok(pairs.iter().map(difference).collect())
}

/// How far `a` is ahead of `b`, and an interval that misses with a chance of `alpha`.
fn lead(a: &Scorecard, b: &Scorecard, alpha: f64) -> (f64, [f64; 2]) {
    if let (Some(a), Some(b)) = (&a.horizon, &b.horizon) {
        return (a.horizon - b.horizon, Fit::of(&a.by_rung).lead_over(&Fit::of(&b.by_rung), alpha));
    }
    // An interval takes values from 0 to 1.
    let gaps = scores(a).into_iter().zip(scores(b));
    let sample = Sample::of_boards(gaps.map(|((board, a), (_, b))| (board, (a - b + 1.0) / 2.0)));
    let unfold = |value: f64| 2.0 * value - 1.0;
    (unfold(sample.mean()), sample.interval(alpha).map(unfold))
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
    } else if !are_alike(card, first) {
        CompareError::Settings { runs, settings: [first.settings, card.settings] }
    } else if card.horizon.is_none() && !boards(card).eq(boards(first)) {
        CompareError::Boards { runs }
    } else {
        return Ok(());
    })
}

/// Tools may differ, since what they are worth is a fair question.
fn are_alike(card: &Scorecard, first: &Scorecard) -> bool {
    let protocol = if is_program(card) { first.settings.protocol } else { card.settings.protocol };
    Settings { protocol, tools: first.settings.tools, ..card.settings } == first.settings
}

/// Such as a baseline. Nobody prompts it, so it may be set beside a run of any protocol.
fn is_program(card: &Scorecard) -> bool {
    (card.settings.protocol, card.tools) == (Protocol::Api, Tools::Code)
}

/// In order of board.
fn scores(card: &Scorecard) -> Vec<((&str, &str), f64)> {
    let mut scores: Vec<_> =
        card.tasks.iter().map(|task| ((&*task.game, &*task.board), task.score)).collect();
    scores.sort_by_key(|(board, _)| *board);
    scores
}
