//! A model behind an OpenAI-compatible chat endpoint.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::retry::{Endpoint, Fault, Patience, secret_in};
use crate::games::words::clipped;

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
    pub model: Option<String>,
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
    pub finish_reason: Option<String>,
}

pub struct Chat {
    model: Model,
    endpoint: Endpoint,
    patience: Patience,
}

impl Chat {
    pub fn new(model: Model, patience: Patience) -> Result<Self> {
        let key = secret_in("PARLOR_API_KEY").or_else(|| secret_in("OPENAI_API_KEY"));
        let base = model.base_url.trim_end_matches('/').trim_end_matches("/chat/completions");
        Ok(Self { endpoint: Endpoint::new("the model", base, key, patience.timeout)?, model, patience })
    }

    pub async fn complete(&self, prompt: &str) -> Result<Completion> {
        let mut body = Value::Object(self.model.body.clone());
        body["model"] = json!(self.model.name);
        body["messages"] = json!([{ "role": "user", "content": prompt }]);
        let complete = async || {
            let request = self.endpoint.request(&["chat", "completions"], Some(&body));
            let answer = self.endpoint.fetch(request).await?;
            Completion::of(&answer).ok_or_else(|| {
                Fault::Broken(format!("the model sent no completion: {}", clipped(&answer.to_string(), 300)))
            })
        };
        self.patience.insist(complete).await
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
        // Gateways report a provider's failure as a finish reason.
        (choice["finish_reason"] != "error").then(|| Self {
            reply,
            reasoning: text(&message["reasoning_content"]).or_else(|| text(&message["reasoning"])),
            model: text(&answer["model"]),
            prompt_tokens: usage["prompt_tokens"].as_u64(),
            completion_tokens: usage["completion_tokens"].as_u64(),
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
