//! Answers as compact text. Tokens are the user's money, so nothing is said twice.

use serde_json::Value;

use crate::sessions::{GameList, MoveAnswer, MoveOutcome, Rules, SessionAnswer, State};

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
        format!("{rules}session: {}\n{}", self.session, board(&self.state, &json["state"]))
    }
}

impl Prose for MoveAnswer {
    fn prose(&self, json: &Value) -> String {
        let outcome = match &self.outcome {
            MoveOutcome::Made { event, earlier_wins } => earlier_wins
                .iter()
                .chain([event])
                .map(|event| event.detail.to_string())
                .collect::<Vec<_>>()
                .join(" "),
            MoveOutcome::Refused { refusal, .. } => format!("Refused: {refusal}."),
        };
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
    let (text, legal) = (json["text"].as_str().unwrap_or_default(), state.play().legal_move_texts());
    format!("{}\n{text}\nlegal: {}", figures.join(", "), legal.join(", "))
}
