//! Journals of version 1, and scorecards that were saved beside them. No other code knows their form.

use std::cell::OnceCell;

use anyhow::Result;
use parlor_games::{Catalog, Deal, Dealt, Goal, PlayOptions, Suite, TaskDeal, Terms, board_id, lenient};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cost::Tally;
use super::lines::{Header, Player};
use crate::bench::{Scorecard, masked};
use crate::limits;

pub fn header(mut header: Value) -> Result<Header> {
    fill(&mut header, "prompt_version", json!(1));
    Ok(serde_json::from_value(header)?)
}

pub fn scorecard(mut card: Value) -> Result<Scorecard> {
    fill(&mut card, "tools", json!("undeclared"));
    if let Some(settings) = card.get_mut("settings") {
        fill(settings, "tools", json!("undeclared"));
    }
    fill(&mut card, "tools_enforced", json!(false));
    fill(&mut card, "failed_calls", json!(0));
    let mut card: Scorecard = serde_json::from_value(card)?;
    if let Some(model) = card.usage.as_mut().and_then(|usage| usage.model.as_mut()) {
        model.extra_body = model.extra_body.as_ref().and_then(masked);
        card.settings.prompt_version = model.prompt_version;
        (card.settings.max_tokens, card.settings.extra_body) = (model.max_tokens, model.extra_body.clone());
    }
    Ok(card)
}

fn fill(object: &mut Value, name: &str, default: Value) {
    if let Value::Object(fields) = object {
        fields.entry(name).or_insert(default);
    }
}

/// Completes the scorecard that ends a journal, and returns what its replays lack.
pub fn ended(card: &mut Scorecard, header: &Header, tally: &Tally) -> Option<OldReplays> {
    card.parlor.get_or_insert_with(|| header.parlor.clone());
    if card.usage.is_none() {
        if let Player::Model(model) = &header.player {
            card.settings.prompt_version = Some(header.prompt_version);
            (card.settings.max_tokens, card.settings.extra_body) =
                (model.token_limit(), masked(&model.extra_body()));
        }
        tally.write_on(card, header);
    }
    (header.version == 1).then(|| OldReplays { card: card.clone(), dealt: OnceCell::new() })
}

/// Replays that hold no deal.
pub struct OldReplays {
    card: Scorecard,
    dealt: OnceCell<Option<Vec<Dealt>>>,
}

impl OldReplays {
    pub fn add_deal(&self, number: usize, replay: &mut Value) {
        if let Value::Object(fields) = replay
            && !fields.contains_key("deal")
            && let Some(task) = fields.get("start").and_then(|start| self.task(number, start))
            && let Value::Object(task) = json!(task)
        {
            fields.extend(task);
        }
    }

    fn task(&self, number: usize, start: &Value) -> Option<TaskDeal> {
        let (catalog, suite) = (Catalog::default(), Suite::find(&self.card.suite).ok()?);
        let result = self.card.tasks.get(number - 1)?;
        // Dealing a high rung again would take seconds, and its state shows the whole board.
        if suite.is_adaptive() {
            let game = catalog.find(&result.game).ok()?;
            let level = json!({ "tubes": start["bolts"], "tube_capacity": start["capacity"] });
            let deal = Deal {
                rung: result.rung,
                par: result.solver_moves,
                custom: false,
                ..game.read_level(level).ok()?
            };
            let goal = Goal::Win { par: deal.par? };
            let terms = Terms::of(goal, &*game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).ok()?).for_any_win();
            return Some(TaskDeal { deal, goal, terms });
        }
        let dealt = self.dealt.get_or_init(|| self.deal_again(&catalog, suite)).as_ref()?;
        let mut task = dealt.iter().find(|dealt| board_id(dealt.fingerprint) == result.board)?.task.clone();
        task.terms.max_actions = u32::deserialize(&start["task"]["actions_left"]).ok()?;
        task.terms.shows_par = self.card.settings.solver_moves;
        task.terms.keeps_game_budget = suite.id().ends_with("@1");
        Some(task)
    }

    fn deal_again(&self, catalog: &Catalog, suite: &Suite) -> Option<Vec<Dealt>> {
        let seed = lenient::optional_wide(self.card.seed.as_ref()?).ok()??;
        let repeats = self.card.repeats.as_ref().map_or(1, |played| played.repeats.max(1));
        Some(suite.deal(catalog, seed, self.card.tasks.len().min(limits::TASKS_PER_RUN) / repeats))
    }
}
