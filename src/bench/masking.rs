//! What may be shown of the fields that a user adds to a model's requests. Any text among them may be a key.

use serde_json::{Map, Value};

pub const MASK: &str = "[masked]";
/// Fields whose value is one word about reasoning.
const WORDS: [&str; 8] =
    ["reasoning_effort", "effort", "thinking", "think", "thinking_level", "type", "verbosity", "summary"];
const LONGEST_WORD: usize = 12;
/// In bytes of JSON. A longer field, such as a table of biases, would swell every row that shows it.
const LONGEST_FIELD: usize = 200;

/// With its names in order, so that the same fields make the same text. `None` if there are none.
pub fn masked(body: &Map<String, Value>) -> Option<Map<String, Value>> {
    let mut shown = masked_fields(body);
    shown
        .values_mut()
        .filter(|value| value.to_string().len() > LONGEST_FIELD)
        .for_each(|value| *value = MASK.into());
    (!shown.is_empty()).then_some(shown)
}

fn masked_fields(fields: &Map<String, Value>) -> Map<String, Value> {
    let mut shown: Map<_, _> =
        fields.iter().map(|(name, value)| (name.clone(), masked_value(name, value))).collect();
    shown.sort_keys();
    shown
}

fn masked_value(name: &str, value: &Value) -> Value {
    let is_word =
        |text: &str| text.len() <= LONGEST_WORD && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    match value {
        Value::String(text) if !(WORDS.contains(&name) && is_word(text)) => MASK.into(),
        Value::Array(items) => items.iter().map(|item| masked_value(name, item)).collect(),
        Value::Object(fields) => masked_fields(fields).into(),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_numbers_flags_and_words_about_reasoning_are_shown() {
        let body = json!({ "top_p": 0.9, "api_key": "abc", "thinking": { "type": "enabled", "keys": ["k", true] }, "effort": "sk-1" });
        let shown = json!({ "api_key": MASK, "effort": MASK, "thinking": { "keys": [MASK, true], "type": "enabled" }, "top_p": 0.9 });
        assert_eq!(json!(masked(body.as_object().unwrap())).to_string(), shown.to_string());
    }
}
