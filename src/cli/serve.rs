//! `parlor serve` and `parlor mcp`.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::{logging, signals};
use crate::games::Catalog;
use crate::server::{self, App, Site};
use crate::sessions::{Config, Parlor};
use crate::store::Memory;

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; 0.0.0.0 is every address
    #[arg(long, env = "PARLOR_HOST", default_value = "127.0.0.1")]
    host: String,
    /// The port; 0 picks a free one [default: $PORT, else 8080]
    #[arg(long, env = "PARLOR_PORT")]
    port: Option<u16>,
    /// The address by which others reach this server, such as https://parlor.example.com
    #[arg(long, env = "PARLOR_PUBLIC_URL", value_name = "URL", value_parser = web_url)]
    public_url: Option<Url>,
    /// Let pages of another site use this server (repeatable)
    #[arg(long, env = "PARLOR_ALLOW_ORIGIN", value_name = "URL", value_delimiter = ',', value_parser = web_url)]
    allow_origin: Vec<Url>,
    #[command(flatten)]
    sessions: Sessions,
}

#[derive(Args)]
pub struct Stdio {
    #[command(flatten)]
    sessions: Sessions,
}

#[derive(Args)]
struct Sessions {
    /// How long a session may lie idle
    #[arg(long, env = "PARLOR_IDLE_TIMEOUT", default_value = "6h", value_parser = humantime::parse_duration)]
    idle_timeout: Duration,
    /// The most sessions alive at once
    #[arg(long, env = "PARLOR_MAX_SESSIONS", default_value_t = Config::default().max_sessions)]
    max_sessions: usize,
}

impl Sessions {
    fn open(&self) -> Parlor {
        let config =
            Config { idle_timeout: self.idle_timeout, max_sessions: self.max_sessions, ..Config::default() };
        Parlor::new(Catalog::default(), Arc::new(Memory::default()), config)
    }
}

impl Serve {
    pub async fn run(self) -> anyhow::Result<()> {
        logging::start();
        let stop = signals::stop_token()?;
        let port = match (self.port, std::env::var("PORT")) {
            (Some(port), _) => port,
            (None, Ok(port)) => port.parse().context("PORT must be a number up to 65535")?,
            (None, Err(_)) => 8080,
        };
        let listener = TcpListener::bind((&*self.host, port)).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {}:{port}; try another --port", self.host))?;
        let site =
            Site { address: listener.local_addr()?, public_url: self.public_url, guests: self.allow_origin };
        let parlor = self.sessions.open();
        // Nobody may be reading, and that is no reason to stop serving.
        let _ = std::io::stdout().write_all(banner(&site).as_bytes());
        let _sweeper = AbortOnDropHandle::new(tokio::spawn(parlor.clone().sweep()));
        server::serve(listener, App { parlor, site: Arc::new(site) }, stop).await;
        Ok(())
    }
}

impl Stdio {
    pub async fn run(self) -> anyhow::Result<()> {
        logging::start();
        let parlor = self.sessions.open();
        let _sweeper = AbortOnDropHandle::new(tokio::spawn(parlor.clone().sweep()));
        signals::stop_token()?.run_until_cancelled(server::mcp::serve_stdio(&parlor)).await.unwrap_or(Ok(()))
    }
}

fn banner(site: &Site) -> String {
    let (address, base) = (site.address, site.base_url());
    format!(
        "Parlor is listening on http://{address}

  Guide for agents  {base}/llms.txt
  OpenAPI           {base}/openapi.json

Connect an agent:

  claude mcp add --transport http parlor {base}/mcp

Or play with curl:

  curl -s -X POST {base}/fix-bolto/new -d '{{\"level\":1}}'

"
    )
}

fn web_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("give a whole address, such as https://parlor.example.com")
}
