//! `parlor serve` and `parlor mcp`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use parlor_games::arc::GameId;
use tokio::net::TcpListener;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use url::Url;

use super::duration::duration;
use super::logging::{self, LogFormat};
use super::signals;
use super::storage::Storage;
use crate::bench::Upkeep;
use crate::config::Config;
use crate::players::Keys;
use crate::search::SolverPolicy;
use crate::server::{self, ServerParts, Site, Throttle};
use crate::services::Access;
use crate::store::Location;
use crate::text_file::read_text;

/// Requests a second per client, on an address that others can reach.
const PUBLIC_RATE: u32 = 100;

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; 0.0.0.0 is every address
    #[arg(long, env = "PARLOR_HOST", default_value = "127.0.0.1")]
    host: String,
    /// The port; 0 picks a free one [default: $PARLOR_PORT, else $PORT, else 8080]
    #[arg(long)]
    port: Option<u16>,
    /// The address by which others reach this server, such as https://parlor.example.com
    #[arg(long, env = "PARLOR_PUBLIC_URL", value_name = "URL", value_parser = web_url)]
    public_url: Option<Url>,
    /// Answer to this host name too, such as host.docker.internal (repeatable)
    #[arg(long, env = "PARLOR_ALLOW_HOST", value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<String>,
    /// Let pages of another site use this server (repeatable)
    #[arg(long, env = "PARLOR_ALLOW_ORIGIN", value_name = "URL", value_delimiter = ',', value_parser = web_url)]
    allow_origin: Vec<Url>,
    #[command(flatten)]
    sessions: Sessions,
    /// How long an expired game with an agent name, or a closed ARC scorecard, is kept
    #[arg(long, env = "PARLOR_RETAIN", default_value = "30d", value_name = "TIME", value_parser = duration)]
    retain: Duration,
    /// The most distinct agent names
    #[arg(long, env = "PARLOR_MAX_NAMES", default_value_t = Config::default().max_names, value_name = "N")]
    max_names: usize,
    /// Threads for hints and solves [default: half the cores, at most 8]
    #[arg(long, env = "PARLOR_SEARCH_THREADS", value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    search_threads: Option<usize>,
    /// Requests a second per client; 0 is off [default: off on loopback, else 100]
    #[arg(long, env = "PARLOR_RATE_LIMIT", value_name = "N")]
    rate_limit: Option<u32>,
    /// How many of your own proxies stand in front; clients are then told apart by X-Forwarded-For
    #[arg(long, env = "PARLOR_TRUSTED_PROXIES", default_value_t = 0, value_name = "N")]
    trusted_proxies: usize,
    /// Reserve agent names: a file with a name and its bearer token on each line
    #[arg(long, env = "PARLOR_KEYS", value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Give no hints or solutions, and no par for custom boards
    #[arg(long, env = "PARLOR_NO_SOLVER", value_parser = BoolishValueParser::new())]
    no_solver: bool,
    /// The games that ARC-AGI-3 clients are told of: sp80, sp80x, or a seed as in sp80s7
    #[arg(
        long,
        env = "PARLOR_ARC_GAMES",
        default_value = "sp80,sp80s7,sp80x",
        value_name = "IDS",
        value_delimiter = ','
    )]
    arc_games: Vec<GameId>,
}

#[derive(Args)]
pub struct Stdio {
    #[command(flatten)]
    sessions: Sessions,
}

#[derive(Args)]
struct Sessions {
    #[command(flatten)]
    storage: Storage,
    /// How long a session may lie idle
    #[arg(long, env = "PARLOR_IDLE_TIMEOUT", default_value = "6h", value_name = "TIME", value_parser = duration)]
    idle_timeout: Duration,
    /// How long a ranked benchmark run may take in all
    #[arg(long, env = "PARLOR_RUN_DEADLINE", default_value = "48h", value_name = "TIME", value_parser = duration)]
    run_deadline: Duration,
    /// The most sessions alive at once
    #[arg(long, env = "PARLOR_MAX_SESSIONS", default_value_t = Config::default().max_sessions, value_name = "N")]
    max_sessions: usize,
    /// How log lines are written; RUST_LOG=debug adds one per request
    #[arg(
        long,
        env = "PARLOR_LOG_FORMAT",
        default_value = "text",
        value_name = "FORMAT",
        ignore_case = true
    )]
    log_format: LogFormat,
}

impl Sessions {
    fn config(&self) -> Result<Config> {
        anyhow::ensure!(
            !self.idle_timeout.is_zero(),
            "--idle-timeout 0 would end each game at once; try 100years"
        );
        anyhow::ensure!(
            !self.run_deadline.is_zero(),
            "--run-deadline 0 would end each run at once; try 100years"
        );
        let &Self { idle_timeout, run_deadline, max_sessions, .. } = self;
        Ok(Config { idle_timeout, run_deadline, max_sessions, ..Config::default() })
    }
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        // Nobody may be reading, and that is no reason to stop serving.
        self.run_announcing(|site, database| {
            _ = std::io::stdout().write_all(banner(site, database).as_bytes())
        })
        .await
    }

    pub async fn run_announcing(self, announce: impl FnOnce(&Site, &Location)) -> Result<()> {
        logging::start(self.sessions.log_format);
        let (config, access) = (self.config()?, self.access()?);
        let listener = self.listen().await?;
        let address = listener.local_addr()?;
        let site = Site {
            address,
            public_url: self.public_url,
            other_hosts: self.allow_host,
            guests: self.allow_origin,
        };
        let services = self
            .sessions
            .storage
            .open_for(None, Config { base_url: Some(site.base_url()), ..config }, access)
            .await?;
        Upkeep(services.runs.clone()).announce_server().await?;
        let rate = self.rate_limit.unwrap_or(if address.ip().is_loopback() { 0 } else { PUBLIC_RATE });
        let parts = ServerParts {
            services: services.clone(),
            site,
            throttle: Arc::new(Throttle::new(rate, self.trusted_proxies)),
            metrics: server::install_metrics()?,
            stop: signals::stop_token()?,
            connections: TaskTracker::new(),
        };
        announce(&parts.site, &self.sessions.storage.location()?);
        tracing::info!(version = env!("CARGO_PKG_VERSION"), port = address.port(), "serving");
        server::serve(listener, parts).await;
        services.close().await;
        Ok(())
    }

    fn access(&self) -> Result<Access> {
        let read_keys = |path: &PathBuf| {
            read_text(path)?
                .parse::<Keys>()
                .map_err(|fault| anyhow!("cannot use {}: {fault}", path.display()))
        };
        Ok(Access {
            keys: self.keys.as_ref().map(read_keys).transpose()?.unwrap_or_default(),
            solver: if self.no_solver { SolverPolicy::Withheld } else { SolverPolicy::Open },
        })
    }

    fn config(&self) -> Result<Config> {
        let base = self.sessions.config()?;
        Ok(Config {
            retain: self.retain,
            max_names: self.max_names,
            search_threads: self.search_threads.unwrap_or(base.search_threads),
            arc_games: self.arc_games.clone(),
            ..base
        })
    }

    async fn listen(&self) -> Result<TcpListener> {
        let port = self.port.map_or_else(port_from_environment, Ok)?;
        let listener = TcpListener::bind((&*self.host, port)).await;
        listener
            .with_context(|| format!("cannot listen on {}:{port}; try another --port or --host", self.host))
    }
}

impl Stdio {
    pub async fn run(self) -> Result<()> {
        logging::start(self.sessions.log_format);
        let services = self.sessions.storage.open(self.sessions.config()?).await?;
        // Deleting is left to `serve`, whose operator may have chosen to keep games for longer.
        let _sweeper = AbortOnDropHandle::new(tokio::spawn(services.table.clone().sweep(false)));
        let outcome = signals::stop_token()?.run_until_cancelled(server::mcp::serve_stdio(&services)).await;
        services.close().await;
        outcome.unwrap_or(Ok(()))
    }
}

fn banner(site: &Site, database: &Location) -> String {
    let (address, base) = (site.address, site.base_url());
    format!(
        "Parlor is listening on http://{address}

  Play and watch    {base}/
  Guide for agents  {base}/llms.txt
  OpenAPI           {base}/openapi.json
  GraphQL           {base}/playground
  ARC_BASE_URL      {base}
  Database          {database}

Connect an agent:

  claude mcp add --transport http parlor {base}/mcp

Or play with curl:

  curl -s -X POST {base}/fix-bolto/new -d '{{\"level\":1}}'

"
    )
}

fn port_from_environment() -> Result<u16> {
    // Kubernetes and Docker's links put the address of a service named parlor in PARLOR_PORT.
    let is_meant = |value: &String| !value.is_empty() && !value.contains("://");
    let given = |name| Some((name, std::env::var(name).ok().filter(is_meant)?));
    match given("PARLOR_PORT").or_else(|| given("PORT")) {
        Some((name, port)) => port.parse().with_context(|| format!("{name} must be a number up to 65535")),
        None => Ok(8080),
    }
}

/// As a `Host` header spells it. The port plays no part in the check.
fn host_name(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(&format!("http://{}", text.trim())).ok().filter(|_| !text.contains(['/', '*', '@']));
    let name = url.as_ref().and_then(Url::host_str).map(str::to_owned);
    name.ok_or("give one whole name and no scheme, such as host.docker.internal")
}

fn web_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("give a whole address, such as https://parlor.example.com")
}
