//! What a service means by an error. Providers agree neither on statuses nor on codes, so their words count too.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

/// Why another try would meet the same answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reason {
    Quota,
    Key,
    Path,
    Model,
    /// The prompt and the token limit together are too long.
    Context,
    /// llama.cpp's calls share one context, so this call may fit when it runs alone.
    SharedContext,
    /// The endpoint cut a reply off, at a limit that the user did not choose.
    OwnLimit,
    /// A reply that was cut off, reported as an error.
    OutputLimit,
    /// One that the user added to the request.
    Field,
    /// An agent's process never reached its task.
    NoConnection,
    /// A harness has a tool that it was told to switch off.
    OtherTool,
    Streaming,
    StreamOptions,
    Other,
}

impl Reason {
    /// Whether it lies in what a run keeps when it is resumed.
    pub fn is_in_settings(self) -> bool {
        matches!(self, Self::Model | Self::Context | Self::Field | Self::OtherTool)
    }

    /// Whether the other tasks would only meet it too.
    pub fn stops_the_run(self) -> bool {
        matches!(self, Self::Quota | Self::OwnLimit | Self::NoConnection | Self::OtherTool)
    }
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Busy,
    Broken,
    Refused(Reason),
}

pub struct Rejection {
    status: StatusCode,
    body: Value,
    /// The service's own message.
    pub said: String,
    pub wait: Option<Duration>,
}

impl Rejection {
    /// `text` is the body as it came, for when it is not JSON.
    pub fn new(status: StatusCode, headers: &HeaderMap, mut body: Value, text: &str) -> Self {
        // Gemini wraps its error in a list.
        if let Some(first) = body.get_mut(0) {
            body = first.take();
        }
        let error = &body["error"];
        // A gateway keeps the provider's own words apart.
        let said = [&error["metadata"]["raw"], &error["message"], error, &body["message"]];
        let said = said.into_iter().find_map(Value::as_str).unwrap_or(text).trim().to_owned();
        let delay =
            details(error).find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
        // Once a stream has begun, the status can only be given inside it.
        let inner = error["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        let status = inner.filter(|_| status.is_success()).unwrap_or(status);
        Self { status, said, wait: retry_after(headers, SystemTime::now()).max(delay), body }
    }

    pub fn verdict(&self) -> Verdict {
        let is_parlors = self.body["ok"] == false;
        if !is_parlors && let Some(reason) = self.stated_reason() {
            return Verdict::Refused(reason);
        }
        match self.status.as_u16() {
            // OpenRouter answers 402 for an account that is only busy, too.
            402 if self.wait.is_some() => Verdict::Busy,
            402 => Verdict::Refused(Reason::Quota),
            429 | 503 => Verdict::Busy,
            408 | 200..=299 | 500.. => Verdict::Broken,
            401 => Verdict::Refused(Reason::Key),
            300..=399 | 404 | 405 if !is_parlors => Verdict::Refused(Reason::Path),
            _ => Verdict::Refused(Reason::Other),
        }
    }

    fn stated_reason(&self) -> Option<Reason> {
        let (error, status) = (&self.body["error"], self.status.as_u16());
        let words = format!("{} {} {} {}", self.said, error["code"], error["type"], error["param"]);
        let words = words.to_lowercase().replace("upstream", "");
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let is_daily = details(error)
            .flat_map(|detail| detail["violations"].as_array().into_iter().flatten())
            .any(|violation| violation["quotaId"].as_str().is_some_and(|id| id.contains("PerDay")));
        let is_invalid = matches!(status, 400 | 403 | 404 | 405 | 415 | 422 | 501);
        let is_missing = says(&["not found", "not_found", "not exist", "not a valid model", "invalid model"]);

        // A message may mention billing in passing, and a code does not.
        let names = format!("{} {}", error["code"], error["type"]).to_lowercase();
        let is_unpaid =
            ["credit", "balance", "billing", "funds", "payment"].iter().any(|word| names.contains(word));

        if is_daily
            || (is_unpaid && status != 402)
            || says(&["insufficient_quota", "insufficient balance", "credit balance", "billing_hard_limit"])
            || (self.wait.is_none() && says(&["per day", "per-day", "insufficient credit", "spending limit"]))
        {
            Some(Reason::Quota)
        } else if matches!(status, 401 | 402 | 408 | 429 | 503) {
            None
        } else if says(&["output limit was reached"]) {
            Some(Reason::OutputLimit)
        } else if status >= 500 && says(&["context size has been exceeded"]) {
            Some(Reason::SharedContext)
        } else if says(&[
            "context length",
            "context_length",
            "context window",
            "context size",
            "prompt is too long",
        ]) {
            Some(Reason::Context)
        } else if is_invalid && says(&["stream_options", "include_usage"]) {
            Some(Reason::StreamOptions)
        } else if says(&["stream"]) && (is_invalid || says(&["not support", "unsupported"])) {
            Some(Reason::Streaming)
        } else if is_invalid && says(&["api key", "api_key"]) {
            Some(Reason::Key)
        } else if is_invalid && is_missing && says(&["model", "deployment"]) {
            Some(Reason::Model)
        } else {
            None
        }
    }
}

fn details(error: &Value) -> impl Iterator<Item = &Value> {
    error["details"].as_array().into_iter().flatten()
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?;
    seconds(text).or_else(|| httpdate::parse_http_date(text).ok()?.duration_since(now).ok())
}

#[cfg(test)]
mod tests {
    use reqwest::header::HeaderValue;
    use serde_json::json;

    use super::Reason::*;
    use super::Verdict::*;
    use super::*;

    fn rejection(status: u16, body: Value) -> Rejection {
        Rejection::new(StatusCode::from_u16(status).unwrap(), &HeaderMap::new(), body, "")
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let read = |text| {
            let headers = HeaderMap::from_iter([(RETRY_AFTER, HeaderValue::from_static(text))]);
            retry_after(&headers, SystemTime::UNIX_EPOCH).map(|wait| wait.as_millis())
        };
        assert_eq!(["7", "0.5", "Thu, 01 Jan 1970 00:01:00 GMT"].map(read), [7000, 500, 60_000].map(Some));
        assert_eq!(["-1", "NaN", "1e99", "soon"].map(read), [None; 4]);
    }

    #[test]
    fn words_decide_where_a_status_does_not() {
        for (status, message, verdict) in [
            (429, "You exceeded your current quota, please check your plan and billing details.", Busy),
            (429, "Too many open streams for this context length", Busy),
            (429, "Rate limit exceeded: free-models-per-day", Refused(Quota)),
            (429, "Insufficient Balance", Refused(Quota)),
            (400, "Your credit balance is too low", Refused(Quota)),
            (400, "The request exceeds the available context size", Refused(Context)),
            (400, "Your organization must be verified to stream this model", Refused(Streaming)),
            (422, "Extra inputs are not permitted: stream_options", Refused(StreamOptions)),
            (400, "The upstream refused", Refused(Other)),
            (500, "The stream broke", Broken),
            (400, "API key not valid", Refused(Key)),
            (404, "model 'qwen' not found", Refused(Model)),
            (404, "404 page not found", Refused(Path)),
        ] {
            assert_eq!(
                rejection(status, json!({ "error": { "message": message } })).verdict(),
                verdict,
                "{message}"
            );
        }
        let parlors = json!({ "ok": false, "error": "model not found" });
        assert_eq!(rejection(404, parlors).verdict(), Refused(Other));
        assert_eq!(rejection(200, json!({ "error": { "code": 429 } })).verdict(), Busy);
    }

    #[test]
    fn a_quota_for_a_minute_is_waited_for_and_one_for_a_day_is_not() {
        let spent = |id: &str| {
            let details = json!([{ "violations": [{ "quotaId": id }] }, { "retryDelay": "7.5s" }]);
            rejection(429, json!([{ "error": { "details": details } }]))
        };
        let minute = spent("TokensPerMinute");
        assert_eq!((minute.verdict(), minute.wait), (Busy, Some(Duration::from_millis(7500))));
        assert_eq!(spent("TokensPerDay").verdict(), Refused(Quota));
    }
}
