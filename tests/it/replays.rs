//! Replays, reviews and watching.

use base64::Engine;
use reqwest::Method;
use serde_json::{Value, json};

use crate::databases::{Database, on_both_databases};
use crate::harness::*;
use crate::mcp::Agent;

on_both_databases!(a_watcher_follows_moves_made_on_another_server, every_game_survives_a_restart_in_mid_play);

fn replay_of(answer: &Value) -> String {
    format!("/replays/{}", answer["replay"].as_str().unwrap())
}

#[tokio::test]
async fn a_review_grades_each_move_and_names_the_fatal_one() {
    let server = Server::start();
    let new = server.post("/color-sort/new", json!({ "board": "dcdc abda babb dcac -" })).await;
    let (session, best) =
        (path_of(&new), server.solution("color-sort", json!({ "board": new["state"]["tubes"] })).await);
    server.send(&session, json!({ "moves": [best[0], "undo", "2-5", "undo"] })).await;
    assert_eq!(server.get(&replay_of(&new)).await["review"], Value::Null);

    server.send(&session, json!({ "move": "give_up" })).await;
    let replay = server.get(&replay_of(&new)).await;
    let line = &replay["review"]["moves"][1]["better_line"];
    assert_eq!(line.as_array().unwrap().len(), best.len());
    let again = server.begin("color-sort", json!({ "board": replay["start"]["tubes"] })).await;
    assert_eq!(server.send(&again, json!({ "moves": line })).await["state"]["status"], "won");
    let moves = json!([
        { "move": best[0], "grade": "best", "moves_to_win": best.len() - 1, "better": null, "turn": 1 },
        { "move": "2-5", "grade": "fatal", "moves_to_win": null, "better": best[0], "better_line": line, "turn": 3 },
    ]);
    assert_eq!(
        replay["review"],
        json!({ "accuracy": 0.5, "first_fatal": 2, "estimate": false, "assisted": false, "moves": moves })
    );
    assert!(!replay.to_string().contains(id_of(&session)), "a replay is public");
}

#[tokio::test]
async fn the_losing_move_is_the_fatal_one_that_was_not_taken_back() {
    let levels = tempfile::NamedTempFile::new().unwrap();
    let tubes = ["dcdc", "abda", "babb", "dcac", ""].map(|tube| Vec::from_iter(tube.chars()));
    std::fs::write(&levels, json!([{ "tubes": tubes }]).to_string()).unwrap();
    let server = Server::with(&["--levels", levels.path().to_str().unwrap()]);
    let (new, agent) = (server.post("/color-sort/new", json!({})).await, Agent::connect(&server).await);
    let ask = async || agent.result("review_game", json!({ "session": new["session"] })).await;
    assert_eq!(ask().await.is_error, Some(true));
    server.send(&path_of(&new), json!({ "moves": "2-5,undo,2-5,undo,2-5,give_up" })).await;
    let (replay, told) = (server.get(&replay_of(&new)).await, ask().await);
    assert_eq!([&replay["review"]["first_fatal"], &replay["review"]["losing_move"]], [1, 3]);
    assert_mentions(&json!(told.content[0].as_text().unwrap().text), "first fatal: move 1, lost by move 3");
    assert_eq!(told.structured_content, Some(replay));
}

#[tokio::test]
async fn a_task_shows_its_refused_moves_and_leads_to_its_run() {
    let server = Server::start();
    let started = server.post("/runs", json!({ "suite": "smoke", "seed": 1 })).await;
    let (task, session) = (&started["next_task"], path_of(&started["next_task"]));
    let replay = replay_of(&server.get(&session).await);
    let best = server.solution("fix-bolto", json!({ "board": task["state"]["bolts"] })).await;
    let refusal = server.send(&session, json!({ "move": "1-1" })).await["error"].take();
    for moves in [json!([best[0], "undo"]), json!([task["session"]]), json!(["give_up"]), json!(["1-1"])] {
        server.send(&session, json!({ "moves": moves })).await;
    }
    let replay = server.get(&replay).await;
    let refused = replay["refused"].as_array().unwrap();
    let tries: Vec<_> = refused.iter().map(|tried| json!([tried["after"], tried["move"]])).collect();
    assert_eq!(json!(tries), json!([[0, "1-1"], [1, "undo"], [1, null]]));
    assert_mentions(&refusal, refused[0]["reason"].as_str().unwrap());
    assert_eq!(replay.get("lifetime"), None);

    let run = server.get(&format!("/runs/public/{}", replay["run"].as_str().unwrap())).await;
    assert_eq!(run["tasks"][0], json!({ "replay": replay["replay"], "started": true, "outcome": "gave_up" }));
    assert_eq!((&run["finished"], &run["tasks"][1]["outcome"]), (&json!(false), &json!("pending")));
    let (public, secret) = (format!("{replay}{run}"), started["run"].as_str().unwrap());
    assert!(!public.contains(secret) && !public.contains(id_of(&session)));
    fails(server.request(Method::GET, &format!("/runs/public/{secret}")), 404, "unknown_run", "").await;
}

#[tokio::test]
async fn a_replay_says_how_long_it_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("parlor.db");
    for (database, named) in [(file.to_str().unwrap(), 7_200), ("memory", 0)] {
        let server = Server::with(&["--database", database, "--idle-timeout", "1h", "--retain", "2h"]);
        for (session, kept) in [
            (server.begin("boole", json!({})).await, 0),
            (server.begin_as("a", "boole", json!({})).await, named),
        ] {
            let replay = server.get(&replay_of(&server.get(&session).await)).await;
            assert_eq!(replay["lifetime"], json!({ "idle_seconds": 3_600, "kept_seconds": kept }));
        }
    }
}

#[tokio::test]
async fn games_that_have_ended_do_not_crowd_out_one_in_play() {
    let server = Server::start();
    let mut others = Vec::new();
    for _ in 0..40 {
        others.push(server.begin("boole", json!({})).await);
    }
    let live = server.post("/boole/new", json!({})).await;
    for session in others {
        server.send(&session, json!({ "move": "give_up" })).await;
    }
    assert_eq!(server.get("/replays").await["games"][0]["replay"], live["replay"]);
}

#[tokio::test]
async fn each_attempt_has_its_own_moves_steps_and_review() {
    let server = Server::start();
    let new = server.post("/fix-bolto/new", json!({})).await;
    let (session, replay) = (path_of(&new), replay_of(&new));
    server.send(&session, json!({ "moves": "0-3,3-4,retry" })).await;
    server.post(&format!("{session}/hint"), json!({})).await;
    server.win(&session, 1).await;
    server.send(&session, json!({ "move": "next" })).await;

    let won = server.get(&replay).await;
    assert_eq!(
        (&won["attempt"], &won["review"]["accuracy"], &won["review"]["assisted"]),
        (&json!(2), &json!(1.0), &json!(true))
    );
    assert_eq!((&won["start"]["level"], &won["state"]["level"]), (&json!(1), &json!(2)));
    let first = server.get(&format!("{replay}?attempt=1&steps=1")).await;
    assert_eq!(
        (&first["moves"], &first["review"]["moves"][1]["grade"]),
        (&json!(["0-3", "3-4"]), &json!("slow"))
    );
    assert_eq!(
        (&first["steps"][0]["event"]["move"], &first["steps"][0]["state"]["turn"]),
        (&json!("3-4"), &json!(2))
    );
    assert_eq!(server.get("/replays").await["games"][0]["replay"], new["replay"]);
    fails(server.request(Method::GET, &format!("{replay}?attempt=4")), 400, "bad_request", "1 to 3").await;
    fails(server.request(Method::GET, &format!("/replays/{}", id_of(&session))), 404, "unknown_replay", "")
        .await;
    fails(server.request(Method::GET, &replay.replace("replays", "fix-bolto/s")), 404, "unknown_session", "")
        .await;
}

#[tokio::test]
async fn without_the_solver_a_pasted_board_has_no_review() {
    let server = Server::with(&["--no-solver"]);
    for (setup, has_review) in [(json!({ "board": "ab ba -" }), false), (json!({}), true)] {
        let new = server.post("/color-sort/new", setup).await;
        server.send(&path_of(&new), json!({ "move": "give_up" })).await;
        assert_eq!(server.get(&replay_of(&new)).await["review"].is_object(), has_review);
    }
}

#[tokio::test]
async fn a_drawn_seed_is_secret_until_the_end_and_grades_of_chance_are_estimates() {
    let server = Server::start();
    let new = server.post("/boole/new", json!({ "mode": "byte" })).await;
    let (session, hint) = (path_of(&new), server.post(&format!("{}/hint", path_of(&new)), json!({})).await);
    let moved = server.send(&session, json!({ "move": hint["move"] })).await;
    assert!(!format!("{new}{moved}{}", server.get(&replay_of(&new)).await["start"]).contains("\"seed\""));
    let seed = server.send(&session, json!({ "move": "give_up" })).await["state"]["seed"].take();
    let review = server.get(&replay_of(&new)).await["review"].take();
    assert_eq!(
        (&hint["estimate"], &review["estimate"], &review["accuracy"]),
        (&json!(true), &json!(true), &json!(1.0))
    );

    let again = server.begin("boole", json!({ "mode": "byte", "seed": seed })).await;
    assert_eq!(
        server.send(&again, json!({ "move": hint["move"] })).await["state"]["grid"],
        moved["state"]["grid"]
    );
    let other = server.send(&session, json!({ "moves": "retry,give_up" })).await["state"].take();
    assert!(other["seed"] != seed && other["mode"] == "byte");
}

#[tokio::test]
async fn stats_give_rates_per_name_and_game() {
    let server = Server::start();
    let session = server.begin_as("a", "fix-bolto", json!({})).await;
    server.send(&session, json!({ "move": "9-9" })).await;
    server.send(&session, json!({ "moves": "0-3,3-4,undo,undo,0-3,3-4,4-3" })).await;
    server.send(&session, json!({ "moves": server.solution("fix-bolto", json!({ "board": server.get(&session).await["state"]["bolts"] })).await })).await;
    server.begin_as("a", "ball-sort", json!({})).await;
    let agent = server.get("/stats").await["agents"][0].take();
    assert_eq!(agent["win_rate"], 0.5);
    let expected = json!({ "games": 1, "wins": 1, "win_rate": 1.0, "efficiency": 10.0 / 12.0, "refused_rate": 1.0 / 17.0 });
    assert_eq!(agent["by_game"]["fix-bolto"], expected);
}

async fn a_watcher_follows_moves_made_on_another_server(database: Database) {
    let (playing, watching) = (database.serve(&[]), database.serve(&[]));
    let new = playing.post("/fix-bolto/new", json!({})).await;
    let mut events =
        watching.request(Method::GET, &format!("{}/events", replay_of(&new))).send().await.unwrap();
    let mut next_state = async || {
        let mut text = String::new();
        while !text.ends_with("}\n\n") {
            text += str::from_utf8(&events.chunk().await.unwrap().unwrap()).unwrap();
        }
        serde_json::from_str::<Value>(text.rsplit_once("data: ").unwrap().1).unwrap()
    };
    assert_eq!(next_state().await, new["state"]);
    for (server, mv) in [(&playing, "0-3"), (&watching, "2-3")] {
        let moved = server.send(&path_of(&new), json!({ "move": mv })).await;
        assert_eq!(next_state().await, moved["state"]);
    }
}

async fn every_game_survives_a_restart_in_mid_play(database: Database) {
    let (server, mut played) = (database.serve(&[]), Vec::new());
    for game in server.get("/games").await["games"].as_array().unwrap() {
        let session = server.begin(game["id"].as_str().unwrap(), json!({})).await;
        let mut state = server.send(&session, json!({ "move": "retry" })).await["state"].take();
        for _ in 0..4 {
            state = server.send(&session, json!({ "move": state["legal_moves"][0] })).await["state"].take();
        }
        played.push((session, state));
    }
    drop(server);
    let server = database.serve(&[]);
    for (session, state) in played {
        assert_eq!(server.get(&session).await["state"], state);
    }
}

#[tokio::test]
async fn every_game_has_pictures_in_which_names_stay_text() {
    let server = Server::start();
    let agent = Agent::connect(&server).await;
    for game in server.get("/games").await["games"].as_array().unwrap() {
        let result = agent.result("new_game", json!({ "game": game["id"], "image": true })).await;
        let new = result.structured_content.unwrap();
        assert_eq!(new["watch"], format!("{}/watch/{}", server.base, new["replay"].as_str().unwrap()));
        let png =
            server.request(Method::GET, &format!("{}/board.png", replay_of(&new))).send().await.unwrap();
        let png = png.bytes().await.unwrap();
        assert!(png.starts_with(b"\x89PNG") && png.len() > 2_000);
        assert_eq!(result.content[1].as_image().unwrap().data, base64::prelude::BASE64_STANDARD.encode(png));
    }
    let new = server.post("/ball-sort/new", json!({ "board": [["<b>&x", "red"], []], "capacity": 2 })).await;
    assert!(server.text(&format!("{}/board.svg", replay_of(&new))).await.contains(">&lt;b&gt;&amp;x<"));
}
