//! The opening of a log from database formats 1 to 3. Rows are keyed by their place in the log, so a
//! migration cannot rewrite it.

use parlor_games::{Catalog, Deal, Goal, PlayOptions, Terms};
use serde::Deserialize;
use serde::de::Error;
use serde_json::{Map, Value, json};

pub fn opening(catalog: &Catalog, line: &str) -> serde_json::Result<Value> {
    let mut fields: Map<String, Value> = serde_json::from_str(line)?;
    if let Some(options) = fields.remove("terms") {
        fields.insert("options".to_owned(), options);
    }
    let mut opening = Value::Object(fields);
    if opening["task"].is_object() {
        if let Some(Value::Object(points)) = opening.pointer_mut("/task/goal/points") {
            points.entry("floor").or_insert(0.into());
        }
        opening["task"]["terms"] = json!(terms(catalog, &opening)?);
        opening["task"]["takes_one_plan"] = (opening["task"]["takes_one_plan"] == true).into();
    }
    Ok(opening)
}

/// A task named a set of rules. The first, which had no name, took its cap from par.
fn terms(catalog: &Catalog, opening: &Value) -> serde_json::Result<Terms> {
    let game = catalog.find(opening["game"].as_str().unwrap_or_default()).map_err(Error::custom)?;
    let start = game.begin(&Deal::deserialize(&opening["deal"])?, PlayOptions::SINGLE_ATTEMPT)?;
    let (task, goal) = (&opening["task"], Goal::deserialize(&opening["task"]["goal"])?);
    let usual = Terms { shows_par: task["shows_par"] == true, ..Terms::of(goal, &*start) };
    Ok(match (task["rule_set"].as_str(), goal) {
        (Some("horizon"), _) => usual.for_any_win(),
        (Some("v2"), _) | (_, Goal::Points { .. }) => usual,
        (_, Goal::Win { par }) => Terms { max_actions: 3 * par, keeps_game_budget: true, ..usual },
    })
}
