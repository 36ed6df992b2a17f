//! A run from its start, or from its journal, to its scorecard.

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::HumanCount;
use parlor_games::words::excerpt;
use parlor_games::{Outcome, PROMPT_VERSION, Suite};
use serde_json::Value;

use super::contents::Contents;
use super::cost::Tally;
use super::host::Host;
use super::journal::Journal;
use super::lines;
use super::lines::{End, Header, Line, Player};
use super::price::Price;
use super::tasks::{Agent, TaskPlayer};
use super::{Archive, OpenPort, RetryPolicy};
use crate::bench::{Scorecard, SettingsChange};
use crate::clock::date;
use crate::store::RunKey;

/// From one unreadable reply in this many, a score says more about form than about planning.
const MANY_UNREADABLE: u64 = 5;

/// What may differ each time that a run is taken up. A budget or a price replaces the one that it began with.
#[derive(Clone, Copy)]
pub struct RunOptions {
    pub concurrency: usize,
    pub streams: bool,
    pub token_budget: Option<u64>,
    pub price: Option<Price>,
    pub open_port: OpenPort,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}, because of settings that a run cannot change; correct them in a new run")]
pub struct NeedsNewRun(String);

pub struct Runner {
    host: Host,
    journal: Journal,
    agent: Agent,
    options: RunOptions,
}

pub enum Resumed {
    Unfinished(Box<Runner>),
    Finished(Box<Scorecard>),
}

impl Runner {
    /// `request` is the body of `POST /runs`. Whatever can fail without a run is tried before the run starts.
    pub async fn begin(
        archive: &Archive,
        player: Player,
        name: &str,
        request: &Value,
        options: RunOptions,
        retry: RetryPolicy,
    ) -> Result<Self> {
        let agent = Agent::new(player.clone(), options.streams, options.open_port, retry.clone()).await?;
        archive.prepare_folder()?;
        if would_be_ranked(request) {
            agent.try_out(retry.clone()).await.context("no run was started")?;
        }
        let mut request = request.clone();
        player.settings().into_iter().for_each(|(name, value)| request[name] = value);
        let host = archive.host(None, retry).await?;
        let started = host.start(name, &request).await?;
        let card = host.scorecard(&started.run).await?;
        if request["tools_enforced"] == true && !card.tools_enforced {
            host.retry.warn("the server takes the tools as declared, since it believes \"enforced\" only from a reserved name");
        }
        let id = card.id.parse().ok().context("the run's id is not valid")?;
        let start = Header {
            version: lines::VERSION,
            parlor: env!("CARGO_PKG_VERSION").to_owned(),
            prompt_version: PROMPT_VERSION,
            date: lines::now(),
            id,
            run: started.run,
            server: archive.server.clone(),
            database: archive.database_file(),
            player,
            token_budget: options.token_budget,
            price: options.price,
        };
        Ok(Self { host, journal: Journal::create(archive.path_of(id)?, start)?, agent, options })
    }

    /// Without an `id`, the latest unfinished run. `base_url` is for a model that has moved.
    pub async fn resume(
        archive: &Archive,
        id: Option<&str>,
        base_url: Option<&str>,
        max_tokens: Option<u64>,
        options: RunOptions,
        retry: RetryPolicy,
    ) -> Result<Resumed> {
        let (path, wanted) = match id {
            Some(id) => (archive.journal_of(id)?, format!("run \"{}\"", excerpt(id))),
            None => (archive.latest(can_go_on)?, "unfinished run".to_owned()),
        };
        let folder = archive.folder()?;
        let mut journal =
            Journal::open(path.with_context(|| format!("there is no {wanted} in {}", folder.display()))?)?;
        if let Some(end) = &journal.earlier.end {
            let mut card = end.clone();
            if let Some(price) = options.price {
                price.apply(&mut card);
            }
            return Ok(Resumed::Finished(Box::new(card)));
        }
        let host = archive.host(Some(&journal.earlier.start), retry.clone()).await?;
        change_settings(&host, &mut journal, max_tokens).await?;
        let mut player = journal.earlier.start.player.clone();
        if let (Player::Model(model), Some(base_url)) = (&mut player, base_url) {
            base_url.clone_into(&mut model.base_url);
        }
        let agent = Agent::new(player, options.streams, options.open_port, retry).await?;
        Ok(Resumed::Unfinished(Box::new(Self { host, journal, agent, options })))
    }

    pub fn id(&self) -> RunKey {
        self.journal.earlier.start.id
    }

    pub async fn close(self) {
        self.host.retry.bar.finish_and_clear();
        self.host.close().await;
    }

    /// Fails unless the run ends.
    pub async fn play(&self) -> Result<Scorecard> {
        let Self { host, journal, agent, options } = self;
        let start = &journal.earlier.start;
        host.retry
            .bar
            .suspend(|| eprintln!("Run {}, with its journal at {}", start.id, journal.path.display()));
        let mut report = host.report(&start.run).await.context("check --server or --database")?;
        let player = TaskPlayer::new(host, journal, agent, options.token_budget.or(start.token_budget));
        // An adaptive run grows by a wave each time that all its tasks have ended.
        let mut dealt = 0;
        while report.card.tasks.len() > dealt || report.next_step.is_some() {
            dealt = report.card.tasks.len();
            player.play(&report.card, &report.sessions, options.concurrency).await;
            report = host.report(&start.run).await?;
        }
        self.sum_up(&player.tally.borrow());
        let mut card = report.card;
        if !card.finished {
            let pending = card.overall.outcomes.get(&parlor_games::Outcome::Pending).unwrap_or(&0);
            let advice = if player.is_over_budget() { ", and need a higher --token-budget N" } else { "" };
            if let Some(deadline) = card.deadline.filter(|_| card.ranked).and_then(date) {
                host.retry.warn(match start.server {
                    Some(_) => {
                        format!("if this run lies idle or passes {deadline}, the server counts it with zeros")
                    }
                    None => format!("this run is ranked only if it ends by {deadline}"),
                });
            }
            let cause = format!("{pending} of {} tasks are pending{advice}", card.tasks.len());
            return Err(if player.needs_other_settings() {
                NeedsNewRun(cause).into()
            } else {
                anyhow!(cause)
            });
        }
        player.tally.borrow().write_on(&mut card, start);
        if let Some(price) = options.price {
            price.apply(&mut card);
        }
        host.retry.bar.set_message("grading");
        let end = End { replays: host.replays(&card).await?, date: lines::now(), scorecard: card.clone() };
        journal.add(&Line::End(Box::new(end)))?;
        Ok(card)
    }

    fn sum_up(&self, Tally { calls, failed_calls, total, .. }: &Tally) {
        let retry = &self.host.retry;
        if *calls > 0 {
            let failed =
                if *failed_calls > 0 { format!(", of which {failed_calls} failed") } else { String::new() };
            let tokens = if total.tokens > 0 {
                HumanCount(total.tokens).to_string()
            } else {
                "not reported".to_owned()
            };
            retry.bar.suspend(|| eprintln!("Calls: {calls}{failed}. Tokens: {tokens}."));
        }
        let replies = calls - failed_calls;
        if let Some(unreadable @ 1..) = total.unreadable
            && unreadable * MANY_UNREADABLE >= replies
        {
            retry.warn(format_args!(
                "{unreadable} of {replies} replies were unreadable: they held no move; read them with `parlor export {} --per call`",
                self.id()
            ));
        }
    }
}

fn can_go_on(journal: &Contents) -> bool {
    journal.end.is_none() && !matches!(journal.start.player, Player::Function(_))
}

/// Records a new limit, and a change of the prompt since the run began.
async fn change_settings(host: &Host, journal: &mut Journal, max_tokens: Option<u64>) -> Result<()> {
    let Contents { start, tally, .. } = &mut journal.earlier;
    let Player::Model(model) = &mut start.player else {
        ensure!(max_tokens.is_none(), "no model plays this run; leave out --max-tokens");
        return Ok(());
    };
    let card = host.scorecard(&start.run).await.context("check --server or --database")?;
    let max_tokens = max_tokens.filter(|&limit| Some(limit) != model.token_limit());
    if let Some(limit) = max_tokens {
        let longest = tally.longest_reply;
        ensure!(
            limit >= longest,
            "a reply of {longest} tokens has been played in this run; give --max-tokens at least that"
        );
        ensure!(
            !card.overall.outcomes.contains_key(&Outcome::TokenLimit) || model.token_limit().is_none(),
            "a task of this run has been scored under its limit; leave out --max-tokens, or start a new run"
        );
        model.set_token_limit(limit);
    }
    let mixes_prompts = start.prompt_version != PROMPT_VERSION;
    if mixes_prompts {
        host.retry.warn("this run began with another version of the prompt, so its scorecard names none");
    }
    // An expired run has nothing left to play, and takes no change.
    if (max_tokens.is_some() || mixes_prompts) && !card.finished {
        host.change_settings(
            &start.run,
            SettingsChange { max_tokens, mixes_prompts, had_other_tools: false },
        )
        .await?;
    }
    max_tokens.map_or(Ok(()), |limit| journal.add(&Line::MaxTokens(limit)))
}

/// Only then does a mistake in the set-up do harm that is worth a call to prevent.
fn would_be_ranked(request: &Value) -> bool {
    let number = |name: &str| request[name].as_u64().map(|number| number as usize);
    Suite::find_current(request["suite"].as_str().unwrap_or_default()).is_ok_and(|suite| {
        let length = number("tasks").unwrap_or(suite.size());
        suite.ranks(request["seed"].is_null(), length, number("repeats").unwrap_or(1))
    })
}
