//! `--dry-run`: what a run would cost, from the prompts of a run that is dealt in memory and thrown away.

use std::fmt::{self, Display};

use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;

use super::completion::tokens_in;
use super::host::Host;
use super::prompt;
use super::retry::RetryPolicy;
use crate::bench::Protocol;

/// Each pair is the least and the most.
#[derive(Default, Serialize)]
pub struct Forecast {
    tasks: usize,
    calls: [u64; 2],
    prompt_tokens: [u64; 2],
    /// The figures are scaled up from the first wave, since later boards depend on the wins.
    adaptive: bool,
}

impl Forecast {
    pub async fn of(request: &Value, protocol: Protocol, retry: RetryPolicy) -> Result<Self> {
        let host = Host::open(None, Some("memory"), retry).await?;
        let tasks = host.start("", request).await?.tasks;
        let mut forecast = Self::default();
        for task in &tasks {
            let (game, state) = (prompt::game(&task.game)?, host.state(task).await?);
            let tokens = tokens_in(&prompt::write(game.about(), protocol, &state, &[], None)?);
            let calls = match protocol {
                Protocol::Api => [0, 0],
                Protocol::Plan => [1, 1],
                Protocol::Turns => [1, state.task.actions_left.into()],
            };
            (forecast.tasks, forecast.adaptive) = (state.task.of, state.task.of > tasks.len());
            let waves = (state.task.of / tasks.len()) as u64;
            for (bound, calls) in calls.map(|calls| calls * waves).into_iter().enumerate() {
                forecast.calls[bound] += calls;
                forecast.prompt_tokens[bound] += calls * tokens;
            }
        }
        Ok(forecast)
    }
}

impl Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let range = |[least, most]: [u64; 2]| match least == most {
            true => HumanCount(most).to_string(),
            false => format!("{} to {}", HumanCount(least), HumanCount(most)),
        };
        writeln!(f, "Tasks: {}\nCalls: {}", self.tasks, range(self.calls))?;
        writeln!(f, "Prompt tokens: about {}", range(self.prompt_tokens))?;
        if self.adaptive {
            writeln!(
                f,
                "That is for boards like the first wave's. Those of the top rung are three times as large."
            )?;
        }
        writeln!(f, "Replies come on top; --max-tokens limits each, and --token-budget the whole run.")
    }
}
