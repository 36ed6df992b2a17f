//! The types of an export's columns, as the `Features` of Hugging Face `datasets`. Left to itself it takes them from
//! the first rows that it reads, where a null or an empty list shows none.

use serde_json::{Map, Value, json};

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
/// Null or a string.
const TEXT: [&str; 11] = [
    "failure",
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
/// Null, or a list or an object; a `seed` is a number, or a string if it is long.
const NESTED: [&str; 11] = [
    "seed",
    "deal",
    "goal",
    "terms",
    "player",
    "baselines",
    "extra_body",
    "start",
    "moves",
    "grades",
    "better_line",
];

/// Any row of one kind gives the same schema.
pub fn of(row: &Map<String, Value>) -> Value {
    // A call was unreadable or not, and a task counts such calls.
    let is_flag =
        |column: &str| column == "tokens_estimated" || (column == "unreadable" && row.contains_key("reply"));
    let feature = |column: &str, cell: &Value| {
        let dtype = match cell {
            _ if column == "date" => "timestamp[ms, tz=UTC]",
            _ if NESTED.contains(&column) || cell.is_array() || cell.is_object() => {
                return json!({ "_type": "Json" });
            }
            _ if TEXT.contains(&column) || cell.is_string() => "string",
            _ if FRACTIONS.contains(&column) || cell.is_f64() => "float64",
            _ if is_flag(column) || cell.is_boolean() => "bool",
            _ => "int64",
        };
        json!({ "_type": "Value", "dtype": dtype })
    };
    row.iter().map(|(column, cell)| (column, feature(column, cell))).collect()
}
