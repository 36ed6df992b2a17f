//! A run from its start, or from its journal, to its scorecard.

use anyhow::{Context, Result, bail};
use indicatif::HumanCount;
use parlor_games::PromptVersion;
use parlor_games::words::excerpt;
use serde_json::Value;

use super::host::Host;
use super::journal::{self, End, Journal, Line, Player, Start};
use super::tasks::{Agent, TaskPlayer, Usage};
use super::{Archive, RetryPolicy};
use crate::bench::Scorecard;
use crate::store::RunKey;

pub struct Runner {
    host: Host,
    journal: Journal,
    agent: Agent,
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
        prompt_version: PromptVersion,
        token_budget: Option<u64>,
        retry: RetryPolicy,
    ) -> Result<Self> {
        let agent = Agent::new(player.clone(), retry.clone())?;
        let folder = archive.folder()?;
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let host = archive.host(None, retry).await?;
        let started = host.start(name, request).await?;
        let id = host.scorecard(&started.run).await?.id.parse().ok().context("the run's id is not valid")?;
        let start = Start {
            version: journal::VERSION,
            parlor: env!("CARGO_PKG_VERSION").to_owned(),
            prompt_version,
            date: journal::now(),
            id,
            run: started.run,
            server: archive.server.clone(),
            database: archive.database_file(),
            player,
            token_budget,
            tasks: started.tasks,
        };
        Ok(Self { host, journal: Journal::create(archive.path_of(id)?, start)?, agent })
    }

    /// Without an `id`, the latest unfinished run. `base_url` is for a model that has moved.
    pub async fn resume(
        archive: &Archive,
        id: Option<&str>,
        base_url: Option<&str>,
        retry: RetryPolicy,
    ) -> Result<Resumed> {
        let (path, wanted) = match id {
            Some(id) => (archive.journal_of(id)?, format!("run \"{}\"", excerpt(id))),
            None => (archive.latest(|contents| contents.end.is_none())?, "unfinished run".to_owned()),
        };
        let folder = archive.folder()?;
        let journal =
            Journal::open(path.with_context(|| format!("there is no {wanted} in {}", folder.display()))?)?;
        if let Some(end) = journal.earlier.end {
            return Ok(Resumed::Finished(Box::new(end.scorecard)));
        }
        let mut player = journal.earlier.start.player.clone();
        if let (Player::Model(model), Some(base_url)) = (&mut player, base_url) {
            base_url.clone_into(&mut model.base_url);
        }
        let agent = Agent::new(player, retry.clone())?;
        let host = archive.host(Some(&journal.earlier.start), retry).await?;
        Ok(Resumed::Unfinished(Box::new(Self { host, journal, agent })))
    }

    pub fn id(&self) -> RunKey {
        self.journal.earlier.start.id
    }

    pub async fn close(self) {
        self.host.retry.bar.finish_and_clear();
        self.host.close().await;
    }

    /// Fails unless the run ends. A `token_budget` replaces the one that the run began with.
    pub async fn play(&self, concurrency: usize, token_budget: Option<u64>) -> Result<Scorecard> {
        let Self { host, journal, agent } = self;
        let start = &journal.earlier.start;
        host.retry
            .bar
            .suspend(|| eprintln!("Run {}, with its journal at {}", start.id, journal.path.display()));
        let mut report = host.report(&start.run).await.context("check --server or --database")?;
        let player = TaskPlayer::new(host, journal, agent, token_budget.or(start.token_budget));
        // An adaptive run grows by a wave each time that all its tasks have ended.
        let mut dealt = 0;
        while report.card.tasks.len() > dealt {
            dealt = report.card.tasks.len();
            let sessions = if report.sessions.is_empty() { &start.tasks } else { &report.sessions };
            player.play(&report.card, sessions, concurrency).await;
            report = host.report(&start.run).await?;
        }
        if let Usage { calls: calls @ 1.., tokens } = player.usage.get() {
            host.retry.bar.suspend(|| eprintln!("Calls: {calls}. Tokens: {}.", HumanCount(tokens)));
        }
        let card = report.card;
        if !card.finished {
            let pending = card.overall.outcomes.get(&parlor_games::Outcome::Pending).unwrap_or(&0);
            let advice = if player.is_over_budget() { ", and need a higher --token-budget N" } else { "" };
            if card.ranked {
                host.retry.warn(format_args!(
                    "if this run expires, it counts on the leaderboard with zeros; `parlor withdraw {}` takes it off",
                    card.id
                ));
            }
            bail!("{pending} of {} tasks are pending{advice}", card.tasks.len());
        }
        host.retry.bar.set_message("grading");
        let end = End { replays: host.replays(&card).await?, date: journal::now(), scorecard: card.clone() };
        journal.add(&Line::End(Box::new(end)))?;
        Ok(card)
    }
}
