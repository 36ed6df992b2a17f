//! Answers as compact text. Tokens are the user's money, so nothing is said twice.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::bench::{MoveReport, NextTask, RunReport, RunStarted, Scorecard, Summary};
use crate::sessions::{GameList, MoveAnswer, MoveOutcome, Replay, Rules, SessionAnswer, State};
use parlor_games::words::wire_name;
use parlor_games::{Grade, Outcome, Task, TaskState};

pub trait Prose {
    fn prose(&self) -> String;
}

impl Prose for GameList {
    fn prose(&self) -> String {
        self.games.iter().map(|game| format!("{}: {}", game.id, game.summary)).collect::<Vec<_>>().join("\n")
    }
}

impl Prose for Rules {
    fn prose(&self) -> String {
        format!("{}\n\n{}\n\nnew_game takes: {}.", self.game.name, self.rules, self.options.join(", "))
    }
}

impl Prose for SessionAnswer {
    fn prose(&self) -> String {
        let rules = self.rules.map(|rules| format!("{rules}\n")).unwrap_or_default();
        let watch =
            self.watch.as_ref().map(|url| format!("Your user can watch at {url}\n")).unwrap_or_default();
        format!("{rules}{watch}session: {}\n{}", self.session, in_full(&self.state))
    }
}

/// After a move, a game's own figures are in the sentence or on the board if they matter.
impl Prose for MoveAnswer {
    fn prose(&self) -> String {
        let (state, play, mut text) = (&self.state, self.state.play(), happened(self));
        let (session, status, turn, moves) = (self.session, play.status(), state.turn(), play.moves());
        text.reserve(1024);
        // Writing to a `String` cannot fail.
        let _ = write!(text, "\nsession: {session}\nstatus {status}, turn {turn}, moves {moves}");
        for (name, figure) in [("solver_moves", state.par()), ("undos_left", play.undos_left())] {
            let _ = figure.map(|figure| write!(text, ", {name} {figure}"));
        }
        with_board(text, state)
    }
}

/// Every figure of a state on one line, and then its board.
fn in_full(state: &State) -> String {
    let figure = |(name, value): (&String, &Value)| match value {
        _ if name == "text" => None,
        Value::String(word) => Some(format!("{name} {word}")),
        Value::Number(_) | Value::Bool(true) => Some(format!("{name} {value}")),
        _ => None,
    };
    let figures: Vec<String> = json!(state).as_object().into_iter().flatten().filter_map(figure).collect();
    with_board(figures.join(", "), state)
}

fn with_board(mut text: String, state: &State) -> String {
    if let Some(TaskState { number, of, actions_left, outcome: Outcome::Pending, .. }) = state.task_state() {
        let _ = write!(text, "\ntask {number} of {of}, which ends after {actions_left} more actions");
    }
    text.extend(["\n", &state.play().text()]);
    if let Some(moves) = state.legal_move_texts().filter(|moves| !moves.is_empty()) {
        text.extend(["\nlegal: ", &moves.join(", ")]);
    }
    text
}

impl Prose for MoveReport {
    fn prose(&self) -> String {
        let Some(ending) = &self.ending else { return self.answer.prose() };
        // The board of a task that has ended is of no more use.
        let (moved, outcome, score) = (happened(&self.answer), wire_name(ending.outcome), ending.score);
        let sequel = ending.next_task.as_ref().map(Prose::prose);
        let sequel = sequel.or(ending.scorecard.as_ref().map(Prose::prose));
        format!("{moved}\nThe task is over: {outcome}, score {score:.2}.\n\n{}", sequel.unwrap_or_default())
    }
}

impl Prose for NextTask {
    fn prose(&self) -> String {
        format!("next_task: {}\nsession: {}\n{}", self.rules, self.session, in_full(&self.state))
    }
}

impl Prose for RunStarted {
    fn prose(&self) -> String {
        let first = self.next_task.as_ref().map(Prose::prose).unwrap_or_default();
        format!(
            "run: {}\n{} has {} tasks. {}\n\n{first}",
            self.run,
            self.suite,
            self.tasks.len(),
            Task::RULES
        )
    }
}

impl Prose for RunReport {
    fn prose(&self) -> String {
        let next = self.next_task.as_ref().map(|task| format!("\n\n{}", task.prose()));
        self.scorecard.prose() + &next.unwrap_or_default()
    }
}

impl Prose for Scorecard {
    fn prose(&self) -> String {
        let (score, [low, high]) = (self.overall.score, self.overall.ci95);
        let standing = if self.finished { "finished" } else { "unfinished" };
        let mut lines = vec![format!(
            "Scorecard of {} on {} ({standing}): {score:.2}, 95% interval {low:.2} to {high:.2}",
            self.agent, self.suite
        )];
        let ranking = if self.ranked { "ranked" } else { "not ranked" };
        lines.push(format!("{} tasks, {ranking}, public id {}", self.tasks.len(), self.id));
        let Summary { win_rate, efficiency, progress, .. } = self.overall;
        let figures = [("win rate", win_rate), ("efficiency", efficiency), ("progress", progress)];
        lines.extend(figures.iter().filter_map(|(name, figure)| Some(format!("{name}: {:.2}", (*figure)?))));
        lines.extend(self.by_game.iter().map(|(game, summary)| format!("{game}: {:.2}", summary.score)));
        lines.extend(self.traps.iter().map(|traps| format!("traps: {:.2}", traps.score)));
        lines.extend(self.par50.iter().map(|par| format!("par50: {par}")));
        lines.push(format!(
            "outcomes: {}, refused moves: {}",
            json!(self.overall.outcomes),
            self.overall.refused
        ));
        lines.extend(self.baselines.iter().map(|baseline| {
            let par50 = baseline.par50.as_ref().map(|par| format!(", par50 {par}")).unwrap_or_default();
            format!("baseline {}: {:.2}{par50}", wire_name(baseline.agent), baseline.score)
        }));
        lines.join("\n")
    }
}

impl Prose for Replay {
    fn prose(&self) -> String {
        let Some(review) = &self.review else { return "This attempt has not ended.".to_owned() };
        let accuracy =
            review.accuracy.map_or_else(|| "none".to_owned(), |share| format!("{:.0}%", 100.0 * share));
        let status = self.attempts[self.attempt - 1].status;
        let fatal = review.first_fatal.map_or_else(|| "none".to_owned(), |number| format!("move {number}"));
        let mut lines = vec![format!(
            "{status} after {} moves, accuracy {accuracy}, first fatal: {fatal}",
            review.moves.len()
        )];
        lines.extend(review.estimate.then(|| "The grades are estimates.".to_owned()));
        lines.extend(review.assisted.then(|| "A hint or fork was used.".to_owned()));
        for (index, graded) in
            review.moves.iter().enumerate().filter(|(_, graded)| graded.grade != Grade::Best)
        {
            let better =
                graded.better.as_ref().map(|better| format!(", better {better}")).unwrap_or_default();
            lines.push(format!("{}. {} {}{better}", index + 1, graded.r#move, wire_name(graded.grade)));
        }
        lines.extend(review.accuracy.map(|_| "Every move not listed was best.".to_owned()));
        lines.join("\n")
    }
}

fn happened(answer: &MoveAnswer) -> String {
    match &answer.outcome {
        MoveOutcome::Made { event, earlier_wins } => earlier_wins
            .iter()
            .chain([event])
            .map(|event| event.detail.to_string())
            .collect::<Vec<_>>()
            .join(" "),
        MoveOutcome::Refused { refusal, .. } => format!("Refused: {refusal}."),
    }
}
