//! Moves that are written as JSON objects.

use std::borrow::Cow;

use regex::Captures;
use serde_json::{Map, Value};

use crate::{MoveInput, Notation};

patterns! {
    OBJECT = r#"\{\s*["'][^{}]*\}"#;
}

pub struct ObjectReader {
    notation: Notation,
    /// The game's example of each move, those with the most fields first.
    forms: Vec<Map<String, Value>>,
}

impl ObjectReader {
    pub fn of(notation: Notation) -> Self {
        let read = |(_, json): &(_, &str)| serde_json::from_str(json).expect("a game's examples are JSON");
        let mut forms: Vec<Map<_, _>> = notation.game.moves.iter().map(read).collect();
        forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
        Self { notation, forms }
    }

    /// Puts each move's short text in the place of its object.
    pub fn as_texts<'a>(&self, text: &'a str, is_move: impl Fn(&str) -> bool) -> Cow<'a, str> {
        OBJECT.replace_all(text, |object: &Captures| {
            let json = object[0].to_ascii_lowercase();
            let fields =
                serde_json::from_str(&json).or_else(|_| serde_json::from_str(&json.replace('\'', "\"")));
            let text = fields.ok().and_then(|fields| self.short_text(&fields)).filter(|text| is_move(text));
            text.map_or_else(|| object[0].to_owned(), |text| format!("\"{text}\""))
        })
    }

    /// Models add fields of their own and leave out `type`, so the game gets the fields of the first form that fits.
    fn short_text(&self, object: &Map<String, Value>) -> Option<String> {
        let in_form = |form: &Map<String, Value>| {
            let field = |(name, example): (&String, &Value)| {
                let is_implied = name == "type" && form.len() > 1;
                Some((name.clone(), if is_implied { example } else { object.get(name)? }.clone()))
            };
            form.iter().map(field).collect::<Option<Value>>()
        };
        let mut readings = self.forms.iter().filter_map(in_form).chain([object.clone().into()]);
        let text = readings.find_map(|reading| self.notation.read(&MoveInput(reading)).ok());
        text.or_else(|| Some(object.get("move")?.as_str()?.to_owned()))
    }
}
