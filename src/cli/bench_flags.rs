//! The flags that say what a new run is. A resumed run takes all this from its journal.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::bench::{Protocol, Tools};
use crate::limits;
use crate::players::tidy_name;
use crate::runner::{Model, Player, TOKEN_LIMIT_FIELD};
use parlor_games::{Baseline, Suite, lenient};

#[derive(Args)]
#[command(next_help_heading = "A new run")]
#[group(id = "new_run", conflicts_with = "resume")]
pub struct NewRun {
    /// horizon, smoke, core, ladder or boole
    #[arg(long, value_name = "NAME", required_unless_present = "resume")]
    suite: Option<String>,
    /// Runs with the same seed get the same boards, and can be compared; only a run without one is ranked
    #[arg(long, value_name = "N")]
    seed: Option<u128>,
    /// Fewer or more tasks than the suite has
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::TASKS_PER_RUN as u64))]
    tasks: Option<u64>,
    /// Play each board this many times, and give the shares won at least once and every time
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=limits::TASKS_PER_RUN as u64))]
    repeats: Option<u64>,
    /// A player that needs no model: random, greedy, optimal, or search:N, which may visit N positions
    #[arg(long, conflicts_with_all = MODEL_FLAGS)]
    agent: Option<Baseline>,
    /// The model, as its endpoint names it. The key is read from PARLOR_API_KEY, or for OpenAI from OPENAI_API_KEY
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The name on the scorecard [default: the model or agent]
    #[arg(long)]
    name: Option<String>,
    /// turns asks again after each reply; plan allows one reply per task [default: turns]
    #[arg(long, value_parser = one_of::<Protocol>(&["turns", "plan"]))]
    protocol: Option<Protocol>,
    /// Fields to add to each request, such as '{"temperature":0}'
    #[arg(long, value_name = "JSON", value_parser = extra_body)]
    extra_body: Option<Map<String, Value>>,
    /// Whether a program helps to find the moves [default: none for a model, code for an agent]
    #[arg(long, value_parser = one_of::<Tools>(&["none", "code", "undeclared"]))]
    tools: Option<Tools>,
    /// Do not list the legal moves
    #[arg(long)]
    hide_legal_moves: bool,
    /// Do not give the fewest moves that win
    #[arg(long)]
    hide_par: bool,
    /// Print the calls and tokens to expect, and play nothing
    #[arg(long)]
    pub dry_run: bool,
}

const MODEL_FLAGS: [&str; 5] = ["model", "base_url", "protocol", "max_tokens", "extra_body"];

impl NewRun {
    pub fn protocol(&self) -> Protocol {
        if self.agent.is_some() { Protocol::Api } else { self.protocol.unwrap_or(Protocol::Turns) }
    }

    /// The body of `POST /runs`.
    pub fn request(&self) -> Value {
        json!({
            "suite": self.suite,
            "seed": self.seed.map(lenient::spell_whole),
            "tasks": self.tasks,
            "repeats": self.repeats,
            "legal_moves": !self.hide_legal_moves,
            "solver_moves": self.hide_par.then_some(false),
            "protocol": self.protocol(),
            "tools": self.tools.unwrap_or(if self.agent.is_some() { Tools::Code } else { Tools::None }),
        })
    }

    pub fn player(&self, base_url: Option<String>, max_tokens: Option<u64>) -> Result<Player> {
        if let Some(baseline) = self.agent {
            let suite = Suite::find(self.suite.as_deref().unwrap_or_default())?;
            ensure!(
                suite.suits(baseline),
                "{baseline} plays only Fix Bolto; choose the suite horizon or ladder"
            );
            return Ok(Player::Baseline(baseline));
        }
        let name = (self.model.clone()).context(
            "say who plays: --model NAME --base-url URL, or --agent random, greedy, optimal or search:N",
        )?;
        let base_url = base_url.context("--model needs --base-url, such as http://localhost:11434/v1")?;
        let mut body = self.extra_body.clone().unwrap_or_default();
        body.extend(max_tokens.map(|limit| (TOKEN_LIMIT_FIELD.to_owned(), limit.into())));
        Ok(Player::Model(Model { name, base_url, body }))
    }

    pub fn name(&self) -> Result<String> {
        let name = self.name.clone().or(self.model.clone()).or(self.agent.map(String::from));
        tidy_name(&name.unwrap_or_default()).context("give another --name")
    }
}

fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value::<T>(word.into()))
}

fn extra_body(text: &str) -> Result<Map<String, Value>> {
    let body: Map<_, _> =
        serde_json::from_str(text).map_err(|cause| anyhow!("write a JSON object ({cause})"))?;
    match ["model", "messages", "stream"].into_iter().find(|&field| body.contains_key(field)) {
        Some("stream") => Err(anyhow!("the runner decides `stream`; --no-stream turns it off")),
        Some(field) => Err(anyhow!("the runner decides `{field}`; leave it out")),
        None => Ok(body),
    }
}
