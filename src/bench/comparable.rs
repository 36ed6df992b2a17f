//! Which runs may be compared, and why others may not.

use serde_json::json;

use super::scorecard::Scorecard;
use super::settings::{Protocol, Settings, Tools};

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
    #[error("runs {} and {} have different settings, {} and {}; play both with the same", runs[0], runs[1], json!(settings[0]), json!(settings[1]))]
    Settings { runs: [String; 2], settings: Box<[Settings; 2]> },
    #[error("{} and {} have no board in common; run both with the same --seed", players[0], players[1])]
    Boards { players: [String; 2] },
    #[error("run {0} has no progress, as its games are played for points; leave out --metric progress")]
    NoProgress(String),
    #[error(
        "there is only one run, and so nothing to compare it with; give another run, or a baseline such as greedy"
    )]
    Alone,
    #[error(
        "the first run and the last are both of {0}, with another name between; put the name to be judged last"
    )]
    SameEnds(String),
    #[error("no run is named {name}; give --against a baseline, or one of: {}", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
}

pub fn check_all<'a>(mut cards: impl Iterator<Item = &'a Scorecard> + Clone) -> Result<(), CompareError> {
    let first =
        cards.clone().find(|card| !is_program(card)).or(cards.clone().next()).ok_or(CompareError::Alone)?;
    cards.try_for_each(|card| check(card, first))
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
    (card.settings.protocol, card.tools, card.settings.prompt_version) == (Protocol::Api, Tools::Code, None)
}
