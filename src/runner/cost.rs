//! Adding up a run's calls, and writing the sums on its scorecard.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::journal::{Call, Player, Start};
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

/// For a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Price {
    input: f64,
    output: f64,
}

#[derive(Debug, thiserror::Error)]
#[error("write the prices of a million prompt tokens and a million completion tokens, like 1.25,10")]
pub struct BadPrice;

impl FromStr for Price {
    type Err = BadPrice;

    fn from_str(text: &str) -> Result<Self, BadPrice> {
        let amount = |text: &str| {
            text.trim().parse().ok().filter(|amount| (0.0..1e12).contains(amount)).ok_or(BadPrice)
        };
        let (input, output) = text.split_once(',').ok_or(BadPrice)?;
        Ok(Self { input: amount(input)?, output: amount(output)? })
    }
}

impl Price {
    /// Gives a cost to the run and to each task.
    pub fn apply(self, card: &mut Scorecard) {
        let run = card.usage.as_mut().and_then(|usage| usage.model.as_mut()).map(|model| &mut model.total);
        for usage in card.tasks.iter_mut().filter_map(|task| task.usage.as_mut()).chain(run) {
            let (read, written) = (usage.prompt_tokens as f64, usage.completion_tokens as f64);
            usage.cost = Some((read * self.input + written * self.output) / 1e6);
        }
    }
}

/// All the calls of a run, those before a resume included.
pub struct Tally {
    pub calls: u64,
    pub total: Usage,
    by_task: BTreeMap<usize, Usage>,
}

impl Default for Tally {
    fn default() -> Self {
        Self { calls: 0, total: NO_USAGE, by_task: BTreeMap::new() }
    }
}

impl Tally {
    pub fn of(calls: &[Call]) -> Self {
        let mut tally = Self::default();
        calls.iter().for_each(|call| tally.add(call));
        tally
    }

    pub fn add(&mut self, call: &Call) {
        let (read, written) = call.completion.tokens(&call.prompt);
        self.calls += 1;
        for sum in [&mut self.total, self.by_task.entry(call.task).or_insert(NO_USAGE)] {
            sum.prompt_tokens = sum.prompt_tokens.saturating_add(read);
            sum.completion_tokens = sum.completion_tokens.saturating_add(written);
            sum.tokens = sum.prompt_tokens.saturating_add(sum.completion_tokens);
            if let Some(thought) = call.completion.reasoning_tokens {
                sum.reasoning_tokens = Some(thought.saturating_add(sum.reasoning_tokens.unwrap_or(0)));
            }
            sum.tokens_estimated |= !call.completion.is_counted();
            sum.unreadable = sum.unreadable.zip(call.unreadable).map(|(count, is)| count + u64::from(is));
        }
    }

    pub fn write_on(&self, card: &mut Scorecard, start: &Start) {
        let model = match &start.player {
            Player::Baseline(_) => None,
            Player::Model(model) => {
                for (number, task) in (1..).zip(&mut card.tasks) {
                    task.usage = Some(*self.by_task.get(&number).unwrap_or(&NO_USAGE));
                }
                Some(ModelUsage {
                    total: self.total,
                    max_tokens: model.token_limit(),
                    extra_body: Some(model.extra_body()).filter(|body| !body.is_empty()),
                    prompt_version: Some(start.prompt_version),
                })
            }
        };
        // A run that was stored before tasks were timed has no seconds, and `sum` would give it -0.
        let seconds = card.tasks.iter().filter_map(|task| task.seconds).fold(0.0, |sum, more| sum + more);
        card.usage = Some(RunUsage { seconds: (seconds * 1e3_f64).round() / 1e3, model });
        if let Some(price) = start.price {
            price.apply(card);
        }
    }
}
