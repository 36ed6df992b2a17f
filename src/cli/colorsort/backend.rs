//! Where a GraphQL document runs: in this process, or on a server.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_graphql::{Request, Variables};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::{Host, Url};

use crate::http_client;
use crate::players::Caller;
use crate::server::Graph;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Other servers may search for minutes before they start a game.
const ANSWER_TIMEOUT: Duration = Duration::from_mins(5);
const MAX_ANSWER: usize = 64 * 1024 * 1024;

pub enum Backend {
    Local(Graph),
    Remote(reqwest::Client, Url),
}

/// The operation arrived, and this was the first of its errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refused(pub String);

impl Backend {
    pub fn remote(address: &str) -> Result<Self> {
        let url = endpoint(address).context("--api takes an address such as http://localhost:8080")?;
        let is_this_machine = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        };
        let client = http_client::client().connect_timeout(CONNECT_TIMEOUT).timeout(ANSWER_TIMEOUT);
        Ok(Self::Remote(if is_this_machine { client.no_proxy() } else { client }.build()?, url))
    }

    /// Runs a document whose one root field is `field`, and returns that field.
    pub async fn ask<T: DeserializeOwned>(&self, field: &str, query: &str, variables: Value) -> Result<T> {
        let answer = match self {
            Self::Local(graph) => {
                let request = Request::new(query).variables(Variables::from_json(variables));
                serde_json::to_value(
                    graph.execute(request, Caller { is_local: true, ..Caller::default() }).await,
                )?
            }
            Self::Remote(client, url) => {
                post(client, url, &json!({ "query": query, "variables": variables })).await?
            }
        };
        if let Some(message) = answer["errors"][0]["message"].as_str() {
            bail!(Refused(message.to_owned()));
        }
        // Parlor's guards answer in the shape of its JSON API.
        if let Some(message) = answer["error"].as_str() {
            bail!("{message}");
        }
        T::deserialize(&answer["data"][field]).context("the answer is not that of a colorsort server")
    }
}

/// Adds a missing `http://` and `/query`.
fn endpoint(address: &str) -> Option<Url> {
    let address = address.trim();
    let scheme = if address.contains("://") { "" } else { "http://" };
    let host = if address.starts_with(':') { "localhost" } else { "" };
    let mut url = Url::parse(&format!("{scheme}{host}{address}")).ok()?;
    let base = url.path().trim_end_matches('/');
    url.set_path(&format!("{}/query", base.strip_suffix("/query").unwrap_or(base)));
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// Any status may carry GraphQL errors. Messages name only the origin, as a URL may hold a password.
async fn post(client: &reqwest::Client, url: &Url, body: &Value) -> Result<Value> {
    let origin = url.origin().ascii_serialization();
    let unreachable = |error: reqwest::Error| {
        let error = anyhow::Error::from(error.without_url());
        anyhow::anyhow!(
            "cannot reach {origin} ({}); check --api, and that the server runs",
            error.root_cause()
        )
    };
    let mut response = client.post(url.clone()).json(body).send().await.map_err(unreachable)?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        bytes.extend_from_slice(&chunk);
        ensure!(bytes.len() <= MAX_ANSWER, "the answer of {origin} is over {} MiB", MAX_ANSWER >> 20);
    }
    let answer = serde_json::from_slice(&bytes).ok();
    answer
        .with_context(|| format!("{origin} answered {}, and not in GraphQL; check --api", response.status()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_completed() {
        for address in ["localhost:81", ":81", "http://localhost:81/", "http://localhost:81/query/"] {
            assert_eq!(endpoint(address).unwrap().as_str(), "http://localhost:81/query");
        }
        assert_eq!(endpoint("https://a.example/games").unwrap().as_str(), "https://a.example/games/query");
        assert_eq!([endpoint(""), endpoint("ftp://a.example")], [None, None]);
    }
}
