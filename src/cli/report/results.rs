//! The tables of results. They are written here, and not by the page's scripts, so that any reader sees them.

use std::collections::BTreeSet;
use std::time::Duration;

use indicatif::HumanCount;
use serde_json::json;

use super::entry::Entry;
use crate::bench::{Measure, Pool, Protocol, Scorecard};
use parlor_games::words::{clipped, wire_name};

const NOTHING: &str = "–";

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// One table for each suite, since their results have different scales.
pub fn html(entries: &[Entry]) -> String {
    let mut seen = BTreeSet::new();
    let suites = entries.iter().map(|entry| &entry.suite).filter(|suite| seen.insert(*suite));
    suites
        .map(|suite| table(&entries.iter().filter(|entry| entry.suite == *suite).collect::<Vec<_>>()))
        .collect()
}

fn table(entries: &[&Entry]) -> String {
    let first = entries[0].pool.first();
    let figures: Vec<_> = entries.iter().map(|entry| figures(entry)).collect();
    let columns: Vec<_> =
        (0..figures[0].len()).filter(|&column| figures.iter().any(|row| row[column].1.is_some())).collect();
    let heads: String =
        columns.iter().map(|&column| format!(r#"<th scope="col">{}</th>"#, figures[0][column].0)).collect();
    let conditions: Vec<_> = entries.iter().map(|entry| conditions(entry.pool.first())).collect();
    let is_common = |words: &&String| conditions.iter().all(|own| own.contains(words));

    let mut rows = Vec::new();
    for ((entry, figures), conditions) in entries.iter().zip(&figures).zip(&conditions) {
        let cell = |&column: &usize| {
            let (head, figure) = &figures[column];
            format!(r#"<td data-head="{head}">{}</td>"#, figure.as_deref().unwrap_or(NOTHING))
        };
        let card = entry.pool.first();
        let notes = [
            Some(format!("tools: {}", card.tools_in_words())),
            (!card.finished).then(|| "unfinished".to_owned()),
            (card.expired_tasks() > 0).then(|| "expired".to_owned()),
        ];
        let own = conditions.iter().filter(|words| !is_common(words)).cloned();
        let about: Vec<_> = notes.into_iter().flatten().chain(own).collect();
        let cells = name_cell(&entry.label, &about.join(" · "))
            + &result_cell(&entry.summary.measure)
            + &columns.iter().map(cell).collect::<String>();
        rows.push((entry.summary.measure.value(), format!("<tr>{cells}</tr>\n")));
    }
    for (name, measure) in baselines(entries) {
        let cells =
            name_cell(&name, "baseline") + &result_cell(&measure) + &"<td></td>".repeat(columns.len());
        rows.push((measure.value(), format!("<tr class=\"baseline\">{cells}</tr>\n")));
    }
    rows.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let rows: String = rows.into_iter().map(|(_, row)| row).collect();

    let (measure, kind, meaning) = match first.horizon() {
        Some(_) => (
            "Horizon",
            "horizons",
            "A horizon is the rung at which an agent wins half the time. Each rung takes twice the search of the one below.",
        ),
        None if have_same_boards(entries) => {
            ("Score", "scores", "A score is the mean over the tasks. Every row is of the same boards.")
        }
        None => (
            "Score",
            "scores",
            "A score is the mean over the tasks. The rows are of different boards, and the baselines played them all.",
        ),
    };
    let common: Vec<_> = conditions[0].iter().filter(is_common).map(|words| escaped(words)).collect();
    let common = if common.is_empty() {
        String::new()
    } else {
        format!("<p>In every run: {}.</p>\n", common.join(" · "))
    };
    let title = escaped(&format!("Results in {}", clipped(&first.suite, 100)));
    format!(
        r#"<section class="card"><h2>{title}</h2>
<table class="results" data-kind="{kind}" aria-label="{title}">
<thead><tr><th scope="col">Agent</th><th scope="col">{measure}, 95% interval</th>{heads}</tr></thead>
<tbody>
{rows}</tbody></table>
<p>{meaning} Runs with the same name and settings share a row. Baselines are players without a model. Where two intervals overlap, the order may be luck.</p>
{common}</section>
"#
    )
}

fn have_same_boards(entries: &[&Entry]) -> bool {
    let boards =
        entries.iter().map(|entry| entry.pool.tasks().map(|task| &task.board).collect::<BTreeSet<_>>());
    boards.collect::<BTreeSet<_>>().len() == 1
}

/// On all the boards that were played, if the tasks hold their scores.
fn baselines(entries: &[&Entry]) -> Vec<(String, Measure)> {
    let cards = || entries.iter().flat_map(|entry| &entry.pool.runs);
    let known = cards().map(|card| &card.baselines).find(|baselines| !baselines.is_empty());
    let rows = known.into_iter().flatten().map(|known| {
        let pooled = Pool::of_baseline(known.agent, cards()).map(|pool| pool.summary().measure);
        (known.agent.to_string(), pooled.unwrap_or_else(|| known.measure.clone()))
    });
    rows.collect()
}

fn name_cell(name: &str, about: &str) -> String {
    format!(
        r#"<td><div class="who"><bdi>{}</bdi> <small>{}</small></div></td>"#,
        escaped(name),
        escaped(about)
    )
}

/// The page's script draws `data-result` as a bar.
fn result_cell(measure: &Measure) -> String {
    let result = escaped(&json!(measure).to_string());
    format!(r#"<td data-result="{result}"><b>{measure}</b> ({})</td>"#, measure.interval())
}

/// Each under its column's head. A column that no entry fills is left out.
fn figures(
    Entry { pool, summary, tokens_per_task, cost_per_task, .. }: &Entry,
) -> [(&'static str, Option<String>); 6] {
    // An adaptive suite holds every player near half its tasks won.
    let percent = |share: Option<f64>| {
        share.filter(|_| summary.measure.horizon().is_none()).map(|share| format!("{:.0}%", 100.0 * share))
    };
    let is_estimated = pool.tasks().any(|task| task.usage.is_some_and(|usage| usage.tokens_estimated));
    let about = if is_estimated { "about " } else { "" };
    [
        ("Runs", Some(pool.runs.len().to_string())),
        ("Tasks played", Some(pool.played().count().to_string())),
        ("Wins", percent(summary.win_rate)),
        ("Progress", percent(summary.progress)),
        (
            "Tokens per task",
            tokens_per_task.map(|tokens| format!("{about}{}", HumanCount(tokens.round() as u64))),
        ),
        ("Cost per task", cost_per_task.map(|cost| format!("{cost:.4}"))),
    ]
}

/// What a result depends on besides the agent and its tools.
fn conditions(card: &Scorecard) -> Vec<String> {
    let settings = &card.settings;
    let protocol = match settings.protocol {
        Protocol::Api => "makes its own requests",
        Protocol::Turns => "asked turn by turn",
        Protocol::Plan => "one plan per task",
    };
    let parts = [
        Some(protocol.to_owned()),
        settings.harness.map(|harness| format!("run by {}", wire_name(harness))),
        (!settings.legal_moves).then(|| "legal moves hidden".to_owned()),
        (!settings.solver_moves && card.horizon().is_none()).then(|| "par hidden".to_owned()),
        settings.max_tokens.map(|limit| format!("at most {} tokens a reply", HumanCount(limit))),
        settings.task_timeout.map(|limit| {
            format!("at most {} a task", humantime::format_duration(Duration::from_secs(limit)))
        }),
        settings.prompt_version.map(|version| format!("prompt version {version}")),
    ];
    let extra = settings.extra_body.iter().flatten().map(|(name, value)| {
        clipped(&format!("{name} {}", value.to_string().trim_matches('"')).replace('_', " "), 200)
    });
    parts.into_iter().flatten().chain(extra).collect()
}
