//! Answers as compact text. Tokens are the user's money, so nothing is said twice.

use serde_json::Value;

use crate::bench::{MoveReport, NextTask, RunReport, RunStarted, Scorecard, Summary};
use crate::games::{Grade, Task};
use crate::sessions::{GameList, MoveAnswer, MoveOutcome, Replay, Rules, SessionAnswer, State};

pub trait Prose {
    /// `json` is the same answer as it goes on the wire.
    fn prose(&self, json: &Value) -> String;
}

impl Prose for GameList {
    fn prose(&self, _: &Value) -> String {
        self.games.iter().map(|game| format!("{}: {}", game.id, game.summary)).collect::<Vec<_>>().join("\n")
    }
}

impl Prose for Rules {
    fn prose(&self, _: &Value) -> String {
        format!("{}\n\n{}\n\nnew_game takes: {}.", self.game.name, self.rules, self.options.join(", "))
    }
}

impl Prose for SessionAnswer {
    fn prose(&self, json: &Value) -> String {
        let rules = self.rules.map(|rules| format!("{rules}\n")).unwrap_or_default();
        let watch =
            self.watch.as_ref().map(|url| format!("Your user can watch at {url}\n")).unwrap_or_default();
        format!("{rules}{watch}session: {}\n{}", self.session, board(&self.state, &json["state"]))
    }
}

impl Prose for MoveAnswer {
    fn prose(&self, json: &Value) -> String {
        let outcome = happened(self);
        format!("{outcome}\nsession: {}\n{}", self.session, board(&self.state, &json["state"]))
    }
}

/// The state's figures on one line, then its board and its legal moves.
fn board(state: &State, json: &Value) -> String {
    let figure = |(name, value): (&String, &Value)| match value {
        _ if name == "text" => None,
        Value::String(word) => Some(format!("{name} {word}")),
        Value::Number(_) | Value::Bool(true) => Some(format!("{name} {value}")),
        _ => None,
    };
    let figures: Vec<String> = json.as_object().into_iter().flatten().filter_map(figure).collect();
    let mut lines = vec![figures.join(", ")];
    if let Some(task) = json.get("task").filter(|task| task["outcome"] == "pending") {
        lines.push(format!(
            "task {} of {}, which ends after {} more actions",
            task["number"], task["of"], task["actions_left"]
        ));
    }
    lines.push(json["text"].as_str().unwrap_or_default().to_owned());
    lines.extend(
        state
            .legal_move_texts()
            .filter(|moves| !moves.is_empty())
            .map(|moves| format!("legal: {}", moves.join(", "))),
    );
    lines.join("\n")
}

impl Prose for MoveReport {
    fn prose(&self, json: &Value) -> String {
        let Some(ending) = &self.ending else { return self.answer.prose(json) };
        // The board of a task that has ended is of no more use.
        let (moved, outcome, score) = (happened(&self.answer), word(&json["outcome"]), ending.score);
        let sequel = ending.next_task.as_ref().map(|task| task.prose(&json["next_task"]));
        let sequel = sequel.or(ending.scorecard.as_ref().map(|card| card.prose(&json["scorecard"])));
        format!("{moved}\nThe task is over: {outcome}, score {score:.2}.\n\n{}", sequel.unwrap_or_default())
    }
}

impl Prose for NextTask {
    fn prose(&self, json: &Value) -> String {
        format!(
            "next_task: {}\nsession: {}\n{}",
            self.rules,
            self.session,
            board(&self.state, &json["state"])
        )
    }
}

impl Prose for RunStarted {
    fn prose(&self, json: &Value) -> String {
        let first = self.next_task.as_ref().map(|task| task.prose(&json["next_task"])).unwrap_or_default();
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
    fn prose(&self, json: &Value) -> String {
        let next = self.next_task.as_ref().map(|task| format!("\n\n{}", task.prose(&json["next_task"])));
        self.scorecard.prose(json) + &next.unwrap_or_default()
    }
}

impl Prose for Scorecard {
    fn prose(&self, json: &Value) -> String {
        let (score, [low, high]) = (self.overall.score, self.overall.ci95);
        let standing = if self.finished { "finished" } else { "unfinished" };
        let mut lines = vec![format!(
            "Scorecard of {} on {} ({standing}): {score:.2}, 95% interval {low:.2} to {high:.2}",
            self.agent, self.suite
        )];
        let ranking = if self.ranked { "ranked" } else { "not ranked" };
        lines.push(format!("{} tasks, {ranking}", self.tasks.len()));
        let Summary { win_rate, efficiency, progress, .. } = self.overall;
        let figures = [("win rate", win_rate), ("efficiency", efficiency), ("progress", progress)];
        lines.extend(figures.iter().filter_map(|(name, figure)| Some(format!("{name}: {:.2}", (*figure)?))));
        lines.extend(self.by_game.iter().map(|(game, summary)| format!("{game}: {:.2}", summary.score)));
        lines.extend(self.traps.iter().map(|traps| format!("traps: {:.2}", traps.score)));
        lines.extend(self.par50.iter().map(|par| format!("par50: {par}")));
        lines.push(format!("outcomes: {}, refused moves: {}", json["outcomes"], self.overall.refused));
        lines.extend(self.baselines.iter().zip(json["baselines"].as_array().into_iter().flatten()).map(
            |(baseline, json)| {
                let par50 = baseline.par50.as_ref().map(|par| format!(", par50 {par}")).unwrap_or_default();
                format!("baseline {}: {:.2}{par50}", word(&json["agent"]), baseline.score)
            },
        ));
        lines.join("\n")
    }
}

impl Prose for Replay {
    fn prose(&self, json: &Value) -> String {
        let Some(review) = &self.review else { return "This attempt has not ended.".to_owned() };
        let accuracy =
            review.accuracy.map_or_else(|| "none".to_owned(), |share| format!("{:.0}%", 100.0 * share));
        let status = word(&json["attempts"][self.attempt - 1]["status"]);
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
            lines.push(format!(
                "{}. {} {}{better}",
                index + 1,
                graded.r#move,
                word(&json["review"]["moves"][index]["grade"])
            ));
        }
        lines.extend(review.accuracy.map(|_| "Every move not listed was best.".to_owned()));
        lines.join("\n")
    }
}

fn word(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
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
