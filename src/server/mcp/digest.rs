//! The JSON about a run, cut down. Some clients cut an answer at 10 KB, so the result comes first.

use serde_json::{Map, Value};

/// A longer run's tasks are not listed.
pub const LISTED_TASKS: usize = 40;

const RESULT: [&str; 5] = ["horizon", "horizon_ci95", "horizon_bound", "score", "ci95"];
const ABOUT: [&str; 21] = [
    "finished",
    "ranked",
    "id",
    "run",
    "agent",
    "suite",
    "tools",
    "tools_enforced",
    "settings",
    "seed",
    "deadline",
    "win_rate",
    "efficiency",
    "progress",
    "refused",
    "outcomes",
    "repeats",
    "won_at_least_once",
    "won_every_time",
    "next_task",
    "next_step",
];
const OF_A_TASK: [&str; 3] = ["outcome", "score", "actions"];

type Fields = Map<String, Value>;

pub fn of_start(started: &mut Fields) {
    if let Some(Value::Array(tasks)) = started.get_mut("tasks") {
        tasks.truncate(LISTED_TASKS);
    }
}

pub fn of_move(report: &mut Fields) {
    if let Some(Value::Object(mut card)) = report.shift_remove("scorecard") {
        of_scorecard(&mut card);
        report.shift_insert(0, "scorecard".to_owned(), card.into());
    }
}

pub fn of_scorecard(card: &mut Fields) {
    let whole = Value::Object(std::mem::take(card));
    let list = |name: &str| whole[name].as_array().into_iter().flatten();
    card.extend(picked(&whole, RESULT.iter().chain(&ABOUT)));
    let games = whole["by_game"].as_object().into_iter().flatten();
    card.insert("by_game".into(), games.map(|(game, summary)| (game, picked(summary, &RESULT))).collect());
    let baseline = |baseline| Value::from(picked(baseline, ["agent"].iter().chain(&RESULT)));
    card.insert("baselines".into(), list("baselines").map(baseline).collect());
    if list("tasks").count() <= LISTED_TASKS {
        let board = if whole["horizon"].is_null() { ["game"] } else { ["rung"] };
        let task = |task| Value::from(picked(task, board.iter().chain(&OF_A_TASK)));
        card.insert("tasks".into(), list("tasks").map(task).collect());
    }
}

fn picked<'a>(from: &Value, names: impl IntoIterator<Item = &'a &'a str>) -> Fields {
    names.into_iter().filter_map(|&name| Some((name.to_owned(), from.get(name)?.clone()))).collect()
}
