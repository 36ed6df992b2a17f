//! Ways to a score that was not earned, and ways for one player or one fault to hold up the others.

use reqwest::Method;
use serde_json::{Value, json};

use crate::benchmarks::{finish, run_path, shortest, start};
use crate::databases::{Database, on_both_databases};
use crate::harness::*;

on_both_databases!(
    reading_a_ranked_run_does_not_put_off_its_deadline,
    a_solver_that_was_on_at_any_time_shows_on_the_row,
    a_local_run_cannot_take_a_name_that_the_server_reserved,
    a_damaged_log_costs_only_its_own_task,
    a_run_that_cannot_be_stored_leaves_no_sessions,
);

const TOKEN: &str = "0123456789abcdef";

fn keys() -> tempfile::NamedTempFile {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, format!("acme {TOKEN}")).unwrap();
    keys
}

async fn first_row(server: &Api) -> Value {
    server.get("/leaderboard?suite=ladder").await["rows"][0].take()
}

async fn reading_a_ranked_run_does_not_put_off_its_deadline(database: Database) {
    let (server, ladder) = (database.serve(&[]), json!({ "suite": "ladder" }));
    finish(&server, start(&server, "a", ladder.clone()).await["next_task"].take(), 4).await;
    let open = start(&server, "a", ladder.clone()).await;
    let card = server.get(&run_path(&open)).await;
    let hours = (card["deadline"].as_f64().unwrap() - card["created"].as_f64().unwrap()) / 3.6e6;
    assert_eq!((hours.round(), &first_row(&server).await["open_runs"]), (48.0, &json!(1)));

    let server = database.serve(&["--run-deadline", "2s"]);
    let (read, left) = (start(&server, "a", ladder.clone()).await, start(&server, "a", ladder).await);
    let unranked = start(&server, "a", json!({ "suite": "ladder", "seed": 1 })).await;
    eventually("it ends", async || server.get(&run_path(&read)).await["finished"] == true).await;
    eventually("both count", async || first_row(&server).await["runs"] == 3).await;
    assert_eq!(server.get(&run_path(&left)).await["outcomes"], json!({ "expired": 40 }));
    for run in [open, unranked] {
        assert_eq!(server.get(&run_path(&run)).await["finished"], false);
    }
}

async fn a_solver_that_was_on_at_any_time_shows_on_the_row(database: Database) {
    let keys = keys();
    let strict = || database.serve(&["--no-solver", "--keys", keys.path().to_str().unwrap()]);
    let begin = async |server: &Api| {
        ok(server.posting("/runs", json!({ "suite": "ladder" })).bearer_auth(TOKEN)).await
    };
    let marks = async |server: &Api| {
        let row = first_row(server).await;
        [row["verified"].clone(), row["solver_on"].clone()]
    };
    let server = strict();
    finish(&server, begin(&server).await["next_task"].take(), 0).await;
    assert_eq!(marks(&server).await, [true, false]);

    let mut run = begin(&server).await;
    drop(server);
    drop(database.serve(&[]));
    let server = strict();
    finish(&server, run["next_task"].take(), 0).await;
    assert_eq!(marks(&server).await, [false, true]);
}

async fn a_local_run_cannot_take_a_name_that_the_server_reserved(database: Database) {
    let (keys, journals) = (keys(), tempfile::tempdir().unwrap());
    drop(database.serve(&["--keys", keys.path().to_str().unwrap()]));
    let mut bench = parlor();
    bench.args([
        "bench",
        "--suite",
        "smoke",
        "--agent",
        "greedy",
        "--name",
        "ACME",
        "--database",
        &database.location(),
    ]);
    assert!(complaint(bench.env("PARLOR_JOURNALS", journals.path())).contains("reserved"));
    assert_eq!(database.rows_in("runs").await, 0);
}

async fn a_damaged_log_costs_only_its_own_task(database: Database) {
    let server = database.serve(&[]);
    let mut runs = Vec::new();
    for name in ["no-plan", "no-log", "sound"] {
        let run = start(&server, name, json!({ "suite": "ladder" })).await;
        server
            .send(&path_of(&run["next_task"]), json!({ "moves": shortest(&run["next_task"]["state"]) }))
            .await;
        runs.push(run);
    }
    drop(server);
    let damaged = runs[1]["tasks"][5]["session"].as_str().unwrap();
    database.execute("UPDATE runs SET plan = '{' WHERE agent = 'no-plan'").await;
    database.execute(&format!("UPDATE log SET lines = 'x' WHERE replay = (SELECT replay FROM sessions WHERE session = '{damaged}')")).await;

    let server = database.serve(&["--idle-timeout", "100ms"]);
    let rows = async || server.get("/leaderboard?suite=ladder").await["rows"].take();
    eventually("two runs count", async || rows().await[1]["score"] == 0.025).await;
}

async fn a_run_that_cannot_be_stored_leaves_no_sessions(database: Database) {
    let server = database.serve(&[]);
    database.execute("ALTER TABLE runs RENAME COLUMN plan TO lost").await;
    fails(server.posting("/runs", json!({ "suite": "smoke" })), 503, "database_unavailable", "").await;
    assert_eq!(database.rows_in("sessions").await, 0);
}

#[tokio::test]
async fn a_plan_is_one_request() {
    let server = Server::start();
    let task =
        start(&server, "a", json!({ "suite": "ladder", "protocol": "plan" })).await["next_task"].take();
    let first = json!({ "move": shortest(&task["state"])[0], "turn": 0 });
    let ended = server.send(&path_of(&task), first.clone()).await;
    assert_eq!(
        (&ended["outcome"], &ended["next_task"]["state"]["task"]["number"]),
        (&json!("gave_up"), &json!(2))
    );
    assert_eq!(server.send(&path_of(&task), first).await, ended);
}

#[tokio::test]
async fn with_actions_a_refused_move_is_charged_once() {
    let server = Server::start();
    let task =
        start(&server, "a", json!({ "suite": "ladder", "seed": 1, "tasks": 1 })).await["next_task"].take();
    let (session, path) = (path_of(&task), shortest(&task["state"]));
    let charged = async || server.get(&session).await["state"]["task"]["actions"].take();
    let requests = [
        json!({ "move": "0-0", "turn": 0, "actions": 0 }),
        json!({ "move": "0-0", "actions": 1 }),
        json!({ "moves": [path[0], "0-0"], "turn": 0, "actions": 2 }),
        json!({ "move": path[1], "actions": 4 }),
    ];
    let mut answers = Vec::new();
    for request in &requests {
        answers.push(server.send(&session, request.clone()).await);
        assert_eq!(Some(&server.send(&session, request.clone()).await), answers.last());
    }
    assert_eq!(server.send(&session, requests[1].clone()).await, answers[1]);
    for probe in [json!({ "move": "1-1", "actions": 0 }), json!({ "move": path[2], "actions": 9 })] {
        assert_eq!(server.send(&session, probe).await["code"], "stale_turn");
    }
    assert_eq!(charged().await, 5);
    for _ in 0..2 {
        server.send(&session, json!({ "move": "0-0", "turn": 2 })).await;
    }
    assert_eq!(charged().await, 7, "without `actions` a resend is a second mistake");
}

#[tokio::test]
async fn without_the_solver_a_stuck_game_has_no_review_until_it_is_given_up() {
    let server = Server::with(&["--no-solver"]);
    for seed in 0.. {
        let new = server.post("/color-sort/new", json!({ "level": 60, "seed": seed })).await;
        let (session, mut state) = (path_of(&new), new["state"].clone());
        while state["status"] == "playing" && state["moves"].as_u64() < Some(30) {
            state = server.send(&session, json!({ "move": state["legal_moves"][0] })).await["state"].take();
        }
        if state["status"] == "stuck" {
            let review = async || {
                server.get(&format!("/replays/{}", new["replay"].as_str().unwrap())).await["review"].take()
            };
            assert_eq!(review().await, json!(null));
            server.send(&session, json!({ "move": "give_up" })).await;
            assert!(
                review().await["first_fatal"].is_number()
                    && !review().await.to_string().contains("better_line")
            );
            return;
        }
    }
}

#[tokio::test]
async fn a_name_with_too_many_open_runs_is_told_what_frees_a_place() {
    let (database, request) = (Database::sqlite(), json!({ "suite": "ladder", "tasks": 1 }));
    let server = database.serve(&[]);
    let mut run = Value::Null;
    for _ in 0..100 {
        run = start(&server, "a", request.clone()).await;
    }
    fails(
        server.posting("/runs", &request).header("x-agent-name", "a"),
        409,
        "too_many_open_runs",
        "finish one",
    )
    .await;
    output(parlor().args(["withdraw", run["run"].as_str().unwrap(), "--database", &database.location()]), "");
    start(&server, "a", request).await;
}

#[tokio::test]
async fn a_run_keeps_to_the_limit_on_sessions() {
    let server = Server::with(&["--max-sessions", "10"]);
    fails(server.posting("/runs", json!({ "suite": "ladder" })), 400, "bad_request", "at most 10").await;
    for _ in 0..6 {
        server.begin("fix-bolto", json!({})).await;
    }
    fails(server.posting("/runs", json!({ "suite": "smoke" })), 503, "busy", "sessions").await;
}

#[tokio::test]
async fn a_cached_level_is_refused_the_same_options() {
    let server = Server::start();
    server.begin("fix-bolto", json!({ "level": 7 })).await;
    fails(
        server.posting("/fix-bolto/new", json!({ "level": 7, "frame": true })),
        400,
        "bad_request",
        "frame",
    )
    .await;
}

#[tokio::test]
async fn cheap_work_is_done_while_the_expensive_queues_are_full() {
    let server = Server::with(&["--search-threads", "1"]);
    let new = server.post("/fix-bolto/new", json!({})).await;
    let mut items: Vec<String> = (0..96).map(|item| format!("c{}", item / 8)).collect();
    for last in 1..items.len() {
        items.swap(last, last * last * 7919 % 1009 % (last + 1));
    }
    let board: Vec<&[String]> = items.chunks(8).chain([&[][..]; 6]).collect();
    let mut flood = tokio::task::JoinSet::new();
    for _ in 0..100 {
        flood.spawn(answer(server.posting("/ball-sort/solve", json!({ "board": board }))));
    }
    while flood.join_next().await.unwrap().unwrap().1["code"] != "busy" {}

    let session = path_of(&new);
    assert_eq!(server.send(&session, json!({ "move": "0-3" })).await["ok"], true);
    server.begin("fix-bolto", json!({ "level": 20 })).await;
    server.begin("color-sort", json!({ "board": "abab baba -" })).await;
    assert!(server.post(&format!("{session}/hint"), json!({})).await["move"].is_object());
    server.send(&session, json!({ "move": "give_up" })).await;
    let replay =
        ok(server.request(Method::GET, &format!("/replays/{}", new["replay"].as_str().unwrap()))).await;
    assert_eq!(replay["review"]["moves"][0]["grade"], "best");
    start(&server, "a", json!({ "suite": "smoke" })).await;
    while flood.try_join_next().is_some() {}
    assert!(!flood.is_empty(), "the searches were still under way");
}

#[tokio::test]
async fn repeats_give_the_shares_won_once_and_every_time() {
    let server = Server::start();
    let mut run = start(&server, "a", json!({ "suite": "ladder", "tasks": 4, "repeats": 2 })).await;
    let card = finish(&server, run["next_task"].take(), 5).await;
    assert_eq!([&card["won_at_least_once"], &card["won_every_time"]], [1.0, 0.25]);
    assert_eq!(card["tasks"][1]["board"], card["tasks"][5]["board"]);
    fails(
        server.posting("/runs", json!({ "suite": "horizon", "repeats": 2 })),
        400,
        "bad_request",
        "repeats",
    )
    .await;
}
