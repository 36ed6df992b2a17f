//! No game is ever lost.

use std::cell::Cell;

use futures_util::future::{join, join_all};
use reqwest::Method;
use serde_json::{Value, json};

use crate::databases::{Database, PASSWORD, on_both_databases};
use crate::harness::*;
use crate::mcp::Agent;

on_both_databases!(
    every_acknowledged_move_survives_sigkill_and_none_applies_twice,
    two_servers_win_a_level_by_turns,
    of_racing_moves_on_two_servers_one_wins,
    a_failed_write_changes_nothing_and_service_resumes,
    idle_time_counts_across_restarts_and_servers,
    expired_games_are_deleted_and_their_counts_stay,
    a_newer_format_is_refused,
    names_are_limited_and_paged,
    secrets_stay_out_of_the_log,
);

/// Legal for ever on level 1, and each differs from the one before.
fn shuttle(turn: u64) -> Value {
    let mv = if turn == 0 { "0-3" } else { ["4-3", "3-4"][turn as usize % 2] };
    json!({ "move": mv, "turn": turn })
}

async fn every_acknowledged_move_survives_sigkill_and_none_applies_twice(database: Database) {
    let mut server = database.serve(&[]);
    let sessions = join_all((0..32).map(|_| server.begin_as("survivor", "fix-bolto", json!({})))).await;
    let acknowledged = vec![Cell::new(0); sessions.len()];
    let total = || acknowledged.iter().map(Cell::get).sum::<u64>();
    for _ in 0..6 {
        let (api, goal) = (server.api.clone(), total() + 200);
        let play = async |session: &String, turn: &Cell<u64>| {
            // The first request of a round repeats the one that the kill cut off.
            while let Ok(response) = api.posting(&format!("{session}/move"), shuttle(turn.get())).send().await
            {
                let Ok(answer) = response.json::<Value>().await else { break };
                turn.set(turn.get() + 1);
                assert_eq!(
                    (&answer["ok"], &answer["state"]["moves"]),
                    (&json!(true), &json!(turn.get())),
                    "{answer}"
                );
            }
        };
        let kill = async {
            eventually("moves are made", async || total() >= goal).await;
            server.process.kill().unwrap();
        };
        join(join_all(sessions.iter().zip(&acknowledged).map(|(session, turn)| play(session, turn))), kill)
            .await;

        server = database.serve(&[]);
        for (session, turn) in sessions.iter().zip(&acknowledged) {
            let stored = server.get(session).await["state"]["moves"].as_u64().unwrap();
            assert!(
                stored == turn.get() || stored == turn.get() + 1,
                "{stored} stored, {turn:?} acknowledged"
            );
        }
    }
    assert_eq!(server.record_of("survivor").await, Some((32, 0)));
}

/// Starting together also races their migrations.
fn two_servers(database: &Database, flags: &[&str]) -> [Server; 2] {
    std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| database.serve(flags))).map(|s| s.join().unwrap())
    })
}

async fn win_by_turns(servers: &[Server; 2], session: &str, moves: &[Value]) -> Value {
    let mut state = Value::Null;
    for (index, mv) in moves.iter().enumerate() {
        state = servers[index % 2].send(session, json!({ "move": mv })).await["state"].take();
        if index % 3 == 0 {
            assert_eq!(servers[1 - index % 2].get(session).await["state"], state);
        }
    }
    state
}

async fn two_servers_win_a_level_by_turns(database: Database) {
    let servers = two_servers(&database, &[]);
    let session = servers[1].begin_as("pair", "fix-bolto", json!({ "level": 5 })).await;
    let moves = servers[0].solution("fix-bolto", json!({ "level": 5 })).await;
    let state = win_by_turns(&servers, &session, &moves).await;
    assert_eq!((&state["status"], &state["turn"]), (&json!("won"), &state["solver_moves"]));
    assert_eq!(servers[0].record_of("pair").await, Some((1, 1)));
}

async fn of_racing_moves_on_two_servers_one_wins(database: Database) {
    let servers = two_servers(&database, &[]);
    let sessions = join_all((0..20).map(|_| servers[0].begin("fix-bolto", json!({})))).await;
    let race = async |session: &String| {
        let rivals = ["0-3", "1-4", "2-3", "0-4"].into_iter().zip(servers.iter().cycle());
        let answers =
            join_all(rivals.map(|(mv, server)| server.send(session, json!({ "move": mv, "turn": 0 })))).await;
        let winners: Vec<_> = answers.iter().filter(|answer| answer["ok"] == true).collect();
        assert_eq!(winners.len(), 1, "{answers:?}");
        assert!(answers.iter().all(|answer| answer["state"] == winners[0]["state"]));

        join_all(
            servers.iter().cycle().take(6).map(|server| server.send(session, json!({ "move": "retry" }))),
        )
        .await;
        for server in &servers {
            assert_eq!(server.get(session).await["state"]["turn"], 7);
        }
    };
    join_all(sessions.iter().map(race)).await;
}

async fn a_failed_write_changes_nothing_and_service_resumes(database: Database) {
    let server = database.serve(&[]);
    let session = server.begin("fix-bolto", json!({})).await;
    let before = server.get(&session).await;
    // The counts are written last, so the move's own row has to be rolled back.
    database.execute("ALTER TABLE tallies RENAME TO elsewhere").await;
    fails(server.posting(&format!("{session}/move"), shuttle(0)), 503, "database_unavailable", "try again")
        .await;
    fails(server.posting("/fix-bolto/new", ""), 503, "database_unavailable", "try again").await;
    assert_eq!(server.get(&session).await, before);
    database.execute("ALTER TABLE elsewhere RENAME TO tallies").await;
    assert_eq!(server.send(&session, json!({ "move": "1-4" })).await["state"]["turn"], 1);
    assert_eq!(database.rows_in("sessions").await, 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL; .ci/run runs it"]
async fn two_servers_survive_a_restart_of_postgres() {
    let database = Database::postgres();
    let servers = two_servers(&database, &[]);
    let session = servers[0].begin("fix-bolto", json!({})).await;
    let moves = servers[0].solution("fix-bolto", json!({})).await;
    win_by_turns(&servers, &session, &moves[..4]).await;

    database.stop();
    let refused = servers[0].posting(&format!("{session}/move"), json!({ "move": moves[4] }));
    fails(refused, 503, "database_unavailable", "try again").await;
    fails(servers[1].request(Method::GET, "/ready"), 503, "database_unavailable", "try again").await;
    servers[1].get("/health").await;

    database.start();
    servers[1].get("/ready").await;
    assert_eq!(win_by_turns(&servers, &session, &moves[4..]).await["status"], "won");
}

async fn idle_time_counts_across_restarts_and_servers(database: Database) {
    let server = database.serve(&[]);
    let (read, idle) =
        (server.begin("fix-bolto", json!({})).await, server.begin("fix-bolto", json!({})).await);
    drop(server);
    database.age(4).await;
    database.serve(&[]).get(&read).await;
    database.age(4).await;
    let server = database.serve(&[]);
    server.get(&read).await;
    fails(server.request(Method::GET, &idle), 404, "unknown_session", "expired").await;
}

async fn expired_games_are_deleted_and_their_counts_stay(database: Database) {
    let server = database.serve(&[]);
    let anonymous = server.begin("fix-bolto", json!({})).await;
    server.win(&server.begin_as("named", "fix-bolto", json!({})).await, 1).await;
    for (retain, kept) in [("1d", 1), ("0s", 0)] {
        let _sweeper = database.serve(&["--idle-timeout", "100ms", "--retain", retain]);
        eventually("the sweeper has run", async || database.rows_in("sessions").await == kept).await;
    }
    // This server still had it in its map, and must not acknowledge a move that it cannot store.
    fails(server.posting(&format!("{anonymous}/move"), shuttle(0)), 404, "unknown_session", "expired").await;
    assert_eq!(database.rows_in("log").await, 0);
    assert_eq!(server.record_of("named").await, Some((1, 1)));
}

fn refusal(database: &Database) -> String {
    let before = std::fs::read(database.file()).ok();
    let message = complaint(parlor().args(["serve", "--port", "0", "--database", &database.location()]));
    assert_eq!(std::fs::read(database.file()).ok(), before, "the file is untouched");
    message
}

async fn a_newer_format_is_refused(database: Database) {
    drop(database.serve(&[]));
    database.execute("UPDATE parlor_format SET version = 99").await;
    let message = refusal(&database);
    assert!(message.contains("format 99, from a newer Parlor") && !message.contains(PASSWORD), "{message}");
}

#[tokio::test]
async fn a_file_that_is_no_parlor_database_is_refused() {
    for text in ["\n", "dear diary", &"a long letter\n".repeat(500)] {
        let database = Database::sqlite();
        std::fs::write(database.file(), text).unwrap();
        assert!(refusal(&database).contains("not a Parlor database"));
    }
    let database = Database::sqlite();
    database.execute("CREATE TABLE recipes (name TEXT)").await;
    assert!(refusal(&database).contains("not a Parlor database"));
}

async fn names_are_limited_and_paged(database: Database) {
    for server in [database.serve(&["--max-names", "3"]), Server::with(&["--max-names", "3"])] {
        for name in ["b'; DROP TABLE log; --", "ä", "C", "C"] {
            server.begin_as(name, "fix-bolto", json!({})).await;
        }
        fails(
            server.posting("/fix-bolto/new", "").header("x-agent-name", "d"),
            403,
            "too_many_names",
            "knows",
        )
        .await;
        let page = server.get("/stats?limit=2").await;
        assert_eq!(
            [&page["agents"][0]["name"], &page["agents"][1]["name"], &page["next"]],
            ["C", "b'; DROP TABLE log; --", "ä"]
        );
        let page = server.get("/stats?limit=2&from=ä").await;
        assert_eq!((&page["agents"][0]["games"], &page["next"]), (&json!(1), &Value::Null));
    }
}

async fn secrets_stay_out_of_the_log(database: Database) {
    let server = database.serve(&["--log-format", "json"]);
    let new =
        server.posting("/fix-bolto/new", "").header("x-agent-name", "visible").bearer_auth("secret-token");
    let session = path_of(&ok(new).await);
    server.send(&session, shuttle(0)).await;
    answer(server.request(Method::GET, &format!("{session}/no/such/route"))).await;
    Agent::connect(&server).await.call("get_state", json!({ "session": id_of(&session) })).await;
    let (log, metrics) = (server.log(), server.text("/metrics").await);
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
    for text in [&log, &metrics] {
        assert!(text.contains("/{game}/s/{session}/move"), "{text}");
        for secret in [id_of(&session), "secret-token", PASSWORD, "127.0.0.1", "visible"] {
            assert!(!text.contains(secret), "{secret} in {text}");
        }
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn serve_and_mcp_share_the_default_database() {
    let home = tempfile::tempdir().unwrap();
    let command = || {
        let mut command = parlor();
        command.env_remove("PARLOR_DATABASE").env("XDG_DATA_HOME", home.path());
        command
    };
    let new = Agent::over_stdio(command()).await.call("new_game", json!({ "game": "fix-bolto" })).await;
    assert_eq!(Server::spawn(command().arg("serve")).get(&path_of(&new)).await["state"], new["state"]);
    assert!(home.path().join("parlor/parlor.db").is_file());
}

#[tokio::test]
#[ignore = "needs PostgreSQL; .ci/run runs it"]
async fn postgres_in_another_encoding_is_refused() {
    let database = Database::postgres();
    database.execute("CREATE DATABASE western TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'").await;
    let refusal = complaint(parlor().args(["mcp", "--database", &database.sibling("western")]));
    assert_mentions(&refusal.into(), "ENCODING 'UTF8'");
}

#[tokio::test]
#[ignore = "needs PostgreSQL; .ci/run runs it"]
async fn postgres_may_default_to_a_stricter_isolation() {
    let database = Database::postgres();
    database.execute("ALTER DATABASE postgres SET default_transaction_isolation = 'repeatable read'").await;
    let servers = [database.serve(&[]), database.serve(&[])];
    let start_games = async |server: &Server| {
        for _ in 0..50 {
            server.begin("fix-bolto", json!({})).await;
        }
    };
    futures_util::future::join_all(servers.iter().cycle().take(4).map(start_games)).await;
    assert_eq!(servers[0].record_of("anonymous").await, Some((200, 0)));
}

#[tokio::test]
async fn one_damaged_log_does_not_hide_the_recent_games() {
    let database = Database::sqlite();
    let server = database.serve(&[]);
    server.send(&server.begin("fix-bolto", json!({})).await, json!({ "move": "0-3" })).await;
    server.begin("boole", json!({})).await;
    drop(server);
    database.execute("UPDATE log SET lines = '3-0' WHERE at > 0").await;
    assert_eq!(database.serve(&[]).get("/replays").await["games"].as_array().unwrap().len(), 1);
}
