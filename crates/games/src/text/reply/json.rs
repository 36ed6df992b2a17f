//! Moves that are written as JSON objects.

use std::borrow::Cow;

use regex::Captures;
use serde_json::Value;

patterns! {
    OBJECT = r#"\{\s*["'][^{}]*\}"#;
}

/// Puts each move's short text in the place of its object.
pub fn objects_as_texts(text: &str, is_move: impl Fn(&str) -> bool) -> Cow<'_, str> {
    OBJECT.replace_all(text, |object: &Captures| {
        let json = object[0].to_ascii_lowercase();
        let value = serde_json::from_str(&json).or_else(|_| serde_json::from_str(&json.replace('\'', "\"")));
        let text = value.ok().as_ref().and_then(short_text).filter(|text| is_move(text));
        text.map_or_else(|| object[0].to_owned(), |text| format!("\"{text}\""))
    })
}

/// The short text of a move in JSON.
pub fn short_text(object: &Value) -> Option<String> {
    let field = |name: &str| match object.get(name)? {
        Value::String(text) => Some(text.clone()),
        other => other.as_u64().map(|number| number.to_string()),
    };
    let transfer = || {
        let count = field("count").filter(|count| count != "1").map(|count| format!("x{count}"));
        Some(format!("{}-{}{}", field("from")?, field("to")?, count.unwrap_or_default()))
    };
    let word_and_numbers = || {
        let numbers = object.as_object()?.values().filter(|value| value.is_u64());
        Some(numbers.fold(field("type")?, |text, number| format!("{text} {number}")))
    };
    transfer()
        .or_else(|| Some(format!("click {} {}", field("x")?, field("y")?)))
        .or_else(|| Some(format!("select {}", field("piece")?)))
        .or_else(|| field("direction"))
        .or_else(|| field("move"))
        .or_else(word_and_numbers)
}
