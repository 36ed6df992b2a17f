//! A model's reply, put together from one answer or from the chunks of a stream.

use std::time::Duration;

use parlor_games::words::{clipped, excerpt};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Completion {
    pub reply: String,
    /// From an endpoint that sends it apart from the reply.
    pub reasoning: Option<String>,
    /// As the endpoint names it.
    pub model: Option<String>,
    pub prompt_tokens: Option<u64>,
    /// Reasoning included.
    pub completion_tokens: Option<u64>,
    pub finish_reason: Option<String>,
    pub reasoning_tokens: Option<u64>,
    pub seconds: Option<f64>,
    /// Why the try failed, if it did. Its tokens count, and its reply is never played.
    pub failure: Option<String>,
    /// Of a process, whose `reply` is what it printed.
    pub stderr: Option<String>,
    /// As an agent states it.
    pub cost: Option<f64>,
    pub harness_version: Option<String>,
    #[serde(skip)]
    has_message: bool,
    #[serde(skip)]
    was_free: bool,
    /// What the provider sent in place of a reply that it would not give.
    #[serde(skip)]
    refusal: String,
}

pub enum Flaw {
    /// Another try may well succeed.
    Broken(String),
    /// The provider chose to stop it, and is likely to do so again at the same price.
    Stopped(String),
}

impl Completion {
    /// For an endpoint that withholds a reply which reached the limit.
    pub fn withheld_at(limit: Option<u64>) -> Self {
        Self { completion_tokens: limit, finish_reason: Some("length".to_owned()), ..Self::default() }
    }

    pub fn of_process(stdout: String, stderr: String, took: Duration) -> Self {
        let mut output = Self { reply: stdout, stderr: Some(stderr), has_message: true, ..Self::default() };
        output.time(took);
        output
    }

    pub fn of_function(reply: String) -> Self {
        Self { reply, has_message: true, ..Self::default() }
    }

    pub fn time(&mut self, took: Duration) {
        self.seconds = Some((took.as_secs_f64() * 1e3).ceil() / 1e3);
    }

    /// Takes in a whole answer, or the next chunk of one.
    pub fn absorb(&mut self, answer: &Value) {
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let choice = &answer["choices"][0];
        if let Some(message) = [&choice["delta"], &choice["message"]].into_iter().find(|it| it.is_object()) {
            self.has_message = true;
            self.refusal.extend(message["refusal"].as_str());
            match &message["content"] {
                Value::Array(parts) => {
                    self.reply.extend(parts.iter().filter_map(|part| part["text"].as_str()))
                }
                content => self.reply.extend(content.as_str()),
            }
            if let Some(thought) = text(&message["reasoning_content"]).or_else(|| text(&message["reasoning"]))
            {
                self.reasoning.get_or_insert_default().push_str(&thought);
            }
        }
        self.model = text(&answer["model"]).or(self.model.take());
        self.finish_reason = text(&choice["finish_reason"]).or(self.finish_reason.take());
        let usages = [&answer["usage"], &choice["usage"], &answer["x_groq"]["usage"]];
        if let Some(usage) = usages.into_iter().find(|usage| usage.is_object()) {
            self.absorb_usage(usage);
        }
    }

    /// Each report is of the whole call so far.
    fn absorb_usage(&mut self, usage: &Value) {
        let count = |name: &str| usage[name].as_u64().filter(|&count| count > 0);
        let (read, shown) = (count("prompt_tokens"), count("completion_tokens"));
        // Some count the tokens of reasoning only in the total.
        let written =
            count("total_tokens").zip(read).and_then(|(all, read)| all.checked_sub(read)).max(shown);
        let hidden = written.zip(shown).map(|(written, shown)| written - shown).filter(|&count| count > 0);
        let stated = usage["completion_tokens_details"]["reasoning_tokens"].as_u64();
        self.prompt_tokens = read.or(self.prompt_tokens);
        self.completion_tokens = written.or(self.completion_tokens);
        self.reasoning_tokens = stated.or(count("reasoning_tokens")).max(hidden).or(self.reasoning_tokens);
        self.was_free = usage["total_tokens"] == 0;
    }

    /// Providers report their own failures inside a success, and those must not count against the model.
    pub fn flaw(&self) -> Option<Flaw> {
        Some(match self.finish_reason.as_deref().map(str::to_lowercase).as_deref() {
            _ if !self.refusal.is_empty() => {
                Flaw::Stopped(format!("the provider refused to reply: \"{}\"", clipped(&self.refusal, 300)))
            }
            Some(reason) if FILTERED.iter().any(|word| reason.starts_with(word)) => {
                Flaw::Stopped("the provider's content filter stopped the reply".to_owned())
            }
            Some(reason @ ("error" | "abort" | "network_error" | "insufficient_system_resource")) => {
                Flaw::Broken(format!("the provider ended the reply with \"{reason}\""))
            }
            _ if self.is_cut_off() => return None,
            _ if !self.has_message
                || (self.length() == 0 && (self.was_free || self.finish_reason.is_none())) =>
            {
                Flaw::Broken("the model sent no completion".to_owned())
            }
            Some(reason) if !FINISHED.contains(&reason) => {
                Flaw::Stopped(format!("the provider stopped the reply for \"{}\"", excerpt(reason)))
            }
            _ => return None,
        })
    }

    /// A try that was turned away before any reply cost nothing.
    pub fn failed(mut self, cause: String) -> Self {
        if !self.has_message {
            self.prompt_tokens.get_or_insert(0);
            self.completion_tokens.get_or_insert(0);
        }
        Self { failure: Some(cause), ..self }
    }

    pub fn is_cut_off(&self) -> bool {
        let reason = self.finish_reason.as_deref().unwrap_or_default().to_lowercase();
        matches!(&*reason, "length" | "max_tokens" | "model_length" | "model_context_window_exceeded")
    }

    /// Whether the endpoint filed all that the model wrote as reasoning.
    pub fn is_all_reasoning(&self) -> bool {
        self.reply.trim().is_empty() && self.reasoning.is_some()
    }

    /// The text to read moves from. Reasoning is full of drafts, so only the line that ends it can be an answer.
    pub fn answer(&self) -> &str {
        match &self.reasoning {
            Some(reasoning) if self.is_all_reasoning() => closing_moves(reasoning).unwrap_or_default(),
            _ => &self.reply,
        }
    }

    pub fn ends_with_moves(&self) -> bool {
        closing_moves(self.answer()).is_some()
    }

    pub fn length(&self) -> usize {
        self.reply.len() + self.refusal.len() + self.reasoning.as_ref().map_or(0, String::len)
    }

    pub fn is_counted(&self) -> bool {
        self.prompt_tokens.is_some() && self.completion_tokens.is_some()
    }

    /// Those read and those written, estimated where the endpoint did not count them.
    pub fn tokens(&self, prompt: &str) -> (u64, u64) {
        // What a process printed says nothing about its tokens.
        if self.stderr.is_some() {
            return (self.prompt_tokens.unwrap_or(0), self.completion_tokens.unwrap_or(0));
        }
        let written = || tokens_in(&self.reply) + self.reasoning.as_deref().map_or(0, tokens_in);
        (
            self.prompt_tokens.unwrap_or_else(|| tokens_in(prompt)),
            self.completion_tokens.unwrap_or_else(written),
        )
    }
}

/// How providers say that the model ended its reply itself.
const FINISHED: [&str; 8] =
    ["stop", "stop_sequence", "end_turn", "eos", "eos_token", "end", "complete", "completed"];
/// How providers name a stop by their filters.
const FILTERED: [&str; 6] =
    ["content_filter", "safety", "recitation", "prohibited_content", "refusal", "sensitive"];

/// The last line, if it starts with the label that the prompt asks for.
fn closing_moves(text: &str) -> Option<&str> {
    let line = text.trim_end().lines().next_back()?;
    let (label, _) = line.split_once(':')?;
    label.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case("moves").then_some(line)
}

/// A rough count, for text that no endpoint has counted.
pub fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(3) as u64
}
