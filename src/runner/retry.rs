//! Requests that may fail, and trying them again.

use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use reqwest::header::{HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, StatusCode, redirect};
use serde_json::Value;
use url::Url;

use parlor_games::words::clipped;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
/// A longer `Retry-After` is better spent outside the runner.
const LONGEST_WAIT: Duration = Duration::from_mins(15);
const MAX_ANSWER: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// The other side asks for time.
    #[error("{0}")]
    Busy(String, Option<Duration>),
    /// Whether the request took effect is unknown.
    #[error("{0}")]
    Broken(String, Option<Duration>),
    /// Another try would meet the same answer.
    #[error("{0}")]
    Final(String),
}

#[derive(Clone)]
pub struct RetryPolicy {
    pub timeout: Duration,
    pub retries: u32,
    /// Warnings are printed around it.
    pub bar: ProgressBar,
}

impl RetryPolicy {
    pub fn warn(&self, text: impl std::fmt::Display) {
        self.bar.suspend(|| eprintln!("warning: {text}"));
    }

    pub async fn run<T>(&self, mut attempt: impl AsyncFnMut() -> Result<T, RequestError>) -> Result<T> {
        let (mut pause, mut retries) = (FIRST_PAUSE, self.retries);
        loop {
            let (cause, asked) = match attempt().await {
                Ok(answer) => return Ok(answer),
                Err(RequestError::Busy(cause, Some(asked)) | RequestError::Broken(cause, Some(asked)))
                    if asked > LONGEST_WAIT =>
                {
                    return Err(anyhow!("{cause}; it asks to wait {}", humantime::format_duration(asked)));
                }
                Err(RequestError::Busy(cause, asked) | RequestError::Broken(cause, asked)) if retries > 0 => {
                    (cause, asked)
                }
                Err(fault) => return Err(fault.into()),
            };
            // Jitter keeps tasks that failed together from returning together.
            let wait = pause.max(asked.unwrap_or_default()).mul_f64(rand::random_range(1.0..1.25));
            self.warn(format_args!("{cause}; trying again in {:.1}s", wait.as_secs_f64()));
            tokio::time::sleep(wait).await;
            (pause, retries) = (LONGEST_PAUSE.min(2 * pause), retries - 1);
        }
    }
}

/// A JSON service at a base URL.
pub struct Endpoint {
    /// What messages call it.
    noun: &'static str,
    base: Url,
    client: Client,
    secret: Option<String>,
    /// The first variable that the secret is looked for in.
    variable: &'static str,
}

impl Endpoint {
    pub fn new(
        noun: &'static str,
        base: &str,
        variables: &[&'static str],
        timeout: Duration,
    ) -> Result<Self> {
        let secret = variables.iter().find_map(|variable| secret_in(variable));
        let base = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| anyhow!("the URL of {noun} must start with http:// or https://"))?;
        anyhow::ensure!(
            base.username().is_empty() && base.password().is_none(),
            "the URL of {noun} goes into the journal, so it must hold no password; use the environment"
        );
        anyhow::ensure!(
            secret.as_deref().is_none_or(|secret| HeaderValue::from_str(secret).is_ok()),
            "the key for {noun} holds a control character; set it again"
        );
        let client =
            crate::http_client::client().timeout(timeout).redirect(redirect::Policy::none()).build()?;
        Ok(Self { noun, base, client, secret, variable: variables[0] })
    }

    /// A POST if there is a body, else a GET.
    pub fn request(&self, path: &[&str], body: Option<&Value>) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(path);
        let request = match body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        self.secret.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn fetch(&self, request: RequestBuilder) -> Result<Value, RequestError> {
        let noun = self.noun;
        // A URL may hold a session's id.
        let broken = |error: reqwest::Error| {
            RequestError::Broken(
                format!("no answer from {noun}: {}", anyhow!(error.without_url()).root_cause()),
                None,
            )
        };
        let mut response = request.send().await.map_err(broken)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_ANSWER {
                return Err(RequestError::Final(format!("{noun} sent over {} MiB", MAX_ANSWER >> 20)));
            }
        }
        let (status, text) = (response.status(), self.without_secret(&String::from_utf8_lossy(&bytes)));
        let body = match serde_json::from_str::<Value>(&text) {
            Ok(body) if status.is_success() => return Ok(body),
            other => other.unwrap_or_default(),
        };
        // A gateway keeps the provider's own words apart.
        let error = &body["error"];
        let said = [&error["metadata"]["raw"], &error["message"], error]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or(&text);
        let cause = format!("{noun} answered {status}: \"{}\"", clipped(said.trim(), 300));
        let wait = retry_after(response.headers(), SystemTime::now());
        Err(match status {
            // OpenAI answers 429 for an empty account too, and OpenRouter 402 for one that is only busy.
            _ if error["code"] == "insufficient_quota" => RequestError::Final(cause),
            StatusCode::PAYMENT_REQUIRED if wait.is_some() => RequestError::Busy(cause, wait),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                RequestError::Busy(cause, wait)
            }
            StatusCode::REQUEST_TIMEOUT => RequestError::Broken(cause, wait),
            _ if status.is_success() || status.is_server_error() => RequestError::Broken(cause, wait),
            StatusCode::UNAUTHORIZED => RequestError::Final(format!("{cause}; check {}", self.variable)),
            // Parlor's own answers have a code, and say what is missing.
            StatusCode::NOT_FOUND if !body["code"].is_string() => RequestError::Final(format!(
                "{cause}; check the URL's path, {}, which for a model usually ends in /v1",
                self.base.path()
            )),
            _ => RequestError::Final(cause),
        })
    }

    /// Some services quote the key that they refuse. A short one is a placeholder, which may be any word.
    fn without_secret(&self, text: &str) -> String {
        let secret = self.secret.as_deref().filter(|secret| secret.len() >= 12);
        secret.map_or_else(|| text.to_owned(), |secret| text.replace(secret, "[key]"))
    }
}

fn secret_in(variable: &str) -> Option<String> {
    Some(std::env::var(variable).ok()?.trim().to_owned()).filter(|secret| !secret.is_empty())
}

fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?;
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(now).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let read = |text| {
            let headers = HeaderMap::from_iter([(RETRY_AFTER, HeaderValue::from_static(text))]);
            retry_after(&headers, SystemTime::UNIX_EPOCH).map(|wait| wait.as_millis())
        };
        assert_eq!(["7", "0.5", "Thu, 01 Jan 1970 00:01:00 GMT"].map(read), [7000, 500, 60_000].map(Some));
        assert_eq!(["-1", "NaN", "1e99", "soon"].map(read), [None; 4]);
    }
}
