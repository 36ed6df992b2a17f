//! `parlor bench` with a model that misbehaves, and with processes that die.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value, json};

use crate::harness::*;
use crate::runner_mock::*;

const LADDER: &str = "bench --suite ladder --seed 1";

#[tokio::test]
async fn failed_calls_are_repeated_and_bad_replies_are_scored() {
    let (desk, moves) = (Desk::new(), solution());
    let (mock, model) = Mock::start([
        Step::Raw(429, r#"{"error":{"message":"slow down, sk-only-for-the-mock"}}"#),
        Step::Raw(500, "\x1b[2J"),
        says(""),
        Step::Raw(200, ""),
        Step::Raw(200, r#"{"choices":[{"mess"#),
        says("=cmd|' /C calc'!A0 \x1b[2J"),
        says(&format!("MOVES: {}, 9-9, {}", moves[0], moves[1])),
        says(&format!("<think>Or 1-1?</think>Sure!\n```\n{}\n```", moves[1..].join("\n"))),
        Step::CutOff,
    ])
    .await;
    let line = format!(
        r#"{LADDER} --tasks 3 {model} --max-tokens 10 --json --extra-body {{"reasoning_effort":"low"}}"#
    );
    let ran = desk.command(&line).output().unwrap();
    let warnings = String::from_utf8(ran.stderr).unwrap();
    assert!(warnings.contains("slow down, [key]\"; trying again in 1."), "{warnings}");
    assert!(
        !warnings.contains('\x1b') && warnings.contains("Calls: 10, of which 4 failed. Tokens: 600."),
        "{warnings}"
    );
    assert!(!std::fs::read_to_string(desk.only_journal()).unwrap().contains(KEY));

    let card: Value = serde_json::from_slice(&ran.stdout).unwrap();
    let (tasks, par) = (desk.export(&card, ""), moves.len() as f64);
    assert_eq!(column(&tasks, "outcome"), json!(["won", "token_limit", "gave_up"]));
    assert_eq!(column(&tasks, "score"), json!([par / (par + 3.0), 0.0, 0.0]));
    assert_eq!((&card["agent"], &card["settings"]["protocol"]), (&json!("mock"), &json!("turns")));

    let prompts = mock.prompts();
    assert_mentions(&prompts[3], "refused: it held no move");
    assert_mentions(&prompts[7], &format!("so far: {}.\nYour last reply was refused: move 2 of 3", moves[0]));
    let fields: Vec<_> = mock.requests.lock().unwrap()[0].as_object().unwrap().keys().cloned().collect();
    assert_eq!(fields, ["reasoning_effort", "max_tokens", "model", "messages", "stream", "stream_options"]);

    let call = &desk.export(&card, "--per call")[8];
    assert_eq!(json!([call["task"], call["model"], call["finish_reason"]]), json!([2, "mock-1", "length"]));
    assert_eq!((&call["prompt"], &call["reply"]), (&prompts[8], &json!("MOVES: 0-")));
    let csv = desk.text(&format!("export {} --per call --format csv", card["id"].as_str().unwrap()));
    assert!(csv.contains(",'=cmd") && !csv.contains('\x1b'), "{csv}");
}

#[tokio::test]
async fn a_failure_of_the_provider_costs_the_model_nothing() {
    let (desk, moves) = (Desk::new(), solution());
    let (_, model) = Mock::start([
        Step::Raw(200, r#"{"choices":[{"message":{"content":"MOV"},"finish_reason":"abort"}]}"#),
        Step::Raw(200, r#"{"choices":[{"message":{},"finish_reason":"stop"}],"usage":{"total_tokens":0}}"#),
        Step::Raw(200, r#"{"choices":[{"message":{},"error":{"code":502}}]}"#),
        says(&moves.join(" ")),
    ])
    .await;
    assert_eq!(desk.json(&format!("{LADDER} --tasks 1 {model}"))["score"], 1.0);
}

#[tokio::test]
async fn a_wait_is_kept_on_any_status_and_an_empty_account_is_not_tried_again() {
    let desk = Desk::new();
    let (mock, model) = Mock::start([
        Step::Raw(529, "overloaded"),
        Step::Raw(402, r#"{"error":{"message":"Provider returned error","metadata":{"raw":"in flight"}}}"#),
        Step::Raw(429, r#"{"error":{"message":"no credit","code":"insufficient_quota"}}"#),
    ])
    .await;
    let warnings = complaint(&mut desk.command(&format!("{LADDER} --tasks 1 {model}"))).into();
    for part in ["overloaded\"; trying again in 1.", "in flight\"; trying again in 1.", "no credit"] {
        assert_mentions(&warnings, part);
    }
    assert_eq!(mock.prompts().len(), 3);
}

#[tokio::test]
async fn a_reasoning_model_gets_its_name_for_the_limit_and_pays_for_its_thoughts() {
    let desk = Desk::new();
    let thoughtful = r#"{"choices":[{"message":{"content":"MOVES: give_up"}}],
        "usage":{"prompt_tokens":9,"completion_tokens":1,"total_tokens":103}}"#;
    let refusal = r#"{"error":{"message":"Use 'max_completion_tokens' instead."}}"#;
    let (mock, model) = Mock::start([Step::Raw(400, refusal), Step::Raw(200, thoughtful)]).await;
    let card = desk.json(&format!("{LADDER} --tasks 2 {model} --max-tokens 500"));
    let limits = |name| column(&mock.requests.lock().unwrap(), name);
    assert_eq!(limits("max_tokens"), json!([500, null, null]));
    assert_eq!(limits("max_completion_tokens"), json!([null, 500, 500]));
    assert_eq!(column(&desk.export(&card, "--per call"), "completion_tokens"), json!([94, 10]));
}

#[tokio::test]
async fn a_plan_is_one_call_a_task_and_a_budget_pauses_the_run() {
    let (desk, moves) = (Desk::new(), solution());
    let (mock, model) = Mock::start([says(&moves.join(" ")), says("Hm."), says("9-9")]).await;
    let line = format!("{LADDER} --tasks 3 {model} --protocol plan --hide-par --hide-legal-moves");
    assert_eq!(desk.json(&format!("{line} --dry-run"))["calls"], json!([3, 3]));
    assert!(mock.prompts().is_empty() && !desk.path("parlor.db").exists() && !desk.path("runs").exists());

    desk.refuses(&format!("{line} --token-budget 200"), "1 of 3 tasks are pending, and need a higher");
    desk.refuses("bench --resume", "--token-budget");
    let tasks = desk.export(&desk.json("bench --resume --token-budget 300"), "");
    assert_eq!(column(&tasks, "outcome"), json!(["won", "gave_up", "gave_up"]));
    assert_eq!(column(&tasks, "refused"), json!([0, 1, 1]));
    let prompts = json!(mock.prompts()).to_string();
    assert!(
        mock.prompts().len() == 3 && !prompts.contains("Legal now") && !prompts.contains("moves that win")
    );
    desk.refuses("bench --resume", "no unfinished run");
}

#[tokio::test]
async fn a_model_that_keeps_failing_leaves_tasks_pending() {
    let desk = Desk::new();
    let (mock, model) = Mock::start((0..3).map(|_| Step::Raw(401, "bad key"))).await;
    desk.refuses(&format!("{LADDER} --tasks 5 {model}"), "5 of 5 tasks are pending");
    assert_eq!(mock.prompts().len(), 3);
    assert_eq!(desk.json("bench --resume")["outcomes"], json!({ "gave_up": 5 }));

    let (_, silent) = Mock::start([Step::Holds(String::new())]).await;
    desk.refuses(&format!("{LADDER} --tasks 1 {silent} --timeout 200ms --retries 0"), "timed out");
}

#[tokio::test]
async fn a_run_survives_the_death_of_the_runner() {
    let (desk, moves) = (Desk::new(), solution());
    let first = says(&format!("{}, 9-9", moves[0]));
    let (mock, model) = Mock::start([first, Step::Holds(String::new()), says(&moves[1..].join(" "))]).await;
    let mut runner = desk.spawn(&format!("{LADDER} --tasks 2 {model}"));
    mock.has_heard(2).await;
    desk.refuses("bench --resume", "another `parlor bench`");
    runner.kill().await.unwrap();
    let mut journal = std::fs::OpenOptions::new().append(true).open(desk.only_journal()).unwrap();
    journal.write_all(b"{\"call\":{\"task\":1,\"prompt\":\"\xe2\x86").unwrap();

    let card = desk.json("bench --resume --concurrency 1");
    assert_eq!(card["outcomes"], json!({ "won": 1, "gave_up": 1 }));
    let prompts = mock.prompts();
    assert_eq!((prompts.len(), &prompts[2]), (4, &prompts[1]));
    assert_eq!(desk.export(&card, "--per call").len(), 3);
    assert_eq!(desk.json(&format!("bench --resume {}", card["id"].as_str().unwrap())), card);
}

#[tokio::test]
async fn a_reply_that_was_paid_for_survives_the_death_of_the_server() {
    let (desk, moves) = (Desk::new(), solution());
    let (mock, model) = Mock::start([Step::Holds(moves.join(" "))]).await;
    let server = Server::spawn(&mut desk.command("serve --database server.db"));
    let mut runner = desk.spawn(&format!("{LADDER} --tasks 1 {model} --retries 0 --server {}", server.base));
    mock.has_heard(1).await;
    drop(server);
    mock.release.notify_one();
    assert!(!runner.wait().await.unwrap().success());

    let server = Server::spawn(&mut desk.command("serve --database server.db"));
    assert_eq!(desk.json(&format!("bench --resume --server {}", server.base))["score"], 1.0);
    assert_eq!(mock.prompts().len(), 1);
}

#[tokio::test]
async fn a_refused_move_whose_answer_is_lost_counts_once() {
    let (desk, server, lost) = (Desk::new(), Server::start(), Arc::new(AtomicBool::new(false)));
    let (api, was_lost) = (server.api.clone(), lost.clone());
    let relay = move |method: Method, uri: Uri, body: String| async move {
        let answer = ok(api.request(method, uri.path()).body(body)).await.to_string();
        let loses = uri.path().ends_with("/move") && !was_lost.swap(true, Ordering::Relaxed);
        if loses { (StatusCode::BAD_GATEWAY, String::new()) } else { (StatusCode::OK, answer) }
    };
    let proxy = serve(axum::Router::new().fallback(relay)).await;
    let (mock, model) = Mock::start([says("9-9")]).await;
    assert_eq!(desk.json(&format!("{LADDER} --tasks 1 {model} --server {proxy}"))["refused"], 1);
    assert!(lost.load(Ordering::Relaxed));
    assert_mentions(&mock.prompts()[1], "was refused");
}

#[test]
fn bad_flags_are_refused_before_a_run_starts() {
    let desk = Desk::new();
    for (flags, cause) in [
        ("", "say who plays"),
        ("--model m", "--base-url"),
        ("--model m --base-url localhost:1", "must start with http"),
        ("--model m --base-url http://me:pw@127.0.0.1:1", "no password"),
        ("--model m --extra-body [1]", "a JSON object"),
        (r#"--model m --extra-body {"stream":true}"#, "decides `stream`"),
        ("--agent greedy --protocol plan", "cannot be used with"),
        ("--resume", "cannot be used with"),
    ] {
        desk.refuses(&format!("{LADDER} {flags}"), cause);
    }
    assert!(!desk.path("parlor.db").exists());
    desk.refuses("bench --suite hard --agent greedy", "no suite \"hard\"");
}
