//! Paired differences between runs on the same boards.

use serde::Serialize;
use serde_json::json;

use super::Scorecard;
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
pub fn compare(cards: &[Scorecard]) -> Result<Vec<Difference>, String> {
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

fn check(card: &Scorecard, first: &Scorecard) -> Result<(), String> {
    let boards = |card| scores(card).into_iter().map(|(board, _)| board);
    let both = format!("runs {} and {}", first.id, card.id);
    Err(if !card.finished {
        format!("run {} is unfinished; finish it first", card.id)
    } else if card.tasks.is_empty() || !card.tasks.iter().all(|task| (0.0..=1.0).contains(&task.score)) {
        format!("the scorecard of run {} is damaged; save it again", card.id)
    } else if card.suite != first.suite {
        format!("{both} are of different suites, {} and {}", first.suite, card.suite)
    } else if card.settings != first.settings {
        format!("{both} have different settings, {} and {}", json!(first.settings), json!(card.settings))
    } else if !boards(card).eq(boards(first)) {
        format!("{both} have different boards; run both with the same --seed and --tasks")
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
