//! The tables of results. They are written here, and not by the page's scripts, so that any reader sees them.

use indicatif::HumanCount;
use serde_json::json;

use super::Reported;
use crate::bench::{Measure, ModelUsage, Scorecard};
use parlor_games::words::{clipped, wire_name};

const NOTHING: &str = "–";

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn html(runs: &[Reported]) -> String {
    let mut groups: Vec<Vec<&Reported>> = Vec::new();
    for run in runs {
        match groups.iter_mut().find(|group| share_a_scale(&group[0].card, &run.card)) {
            Some(group) => group.push(run),
            None => groups.push(vec![run]),
        }
    }
    groups.iter().map(|group| table(group)).collect()
}

/// A horizon holds whatever the boards, while a score and its baselines belong to theirs.
fn share_a_scale(a: &Scorecard, b: &Scorecard) -> bool {
    let have_same_boards = a.tasks.iter().map(|task| &task.board).eq(b.tasks.iter().map(|task| &task.board));
    a.suite == b.suite && (a.horizon().is_some() || have_same_boards)
}

fn table(runs: &[&Reported]) -> String {
    let first = &runs[0].card;
    let figures: Vec<_> = runs.iter().map(|run| figures(&run.card)).collect();
    let columns: Vec<_> =
        (0..figures[0].len()).filter(|&column| figures.iter().any(|row| row[column].1.is_some())).collect();
    let heads: String =
        columns.iter().map(|&column| format!(r#"<th scope="col">{}</th>"#, figures[0][column].0)).collect();

    let mut rows = Vec::new();
    for (run, figures) in runs.iter().zip(&figures) {
        let measure = &run.card.overall.measure;
        let cell = |&column: &usize| format!("<td>{}</td>", figures[column].1.as_deref().unwrap_or(NOTHING));
        let cells = name_cell(&run.name, &conditions(&run.card))
            + &result_cell(measure)
            + &columns.iter().map(cell).collect::<String>();
        rows.push((measure.value(), format!("<tr>{cells}</tr>\n")));
    }
    let baselines = runs.iter().map(|run| &run.card.baselines).find(|baselines| !baselines.is_empty());
    for baseline in baselines.into_iter().flatten() {
        let cells = name_cell(&baseline.agent.to_string(), "baseline")
            + &result_cell(&baseline.measure)
            + &"<td></td>".repeat(columns.len());
        rows.push((baseline.measure.value(), format!("<tr class=\"baseline\">{cells}</tr>\n")));
    }
    rows.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let rows: String = rows.into_iter().map(|(_, row)| row).collect();

    let (measure, kind, meaning) = match first.horizon() {
        Some(_) => (
            "Horizon",
            "horizons",
            "A horizon is the rung at which an agent wins half the time. Each rung takes twice the search of the one below.",
        ),
        None => ("Score", "scores", "A score is the mean over the tasks. Every row is of the same boards."),
    };
    let title = escaped(&format!("Results in {}", clipped(&first.suite, 100)));
    format!(
        r#"<section class="card"><h2>{title}</h2>
<div class="scrolls" tabindex="0"><table class="results" data-kind="{kind}" aria-label="{title}">
<thead><tr><th scope="col">Agent</th><th scope="col">{measure}, 95% interval</th>{heads}</tr></thead>
<tbody>
{rows}</tbody></table></div>
<p>{meaning} Baselines are players without a model. Where two intervals overlap, the order may be luck.</p>
</section>
"#
    )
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

/// Each under its column's head. A column that no run fills is left out.
fn figures(card: &Scorecard) -> [(&'static str, Option<String>); 6] {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let usage = model_usage(card).map(|model| model.total);
    let about = if usage.is_some_and(|usage| usage.tokens_estimated) { "about " } else { "" };
    [
        ("Tasks", Some(card.tasks.len().to_string())),
        ("Wins", card.overall.win_rate.map(percent)),
        ("Progress", card.overall.progress.map(percent)),
        ("Refused", Some(card.overall.refused.to_string())),
        ("Tokens", usage.map(|usage| format!("{about}{}", HumanCount(usage.tokens)))),
        ("Cost", usage.and_then(|usage| usage.cost).map(|cost| format!("{cost:.4}"))),
    ]
}

fn model_usage(card: &Scorecard) -> Option<&ModelUsage> {
    card.usage.as_ref()?.model.as_ref()
}

/// What a result depends on besides the agent.
fn conditions(card: &Scorecard) -> String {
    let model = model_usage(card);
    let limit =
        model.map(|model| model.max_tokens.map_or("the endpoint's".to_owned(), |limit| limit.to_string()));
    let extra = model.and_then(|model| model.extra_body.as_ref());
    let parts = [
        (!card.finished).then(|| "unfinished".to_owned()),
        Some(format!("tools: {}", wire_name(card.tools))),
        Some(format!("protocol: {}", wire_name(card.settings.protocol))),
        (!card.settings.legal_moves).then(|| "legal moves hidden".to_owned()),
        (!card.settings.solver_moves && card.horizon().is_none()).then(|| "par hidden".to_owned()),
        card.repeats.as_ref().map(|played| format!("each board {} times", played.repeats)),
        limit.map(|limit| format!("token limit: {limit}")),
        model.and_then(|model| model.prompt_version).map(|version| format!("prompt version: {version}")),
        extra.map(|extra| format!("extra body: {}", clipped(&json!(extra).to_string(), 400))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
