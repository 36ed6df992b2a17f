//! Answers as compact text. Tokens are the user's money, so nothing is said twice.

use std::fmt::Write;

use serde_json::{Value, json};

use super::digest::LISTED_TASKS;
use crate::bench::{MoveReport, NextTask, RunReport, RunStarted, RunTask, Scorecard, Sequel, Summary};
use crate::clock::date;
use crate::replays::Replay;
use crate::rules::{GameList, Rules};
use crate::sessions::{MoveAnswer, MoveOutcome, SessionAnswer, State};
use parlor_games::words::{counted, wire_name};
use parlor_games::{Grade, Outcome, Review, TaskState};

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
        let rules = self.rules.as_ref().map(|rules| format!("{rules}\n")).unwrap_or_default();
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
    let fields = json!(state);
    let figures: Vec<String> = fields.as_object().into_iter().flatten().filter_map(figure).collect();
    let assumed = fields["assumed"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let notes: String = assumed.map(|sentence| format!("\nassumed: {sentence}")).collect();
    with_board(figures.join(", ") + &notes, state)
}

fn with_board(mut text: String, state: &State) -> String {
    if let Some(TaskState { number, of, actions_left, outcome: Outcome::Pending, .. }) = state.task_state() {
        let _ = write!(
            text,
            "\ntask {number} of {of}, which ends after {}",
            counted(actions_left, "more action")
        );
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
        let sequel = ending.sequel.prose();
        let sequel = sequel.or(ending.scorecard.as_ref().map(Prose::prose));
        format!("{moved}\nThe task is over: {outcome}, score {score:.2}.\n\n{}", sequel.unwrap_or_default())
    }
}

impl Sequel {
    fn prose(&self) -> Option<String> {
        self.next_task.as_ref().map(Prose::prose).or(self.next_step.map(str::to_owned))
    }
}

impl Prose for NextTask {
    fn prose(&self) -> String {
        let rules =
            self.rules.as_ref().map_or(", with the same rules".to_owned(), |rules| format!("\n{rules}"));
        format!("next_task: {}{rules}\nsession: {}\n{}", self.game, self.session, in_full(&self.state))
    }
}

impl Prose for RunStarted {
    fn prose(&self) -> String {
        let first = self.next_task.as_ref().map(Prose::prose).unwrap_or_default();
        let length =
            self.next_task.as_ref().and_then(|task| task.state.task_state()).map_or(0, |task| task.of);
        let deadline = self.deadline.and_then(date);
        let deadline =
            deadline.map(|time| format!(" It is ranked, and whatever is unplayed at {time} counts as lost."));
        let (tasks, deadline) = (counted(length, "task"), deadline.unwrap_or_default());
        format!("run: {}\n{} has {tasks}. {}{deadline}\n\n{first}", self.run, self.suite, self.summary)
    }
}

impl Prose for RunReport {
    fn prose(&self) -> String {
        let next = self.sequel.prose().map(|sequel| format!("\n\n{sequel}"));
        self.scorecard.prose() + &next.unwrap_or_default()
    }
}

impl Prose for Scorecard {
    fn prose(&self) -> String {
        let measure = &self.overall.measure;
        let result = match self.horizon() {
            Some(horizon) if horizon.by_rung.is_empty() => "no task has ended yet".to_owned(),
            Some(_) => format!(
                "horizon {measure} (the rung at which it wins half the time), 95% interval {}",
                measure.interval()
            ),
            None => format!("{measure}, 95% interval {}", measure.interval()),
        };
        let standing = if self.finished { "finished" } else { "unfinished" };
        let ranking = if self.ranked { "ranked" } else { "not ranked" };
        let so_far = if self.horizon().is_some() && !self.finished { " dealt so far" } else { "" };
        let (tasks, tools) = (counted(self.tasks.len(), "task") + so_far, self.tools_in_words());
        let mut lines = vec![
            format!("Scorecard of {} on {} ({standing}): {result}", self.agent, self.suite),
            format!("{tasks}, {ranking}, tools {tools}, public id {}", self.id),
        ];
        let Summary { win_rate, efficiency, progress, ref outcomes, refused, .. } = self.overall;
        let figures = [("win rate", win_rate), ("efficiency", efficiency), ("progress", progress)];
        lines.extend(figures.iter().filter_map(|(name, figure)| Some(format!("{name}: {:.2}", (*figure)?))));
        let by_game = self.by_game.iter().filter(|_| self.by_game.len() > 1);
        lines.extend(by_game.map(|(game, summary)| format!("{game}: {}", summary.measure)));
        lines.extend(self.traps.iter().map(|traps| format!("traps: {}", traps.measure)));
        lines.push(format!("outcomes: {}, refused moves: {refused}", json!(outcomes)));
        lines.extend(
            self.baselines
                .iter()
                .map(|baseline| format!("baseline {}: {}", baseline.agent, baseline.measure)),
        );
        let listed = if self.tasks.len() <= LISTED_TASKS { &self.tasks[..] } else { &[] };
        let ended = (1..).zip(listed).filter(|(_, task)| task.outcome != Outcome::Pending);
        lines.extend(ended.map(|(number, task): (usize, _)| format!("{number}. {}", task.prose())));
        lines.join("\n")
    }
}

impl Prose for RunTask {
    fn prose(&self) -> String {
        let (outcome, actions) = (wire_name(self.outcome), counted(self.actions, "action"));
        let parts = [
            Some(match self.rung {
                Some(rung) => format!("rung {rung} {outcome}, {actions}"),
                None => format!("{} {outcome} {:.2}, {actions}", self.game, self.score()),
            }),
            self.solver_moves.map(|par| format!("par {par}")),
            self.seconds.map(|seconds| format!("{seconds:.0} s")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Prose for Replay {
    fn prose(&self) -> String {
        let Some(review) = &self.review else { return "This attempt has not ended.".to_owned() };
        let moves = counted(review.moves.len(), "move");
        let accuracy =
            review.accuracy.map_or_else(|| "none".to_owned(), |share| format!("{:.0}%", 100.0 * share));
        let mut lines = if review.estimate {
            let opening = format!(
                "Ended after {moves}. No move here is proven best, so each is compared with a strong player's \
                 estimate. Agreement: {accuracy}"
            );
            std::iter::once(opening).chain(disagreements(review)).collect::<Vec<_>>()
        } else {
            let status = self.attempts[self.attempt - 1].status;
            let fatal =
                review.first_fatal.map_or_else(|| "none".to_owned(), |number| format!("move {number}"));
            let later = review.losing_move.filter(|&number| Some(number) != review.first_fatal);
            let later = later.map(|number| format!(", lost by move {number}")).unwrap_or_default();
            let opening = format!("{status} after {moves}, accuracy {accuracy}, first fatal: {fatal}{later}");
            let closing = review.accuracy.map(|_| "Every move not listed was best.".to_owned());
            std::iter::once(opening).chain(mistakes(review)).chain(closing).collect()
        };
        lines.extend(review.assisted.then(|| "A hint or fork was used.".to_owned()));
        lines.join("\n")
    }
}

fn disagreements(review: &Review) -> impl Iterator<Item = String> {
    (1..).zip(&review.moves).filter_map(|(number, graded): (usize, _)| {
        Some(format!("{number}. {}; it prefers {}", graded.r#move, graded.better.as_ref()?))
    })
}

/// A whole line is long, so only the first mistake and a fatal one get theirs.
fn mistakes(review: &Review) -> impl Iterator<Item = String> {
    let mistakes = (1..).zip(&review.moves).filter(|(_, graded): &(usize, _)| graded.grade != Grade::Best);
    mistakes.enumerate().map(|(earlier, (number, graded))| {
        let better = graded.better.as_ref().map(|better| format!(", better {better}")).unwrap_or_default();
        let line = graded.better_line.as_ref().filter(|_| earlier == 0 || graded.grade == Grade::Fatal);
        let line =
            line.map(|line| format!("; this wins from there: {}", line.join(", "))).unwrap_or_default();
        format!("{number}. {} {}{better}{line}", graded.r#move, wire_name(graded.grade))
    })
}

fn happened(answer: &MoveAnswer) -> String {
    match &answer.outcome {
        MoveOutcome::Made { event, earlier_wins, losing_move } => {
            let events = earlier_wins.iter().chain([event]).map(|event| event.detail.to_string());
            let loss = losing_move.map(|number| {
                format!("That was move {number} of your list, and after it the board cannot be won.")
            });
            events.chain(loss).collect::<Vec<_>>().join(" ")
        }
        MoveOutcome::Refused { refusal, .. } => format!("Refused: {refusal}."),
    }
}
