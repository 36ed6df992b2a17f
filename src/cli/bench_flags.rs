//! The flags that say what a new run is. A resumed run takes all this from its journal.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::duration::duration;
use crate::bench::{Harness, Protocol, Tools};
use crate::limits;
use crate::players::tidy_name;
use crate::runner::{AgentCommand, HarnessChoice, Model, Player, TOKEN_LIMIT_FIELD};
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
    /// An agent to run for each task, with its own tools off. It needs --model, and uses your login or key
    #[arg(long, value_parser = one_of::<Harness>(&["claude", "codex", "gemini"]))]
    #[arg(requires = "model", group = "process", conflicts_with_all = ENDPOINT_FLAGS)]
    harness: Option<Harness>,
    /// How hard the harness's model should think, such as low or high
    #[arg(long, value_name = "LEVEL", requires = "harness")]
    effort: Option<String>,
    /// Your own agent, to run for each task. It may hold {prompt}, {mcp_config}, {mcp_url} and {usage}
    #[arg(long, value_name = "COMMAND", group = "process", conflicts_with = "model", conflicts_with_all = ENDPOINT_FLAGS)]
    command: Option<String>,
    /// How long a harness or command has for each task [default: 1h]
    #[arg(long, value_name = "TIME", requires = "process", value_parser = duration)]
    task_timeout: Option<Duration>,
    /// A player that needs no model: random, greedy, optimal, or search:N, which may visit N positions
    #[arg(long, conflicts_with_all = ENDPOINT_FLAGS, conflicts_with_all = ["model", "process"])]
    agent: Option<Baseline>,
    /// The model, as its endpoint names it. The key is read from PARLOR_API_KEY, or for OpenAI from OPENAI_API_KEY
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The name on the scorecard [default: the model, the program or the baseline]
    #[arg(long)]
    name: Option<String>,
    /// turns asks again after each reply; plan allows one reply per task [default: turns]
    #[arg(long, value_parser = one_of::<Protocol>(&["turns", "plan"]))]
    protocol: Option<Protocol>,
    /// Fields to add to each request, such as '{"temperature":0}'
    #[arg(long, value_name = "JSON", value_parser = extra_body)]
    extra_body: Option<Map<String, Value>>,
    /// Whether a program helps to find the moves [default: none for a model or harness, code for a baseline, else undeclared]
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

const TASK_TIMEOUT: Duration = Duration::from_hours(1);
const ENDPOINT_FLAGS: [&str; 4] = ["base_url", "protocol", "max_tokens", "extra_body"];

impl NewRun {
    pub fn protocol(&self) -> Protocol {
        let is_prompted = self.agent.is_none() && self.harness.is_none() && self.command.is_none();
        if is_prompted { self.protocol.unwrap_or(Protocol::Turns) } else { Protocol::Api }
    }

    fn tools(&self) -> Tools {
        self.tools.unwrap_or(match (self.agent, &self.command) {
            (Some(_), _) => Tools::Code,
            (_, Some(_)) => Tools::Undeclared,
            _ => Tools::None,
        })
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
            "tools": self.tools(),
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
        let timeout = self.task_timeout.unwrap_or(TASK_TIMEOUT);
        if let Some(line) = &self.command {
            return Ok(Player::Command(AgentCommand::of_line(line, timeout)?));
        }
        if let (Some(name), Some(model)) = (self.harness, self.model.clone()) {
            ensure!(
                self.tools() != Tools::Undeclared,
                "a harness's tools are known; give --tools none or code"
            );
            let choice = HarnessChoice {
                name,
                model,
                effort: self.effort.clone(),
                may_run_code: self.tools() == Tools::Code,
            };
            return Ok(Player::Command(AgentCommand::of_harness(choice, timeout)?));
        }
        let name = (self.model.clone()).context(
            "say who plays: --harness claude --model NAME, --command COMMAND, --model NAME --base-url URL, or --agent greedy",
        )?;
        let base_url = base_url.context("--model needs --base-url, such as http://localhost:11434/v1")?;
        let mut body = self.extra_body.clone().unwrap_or_default();
        body.extend(max_tokens.map(|limit| (TOKEN_LIMIT_FIELD.to_owned(), limit.into())));
        Ok(Player::Model(Model { name, base_url, body }))
    }

    pub fn name(&self, player: &Player) -> Result<String> {
        tidy_name(&self.name.clone().unwrap_or_else(|| player.name())).context("give another --name")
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
