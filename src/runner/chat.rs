//! A model behind an OpenAI-compatible chat endpoint.

use std::cell::Cell;
use std::pin::pin;
use std::time::Instant;

use anyhow::Result;
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::sync::RwLock;

use super::completion::{Completion, Flaw};
use super::endpoint::{Endpoint, Event, Incoming, MAX_ANSWER};
use super::key::Key;
use super::model::{Model, NEWER_LIMIT, TOKEN_LIMIT_FIELD};
use super::rejection::Reason;
use super::retry::{RequestError, RetryPolicy};

const GREETING: &str = "Reply with the word OK.";
/// A reply that is cut off below this share of the chosen limit met a limit of the endpoint's.
const SHARE_OF_LIMIT: f64 = 0.75;
/// A mistyped address should be reported in seconds.
const GREETING_RETRIES: u32 = 2;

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
    /// Set once the calls have been seen to crowd each other out of the model's context.
    takes_turns: Cell<bool>,
    /// Every call holds it, and one that takes its turn holds it alone.
    endpoint_use: RwLock<()>,
}

/// Keeps the account of a task's calls.
pub trait Ledger {
    /// Fails if the run may make no further call.
    fn check_budget(&self) -> Result<()>;
    fn record_failure(&self, failed: Completion) -> Result<()>;
}

impl Chat {
    pub fn new(model: Model, streams: bool, retry: RetryPolicy) -> Result<Self> {
        let endpoint =
            Endpoint::new("the model", &model.base_url, Key::of_model(&model.base_url), retry.timeout)?;
        let endpoint = endpoint.without_suffix("/chat/completions").hiding(model.possible_keys());
        let dialect = Cell::new(Dialect { limit_name: TOKEN_LIMIT_FIELD, streams, asks_for_usage: true });
        Ok(Self {
            endpoint,
            model,
            retry,
            dialect,
            takes_turns: false.into(),
            endpoint_use: RwLock::default(),
        })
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

    pub async fn complete(&self, prompt: &str, ledger: &impl Ledger) -> Result<Completion> {
        let (mut was_doubted, fatal) =
            (false, |cause: anyhow::Error| RequestError::Final(format!("{cause:#}")));
        let try_once = async || {
            ledger.check_budget().map_err(fatal)?;
            let mut completion = Completion::default();
            let asked = self.ask(prompt, &mut completion).await;
            match asked.and_then(|()| self.judge(&completion, &mut was_doubted)) {
                Ok(()) => Ok(completion),
                Err(error) => {
                    ledger.record_failure(completion.failed(error.to_string())).map_err(fatal)?;
                    Err(error)
                }
            }
        };
        self.retry.run(try_once).await
    }

    /// Fails unless the reply is the model's own work. A doubtful one is asked for once more.
    fn judge(&self, completion: &Completion, was_doubted: &mut bool) -> Result<(), RequestError> {
        match completion.flaw() {
            Some(Flaw::Stopped(cause)) if std::mem::replace(was_doubted, true) => {
                Err(RequestError::Final(cause))
            }
            Some(Flaw::Stopped(cause) | Flaw::Broken(cause)) => Err(RequestError::Broken(cause, None)),
            None if completion.is_cut_off() => self.check_limit(completion.completion_tokens),
            None if completion.finish_reason.is_none() => {
                let doubt = "a reply has no finish_reason, so it may be incomplete";
                // An endpoint may never send one, and must not keep a task pending for ever.
                if !completion.ends_with_moves() && !std::mem::replace(was_doubted, true) {
                    return Err(RequestError::Broken(doubt.to_owned(), None));
                }
                self.retry.warn(format_args!("{doubt}; it is played as it came"));
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Only a limit that the user chose is part of the test.
    fn check_limit(&self, written: Option<u64>) -> Result<(), RequestError> {
        let is_reached =
            |limit: u64| written.is_none_or(|written| written as f64 >= SHARE_OF_LIMIT * limit as f64);
        if self.model.token_limit().is_some_and(is_reached) {
            return Ok(());
        }
        let after = written.map(|written| format!(" after {written} tokens")).unwrap_or_default();
        let cause = format!(
            "the endpoint cut the reply off{after}, at a limit of its own; serve the model with a longer context, or \
             resume with --max-tokens N to score a reply that needs more than N tokens as 0"
        );
        Err(RequestError::Refused(cause, Reason::OwnLimit))
    }

    async fn hear_opening(&self) -> Result<(), RequestError> {
        let incoming = self.send(GREETING).await?;
        if !incoming.is_stream() {
            let mut completion = Completion::default();
            self.read_whole(incoming, &mut completion).await?;
            return match completion.flaw() {
                Some(Flaw::Broken(cause)) => Err(RequestError::Broken(cause, None)),
                _ => Ok(()),
            };
        }
        match pin!(incoming.events()).next().await.transpose()? {
            Some(Event::Data(chunk)) => self.check(&chunk),
            _ => Err(RequestError::Broken("the model sent an empty stream".to_owned(), None)),
        }
    }

    /// Leaves in `completion` whatever arrived, even if the call fails.
    async fn ask(&self, prompt: &str, completion: &mut Completion) -> Result<(), RequestError> {
        let is_alone = self.takes_turns.get();
        let _held = match is_alone {
            true => (Some(self.endpoint_use.write().await), None),
            false => (None, Some(self.endpoint_use.read().await)),
        };
        let began = Instant::now();
        let asked = match self.send(prompt).await {
            Ok(incoming) if incoming.is_stream() => self.read_stream(incoming, completion).await,
            Ok(incoming) => self.read_whole(incoming, completion).await,
            Err(error) => Err(error),
        };
        // A quoted key may have been split between chunks.
        completion.reply = self.endpoint.without_secret(&completion.reply);
        let asked = match asked {
            Err(RequestError::Refused(_, Reason::OutputLimit)) => {
                *completion = Completion::withheld_at(self.model.token_limit());
                Ok(())
            }
            Err(RequestError::Refused(cause, Reason::SharedContext)) if !is_alone => {
                self.takes_turns.set(true);
                Err(RequestError::Busy(format!("{cause}; from now on, one call runs at a time"), None))
            }
            other => other,
        };
        completion.time(began.elapsed());
        asked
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

    async fn read_whole(
        &self,
        incoming: Incoming<'_>,
        completion: &mut Completion,
    ) -> Result<(), RequestError> {
        let answer = incoming.json().await?;
        completion.absorb(&answer);
        self.check(&answer)
    }

    async fn read_stream(
        &self,
        incoming: Incoming<'_>,
        completion: &mut Completion,
    ) -> Result<(), RequestError> {
        let mut events = pin!(incoming.events());
        loop {
            match events.next().await {
                Some(Ok(Event::Data(chunk))) => {
                    completion.absorb(&chunk);
                    self.check(&chunk)?;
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
                return Err(RequestError::Refused(cause, Reason::OwnLimit));
            }
        }
        Ok(())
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
