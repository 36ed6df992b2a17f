//! What tokens cost.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::bench::Scorecard;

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
