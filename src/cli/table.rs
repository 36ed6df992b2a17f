//! Results as text.

use std::time::Duration;

use indicatif::HumanCount;

use crate::bench::{Measure, ModelUsage, Protocol, Repeats, RunTask, RunUsage, Scorecard, Summary, Usage};
use parlor_games::words::{clipped, wire_name};

/// Rows in aligned columns.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(at, cell)| format!("{:1$}  ", clipped(cell, 100), width(at).min(101)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn scorecard(card: &Scorecard) -> String {
    let notes: String = notes(card).iter().map(|note| clipped(note, 200) + "\n").collect();
    [columns(&tasks(card)), columns(&scores(card)), notes].join("\n")
}

fn tasks(card: &Scorecard) -> Vec<Vec<String>> {
    let row = |(number, task): (usize, &RunTask)| {
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
        let mut cells = vec![
            number.to_string(),
            task.rung.map_or_else(|| task.game.to_string(), |rung| rung.to_string()),
            wire_name(task.outcome),
            format!("{:.3}", task.score()),
            task.actions.to_string(),
            or_dash(task.solver_moves.map(|par| par.to_string())),
            or_dash(task.seconds.map(|seconds| format!("{seconds:.1}"))),
        ];
        cells.extend(task.usage.map(|usage| usage.tokens.to_string()));
        cells.extend(task.usage.and_then(|usage| usage.cost).map(money));
        cells.push(task.replay.clone());
        cells
    };
    let board = if card.horizon().is_some() { "Rung" } else { "Game" };
    let mut heads = vec!["Task", board, "Outcome", "Score", "Actions", "Par", "Seconds"];
    let usage = card.tasks.first().and_then(|task| task.usage);
    heads.extend(usage.map(|_| "Tokens"));
    heads.extend(usage.and_then(|usage| usage.cost).map(|_| "Cost"));
    let heads = heads.into_iter().chain(["Replay"]).map(str::to_owned).collect();
    std::iter::once(heads).chain((1..).zip(&card.tasks).map(row)).collect()
}

fn scores(card: &Scorecard) -> Vec<Vec<String>> {
    let scored = |name: String, measure: &Measure| vec![name, measure.to_string(), measure.interval()];
    let summary = |name: String, summary: &Summary| {
        let share =
            |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share));
        let mut row = scored(name, &summary.measure);
        row.extend([summary.win_rate, summary.efficiency, summary.progress].map(share));
        row.push(summary.refused.to_string());
        row
    };
    let measure = if card.horizon().is_some() { "Horizon" } else { "Score" };
    let heads = ["", measure, "95% interval", "Wins", "Efficiency", "Progress", "Refused"];
    let mut rows = vec![heads.map(str::to_owned).into(), summary(card.agent.clone(), &card.overall)];
    if card.by_game.len() > 1 {
        rows.extend(card.by_game.iter().map(|(game, part)| summary(format!("  {game}"), part)));
    }
    rows.extend(card.traps.iter().map(|part| summary("  traps".to_owned(), part)));
    let baselines = card.baselines.iter();
    rows.extend(baselines.map(|b| scored(format!("{} (baseline)", b.agent), &b.measure)));
    rows
}

fn notes(card: &Scorecard) -> Vec<String> {
    let outcomes =
        card.overall.outcomes.iter().map(|(outcome, count)| format!("{count} {}", wire_name(outcome)));
    let mut notes = vec![format!("Outcomes: {}.", outcomes.collect::<Vec<_>>().join(", "))];
    if let Some(Repeats { repeats, won_at_least_once: Some(once), won_every_time: Some(always) }) =
        card.repeats
    {
        let [once, always] = [once, always].map(|share| 100.0 * share);
        notes.push(format!("Of the boards, {once:.0}% were won at least once in {repeats} tries, and {always:.0}% every time."));
    }
    if let Some(RunUsage { seconds, model: Some(model), .. }) = &card.usage {
        notes.extend(
            usage_notes(*seconds, model).into_iter().take(if card.settings.protocol == Protocol::Api {
                1
            } else {
                2
            }),
        );
    }
    let usage = card.usage.as_ref();
    let harness = card.settings.harness.zip(usage.and_then(|usage| usage.harness_version.as_ref()));
    let timeout =
        card.settings.task_timeout.map(|seconds| humantime::format_duration(Duration::from_secs(seconds)));
    let made_by = [
        usage.and_then(|usage| usage.model_name.as_ref()).map(|model| format!("Model: {model}.")),
        harness.map(|(harness, version)| format!("Harness: {} {version}.", wire_name(harness))),
        timeout.map(|timeout| format!("Time for each task: {timeout}.")),
        card.parlor.as_ref().map(|version| format!("Parlor: {version}.")),
    ];
    notes.push(made_by.into_iter().flatten().collect::<Vec<_>>().join(" "));
    let seed = card.seed.as_ref().map_or("secret".to_owned(), |seed| seed.to_string().replace('"', ""));
    let (ranked, tools) = (if card.ranked { "ranked" } else { "not ranked" }, card.tools_in_words());
    notes.push(format!("Run {} of {}, seed {seed}, {ranked}. Tools: {tools}.", card.id, card.suite));
    notes
}

fn usage_notes(seconds: f64, model: &ModelUsage) -> Vec<String> {
    let Usage { tokens, prompt_tokens, completion_tokens, .. } = model.total;
    let [all, read, written] = [tokens, prompt_tokens, completion_tokens].map(HumanCount);
    let about = if model.total.tokens_estimated { "about " } else { "" };
    let thought =
        model.total.reasoning_tokens.map(|count| format!(", of which {} reasoning", HumanCount(count)));
    let thought = thought.unwrap_or_default();
    let spent = [
        Some(format!("Tokens: {about}{all} ({read} prompt, {written} completion{thought}).")),
        model.total.cost.map(|cost| format!("Cost: {}.", money(cost))),
        Some(format!("Seconds: {seconds:.1}.")),
        model.total.unreadable.map(|count| format!("Unreadable replies: {count}.")),
    ];
    let settings = [
        Some(format!(
            "Token limit: {}.",
            model.max_tokens.map_or("the endpoint's".to_owned(), |limit| limit.to_string())
        )),
        model.prompt_version.map(|version| format!("Prompt version: {version}.")),
        model.extra_body.as_ref().map(|body| format!("Extra body: {}", serde_json::json!(body))),
    ];
    let line = |parts: &[Option<String>]| parts.iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    vec![line(&spent), line(&settings)]
}

/// A task often costs less than a cent.
fn money(amount: f64) -> String {
    format!("{amount:.4}")
}
