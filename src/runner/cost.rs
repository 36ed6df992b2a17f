//! Adding up a run's calls, and writing the sums on its scorecard.

use std::collections::{BTreeMap, BTreeSet};

use parlor_games::words::clipped;

use super::lines::{Call, Header, Player};
use crate::bench::{ModelUsage, RunUsage, Scorecard, Usage};

const NO_USAGE: Usage = Usage {
    tokens: 0,
    prompt_tokens: 0,
    completion_tokens: 0,
    reasoning_tokens: None,
    tokens_estimated: false,
    cost: None,
    unreadable: Some(0),
};

/// All the calls of a run, those before a resume included.
#[derive(Clone)]
pub struct Tally {
    pub calls: u64,
    pub failed_calls: u64,
    /// In tokens, of those that were played.
    pub longest_reply: u64,
    pub total: Usage,
    by_task: BTreeMap<usize, Usage>,
    models: BTreeSet<String>,
    harness_versions: BTreeSet<String>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            calls: 0,
            failed_calls: 0,
            longest_reply: 0,
            total: NO_USAGE,
            by_task: BTreeMap::new(),
            models: BTreeSet::new(),
            harness_versions: BTreeSet::new(),
        }
    }
}

impl Tally {
    pub fn add(&mut self, call: &Call) {
        let (read, written) = call.completion.tokens(&call.prompt);
        self.calls += 1;
        self.models.extend(call.completion.model.as_deref().map(|name| clipped(name, 100)));
        self.harness_versions.extend(call.completion.harness_version.clone());
        match call.completion.failure {
            Some(_) => self.failed_calls += 1,
            None => self.longest_reply = self.longest_reply.max(written),
        }
        for sum in [&mut self.total, self.by_task.entry(call.task).or_insert(NO_USAGE)] {
            sum.prompt_tokens = sum.prompt_tokens.saturating_add(read);
            sum.completion_tokens = sum.completion_tokens.saturating_add(written);
            sum.tokens = sum.prompt_tokens.saturating_add(sum.completion_tokens);
            if let Some(thought) = call.completion.reasoning_tokens {
                sum.reasoning_tokens = Some(thought.saturating_add(sum.reasoning_tokens.unwrap_or(0)));
            }
            if let Some(cost) = call.completion.cost {
                sum.cost = Some(cost + sum.cost.unwrap_or(0.0));
            }
            sum.tokens_estimated |= !call.completion.is_counted();
            sum.unreadable = sum.unreadable.zip(call.unreadable).map(|(count, is)| count + u64::from(is));
        }
    }

    pub fn write_on(&self, card: &mut Scorecard, start: &Header) {
        let model = match &start.player {
            Player::Baseline(_) => None,
            Player::Command(_) if self.total.tokens == 0 && self.total.cost.is_none() => None,
            Player::Model(_) | Player::Command(_) | Player::Function(_) => {
                for (number, task) in (1..).zip(&mut card.tasks) {
                    task.usage = Some(*self.by_task.get(&number).unwrap_or(&NO_USAGE));
                }
                Some(ModelUsage {
                    total: self.total,
                    max_tokens: card.settings.max_tokens,
                    extra_body: card.settings.extra_body.clone(),
                    prompt_version: card.settings.prompt_version,
                    failed_calls: self.failed_calls,
                })
            }
        };
        // `sum` would give -0 where no task has ended.
        let seconds = card.tasks.iter().filter_map(|task| task.seconds).fold(0.0, |sum, more| sum + more);
        let listed = |names: &BTreeSet<String>| {
            (!names.is_empty()).then(|| Vec::from_iter(names.iter().map(String::as_str)).join(", "))
        };
        let (model_name, harness_version) = (listed(&self.models), listed(&self.harness_versions));
        card.usage =
            Some(RunUsage { seconds: (seconds * 1e3_f64).round() / 1e3, model_name, harness_version, model });
        if let Some(price) = start.price {
            price.apply(card);
        }
    }
}
