//! No card or play is ever lost.

use futures_util::future::{join, join_all};
use serde_json::json;
use sqlx::Connection;

use crate::arc_client::*;
use crate::databases::{Database, on_both_databases};
use crate::harness::*;

on_both_databases!(
    a_card_survives_sigkill_and_its_key_is_nowhere,
    two_servers_share_a_card,
    a_closed_card_counts_exactly_the_commands_that_were_accepted,
    an_idle_card_closes_and_is_deleted_later,
    cards_and_plays_are_limited,
);

async fn a_card_survives_sigkill_and_its_key_is_nowhere(database: Database) {
    let server = database.serve(&[]);
    let card = open(&server, json!({})).await;
    let play = ok(start(&server, &card, "sp80x")).await;
    ok(command(&server, &play, "ACTION5", json!({ "reasoning": "kept" }))).await;
    let before = ok(read(&server, &card)).await;
    assert!(server.log().contains("/api/cmd/{command}") && !server.log().contains(KEY));
    drop(server);
    for (table, column) in [("cards", "owner || opening"), ("log", "lines")] {
        assert_eq!(database.rows_in(&format!("{table} WHERE {column} LIKE '%{KEY}%'")).await, 0);
    }

    let server = database.serve(&[]);
    assert_eq!(server.get(&format!("{}?steps=0", replay_of(&before))).await["steps"][0]["reasoning"], "kept");
    assert_eq!(send(&server, &play, "reset").await["frame"], play["frame"]);
    // As if the server had died in the middle of closing it.
    database.execute("UPDATE cards SET closed = 1").await;
    let after = ok(read(&server, &card)).await;
    assert!(after["total_actions"] == 2 && !runs(&after)[0]["seed"].is_null(), "{after}");
}

async fn two_servers_share_a_card(database: Database) {
    let (one, two) = (database.serve(&[]), database.serve(&[]));
    let card = open(&one, json!({ "competition_mode": true })).await;
    let starts = join_all([&one, &two].map(|server| answer(start(server, &card, "sp80s7")))).await;
    let [(_, play)] = &starts.iter().filter(|(status, _)| *status == 200).collect::<Vec<_>>()[..] else {
        panic!("exactly one of two racing plays begins");
    };
    for _ in 0..5 {
        send(&one, play, "launch").await;
    }
    // The first server still holds the lost game.
    send(&two, play, "reset").await;
    assert_eq!(win(&[&one, &two], play, json!({ "level": 1, "seed": 7 })).await["levels_completed"], 1);
    let closed = ok(close(&two, &card)).await;
    let run = &runs(&closed)[0];
    assert_eq!(run["actions"], run["level_baseline_actions"][0].as_u64().unwrap() + 6);
    refused(command(&one, play, "ACTION1", json!({})), 400, "SERVER_ERROR", "closed").await;
    assert_eq!(ok(read(&one, &card)).await["score"], closed["score"]);
}

async fn a_closed_card_counts_exactly_the_commands_that_were_accepted(database: Database) {
    let (one, two) = (database.serve(&[]), database.serve(&[]));
    let card = open(&one, json!({})).await;
    let play = ok(start(&one, &card, "sp80")).await;
    send(&one, &play, "up").await;
    let play_on = async {
        let mut accepted = 1;
        for name in ["RESET", "ACTION7"].iter().cycle() {
            match answer(command(&one, &play, name, json!({}))).await {
                (200, _) => accepted += 1,
                _ => break,
            }
        }
        accepted
    };
    let (accepted, closed) = join(play_on, ok(close(&two, &card))).await;
    assert_eq!(closed["total_actions"], accepted);
}

async fn an_idle_card_closes_and_is_deleted_later(database: Database) {
    let server = database.serve(&[]);
    let (idle, busy) = (open(&server, json!({})).await, open(&server, json!({})).await);
    let left = ok(start(&server, &idle, "sp80")).await;
    let (rested, played) = (ok(start(&server, &busy, "sp80")).await, ok(start(&server, &busy, "sp80")).await);
    let replay = replay_of(&ok(read(&server, &idle)).await);
    drop(server);
    // One play stays in use, however long the test takes.
    let guid = played["guid"].as_str().unwrap();
    database.execute(&format!("UPDATE sessions SET seen = seen * 2 WHERE session = '{guid}'")).await;

    let server = database.serve(&["--idle-timeout", "1s"]);
    eventually("the idle card closes", async || database.rows_in("cards WHERE result <> ''").await == 1)
        .await;
    refused(command(&server, &left, "ACTION1", json!({})), 400, "SERVER_ERROR", "closed").await;
    assert_eq!(replay_of(&ok(read(&server, &idle)).await), replay);
    assert_eq!(server.get(&replay).await["live"], false);
    send(&server, &rested, "up").await;
    drop(server);

    let server = database.serve(&["--idle-timeout", "1s", "--retain", "1ms"]);
    eventually("the closed card is deleted", async || database.rows_in("cards").await == 1).await;
    refused(read(&server, &idle), 404, "SERVER_ERROR", "no such").await;
    assert_eq!((database.rows_in("plays").await, database.rows_in("sessions").await), (2, 2));
}

async fn cards_and_plays_are_limited(database: Database) {
    let server = database.serve(&[]);
    let card = open(&server, json!({})).await;
    database.execute("UPDATE cards SET plays = 999").await;
    ok(start(&server, &card, "sp80")).await;
    refused(start(&server, &card, "sp80"), 400, "SERVER_ERROR", "at most 1000").await;
    assert_eq!(database.rows_in("sessions").await, 1);

    let copies = "WITH RECURSIVE copies (number) AS (SELECT 2 UNION ALL SELECT number + 1 FROM copies WHERE number < 1000)
        INSERT INTO cards SELECT 'copy ' || number, owner, agent, opening, 0, seen, 0, '' FROM cards, copies";
    database.execute(copies).await;
    refused(post(&server, "scorecard/open", json!({})), 400, "SERVER_ERROR", "at most 1000").await;
    server.post("/api/scorecard/open", json!({})).await;
    ok(close(&server, &card)).await;
    open(&server, json!({})).await;
}

#[tokio::test]
async fn commands_that_queue_behind_a_locked_database_are_refused_before_the_client_gives_up() {
    let database = Database::sqlite();
    let server = database.serve(&[]);
    let play = ok(start(&server, &open(&server, json!({})).await, "sp80s7")).await;
    sqlx::any::install_default_drivers();
    let mut other = sqlx::AnyConnection::connect(&format!("sqlite:{}", database.location())).await.unwrap();
    sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut other).await.unwrap();
    // Each would wait five seconds for the database, one after the other.
    let answers = futures_util::future::join_all(
        [(); 3].map(|()| answer(command(&server, &play, "ACTION1", json!({})))),
    )
    .await;
    assert!(
        answers.iter().all(|(status, body)| *status == 503 && body["error"] == "SERVER_ERROR"),
        "{answers:?}"
    );
    assert!(
        answers.iter().any(|(_, body)| body["message"].as_str().unwrap().contains("requests")),
        "{answers:?}"
    );
    other.close().await.unwrap();
    send(&server, &play, "left").await;
}
