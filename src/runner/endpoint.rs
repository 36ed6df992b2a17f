//! A service at a base URL, which answers with JSON or with a stream of it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use futures_util::{Stream, StreamExt, TryStreamExt, future, stream};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, RequestBuilder, Response, StatusCode, redirect};
use serde_json::Value;
use sse_stream::SseStream;
use tokio_util::bytes::Bytes;
use url::Url;

use super::key::Key;
use super::rejection::{Reason, Rejection, Verdict};
use super::retry::RequestError;
use super::silence::SilenceTimer;
use super::thin_json;
use crate::lenient_json::mended;
use parlor_games::words::clipped;

pub const MAX_ANSWER: usize = 16 << 20;
/// A stream wraps each token in a few hundred bytes.
const MAX_STREAM: usize = 256 << 20;

pub struct Endpoint {
    /// What messages call it.
    noun: &'static str,
    base: Url,
    client: Client,
    key: Key,
    /// Text that an answer may quote, and that must not be kept.
    secrets: Vec<String>,
    timer: SilenceTimer,
}

/// An answer that has begun.
pub struct Incoming<'a> {
    from: &'a Endpoint,
    response: Response,
    opening: Bytes,
    length: usize,
}

pub enum Event {
    Data(Value),
    /// The sign that a stream is whole.
    Done,
}

impl Endpoint {
    pub fn new(noun: &'static str, base: &str, key: Key, longest_silence: Duration) -> Result<Self> {
        let base = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| anyhow!("the URL of {noun} must start with http:// or https://"))?;
        ensure!(
            base.username().is_empty() && base.password().is_none(),
            "the URL of {noun} goes into the journal, so it must hold no password; use the environment"
        );
        ensure!(
            key.secret.as_deref().is_none_or(|secret| HeaderValue::from_str(secret).is_ok()),
            "the key for {noun} holds a control character; set it again"
        );
        let client = crate::http_client::client().redirect(redirect::Policy::none()).build()?;
        let secrets = key
            .secret
            .iter()
            .cloned()
            .chain(base.query_pairs().map(|(_, value)| value.into_owned()))
            .collect();
        Ok(Self { noun, base, client, key, secrets, timer: SilenceTimer::new(longest_silence) })
    }

    pub fn hiding(mut self, secrets: Vec<String>) -> Self {
        self.secrets.extend(secrets);
        self
    }

    /// For a base URL that was given with the path of a route.
    pub fn without_suffix(mut self, route: &str) -> Self {
        let path = self.base.path().trim_end_matches('/').trim_end_matches(route).to_owned();
        self.base.set_path(&path);
        self
    }

    /// A POST if there is a body, else a GET.
    pub fn request(&self, path: &[&str], body: Option<&Value>) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(path);
        let request = match body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        let Some(secret) = &self.key.secret else { return request };
        // Azure's dated routes want a key in a header of their own, and only a JWT as a bearer.
        let is_azure = self.base.query_pairs().any(|(name, _)| name == "api-version");
        let request = request.bearer_auth(secret);
        if is_azure && !secret.starts_with("eyJ") { request.header("api-key", secret) } else { request }
    }

    pub async fn fetch(&self, request: RequestBuilder) -> Result<Value, RequestError> {
        let text = self.send(request).await?.text().await?;
        serde_json::from_str(&text).map_err(|_| self.rejected(StatusCode::OK, &HeaderMap::new(), &text))
    }

    /// Fails unless the status is a success.
    pub async fn send(&self, request: RequestBuilder) -> Result<Incoming<'_>, RequestError> {
        let begin = async {
            let mut response = request.send().await?;
            let opening = response.chunk().await?.unwrap_or_default();
            Ok(Incoming { from: self, response, length: opening.len(), opening })
        };
        let begun = self.timer.await_opening(begin).await.ok_or_else(|| self.silent())?;
        let incoming = begun.map_err(|error| self.unreachable(error))?;
        let (status, headers) = (incoming.response.status(), incoming.response.headers().clone());
        if !status.is_success() {
            return Err(self.rejected(status, &headers, &incoming.text().await?));
        }
        self.timer.renew();
        Ok(incoming)
    }

    /// For an error that came inside a success.
    pub fn failed(&self, answer: &Value) -> RequestError {
        self.rejected(StatusCode::OK, &HeaderMap::new(), &answer.to_string())
    }

    fn rejected(&self, status: StatusCode, headers: &HeaderMap, text: &str) -> RequestError {
        let rejection = Rejection::new(status, headers, parse(text).unwrap_or_default(), text);
        let cause = format!("{} answered {status}: \"{}\"", self.noun, clipped(&rejection.said, 300));
        let reason = match rejection.verdict() {
            Verdict::Busy => return RequestError::Busy(cause, rejection.wait),
            Verdict::Broken if status.is_success() && text.trim_start().starts_with('<') => {
                return RequestError::Broken(format!("{cause}; that is a web page, so check the URL"), None);
            }
            Verdict::Broken => return RequestError::Broken(cause, rejection.wait),
            Verdict::Refused(reason) => reason,
        };
        let advice = match reason {
            Reason::Quota => "; the account's quota or credit is spent, so add to it or wait until it renews",
            Reason::Key => &format!("; {}", self.key.advice),
            Reason::Path => &format!(
                "; check the URL's path, {}, which for a model usually ends in /v1",
                self.base.path()
            ),
            Reason::Model => "; check --model",
            Reason::Context | Reason::SharedContext => {
                "; lower --max-tokens, or serve the model with a longer context"
            }
            _ => "",
        };
        RequestError::Refused(cause + advice, reason)
    }

    fn unreachable(&self, error: reqwest::Error) -> RequestError {
        let advice =
            if error.is_connect() { "; check its URL, and any proxy in the environment" } else { "" };
        // A URL may hold a session's id.
        let error = anyhow!(error.without_url());
        RequestError::Broken(format!("no answer from {}: {}{advice}", self.noun, error.root_cause()), None)
    }

    fn silent(&self) -> RequestError {
        let (noun, time) = (self.noun, humantime::format_duration(self.timer.longest_silence));
        RequestError::Broken(format!("{noun} timed out after {time} of silence; --timeout allows more"), None)
    }

    /// Some services quote the key that they refuse. A short one is a placeholder, which may be any word.
    pub fn without_secret(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| secret.len() >= 12);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[key]"))
    }
}

impl Incoming<'_> {
    /// The content's type alone would not do: some endpoints send the wrong one.
    pub fn is_stream(&self) -> bool {
        let (opening, label) = (self.opening.trim_ascii_start(), self.response.headers().get(CONTENT_TYPE));
        let is_labelled = label.is_some_and(|label| label.as_bytes().starts_with(b"text/event-stream"));
        opening.starts_with(b"data:") || (is_labelled && !opening.starts_with(b"{"))
    }

    pub async fn json(self) -> Result<Value, RequestError> {
        let (from, status, headers) = (self.from, self.response.status(), self.response.headers().clone());
        let text = self.text().await?;
        parse(&text).ok_or_else(|| from.rejected(status, &headers, &text))
    }

    pub fn events(self) -> impl Stream<Item = Result<Event, RequestError>> {
        let from = self.from;
        let damaged = move |what: &str| {
            RequestError::Broken(format!("{} sent a damaged stream: {}", from.noun, clipped(what, 300)), None)
        };
        // The parser holds an event until it ends.
        let unparsed = Rc::new(Cell::new(0));
        let bytes =
            stream::try_unfold((self, unparsed.clone()), move |(mut incoming, unparsed)| async move {
                let Some(chunk) = incoming.chunk(MAX_STREAM).await? else { return Ok(None) };
                unparsed.update(|bytes| bytes + chunk.len());
                if unparsed.get() > MAX_ANSWER {
                    return Err(RequestError::Final(format!(
                        "{} sent an event of over {} MiB",
                        from.noun,
                        MAX_ANSWER >> 20
                    )));
                }
                Ok(Some((chunk, (incoming, unparsed))))
            });
        // Some leave out the blank line that ends their last event.
        let bytes = bytes.chain(stream::iter([Ok(Bytes::from_static(b"\n\n"))]));
        SseStream::from_bytes_stream(bytes)
            .map_err(move |error| match error {
                sse_stream::Error::Body(error) => {
                    error.downcast().map_or_else(|other| damaged(&other.to_string()), |ours| *ours)
                }
                other => damaged(&other.to_string()),
            })
            .try_filter_map(move |event| {
                unparsed.set(0);
                future::ready(match from.without_secret(&event.data.unwrap_or_default()).trim() {
                    "" => Ok(None),
                    "[DONE]" => Ok(Some(Event::Done)),
                    data => parse(data).map(|data| Some(Event::Data(data))).ok_or_else(|| damaged(data)),
                })
            })
    }

    pub async fn text(mut self) -> Result<String, RequestError> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunk(MAX_ANSWER).await? {
            bytes.extend_from_slice(&chunk);
        }
        Ok(self.from.without_secret(&String::from_utf8_lossy(&bytes)))
    }

    async fn chunk(&mut self, limit: usize) -> Result<Option<Bytes>, RequestError> {
        if !self.opening.is_empty() {
            return Ok(Some(std::mem::take(&mut self.opening)));
        }
        let from = self.from;
        let chunk = from.timer.await_more(self.response.chunk()).await.ok_or_else(|| from.silent())?;
        let chunk = chunk.map_err(|error| from.unreachable(error))?;
        if self.response.status().is_success() {
            from.timer.renew();
        }
        self.length += chunk.as_ref().map_or(0, Bytes::len);
        if self.length > limit {
            return Err(RequestError::Final(format!("{} sent over {} MiB", from.noun, limit >> 20)));
        }
        Ok(chunk)
    }
}

fn parse(text: &str) -> Option<Value> {
    thin_json::parse(text.as_bytes()).or_else(|| thin_json::parse(&mended(text.as_bytes())))
}
