//! A model behind an OpenAI-compatible chat endpoint.

use std::cell::Cell;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::retry::{Endpoint, RequestError, RetryPolicy};
use parlor_games::words::clipped;

pub const TOKEN_LIMIT_FIELD: &str = "max_tokens";
const NEWER_LIMIT: &str = "max_completion_tokens";

/// All that decides a model's replies, and no key.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub base_url: String,
    /// What each request holds besides the model and the messages.
    pub body: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Completion {
    pub reply: String,
    /// From an endpoint that sends it apart from the reply.
    pub reasoning: Option<String>,
    /// As the endpoint names it.
    model: Option<String>,
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
    finish_reason: Option<String>,
}

pub struct Chat {
    model: Model,
    endpoint: Endpoint,
    retry: RetryPolicy,
    /// OpenAI's reasoning models take the limit only under a newer name, which older servers ignore.
    limit_name: Cell<&'static str>,
}

impl Chat {
    pub fn new(model: Model, retry: RetryPolicy) -> Result<Self> {
        let base = model.base_url.trim_end_matches('/').trim_end_matches("/chat/completions");
        let endpoint =
            Endpoint::new("the model", base, &["PARLOR_API_KEY", "OPENAI_API_KEY"], retry.timeout)?;
        Ok(Self { endpoint, model, retry, limit_name: Cell::new(TOKEN_LIMIT_FIELD) })
    }

    pub async fn complete(&self, prompt: &str) -> Result<Completion> {
        let complete = async || match self.ask(prompt, self.limit_name.get()).await {
            Err(RequestError::Final(cause))
                if cause.contains(NEWER_LIMIT) && self.model.body.contains_key(TOKEN_LIMIT_FIELD) =>
            {
                self.limit_name.set(NEWER_LIMIT);
                self.ask(prompt, NEWER_LIMIT).await
            }
            other => other,
        };
        self.retry.run(complete).await
    }

    async fn ask(&self, prompt: &str, limit_name: &str) -> Result<Completion, RequestError> {
        let mut body = self.model.body.clone();
        if let Some(limit) = body.shift_remove(TOKEN_LIMIT_FIELD) {
            body.insert(limit_name.to_owned(), limit);
        }
        let mut body = Value::Object(body);
        body["model"] = json!(self.model.name);
        body["messages"] = json!([{ "role": "user", "content": prompt }]);
        let answer =
            self.endpoint.fetch(self.endpoint.request(&["chat", "completions"], Some(&body))).await?;
        Completion::of(&answer).ok_or_else(|| {
            RequestError::Broken(
                format!("the model sent no completion: {}", clipped(&answer.to_string(), 300)),
                None,
            )
        })
    }
}

impl Completion {
    fn of(answer: &Value) -> Option<Self> {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let (choice, usage) = (&answer["choices"][0], &answer["usage"]);
        let message = choice.get("message").filter(|message| message.is_object())?;
        let reply = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => text(content).unwrap_or_default(),
        };
        // Providers report their own failures inside a success, and those must not count against the model.
        let has_failed = choice["error"].is_object()
            || matches!(
                choice["finish_reason"].as_str(),
                Some("error" | "abort" | "insufficient_system_resource")
            )
            || (reply.is_empty() && usage["total_tokens"] == 0);
        let count = |name: &str| usage[name].as_u64().filter(|&count| count > 0);
        // Some count the tokens of reasoning only in the total.
        let written =
            count("total_tokens").zip(count("prompt_tokens")).and_then(|(all, read)| all.checked_sub(read));
        (!has_failed).then(|| Self {
            reply,
            reasoning: text(&message["reasoning_content"]).or_else(|| text(&message["reasoning"])),
            model: text(&answer["model"]),
            prompt_tokens: count("prompt_tokens"),
            completion_tokens: count("completion_tokens").max(written),
            finish_reason: text(&choice["finish_reason"]),
        })
    }

    pub fn is_cut_off(&self) -> bool {
        matches!(self.finish_reason.as_deref(), Some("length" | "max_tokens"))
    }
}

/// A rough count, for text that no endpoint has counted.
pub fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(3) as u64
}
