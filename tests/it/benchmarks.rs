//! Runs, tasks, scorecards and the leaderboard.

use reqwest::Method;
use serde_json::{Value, json};

use crate::databases::{Database, on_both_databases};
use crate::harness::*;
use crate::mcp::Agent;

on_both_databases!(
    the_leaderboard_is_the_mean_of_a_names_ranked_runs,
    an_abandoned_run_counts_with_zeros_and_waiting_tasks_do_not_expire,
    stored_scores_equal_those_recomputed_from_the_logs,
);

pub async fn start(server: &Api, agent: &str, request: Value) -> Value {
    ok(server.posting("/runs", request).header("x-agent-name", agent)).await
}

pub fn run_path(run: &Value) -> String {
    format!("/runs/{}", run["run"].as_str().unwrap())
}

pub fn shortest(state: &Value) -> Vec<String> {
    let mut setup = parlor::Setup::default();
    setup.board = Some(state["text"].clone());
    match parlor::Puzzle::new(state["game"].as_str().unwrap(), &setup).unwrap().solve(u64::MAX) {
        parlor::Solution::Shortest(path) => path,
        other => panic!("{other:?}"),
    }
}

/// Wins the first `wins` tasks from `task` on, gives up the rest, and returns the scorecard.
pub async fn finish(server: &Api, mut task: Value, wins: usize) -> Value {
    for played in 0.. {
        let moves = if played < wins { shortest(&task["state"]) } else { vec!["give_up".to_owned()] };
        let mut answer = server.send(&path_of(&task), json!({ "moves": moves })).await;
        task = answer["next_task"].take();
        if task.is_null() {
            return answer["scorecard"].take();
        }
    }
    unreachable!()
}

#[tokio::test]
async fn an_mcp_agent_is_led_through_the_smoke_suite() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    let run = agent.call("start_benchmark", json!({ "suite": "smoke", "agent": "led" })).await;
    let (mut task, mut text) = (run["next_task"].clone(), String::new());
    while !task.is_null() {
        assert!(task["rules"].is_string() && task["state"]["seed"].is_null());
        let moves = match task["state"]["text"].as_str().unwrap().contains("capacity") {
            true => shortest(&task["state"]),
            false => vec!["give_up".to_owned()],
        };
        let result = agent.result("make_move", json!({ "session": task["session"], "moves": moves })).await;
        text = result.content[0].as_text().unwrap().text.clone();
        task = result.structured_content.unwrap()["next_task"].take();
        assert!(task["session"].as_str().is_none_or(|session| text.contains(session)));
    }
    assert!(text.contains("Scorecard of led on smoke@2 (finished): 0.60"), "{text}");
    let card = agent.call("get_scorecard", json!({ "run": run["run"] })).await;
    assert_eq!((&card["outcomes"], &card["ranked"]), (&json!({ "won": 3, "gave_up": 2 }), &json!(false)));
    let whole = server.get(&run_path(&run)).await;
    assert!(["id", "score", "ci95", "settings"].iter().all(|field| card[field] == whole[field]), "{card}");
}

#[tokio::test]
async fn a_task_is_one_attempt_and_refusals_cost() {
    let server = Server::start();
    let task =
        start(&server, "a", json!({ "suite": "ladder", "seed": 1, "tasks": 2 })).await["next_task"].take();
    let (session, path) = (path_of(&task), shortest(&task["state"]));
    assert!(task["state"]["legal_moves"].as_array().unwrap().iter().all(|mv| mv["type"] == "move"));
    for route in ["hint", "fork"] {
        fails(server.posting(&format!("{session}/{route}"), ""), 403, "in_task", "no hint or fork").await;
    }
    let probe = server.send(&session, json!({ "moves": [path[0], "undo", path[1]] })).await;
    assert_eq!(
        (&probe["ok"], &probe["state"]["moves"], &probe["state"]["task"]["actions"]),
        (&json!(false), &json!(1), &json!(2))
    );
    server.send(&session, json!({ "move": "extra_bolt" })).await;

    let rest = json!({ "moves": format!("{},0-1", path[1..].join(",")), "turn": 1 });
    let won = server.send(&session, rest.clone()).await;
    assert_eq!(
        (&won["outcome"], &won["score"]),
        (&json!("won"), &json!(path.len() as f64 / (path.len() + 2) as f64))
    );
    assert_eq!(server.send(&session, rest).await, won);
    assert_eq!(server.send(&session, json!({ "move": "retry" })).await["score"], won["score"]);
}

#[tokio::test]
async fn a_task_ends_at_its_cap_in_a_dead_end_or_at_the_token_limit() {
    let server = Server::start();
    let run = start(&server, "a", json!({ "suite": "ladder", "seed": 1, "tasks": 10 })).await;
    let session = |index: usize| format!("/fix-bolto/s/{}", run["tasks"][index]["session"].as_str().unwrap());
    for _ in 0..run["next_task"]["state"]["task"]["actions_left"].as_u64().unwrap() {
        assert_eq!(server.send(&session(0), json!({ "move": "hmm" })).await["ok"], false);
    }
    server.send(&session(1), json!({ "move": "give_up", "token_limit": true })).await;
    let mut state = server.get(&session(9)).await["state"].take();
    while state["status"] == "playing" {
        let moves = state["legal_moves"].as_array().unwrap();
        let mv = &moves[state["turn"].as_u64().unwrap() as usize % moves.len()];
        state = server.send(&session(9), json!({ "move": mv })).await["state"].take();
    }
    let card = server.get(&run_path(&run)).await;
    assert_eq!(
        [0, 1, 2, 9].map(|task| card["tasks"][task]["outcome"].clone()),
        ["out_of_moves", "token_limit", "pending", "lost"]
    );
    let review =
        server.get(&format!("/replays/{}", card["tasks"][9]["replay"].as_str().unwrap())).await["review"]
            .take();
    assert_eq!(review["first_fatal"], state["moves"], "the task ended on the very move that lost it");
    assert_eq!(
        (&card["finished"], &card["next_task"]["state"]["task"]["number"]),
        (&json!(false), &json!(3))
    );
}

#[tokio::test]
async fn a_drawn_seed_appears_at_the_end_and_deals_the_same_boards_again() {
    let server = Server::start();
    let request = json!({ "suite": "ladder", "tasks": 3, "legal_moves": false, "solver_moves": false });
    let run = start(&server, "a", request).await;
    let (state, card) = (&run["next_task"]["state"], server.get(&run_path(&run)).await);
    assert!(
        [&state["legal_moves"], &state["solver_moves"], &card["seed"], &card["tasks"][0]["solver_moves"]]
            .iter()
            .all(|v| v.is_null())
    );
    let refused = server.send(&path_of(&run["next_task"]), json!({ "move": "0-0" })).await;
    assert_eq!(refused["error"], "a move needs two different bolts, not bolt 0 twice");

    let seed = finish(&server, run["next_task"].clone(), 0).await["seed"].take();
    let again =
        start(&server, "b", json!({ "suite": "ladder@2", "tasks": 3, "seed": seed.as_str().unwrap() })).await;
    assert_eq!(again["next_task"]["state"]["bolts"], state["bolts"]);
    fails(server.posting("/runs", json!({ "suite": "hard" })), 404, "unknown_suite", "smoke, core").await;
    fails(
        server.request(Method::GET, &format!("/runs/{}", card["id"].as_str().unwrap())),
        404,
        "unknown_run",
        "",
    )
    .await;
}

async fn the_leaderboard_is_the_mean_of_a_names_ranked_runs(database: Database) {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "keyed 0123456789abcdef").unwrap();
    let server = database.serve(&["--no-solver", "--keys", keys.path().to_str().unwrap()]);
    let mut cards = Vec::new();
    for (request, wins) in
        [(json!({}), 10), (json!({}), 0), (json!({ "seed": 1 }), 1), (json!({ "protocol": "plan" }), 1)]
    {
        let mut request = request;
        request["suite"] = "ladder".into();
        cards.push(finish(&server, start(&server, "free", request).await["next_task"].take(), wins).await);
    }
    let mut keyed =
        ok(server.posting("/runs", json!({ "suite": "ladder" })).bearer_auth("0123456789abcdef")).await;
    finish(&server, keyed["next_task"].take(), 8).await;

    let rows = async || {
        let rows = server.get("/leaderboard?suite=ladder").await["rows"].take();
        rows.as_array()
            .unwrap()
            .iter()
            .map(|r| json!([r["rank"], r["agent"], r["runs"], r["score"], r["verified"]]))
            .collect::<Vec<_>>()
    };
    let (keyed, planned) = (json!([1, "keyed", 1, 0.2, true]), json!([1, "free", 1, 0.025, false]));
    assert_eq!(rows().await, [keyed, json!([2, "free", 2, 0.125, false]), planned]);

    output(
        parlor().args(["withdraw", cards[1]["id"].as_str().unwrap(), "--database", &database.location()]),
        "",
    );
    assert_eq!(rows().await[0], json!([1, "free", 1, 0.25, false]));
    let record = server.get("/agents?name=free&suite=ladder").await;
    assert_eq!(record["runs"].as_array().unwrap().len(), 3);
    let groups = record["groups"].as_array().unwrap();
    let ranked: Vec<_> = groups.iter().map(|group| &group["ranked"]).collect();
    assert_eq!(ranked, [true, true, false], "a seeded run is pooled with no row");
    assert_eq!(groups[2]["runs"], json!([cards[2]["id"]]));
    assert!(!record.to_string().contains("session"), "an agent's page is public");
}

async fn an_abandoned_run_counts_with_zeros_and_waiting_tasks_do_not_expire(database: Database) {
    let run = start(&database.serve(&[]), "slow", json!({ "suite": "ladder" })).await;
    let (first, last) = (
        path_of(&run["next_task"]),
        format!("/fix-bolto/s/{}", run["tasks"][39]["session"].as_str().unwrap()),
    );
    database.age(4).await;
    database.serve(&[]).send(&first, json!({ "moves": shortest(&run["next_task"]["state"]) })).await;
    database.age(4).await;
    assert_eq!(database.serve(&[]).get(&last).await["state"]["status"], "playing");

    let server = database.serve(&["--idle-timeout", "100ms", "--retain", "0s"]);
    let row = async || server.get("/leaderboard?suite=ladder").await["rows"][0].clone();
    eventually("the run is counted", async || row().await["score"] == 0.025).await;
    assert_eq!(server.get(&run_path(&run)).await["outcomes"], json!({ "won": 1, "expired": 39 }));
    assert_eq!(database.rows_in("sessions").await, 40, "a run's games stay for good");
}

async fn stored_scores_equal_those_recomputed_from_the_logs(database: Database) {
    let server = database.serve(&[]);
    let run = start(&server, "a", json!({ "suite": "ladder", "tasks": 4 })).await;
    server
        .send(
            &path_of(&run["next_task"]),
            json!({ "moves": [shortest(&run["next_task"]["state"])[0].as_str(), "oops"] }),
        )
        .await;
    drop(server);

    let server = database.serve(&[]);
    finish(&server, server.get(&run_path(&run)).await["next_task"].take(), 3).await;
    let stored = server.get(&run_path(&run)).await;
    assert_eq!((&stored["refused"], &stored["win_rate"]), (&json!(1), &json!(0.75)));
    database.execute("UPDATE runs SET card = ''").await;
    assert_eq!(database.serve(&[]).get(&run_path(&run)).await, stored);
}
