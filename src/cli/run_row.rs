//! A run as one row of a table. Every row has every column, in one order.

use parlor_games::Outcome;
use serde_json::{Value, json};

use crate::bench::{Measure, Pool, Scorecard, reasoning_effort};
use crate::clock::date;

pub fn of(card: Scorecard) -> Value {
    let pool = Pool::of(card);
    let card @ Scorecard { settings, overall, .. } = pool.first();
    let (horizon, usage) = (card.horizon(), json!(card.usage));
    let (score, [low, high]) = match &overall.measure {
        Measure::Horizon(fit) => (None, fit.horizon_ci95),
        Measure::Score { score, ci95 } => (Some(score), *ci95),
    };
    let ended = |outcome| overall.outcomes.get(&outcome).copied().unwrap_or(0);
    let columns = [
        ("run", json!(card.id)),
        ("agent", json!(card.agent)),
        ("suite", json!(card.suite)),
        ("model", usage["model"].clone()),
        ("reasoning_effort", json!(reasoning_effort(settings))),
        ("tools", json!(card.tools)),
        ("tools_enforced", json!(card.tools_enforced)),
        ("horizon", json!(horizon.map(|fit| fit.horizon))),
        ("horizon_bound", json!(horizon.and_then(|fit| fit.horizon_bound))),
        ("score", json!(score)),
        ("ci95_low", json!(low)),
        ("ci95_high", json!(high)),
        ("tokens_per_task", json!(pool.tokens_per_task())),
        ("cost_per_task", json!(pool.cost_per_task())),
        ("finished", json!(card.finished)),
        ("tasks", json!(card.tasks.len())),
        ("tasks_played", json!(pool.played().count())),
        ("won", json!(ended(Outcome::Won))),
        ("lost", json!(ended(Outcome::Lost))),
        ("out_of_moves", json!(ended(Outcome::OutOfMoves))),
        ("gave_up", json!(ended(Outcome::GaveUp))),
        ("token_limit", json!(ended(Outcome::TokenLimit))),
        ("time_limit", json!(ended(Outcome::TimeLimit))),
        ("expired", json!(ended(Outcome::Expired))),
        ("refused", json!(overall.refused)),
        ("win_rate", json!(overall.win_rate)),
        ("efficiency", json!(overall.efficiency)),
        ("progress", json!(overall.progress)),
        ("tokens", usage["tokens"].clone()),
        ("prompt_tokens", usage["prompt_tokens"].clone()),
        ("completion_tokens", usage["completion_tokens"].clone()),
        ("reasoning_tokens", usage["reasoning_tokens"].clone()),
        ("tokens_estimated", usage["tokens_estimated"].clone()),
        ("cost", usage["cost"].clone()),
        ("seconds", usage["seconds"].clone()),
        ("date", json!(date(card.created))),
        ("seed", json!(card.seed)),
        ("repeats", json!(card.repeats.as_ref().map_or(1, |played| played.repeats))),
        ("ranked", json!(card.ranked)),
        ("protocol", json!(settings.protocol)),
        ("legal_moves_shown", json!(settings.legal_moves)),
        ("par_shown", json!(settings.solver_moves)),
        ("max_tokens", json!(settings.max_tokens)),
        ("extra_body", json!(settings.extra_body)),
        ("task_timeout", json!(settings.task_timeout)),
        ("prompt_version", json!(settings.prompt_version)),
        ("harness", json!(settings.harness)),
        ("harness_version", usage["harness_version"].clone()),
        ("parlor", json!(card.parlor)),
    ];
    columns.into_iter().collect()
}
