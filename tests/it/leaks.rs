//! With default settings, no key goes astray and no solver works for an agent that has only MCP.

use reqwest::Method;
use serde_json::{Value, json};

use crate::benchmarks::run_path;
use crate::benchmarks::start;
use crate::harness::*;
use crate::mcp::Agent;
use crate::provider::{ONE_PLAN, Provider};
use crate::runner_mock::*;

const SECRET: &str = "sk-0123456789abcdef";

fn giving_up() -> Value {
    json!([{ "message": { "content": "MOVES: give_up" } }])
}

#[tokio::test]
async fn openais_key_goes_only_where_openais_clients_would_send_it() {
    let provider = Provider::answering(giving_up()).await;
    for (home, is_sent) in
        [("", false), ("https://127.0.0.1:1/v1", false), (&*format!("{}/v1", provider.base), true)]
    {
        let desk = Desk::new();
        let mut command = desk.command(&format!("{ONE_PLAN} {}", provider.flags()));
        output(
            command.env_remove("PARLOR_API_KEY").env("OPENAI_API_KEY", SECRET).env("OPENAI_BASE_URL", home),
            "",
        );
        assert_eq!(
            provider.requests.lock().unwrap().pop().unwrap().headers.contains_key("authorization"),
            is_sent
        );
    }
}

#[tokio::test]
async fn nothing_that_is_shared_holds_a_key_from_the_url_or_the_body() {
    let quoting = json!({ "status": 500, "body": { "error": { "message": format!("bad key {SECRET}") } } });
    let (desk, server) = (Desk::new(), Server::start());
    let provider = Provider::answering(json!([quoting, giving_up()[0]])).await;
    let body = json!({ "api_key": SECRET, "reasoning_effort": "low", "headers": { "key": [SECRET] } });
    let flags =
        format!("--model m --base-url {}/{SECRET}/v1?key={SECRET} --extra-body {body}", provider.base);
    let card = desk.json(&format!("{ONE_PLAN} {flags} --server {}", server.base));
    assert_eq!(
        (&provider.bodies()[0]["api_key"], &card["extra_body"]["reasoning_effort"]),
        (&json!(SECRET), &json!("low"))
    );

    // An earlier release kept the body as it was in the scorecard.
    let journal = std::fs::read_to_string(desk.only_journal()).unwrap();
    std::fs::write(desk.path("old.jsonl"), journal.replace("[masked]", SECRET)).unwrap();
    desk.text("report old.jsonl --out report.html");
    let shared = [
        card.to_string(),
        server.get("/agents?name=m&suite=ladder").await.to_string(),
        desk.text("export old.jsonl"),
        desk.text("export old.jsonl --per call --format csv"),
        std::fs::read_to_string(desk.path("report.html")).unwrap(),
    ];
    assert_eq!(shared.map(|text| text.contains(SECRET)), [false; 5]);
}

#[tokio::test]
async fn a_server_on_every_address_answers_only_to_its_own_names() {
    let server = Server::with(&["--host", "0.0.0.0"]);
    let asking = |host: &str| server.request(Method::GET, "/games").header("host", host);
    fails(asking("rebound.example:8080"), 403, "forbidden_host", "--allow-host").await;
    ok(asking("localhost:8080")).await;
}

#[tokio::test]
async fn mcp_tells_nothing_from_the_solver_about_a_copy_of_a_task() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    let task = agent.call("start_benchmark", json!({ "suite": "horizon" })).await["next_task"].take();
    let board = &task["state"]["bolts"];
    let own = agent.call("new_game", json!({ "game": "fix-bolto", "board": board })).await;
    let over_rest = server.post("/fix-bolto/new", json!({ "board": board })).await;
    assert!(own["state"]["solver_moves"].is_null() && over_rest["state"]["solver_moves"].is_number());
    for session in [&own["session"], &over_rest["session"]] {
        for (tool, mv) in [("get_state", Value::Null), ("make_move", json!("give_up"))] {
            let result = agent.result(tool, json!({ "session": session, "move": mv })).await;
            assert!(!result.content[0].as_text().unwrap().text.contains("solver_moves"));
            assert_eq!(result.structured_content.unwrap()["state"]["solver_moves"], Value::Null);
        }
        let review = agent.result("review_game", json!({ "session": session })).await;
        assert_eq!(review.structured_content.unwrap()["code"], "own_board");
    }
    let stuck = json!({ "game": "color-sort", "board": [["a", "b", "a"], ["b", "a"], ["b"]], "capacity": 3 });
    assert_eq!(agent.call("new_game", stuck).await["state"]["solver_moves"], Value::Null);
}

#[tokio::test]
async fn a_replay_is_closed_until_its_task_has_been_given_out() {
    let server = Server::start();
    let run = start(&server, "a", json!({ "suite": "horizon" })).await;
    let card = server.get(&run_path(&run)).await;
    let replay = format!("/replays/{}", card["tasks"][1]["replay"].as_str().unwrap());
    for part in ["", "/events", "/board.svg", "/board.png"] {
        fails(server.request(Method::GET, &format!("{replay}{part}")), 409, "not_started", "hidden").await;
    }
    let public = server.get(&format!("/runs/public/{}", card["id"].as_str().unwrap())).await;
    assert_eq!(column(public["tasks"].as_array().unwrap(), "started"), json!([true, false, false, false]));
    server.get(&format!("/fix-bolto/s/{}", run["tasks"][1]["session"].as_str().unwrap())).await;
    assert!(server.get(&replay).await["deal"].is_null(), "the deal holds the hidden par");
}
