//! What clients pad a call with: arguments of their own, and blanks for those that the model left out.

use rmcp::model::JsonObject;
use serde_json::Value;

use parlor_games::words::{all_of, excerpt};

use crate::error::{Error, Result};

/// How the languages of clients print a missing value.
const NOTHING: [&str; 5] = ["", "none", "null", "nil", "undefined"];
/// How many ignored arguments an answer names.
const MOST_NAMED: usize = 8;

/// What decides whether a 0 is meant.
#[derive(Clone, Copy)]
struct Call {
    has_board: bool,
    is_padded: bool,
}

/// Takes the padding out of `arguments`, and returns a sentence about those that were unknown.
/// `parameters` has the schema of each argument that the tool takes.
pub fn remove(arguments: &mut JsonObject, parameters: &JsonObject) -> Result<Option<String>> {
    let is_blank_for = |name: &str, value: &Value| is_blank(value, &parameters[name]);
    let has_board = parameters.contains_key("board")
        && arguments.get("board").is_some_and(|board| !is_blank_for("board", board));
    // A client that pads one argument pads them all. Null is how others leave one out.
    let is_padded = arguments.iter().any(|(name, value)| {
        (value.is_string() || value.is_array()) && name.starts_with("move") && is_blank(value, &Value::Null)
    });
    let (call, mut unknown) = (Call { has_board, is_padded }, Vec::new());
    for (name, value) in std::mem::take(arguments) {
        match parameters.get(&name) {
            None => unknown.push((name, value)),
            Some(schema) if is_blank(&value, schema) && !has_meaning(&name, &value, schema, call) => {}
            Some(_) => drop(arguments.insert(name, value)),
        }
    }
    for (name, value) in &unknown {
        let is_meant = |real: &&String| {
            let stands_in = is_variant(name, real) || holds(value, real);
            let resembles = is_misspelling(name, real) || (stands_in && !arguments.contains_key(*real));
            resembles && could_be(value, &parameters[*real])
        };
        if let Some(real) = parameters.keys().find(is_meant) {
            return Err(Error::Invalid(format!("unknown field `{}`; did you mean `{real}`?", excerpt(name))));
        }
    }
    let named = unknown.iter().take(MOST_NAMED).map(|(name, _)| format!("`{}`", excerpt(name)));
    let rest = (unknown.len() > MOST_NAMED).then(|| format!("{} more", unknown.len() - MOST_NAMED));
    let names = all_of(named.chain(rest));
    Ok((!unknown.is_empty()).then(|| format!("Ignored {names}, which this tool does not take.")))
}

/// Some clients quote every value, so text stands for the JSON in it, unless text is what the schema asks for.
fn unquoted(value: &Value, schema: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str().filter(|_| schema["type"] != "string")?).ok()
}

fn is_blank(value: &Value, schema: &Value) -> bool {
    match unquoted(value, schema).as_ref().unwrap_or(value) {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        // `none` is a value of `tools`.
        Value::String(_) if schema["enum"].as_array().is_some_and(|values| values.contains(value)) => false,
        Value::String(text) => NOTHING.iter().any(|word| text.trim().eq_ignore_ascii_case(word)),
        Value::Array(items) => items.len() <= 1 && items.iter().all(|item| is_blank(item, &Value::Null)),
        Value::Object(fields) => fields.is_empty(),
    }
}

/// Whether a blank is a value that this argument takes.
fn has_meaning(name: &str, blank: &Value, schema: &Value, call: Call) -> bool {
    match (unquoted(blank, schema).as_ref().unwrap_or(blank), name) {
        (Value::Bool(_), _) => schema["type"] == "boolean",
        (Value::Number(_), "turn" | "actions") => !call.is_padded,
        (Value::Number(_), "seed") => !call.has_board,
        (Value::Number(_), "empty") => call.has_board,
        _ => false,
    }
}

/// Words are no number and no flag, so a client's `"action": "sendMessage"` is not meant for `actions`.
fn could_be(value: &Value, schema: &Value) -> bool {
    let takes_words = schema["type"] != "integer" && schema["type"] != "boolean";
    takes_words || !value.is_string() || unquoted(value, schema).is_some()
}

/// `"tubes": [[…]]` or `"setup": {"level": 3}`.
fn holds(value: &Value, real: &str) -> bool {
    (real == "board" && value[0].is_array())
        || (["level", "rung", "seed", "board"].contains(&real) && !value[real].is_null())
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `levle`, `Level` or `topFirst`.
fn is_misspelling(name: &str, real: &str) -> bool {
    let (name, real) = (letters(name), letters(real));
    let slips = if real.len() < 8 { 1 } else { 2 };
    // `name` is a word of its own, and no slip for `game`.
    strsim::osa_distance(&name, &real) <= slips && (real.len() > 4 || name.get(..1) == real.get(..1))
}

/// `level_number`, `startLevel` or `lvl`. Clients add such names too, so they count only in the real one's absence.
fn is_variant(name: &str, real: &str) -> bool {
    let (joined, real) = (letters(name), letters(real));
    let mut rest = real.chars();
    let is_short_for_it = joined.len() >= 3
        && joined.chars().next() == real.chars().next()
        && joined.chars().all(|letter| rest.any(|other| other == letter));
    let starts_word =
        |(at, letter): &(usize, char)| letter.is_uppercase() || !name[..*at].ends_with(char::is_alphanumeric);
    let goes_on_with_it = |(at, _): (usize, char)| {
        name.get(at..at + real.len()).is_some_and(|word| word.eq_ignore_ascii_case(&real))
            && !name[at + real.len()..].starts_with(char::is_lowercase)
    };
    is_short_for_it || name.char_indices().filter(starts_word).any(goes_on_with_it)
}
