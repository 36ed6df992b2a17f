//! An agent's `reasoning`, which may be any JSON, as text for people.

use serde_json::Value;

/// ARC's client sends an object encoded in a string. It reads as a line for each field.
pub fn as_text(reasoning: &Value) -> String {
    let decoded = reasoning.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    // Words that happen to be JSON, such as `null` or `1e3`, stay as they were written.
    let decoded = decoded.filter(|value| value.is_object() || value.is_array() || value.is_string());
    let lines: Vec<String> = match decoded.as_ref().unwrap_or(reasoning) {
        Value::Null => Vec::new(),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| format!("{name}: {}", plain(value))).collect()
        }
        Value::Array(items) => items.iter().map(plain).collect(),
        other => vec![plain(other)],
    };
    lines.join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_json_reads_as_plain_text() {
        for (reasoning, text) in [
            (
                json!(r#"{"why": "caf\u00e9\nnext", "tokens": {"in": 3}}"#),
                "why: café\nnext\ntokens: {\"in\":3}",
            ),
            (json!(r#""go \"left\"""#), "go \"left\""),
            (json!({ "why": "direct" }), "why: direct"),
            (json!(["look", 2]), "look\n2"),
            (json!("{not json"), "{not json"),
            (json!("1e3"), "1e3"),
            (json!("{}"), ""),
            (json!(null), ""),
        ] {
            assert_eq!(as_text(&reasoning), text);
        }
    }
}
