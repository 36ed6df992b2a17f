//! An export's row for Arrow, and so for Hugging Face `datasets`. They fix each column's type by the first rows
//! that they read, so every row must show it: no null, no empty list, and no object whose fields vary.

use serde_json::{Map, Value};

/// Null or a float. A column that is in none of these lists is a whole number or a flag, if it can be null.
const FRACTIONS: [&str; 11] = [
    "progress",
    "accuracy",
    "effort",
    "seconds",
    "cost",
    "horizon",
    "score",
    "win_rate",
    "efficiency",
    "tokens_per_task",
    "cost_per_task",
];
/// Null or a string in an export; `seed` may be a number too.
const TEXT: [&str; 13] = [
    "failure",
    "date",
    "seed",
    "better",
    "reasoning",
    "model",
    "finish_reason",
    "stderr",
    "harness",
    "harness_version",
    "parlor",
    "reasoning_effort",
    "horizon_bound",
];
/// Null, or a list or an object.
const NESTED: [&str; 10] =
    ["deal", "goal", "terms", "player", "baselines", "extra_body", "start", "moves", "grades", "better_line"];

pub fn typed(row: Map<String, Value>) -> Value {
    row.into_iter().map(|(column, value)| (column.clone(), cell(&column, value))).collect()
}

fn cell(column: &str, value: Value) -> Value {
    match value {
        Value::String(_) => value,
        Value::Null if TEXT.contains(&column) => "".into(),
        Value::Array(_) | Value::Object(_) => value.to_string().into(),
        _ if TEXT.contains(&column) || NESTED.contains(&column) => value.to_string().into(),
        // No real figure is negative, and Arrow does not read NaN.
        Value::Null if FRACTIONS.contains(&column) => (-1.0).into(),
        Value::Null => (-1).into(),
        Value::Bool(flag) => u8::from(flag).into(),
        Value::Number(_) => value,
    }
}
