//! The few words that tell apart the settings under which one name played.

use parlor_games::words::{clipped, wire_name};
use serde_json::{Map, Value};

use super::scorecard::Scorecard;
use super::settings::Settings;

/// Where providers and harnesses take a level of reasoning, at any depth of `extra_body`.
const EFFORTS: [&str; 3] = ["reasoning_effort", "effort", "thinking_level"];

/// For each card, what it does not share with all the others of its name and suite.
pub fn variants(cards: &[&Scorecard]) -> Vec<String> {
    let namesakes = |card: &Scorecard| -> Vec<usize> {
        (0..cards.len())
            .filter(|&at| (&cards[at].agent, &cards[at].suite) == (&card.agent, &card.suite))
            .collect()
    };
    let all: Vec<_> = cards.iter().map(|card| traits(card)).collect();
    let short = |(card, own): (&&Scorecard, &Vec<String>)| {
        let others = namesakes(card);
        let is_telling = |words: &&String| others.iter().any(|&other| !all[other].contains(words));
        let telling: Vec<_> = own.iter().filter(is_telling).map(String::as_str).collect();
        if telling.is_empty() && others.len() > 1 {
            "default".to_owned()
        } else {
            clipped(&telling.join(", "), 60)
        }
    };
    let shorts: Vec<_> = cards.iter().zip(&all).map(short).collect();
    let unique = |(card, own): (&&Scorecard, &String)| {
        let is_shared = namesakes(card).iter().filter(|&&other| shorts[other] == *own).count() > 1;
        if is_shared { format!("{own}, {}", clipped(&card.id, 40)) } else { own.clone() }
    };
    cards.iter().zip(&shorts).map(unique).collect()
}

/// The level of reasoning that was asked for, such as `low`.
pub fn reasoning_effort(settings: &Settings) -> Option<&str> {
    let fields = leaves(settings.extra_body.as_ref()?);
    fields.into_iter().find_map(|(name, value)| value.as_str().filter(|_| EFFORTS.contains(&name)))
}

fn traits(card: &Scorecard) -> Vec<String> {
    let settings = &card.settings;
    let field = |(name, value): (&str, &Value)| match value.as_str() {
        Some(level) if EFFORTS.contains(&name) => level.to_owned(),
        Some(text) => format!("{name} {text}"),
        None => format!("{name} {value}"),
    };
    let others = [
        settings.max_tokens.map(|limit| format!("{limit} tokens")),
        settings.task_timeout.map(|seconds| format!("{seconds} s")),
        settings.harness.map(|harness| format!("in {}", wire_name(harness))),
        Some(format!("tools {}", wire_name(settings.tools))),
        Some(if settings.tools_enforced { "enforced" } else { "declared" }.to_owned()),
        Some(wire_name(settings.protocol)),
        (!settings.legal_moves).then(|| "legal moves hidden".to_owned()),
        (!settings.solver_moves).then(|| "par hidden".to_owned()),
        settings.prompt_version.map(|version| format!("prompt {version}")),
        (!card.finished).then(|| "unfinished".to_owned()),
        (card.expired_tasks() > 0).then(|| "expired".to_owned()),
    ];
    settings.extra_body.iter().flat_map(leaves).map(field).chain(others.into_iter().flatten()).collect()
}

fn leaves(fields: &Map<String, Value>) -> Vec<(&str, &Value)> {
    fields
        .iter()
        .flat_map(|(name, value)| value.as_object().map_or_else(|| vec![(&**name, value)], leaves))
        .collect()
}
