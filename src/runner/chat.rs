//! A model behind an OpenAI-compatible chat endpoint.

use std::cell::Cell;
use std::pin::pin;
use std::time::Instant;

use anyhow::Result;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::completion::Completion;
use super::endpoint::{Endpoint, Event, Incoming, MAX_ANSWER};
use super::rejection::Reason;
use super::retry::{RequestError, RetryPolicy};
use parlor_games::words::clipped;

pub const TOKEN_LIMIT_FIELD: &str = "max_tokens";
const NEWER_LIMIT: &str = "max_completion_tokens";
const GREETING: &str = "Reply with the word OK.";
/// A mistyped address should be reported in seconds.
const GREETING_RETRIES: u32 = 2;

/// All that decides a model's replies, and no key.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub base_url: String,
    /// What each request holds besides the model and the messages.
    pub body: Map<String, Value>,
}

impl Model {
    pub fn token_limit(&self) -> Option<u64> {
        [TOKEN_LIMIT_FIELD, NEWER_LIMIT].into_iter().find_map(|field| self.body.get(field)?.as_u64())
    }

    pub fn extra_body(&self) -> Map<String, Value> {
        let mut body = self.body.clone();
        body.shift_remove(TOKEN_LIMIT_FIELD);
        body
    }

    fn has_field_named_in(&self, message: &str) -> bool {
        let mut words = message.split(|c: char| !c.is_alphanumeric() && c != '_');
        words
            .any(|word| self.body.contains_key(word) || (word == NEWER_LIMIT && self.token_limit().is_some()))
    }
}

/// The form of request that an endpoint takes, learnt from what it refuses.
#[derive(Clone, Copy, PartialEq)]
struct Dialect {
    /// OpenAI's reasoning models take the limit only under a newer name, which older servers ignore.
    limit_name: &'static str,
    streams: bool,
    /// Most streams report their tokens only when asked, and some endpoints refuse the question.
    asks_for_usage: bool,
}

impl Dialect {
    fn after_refusal(self, cause: &str, reason: Reason) -> Self {
        match reason {
            Reason::StreamOptions if self.asks_for_usage => Self { asks_for_usage: false, ..self },
            Reason::StreamOptions | Reason::Streaming => Self { streams: false, ..self },
            Reason::Other if cause.contains(NEWER_LIMIT) => Self { limit_name: NEWER_LIMIT, ..self },
            _ => self,
        }
    }
}

pub struct Chat {
    model: Model,
    endpoint: Endpoint,
    retry: RetryPolicy,
    dialect: Cell<Dialect>,
}

impl Chat {
    pub fn new(model: Model, streams: bool, retry: RetryPolicy) -> Result<Self> {
        let keys = ["PARLOR_API_KEY", "OPENAI_API_KEY"];
        let endpoint = Endpoint::new("the model", &model.base_url, &keys, retry.timeout)?;
        let dialect = Cell::new(Dialect { limit_name: TOKEN_LIMIT_FIELD, streams, asks_for_usage: true });
        Ok(Self { endpoint: endpoint.without_suffix("/chat/completions"), model, retry, dialect })
    }

    /// Tries the URL, the key, the model and its settings, and hangs up as soon as the reply begins.
    pub async fn greet(&self) -> Result<()> {
        let retry = RetryPolicy { retries: self.retry.retries.min(GREETING_RETRIES), ..self.retry.clone() };
        let greet = async || match self.hear_opening().await {
            Err(RequestError::Refused(_, Reason::OutputLimit)) => Ok(()),
            other => other,
        };
        retry.run(greet).await
    }

    pub async fn complete(&self, prompt: &str) -> Result<Completion> {
        let mut was_unfinished = false;
        let complete = async || {
            let began = Instant::now();
            let mut completion = match self.ask(prompt).await {
                Err(RequestError::Refused(_, Reason::OutputLimit)) => {
                    Completion::withheld_at(self.model.token_limit())
                }
                other => other?,
            };
            if completion.finish_reason.is_none() {
                let doubt = "a reply has no finish_reason, so it may be incomplete";
                // An endpoint may never send one, and must not keep a task pending for ever.
                if !completion.ends_with_moves() && !std::mem::replace(&mut was_unfinished, true) {
                    return Err(RequestError::Broken(doubt.to_owned(), None));
                }
                self.retry.warn(format_args!("{doubt}; it is played as it came"));
            }
            completion.seconds = Some((began.elapsed().as_secs_f64() * 1e3).ceil() / 1e3);
            Ok(completion)
        };
        self.retry.run(complete).await
    }

    async fn hear_opening(&self) -> Result<(), RequestError> {
        let incoming = self.send(GREETING).await?;
        if !incoming.is_stream() {
            return self.read_whole(incoming).await.map(drop);
        }
        match pin!(incoming.events()).next().await.transpose()? {
            Some(Event::Data(chunk)) => self.check(&chunk),
            _ => Err(RequestError::Broken("the model sent an empty stream".to_owned(), None)),
        }
    }

    async fn ask(&self, prompt: &str) -> Result<Completion, RequestError> {
        let incoming = self.send(prompt).await?;
        if incoming.is_stream() { self.read_stream(incoming).await } else { self.read_whole(incoming).await }
    }

    async fn send(&self, prompt: &str) -> Result<Incoming<'_>, RequestError> {
        let mut dialect = self.dialect.get();
        loop {
            let body = self.body(prompt, dialect);
            let sent = self.endpoint.send(self.endpoint.request(&["chat", "completions"], Some(&body))).await;
            let Err(RequestError::Refused(cause, reason)) = &sent else { return sent };
            dialect = dialect.after_refusal(cause, *reason);
            if self.body(prompt, dialect) != body {
                self.dialect.set(dialect);
            } else if *reason == Reason::Other && self.model.has_field_named_in(cause) {
                let cause = format!("{cause}; check --max-tokens and --extra-body");
                return Err(RequestError::Refused(cause, Reason::Field));
            } else {
                return sent;
            }
        }
    }

    fn body(&self, prompt: &str, dialect: Dialect) -> Value {
        let mut body = self.model.extra_body();
        let limit = self.model.body.get(TOKEN_LIMIT_FIELD);
        body.extend(limit.map(|limit| (dialect.limit_name.to_owned(), limit.clone())));
        body.insert("model".to_owned(), json!(self.model.name));
        body.insert("messages".to_owned(), json!([{ "role": "user", "content": prompt }]));
        if dialect.streams {
            body.insert("stream".to_owned(), json!(true));
            if dialect.asks_for_usage {
                body.entry("stream_options").or_insert(json!({ "include_usage": true }));
            }
        }
        Value::Object(body)
    }

    async fn read_whole(&self, incoming: Incoming<'_>) -> Result<Completion, RequestError> {
        let (answer, mut completion) = (incoming.json().await?, Completion::default());
        self.check(&answer)?;
        completion.absorb(&answer);
        let broken =
            |failure| RequestError::Broken(format!("{failure}: {}", clipped(&answer.to_string(), 300)), None);
        completion.failure().map(broken).map_or(Ok(completion), Err)
    }

    async fn read_stream(&self, incoming: Incoming<'_>) -> Result<Completion, RequestError> {
        let (mut events, mut completion) = (pin!(incoming.events()), Completion::default());
        loop {
            match events.next().await {
                Some(Ok(Event::Data(chunk))) => {
                    self.check(&chunk)?;
                    completion.absorb(&chunk);
                }
                Some(Ok(Event::Done)) => break,
                // Only the count of tokens can be missing, which is not worth paying for the reply again.
                None | Some(Err(_)) if completion.finish_reason.is_some() => break,
                Some(Err(error)) => return Err(error),
                None => {
                    let cause = "the stream ended with no finish_reason, so the reply is incomplete";
                    return Err(RequestError::Broken(cause.to_owned(), None));
                }
            }
            if completion.length() > MAX_ANSWER {
                let cause = format!("the reply is over {} MiB; set --max-tokens", MAX_ANSWER >> 20);
                return Err(RequestError::Refused(cause, Reason::Field));
            }
        }
        // A quoted key may have been split between chunks.
        completion.reply = self.endpoint.without_secret(&completion.reply);
        completion.failure().map_or(Ok(completion), |failure| Err(RequestError::Broken(failure, None)))
    }

    /// Fails if a success, or a chunk of one, holds an error.
    fn check(&self, answer: &Value) -> Result<(), RequestError> {
        let has_error = |part: &&Value| part["error"].is_object() || part["error"].is_string();
        [answer, &answer["choices"][0]]
            .into_iter()
            .find(has_error)
            .map_or(Ok(()), |part| Err(self.endpoint.failed(part)))
    }
}
