//! With default settings, no mishap becomes a score, costs money unseen, or loses data.

use serde_json::{Value, json};

use crate::arc_client;
use crate::benchmarks::finish;
use crate::benchmarks::start;
use crate::databases::{Database, on_both_databases};
use crate::harness::*;
use crate::mcp::Agent;
use crate::provider::{ONE_PLAN, Provider, check};
use crate::runner_mock::*;

on_both_databases!(
    a_game_goes_on_from_what_is_left_when_the_database_loses_moves,
    a_full_house_of_cards_makes_room
);

fn saying(text: &str, finish_reason: &str) -> Value {
    json!({ "message": { "content": text }, "finish_reason": finish_reason })
}

fn winning() -> Value {
    saying(&format!("MOVES: {}", solution().join(", ")), "stop")
}

#[tokio::test]
async fn a_stop_that_is_not_the_models_is_never_scored() {
    let error = |status: u16, error: Value| json!({ "status": status, "body": { "error": error } });
    let crowded = error(500, json!({ "message": "Context size has been exceeded." }));
    for case in [
        json!({ "outcome": "won", "answers": [saying("I look at bolt 0, and", "repetition"), winning()] }),
        json!({ "outcome": "pending", "mentions": ["looping"], "answers": [saying("MOVES: 0-", "looping")] }),
        json!({ "outcome": "stops", "mentions": ["credit"], "answers": [error(429, json!({ "type": "no_funds_left" }))] }),
        json!({ "outcome": "stops", "mentions": ["--max-tokens"], "answers": [saying("First", "length")] }),
        json!({ "outcome": "stops", "mentions": ["its own"], "flags": ["--max-tokens", "50"], "answers": [saying("A", "length")] }),
        json!({ "outcome": "won", "answers": [crowded, winning()] }),
        json!({ "outcome": "pending", "mentions": ["longer context"], "answers": [crowded] }),
    ] {
        check(ONE_PLAN, &case).await;
    }
}

#[tokio::test]
async fn a_limit_is_accepted_on_resuming_and_is_then_a_setting() {
    let (desk, provider) = (Desk::new(), Provider::answering(json!([saying("First", "length")])).await);
    desk.refuses(&format!("{ONE_PLAN} {}", provider.flags()), "--max-tokens");
    let card = desk.json("bench --resume --max-tokens 10");
    assert_eq!(
        (&card["tasks"][0]["outcome"], &card["settings"]["max_tokens"]),
        (&json!("token_limit"), &json!(10))
    );
    assert_eq!([&card["tokens"], &card["failed_calls"], &provider.bodies()[1]["max_tokens"]], [200, 1, 10]);
}

#[tokio::test]
async fn failed_calls_are_journaled_and_held_to_the_budget() {
    for (finish_reason, budget, calls) in [("content_filter", 10_000, 2), ("error", 250, 3)] {
        let (desk, provider) = (Desk::new(), Provider::answering(json!([saying("Hm", finish_reason)])).await);
        desk.refuses(&format!("{ONE_PLAN} {} --token-budget {budget}", provider.flags()), "pending");
        let rows = json_lines(&desk.text(&format!("export {} --per call", desk.only_journal().display())));
        assert_eq!([rows.len(), provider.bodies().len()], [calls; 2]);
        assert!(rows.iter().all(|row| row["failure"].is_string() && row["completion_tokens"] == 10));
    }
}

#[tokio::test]
async fn no_part_of_an_answer_grows_without_bound() {
    let chunk = |delta: Value| format!("data: {}\n\n", json!({ "choices": [{ "delta": delta }] }));
    let mebibyte = "x".repeat(1 << 20);
    for events in [format!("data: {}", mebibyte.repeat(17)), chunk(json!({ "refusal": mebibyte })).repeat(17)]
    {
        let stream = async move || ([("content-type", "text/event-stream")], events);
        let base = serve(axum::Router::new().fallback(stream)).await;
        Desk::new().refuses(&format!("{ONE_PLAN} --model m --base-url {base}"), "over 16 MiB");
    }
}

#[tokio::test]
async fn a_local_run_outlasts_a_server_and_lapses_in_place_of_counting_as_lost() {
    let (desk, database, (_, model)) = (Desk::new(), Database::sqlite(), Mock::start([]).await);
    let bench = format!("bench --suite boole {model} --database {}", database.location());
    desk.text(&bench);
    desk.refuses(&format!("{bench} --token-budget 1"), "pending");
    database.execute("UPDATE runs SET deadline = 1").await;
    database.age(1000).await;
    let server = database.serve(&["--idle-timeout", "100ms"]);
    let remote = start(&server, "other", json!({ "suite": "smoke" })).await;
    eventually("the server sweeps", async || {
        server.get("/agents?name=other&suite=smoke").await["runs"][0].is_object()
    })
    .await;

    let card = desk.json(&format!("bench --resume --token-budget 9999 --database {}", database.location()));
    assert_eq!((&card["ranked"], &card["outcomes"]), (&json!(false), &json!({ "gave_up": 8 })));
    let row = server.get("/leaderboard?suite=boole").await["rows"][0].take();
    assert_eq!([&row["runs"], &row["open_runs"], &row["lapsed_runs"]], [1, 0, 1]);

    let expired = format!("{} --server {}", remote["run"].as_str().unwrap(), server.base);
    desk.refuses(&format!("compare optimal {expired}"), "count as lost without being played");
}

#[tokio::test]
async fn runs_share_a_row_only_if_their_limits_and_prompts_are_the_same() {
    let server = Server::start();
    let low = json!({ "reasoning_effort": "low", "top_p": 1 });
    let mut cards = Vec::new();
    for (version, limit, body) in [
        (3, 100, low.clone()),
        (3, 100, json!({ "top_p": 1, "reasoning_effort": "low" })),
        (3, 200, low.clone()),
        (3, 100, json!({ "reasoning_effort": "high" })),
        (2, 100, low),
    ] {
        let request =
            json!({ "suite": "horizon", "prompt_version": version, "max_tokens": limit, "extra_body": body });
        cards.push(finish(&server, start(&server, "m", request).await["next_task"].take(), 0).await);
    }
    let rows = server.get("/leaderboard").await["rows"].take();
    let mut runs: Vec<_> = rows.as_array().unwrap().iter().map(|row| row["runs"].as_u64().unwrap()).collect();
    runs.sort();
    assert_eq!((runs, column(rows.as_array().unwrap(), "rank")), (vec![1, 1, 1, 2], json!([1, 1, 2, 3])));

    let desk = Desk::new();
    (0..)
        .zip(&cards)
        .for_each(|(name, card)| std::fs::write(desk.path(&format!("{name}")), card.to_string()).unwrap());
    desk.text("compare 0 3");
    desk.refuses("compare 0 4", "same version of the prompt");
}

#[test]
fn a_report_replaces_only_a_report() {
    let desk = Desk::new();
    let id = desk.json("bench --suite smoke --agent random")["id"].as_str().unwrap().to_owned();
    desk.refuses(&format!("report {id} --out runs/{id}.jsonl"), "another --out");
    desk.refuses(&format!("report {id} --out parlor.db"), "another --out");
    for _ in 0..2 {
        desk.text(&format!("report {id} --out report.html"));
    }
}

async fn a_game_goes_on_from_what_is_left_when_the_database_loses_moves(database: Database) {
    let (first, second) = (database.serve(&[]), database.serve(&[]));
    let lose_the_last_row =
        async || database.execute("DELETE FROM log WHERE at = (SELECT max(at) FROM log)").await;
    let session = first.begin("fix-bolto", json!({ "level": 1 })).await;
    first.send(&session, json!({ "move": "0-3" })).await;
    lose_the_last_row().await;
    assert_eq!(first.send(&session, json!({ "move": "1-4" })).await["state"]["turn"], 1);

    // Another server fills the gap with a move that is just as long.
    lose_the_last_row().await;
    second.send(&session, json!({ "move": "0-4" })).await;
    let state = first.send(&session, json!({ "move": "1-3" })).await["state"].take();
    assert_eq!(state["turn"], 2);
    assert_eq!(database.serve(&[]).get(&session).await["state"], state);
}

async fn a_full_house_of_cards_makes_room(database: Database) {
    let server = database.serve(&[]);
    let played = arc_client::open(&server, json!({})).await;
    ok(arc_client::start(&server, &played, "sp80")).await;
    let hoard = "WITH RECURSIVE numbers (n) AS (SELECT 10001 UNION ALL SELECT n + 1 FROM numbers WHERE n < 19999)
        INSERT INTO cards SELECT '00000000-0000-4000-8000-0000000' || n, 'key' || n % 10, 'a', '{}', 1, 9e15, 0, '' FROM numbers";
    database.execute(hoard).await;
    arc_client::open(&server, json!({})).await;
    ok(arc_client::start(&server, &played, "sp80")).await;
}

#[tokio::test]
async fn arcs_launcher_gets_a_name_a_page_and_a_score_for_unseen_levels_only() {
    let server = Server::start();
    let card = arc_client::open(&server, json!({ "tags": ["agent", "random"] })).await;
    let play = ok(arc_client::start(&server, &card, "sp80x")).await;
    ok(arc_client::start(&server, &card, "sp80")).await;
    for command in ["RESET", "ACTION1", "RESET", "RESET"] {
        let body = format!(r#"{{"game_id":"sp80x","guid":{},"reasoning":"half \ud83d"}}"#, play["guid"]);
        ok(server.posting(&format!("/api/cmd/{command}"), body).header("x-api-key", arc_client::KEY)).await;
    }
    let id = &card;
    let of_game = ok(arc_client::read(&server, &format!("{id}/sp80x"))).await;
    assert_eq!(of_game["total_environments"], 1);
    assert_eq!(
        column(of_game["environments"][0]["runs"].as_array().unwrap(), "counts"),
        json!([true, true, false])
    );
    let public = server.get(&format!("/api/public/scorecard/{id}")).await;
    assert!(public["agent"] == "random" && !public.to_string().contains("guid"), "{public}");
    assert!(server.text(&format!("/scorecards/{id}")).await.contains("<main"));
}

#[tokio::test]
async fn over_mcp_a_scorecard_is_small_and_leads_with_its_result() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    for (suite, tasks, result) in [("horizon", 32, "horizon"), ("ladder", 400, "score")] {
        let mut answer =
            agent.call("start_benchmark", json!({ "suite": suite, "tasks": tasks, "seed": "None" })).await;
        let run = json!({ "run": answer["run"] });
        while let Some(session) = answer["next_task"].get("session") {
            assert!(answer.to_string().len() < 8_000);
            answer = agent.call("make_move", json!({ "session": session, "move": "give_up" })).await;
        }
        assert!(answer.to_string().starts_with(&format!(r#"{{"scorecard":{{"{result}":"#)), "{answer}");
        assert!(json!(agent.result("get_scorecard", run).await).to_string().len() < 6_000);
    }
}

#[test]
fn half_an_emoji_does_not_spoil_a_graded_line() {
    let line = r#"{"board":"red blue\nblue red\n-","reply":"Nice \ud83d\nMOVES: 1-3, 2-1, 2-3"}"#;
    assert_eq!(json_lines(&output(parlor().arg("grade"), line))[0]["outcome"], "won");
}
