//! Differences between runs: of their scores or progress on the same boards, or of their horizons.

use std::collections::BTreeMap;

use parlor_games::Fit;
use serde::Serialize;
use serde_json::json;

use super::scorecard::Scorecard;
use super::settings::{Protocol, Settings, Tools};
use super::statistics::Sample;

const ALPHA: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// In an adaptive suite, the horizon.
    Score,
    /// How near each task came to a win, which tells apart players that seldom win.
    Progress,
}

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
    /// How many distinct boards were paired. Horizons pair none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boards: Option<usize>,
}

/// Every pair of runs, with Bonferroni's correction.
pub fn compare(cards: &[Scorecard], metric: Metric) -> Result<Vec<Difference>, CompareError> {
    let first = cards.iter().find(|card| !is_program(card)).unwrap_or(&cards[0]);
    cards.iter().try_for_each(|card| check(card, first))?;
    let pairs: Vec<_> = (0..cards.len()).flat_map(|a| (a + 1..cards.len()).map(move |b| (a, b))).collect();
    let difference = |&(a, b): &(usize, usize)| {
        let Lead { difference, ci95: ci95 @ [low, high], boards } =
            lead(&cards[a], &cards[b], metric, ALPHA / pairs.len() as f64)?;
        Ok(Difference { a, b, difference, ci95, significant: low > 0.0 || high < 0.0, boards })
    };
    pairs.iter().map(difference).collect()
}

struct Lead {
    difference: f64,
    ci95: [f64; 2],
    boards: Option<usize>,
}

/// How far `a` is ahead of `b`, and an interval that misses with a chance of `alpha`.
fn lead(a: &Scorecard, b: &Scorecard, metric: Metric, alpha: f64) -> Result<Lead, CompareError> {
    if let (Metric::Score, Some(a), Some(b)) = (metric, a.horizon(), b.horizon()) {
        let ci95 = Fit::of(&a.by_rung).lead_over(&Fit::of(&b.by_rung), alpha);
        return Ok(Lead { difference: a.horizon - b.horizon, ci95, boards: None });
    }
    // Adaptive runs part ways, so only the boards that both met are paired.
    let (ours, theirs) = (by_board(a, metric)?, by_board(b, metric)?);
    let gaps: Vec<_> =
        ours.iter().filter_map(|(board, own)| Some((board, own - theirs.get(board)?))).collect();
    if gaps.is_empty() {
        return Err(CompareError::Boards { runs: [a.id.clone(), b.id.clone()] });
    }
    // An interval takes values from 0 to 1.
    let sample = Sample::of_boards(gaps.iter().map(|(board, gap)| (board, (gap + 1.0) / 2.0)));
    let unfold = |value: f64| 2.0 * value - 1.0;
    Ok(Lead {
        difference: unfold(sample.mean()),
        ci95: sample.interval(alpha).map(unfold),
        boards: Some(gaps.len()),
    })
}

/// A game and a board's fingerprint.
type Board<'a> = (&'a str, &'a str);

/// The mean over each board's tasks.
fn by_board(card: &Scorecard, metric: Metric) -> Result<BTreeMap<Board<'_>, f64>, CompareError> {
    let mut values: BTreeMap<Board, Vec<f64>> = BTreeMap::new();
    for task in &card.tasks {
        let value = match metric {
            Metric::Score => Some(task.score()),
            // A task that was never dealt has no board to be paired by.
            Metric::Progress => task.progress.filter(|_| !task.board.is_empty()),
        };
        if let Some(value) = value {
            values.entry((&task.game, &task.board)).or_default().push(value);
        }
    }
    if values.is_empty() {
        return Err(CompareError::NoProgress(card.id.clone()));
    }
    Ok(values.into_iter().map(|(board, all)| (board, all.iter().sum::<f64>() / all.len() as f64)).collect())
}

#[derive(Debug, thiserror::Error)]
pub enum CompareError {
    #[error("run {0} is unfinished; finish it first")]
    Unfinished(String),
    #[error(
        "run {run} expired, and {tasks} of its tasks count as lost without being played; that says nothing of its agent, \
         so play it again"
    )]
    Expired { run: String, tasks: usize },
    #[error(
        "runs {} and {} were not played with the same version of the prompt and the reply reader, on which a score \
         depends; play the older one again", runs[0], runs[1]
    )]
    Prompts { runs: [String; 2] },
    #[error("the scorecard of run {0} is damaged; save it again")]
    Damaged(String),
    #[error("runs {} and {} are of different suites, {} and {}", runs[0], runs[1], suites[0], suites[1])]
    Suites { runs: [String; 2], suites: [String; 2] },
    #[error("runs {} and {} have different settings, {} and {}", runs[0], runs[1], json!(settings[0]), json!(settings[1]))]
    Settings { runs: [String; 2], settings: Box<[Settings; 2]> },
    #[error("runs {} and {} have different boards; run both with the same --seed and --tasks", runs[0], runs[1])]
    Boards { runs: [String; 2] },
    #[error("run {0} has no progress, as its games are played for points; leave out --metric progress")]
    NoProgress(String),
}

fn check(card: &Scorecard, first: &Scorecard) -> Result<(), CompareError> {
    let mut shares = card.tasks.iter().flat_map(|task| task.progress.into_iter().chain([task.score()]));
    let runs = [first.id.clone(), card.id.clone()];
    Err(if !card.finished {
        CompareError::Unfinished(card.id.clone())
    } else if card.tasks.is_empty() || !shares.all(|share| (0.0..=1.0).contains(&share)) {
        CompareError::Damaged(card.id.clone())
    } else if let tasks @ 1.. = card.expired_tasks() {
        CompareError::Expired { run: card.id.clone(), tasks }
    } else if card.suite != first.suite {
        CompareError::Suites { runs, suites: [first.suite.clone(), card.suite.clone()] }
    } else if !are_alike(card, first) {
        CompareError::Settings { runs, settings: [first, card].map(|card| card.settings.bracket()).into() }
    } else if !is_program(card) && card.settings.prompt_version != first.settings.prompt_version {
        CompareError::Prompts { runs }
    } else if card.horizon().is_none() && boards(card) != boards(first) {
        CompareError::Boards { runs }
    } else {
        return Ok(());
    })
}

/// Tools and limits may differ, since what they are worth is a fair question.
fn are_alike(card: &Scorecard, first: &Scorecard) -> bool {
    let protocol = if is_program(card) { first.settings.protocol } else { card.settings.protocol };
    let shown = |card: &Scorecard| (card.settings.legal_moves, card.settings.solver_moves);
    protocol == first.settings.protocol && shown(card) == shown(first)
}

/// Such as a baseline. Nobody prompts it, so it may be set beside a run of any protocol.
fn is_program(card: &Scorecard) -> bool {
    (card.settings.protocol, card.tools) == (Protocol::Api, Tools::Code)
}

/// In order, with their repeats.
fn boards(card: &Scorecard) -> Vec<Board<'_>> {
    let mut boards: Vec<_> = card.tasks.iter().map(|task| (&*task.game, &*task.board)).collect();
    boards.sort_unstable();
    boards
}
