//! A server process on a free port, and a JSON client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// A binary of ours, cut off from the settings and data of whoever runs the tests.
pub fn isolated(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("PARLOR_") || name == "PORT") {
        command.env_remove(name);
    }
    command.env("PARLOR_DATABASE", "memory");
    command
}

pub fn parlor() -> Command {
    isolated(env!("CARGO_BIN_EXE_parlor"))
}

pub struct Server {
    pub process: Child,
    pub api: Api,
    log: NamedTempFile,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::spawn(parlor().arg("serve").args(flags))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.env("PARLOR_PORT", "0").env("RUST_LOG", "debug");
        let mut process = command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut banner).unwrap();
        let base = banner.split_whitespace().last().unwrap_or_default().replace("0.0.0.0", "127.0.0.1");
        let server = Self { process, api: Api::at(&base), log };
        assert!(base.starts_with("http://"), "the server did not start: {}", server.log());
        server
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn address(&self) -> &str {
        self.base.trim_start_matches("http://")
    }
}

impl std::ops::Deref for Server {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[derive(Clone)]
pub struct Api {
    pub base: String,
    client: reqwest::Client,
}

impl Api {
    pub fn at(base: &str) -> Self {
        #[allow(deprecated, reason = "it is the provider that the binaries use")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Self {
            base: base.to_owned(),
            client: reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(),
        }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.base))
    }

    /// Sends the form type that `curl -d` sends.
    pub fn posting(&self, path: &str, body: impl ToString) -> RequestBuilder {
        let form = "application/x-www-form-urlencoded";
        self.request(Method::POST, path).header("content-type", form).body(body.to_string())
    }

    pub async fn get(&self, path: &str) -> Value {
        ok(self.request(Method::GET, path)).await
    }

    pub async fn text(&self, path: &str) -> String {
        self.request(Method::GET, path)
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap()
            .text()
            .await
            .unwrap()
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        ok(self.posting(path, body)).await
    }

    /// Starts a game, and returns the path of its session.
    pub async fn begin(&self, game: &str, setup: Value) -> String {
        path_of(&self.post(&format!("/{game}/new"), setup).await)
    }

    pub async fn begin_as(&self, agent: &str, game: &str, setup: Value) -> String {
        path_of(
            &ok(self.posting(&format!("/{game}/new"), setup).header("x-agent-name", agent.as_bytes())).await,
        )
    }

    pub async fn send(&self, session: &str, body: Value) -> Value {
        self.post(&format!("{session}/move"), body).await
    }

    /// A shortest win, as short texts.
    pub async fn solution(&self, game: &str, setup: Value) -> Vec<Value> {
        self.post(&format!("/{game}/solve"), setup).await["path"].as_array().unwrap().clone()
    }

    /// Wins a Fix Bolto level from its start.
    pub async fn win(&self, session: &str, level: u32) -> Value {
        let moves = self.solution("fix-bolto", json!({ "level": level })).await;
        let answer = self.send(session, json!({ "moves": moves })).await;
        assert_eq!(answer["state"]["status"], "won", "{answer}");
        answer
    }

    /// An agent's games and wins.
    pub async fn record_of(&self, name: &str) -> Option<(u64, u64)> {
        let stats = self.get("/stats").await;
        let agent = stats["agents"].as_array().unwrap().iter().find(|agent| agent["name"] == name)?;
        Some((agent["games"].as_u64().unwrap(), agent["wins"].as_u64().unwrap()))
    }
}

pub fn path_of(answer: &Value) -> String {
    format!("/{}/s/{}", answer["state"]["game"].as_str().unwrap(), answer["session"].as_str().unwrap())
}

pub fn id_of(session: &str) -> &str {
    session.rsplit('/').next().unwrap()
}

pub async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.expect("the answer is JSON"))
}

pub async fn ok(request: RequestBuilder) -> Value {
    let (status, body) = answer(request).await;
    assert_eq!(status, 200, "{body}");
    body
}

/// Expects a failure whose message holds `cause`.
pub async fn fails(request: RequestBuilder, status: u16, code: &str, cause: &str) {
    let (actual, body) = answer(request).await;
    assert_eq!((actual, &body["ok"], &body["code"]), (status, &json!(false), &json!(code)), "{body}");
    assert_mentions(&body["error"], cause);
}

#[track_caller]
pub fn assert_mentions(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "{text} does not mention {part}");
}

/// Waits for something that happens in the background.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..1200 {
        if holds().await {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("waited a minute until {what}");
}

/// Runs a command that must fail, and returns its message.
pub fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// Runs a command that must succeed on `input`, and returns what it prints.
pub fn output(command: &mut Command, input: impl AsRef<[u8]>) -> String {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let output = command.stdin(file.reopen().unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The cases of this name in `../shared`, with any that are still listed as open.
pub fn shared_cases(name: &str) -> Vec<Value> {
    let read = |folder| {
        std::fs::read_to_string(format!("{}/../shared/{folder}/{name}.jsonl", env!("CARGO_MANIFEST_DIR")))
    };
    [read("cases").unwrap(), read("cases/open").unwrap_or_default()]
        .iter()
        .flat_map(|text| json_lines(text))
        .collect()
}
