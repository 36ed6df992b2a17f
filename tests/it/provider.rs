//! A model endpoint that answers as a case says, with streams, errors and delays.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::runner_mock::*;

pub const ONE_PLAN: &str = "bench --suite ladder --seed 1 --tasks 1 --protocol plan";

pub struct Request {
    pub at: Instant,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
}

/// It sends a case's `answers` in turn, and repeats the last. Each is a `status` with a `body`, a `message`
/// that is streamed on request, or the raw text of `events`, after which the stream may stay open (`stalls`).
pub struct Provider {
    pub base: String,
    pub requests: Arc<Mutex<Vec<Request>>>,
}

impl Provider {
    pub async fn start(case: &Value) -> Self {
        let (case, requests) = (case.clone(), Arc::<Mutex<Vec<Request>>>::default());
        let heard = requests.clone();
        let respond = move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| async move {
            let (answers, turn) = (case["answers"].as_array().unwrap(), heard.lock().unwrap().len());
            let unstreamed = case.get("unstreamed").filter(|_| body["stream"] != true);
            let answer = unstreamed.unwrap_or(&answers[turn.min(answers.len() - 1)]);
            heard.lock().unwrap().push(Request { at: Instant::now(), uri, headers, body: body.clone() });
            tokio::time::sleep(seconds(&answer["wait"])).await;
            response(answer, &body)
        };
        Self { base: serve(Router::new().fallback(respond)).await, requests }
    }

    pub async fn answering(answers: Value) -> Self {
        Self::start(&json!({ "answers": answers })).await
    }

    pub fn flags(&self) -> String {
        format!("--model mock --base-url {}/v1 --concurrency 1", self.base)
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.requests.lock().unwrap().iter().map(|request| request.body.clone()).collect()
    }
}

fn seconds(value: &Value) -> Duration {
    Duration::from_secs_f64(value.as_f64().unwrap_or(0.0))
}

fn response(answer: &Value, request: &Value) -> Response {
    if let Some(status) = answer["status"].as_u64() {
        return (StatusCode::from_u16(status as u16).unwrap(), Json(&answer["body"])).into_response();
    }
    let finish = answer.get("finish_reason").cloned().unwrap_or(json!("stop"));
    let usage = json!({ "prompt_tokens": 90, "completion_tokens": 10, "completion_tokens_details": { "reasoning_tokens": 4 } });
    let events = if let Some(events) = answer["events"].as_str() {
        events.as_bytes().chunks(7).map(<[u8]>::to_vec).collect()
    } else if request["stream"] == true {
        let mut chunks = vec![json!({ "choices": [{ "delta": { "role": "assistant" } }] })];
        for (field, text) in answer["message"].as_object().unwrap() {
            let words = text.as_str().unwrap_or_default().split_inclusive(' ');
            chunks.extend(words.map(|word| json!({ "choices": [{ "delta": { field: word } }] })));
        }
        chunks.push(json!({ "choices": [{ "delta": {}, "finish_reason": finish }] }));
        if request["stream_options"]["include_usage"] == true {
            chunks.push(json!({ "choices": [], "usage": usage }));
        }
        let data = chunks.iter().map(Value::to_string).chain(["[DONE]".to_owned()]);
        data.map(|data| format!("data: {data}\n\n").into_bytes()).collect::<Vec<_>>()
    } else {
        let choice = json!({ "message": answer["message"], "finish_reason": finish });
        return Json(json!({ "choices": [choice], "usage": usage })).into_response();
    };
    let pause = seconds(&answer["pause"]);
    let events = stream::iter(events).then(move |event| async move {
        tokio::time::sleep(pause).await;
        Ok::<_, Infallible>(event)
    });
    let events = events.chain(stream::pending().take((answer["stalls"] == true).into()));
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}

/// Plays a case, and returns what the user was told.
pub async fn check(line: &str, case: &Value) -> String {
    let (desk, provider) = (Desk::new(), Provider::start(case).await);
    let strings = |name: &str| case[name].as_array().into_iter().flatten().map(|word| word.as_str().unwrap());
    let ran =
        desk.command(&format!("{line} {} --json", provider.flags())).args(strings("flags")).output().unwrap();
    let card: Value = serde_json::from_slice(&ran.stdout).unwrap_or_default();
    let (told, task) = (String::from_utf8(ran.stderr).unwrap(), &card["tasks"][0]);
    let (is_won, is_told) = (task["outcome"] == "won", strings("mentions").any(|word| told.contains(word)));
    let requests = provider.requests.lock().unwrap();
    let holds = match case["outcome"].as_str().unwrap() {
        "won" => is_won && task["tokens"].as_u64() >= Some(100),
        "won_or_told" => is_won || is_told,
        "useful_advice" => !ran.status.success() && is_told && !told.contains("--resume"),
        "stops" => !ran.status.success() && is_told && requests.len() == 1,
        "pending" => !ran.status.success() && is_told && told.contains("--resume"),
        outcome => task["outcome"] == outcome,
    };
    assert!(holds, "{case}\n{told}\n{task}");
    assert!(case["waits"].is_null() || requests[1].at - requests[0].at >= seconds(&case["waits"]), "{case}");
    told
}
