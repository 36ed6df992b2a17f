use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::*;

#[tokio::test]
async fn levels_1_to_40_are_won_in_exactly_solver_moves() {
    let server = Server::start();
    let session = server.begin_as("planner", "fix-bolto", json!({})).await;
    for level in 1..=40 {
        let mut state = Value::Null;
        for mv in server.solution("fix-bolto", json!({ "level": level })).await {
            state = server.send(&session, json!({ "move": mv })).await["state"].take();
        }
        assert_eq!((&state["level"], &state["status"]), (&json!(level), &json!("won")));
        assert_eq!((&state["moves"], &state["robot_parts"]), (&state["solver_moves"], &json!(level)));
        server.send(&session, json!({ "move": "next" })).await;
    }
    assert_eq!(server.record_of("planner").await, Some((41, 40)));
}

#[tokio::test]
async fn the_first_answers_have_the_promised_shape() {
    let server = Server::start();
    let mut new = ok(server.posting("/Fix-Bolto/new", "")).await;
    let session = path_of(&new);
    assert!(id_of(&session).starts_with(char::is_alphabetic));
    let mut moved =
        ok(server.posting(&format!("{session}/move"), r#"{"move":{"type":"move","from":0,"to":3}}"#)).await;
    (new["session"], new["replay"], moved["session"]) = ("…".into(), "…".into(), "…".into());
    new["watch"] = "…".into();
    insta::assert_snapshot!(format!("{new}\n\n{moved}"));
}

#[tokio::test]
async fn every_games_example_works() {
    let server = Server::start();
    for game in server.get("/games").await["games"].as_array().unwrap() {
        let id = game["id"].as_str().unwrap();
        let example = server.get(&format!("/{id}")).await["example"].take();
        let session = server.begin(id, example["new"].clone()).await;
        assert_eq!(server.send(&session, example["move"].clone()).await["ok"], true, "{id}");
    }
}

#[tokio::test]
async fn a_list_applies_whole_or_not_at_all() {
    let server = Server::start();
    let session = server.begin("fix-bolto", json!({})).await;
    let before = server.get(&session).await["state"].take();
    let refused = server.send(&session, json!({ "moves": ["0-3", "extra_bolt", "1-3"] })).await;
    assert_eq!(
        (&refused["ok"], &refused["code"], &refused["position"]),
        (&json!(false), &json!("illegal_move"), &json!(3))
    );
    assert_mentions(
        &refused["error"],
        "move 3 of 3 fails, so no move was made; on the board it meets, bolt 3 shows blue",
    );
    assert_eq!(refused["state"], before);
    assert_eq!(server.send(&session, json!({ "moves": "0-3, 2-3" })).await["state"]["turn"], 2);
}

#[tokio::test]
async fn a_list_that_goes_on_after_a_win_still_tells_of_it() {
    let server = Server::start();
    let moves = [server.solution("fix-bolto", json!({})).await, vec!["next".into()]].concat();
    let answer = server.send(&server.begin("fix-bolto", json!({})).await, json!({ "moves": moves })).await;
    assert_eq!(
        (&answer["state"]["level"], &answer["earlier_wins"][0]["reward"]["coins"]),
        (&json!(2), &json!(20))
    );
}

#[tokio::test]
async fn a_resent_turn_is_answered_as_the_first_time() {
    let server = Server::start();
    let session = server.begin("fix-bolto", json!({})).await;
    let first = server.send(&session, json!({ "move": "0-3", "turn": 0 })).await;
    server.send(&session, json!({ "move": "9-9" })).await;
    let list = json!({ "moves": ["2-3", "undo"], "turn": 1 });
    let second = server.send(&session, list.clone()).await;
    assert_eq!(server.send(&session, json!({ "move": { "from": 0, "to": 3 }, "turn": 0 })).await, first);
    assert_eq!(server.send(&session, list).await, second);
    for stale in [
        json!({ "move": "0-4", "turn": 0 }),
        json!({ "move": "2-3", "turn": 7 }),
        json!({ "moves": ["undo", "2-3"], "turn": 2 }),
    ] {
        let answer = server.send(&session, stale).await;
        assert_eq!((&answer["code"], &answer["state"]), (&json!("stale_turn"), &second["state"]));
    }
}

#[tokio::test]
async fn racing_moves_apply_one_at_a_time() {
    let server = Server::start();
    let session = server.begin("fix-bolto", json!({})).await;
    let answers = join_all((0..32).map(|_| server.send(&session, json!({ "move": "retry" })))).await;
    let mut turns: Vec<u64> =
        answers.iter().map(|answer| answer["state"]["turn"].as_u64().unwrap()).collect();
    turns.sort_unstable();
    assert_eq!(turns, (1..=32).collect::<Vec<_>>());

    let rivals = ["0-3", "0-4", "1-3", "1-4", "2-3", "2-4"];
    let answers = join_all(rivals.map(|mv| server.send(&session, json!({ "move": mv, "turn": 32 })))).await;
    assert_eq!(answers.iter().filter(|answer| answer["ok"] == true).count(), 1);
}

#[tokio::test]
async fn a_fork_goes_its_own_way() {
    let server = Server::start();
    let session = server.begin("fix-bolto", json!({ "level": 3, "seed": 9 })).await;
    let state = server.send(&session, json!({ "move": "0-4" })).await["state"].take();
    let fork = server.post(&format!("{session}/fork"), json!({})).await;
    assert_eq!(fork["state"], state);
    assert_eq!(server.send(&path_of(&fork), json!({ "move": "undo" })).await["state"]["moves"], 0);
    assert_eq!(server.get(&session).await["state"], state);
}

#[tokio::test]
async fn hints_win_in_par_and_say_how_far_to_go_back() {
    let server = Server::start();
    let session = server.begin("fix-bolto", json!({ "level": 5 })).await;
    let par = server.get(&session).await["state"]["solver_moves"].as_u64().unwrap();
    for left in (1..=par).rev() {
        let hint = server.post(&format!("{session}/hint"), json!({})).await;
        assert_eq!(hint["moves_to_win"], left);
        server.send(&session, json!({ "move": hint["move"] })).await;
    }
    assert_eq!(server.get(&session).await["state"]["status"], "won");

    let stacks = ["dcdc", "abda", "babb", "dcac", ""].map(|word| word.chars().collect::<Vec<_>>());
    let session = server.begin("fix-bolto", json!({ "board": stacks })).await;
    server.send(&session, json!({ "move": "1-4" })).await;
    let hint = server.post(&format!("{session}/hint"), json!({})).await;
    assert_eq!(
        (&hint["move"], &hint["moves_to_win"], &hint["go_back"]),
        (&Value::Null, &Value::Null, &json!(1))
    );
    assert_eq!(hint["aid"], "extra_bolt");
    server.send(&session, json!({ "move": hint["aid"] })).await;
    assert!(server.post(&format!("{session}/hint"), json!({})).await["moves_to_win"].is_u64());
}

#[tokio::test]
async fn solve_proves_that_a_board_has_no_solution() {
    let solved = Server::start().post("/fix-bolto/solve", json!({ "board": [["a", "b"], ["b", "a"]] })).await;
    let verdict = ["solvable", "unknown", "moves", "path"].map(|field| &solved[field]);
    assert_eq!(json!(verdict), json!([false, false, null, null]));
}

#[tokio::test]
async fn stats_cannot_be_farmed() {
    let server = Server::start();
    let begin = async |setup| server.begin_as("farmer", "fix-bolto", setup).await;
    let twice = begin(json!({})).await;
    server.win(&twice, 1).await;
    server.send(&twice, json!({ "move": "retry" })).await;
    server.win(&twice, 1).await;
    assert_eq!(server.record_of("farmer").await, Some((1, 1)));

    let custom = begin(json!({ "board": [["a"], ["a"]], "capacity": 2 })).await;
    assert_eq!(server.send(&custom, json!({ "move": "0-1" })).await["state"]["status"], "won");
    let (hinted, forked) = (begin(json!({})).await, begin(json!({})).await);
    server.post(&format!("{hinted}/hint"), json!({})).await;
    let fork = path_of(&server.post(&format!("{forked}/fork"), json!({})).await);
    for session in [hinted, forked, fork] {
        server.win(&session, 1).await;
    }
    assert_eq!(server.record_of("farmer").await, Some((3, 1)));
}

#[tokio::test]
async fn the_checked_in_llms_txt_is_the_served_one_and_its_moves_work() {
    let server = Server::start();
    let served = server.text("/llms.txt").await.replace(&server.base, "http://127.0.0.1:8080");
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/llms.txt");
    if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
        std::fs::write(file, &served).unwrap();
    }
    assert_eq!(served, std::fs::read_to_string(file).unwrap(), "INSTA_UPDATE=always rewrites llms.txt");

    let session = server.begin("fix-bolto", json!({})).await;
    for line in served.lines().filter(|line| line.contains("SESSION/move")) {
        let body = line.split('\'').nth(1).unwrap();
        assert_eq!(ok(server.posting(&format!("{session}/move"), body)).await["ok"], true, "{line}");
    }
    assert_eq!(server.get(&session).await["state"]["turn"], 3);
}

#[tokio::test]
async fn openapi_refers_only_to_schemas_that_it_has() {
    let document = Server::start().get("/openapi.json").await;
    assert!(document["paths"]["/{game}/s/{session}/move"]["post"]["requestBody"].is_object());
    for reference in document.to_string().split(r##""$ref":"#"##).skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_request_under_way_is_answered_after_sigterm() {
    let mut server = Server::start();
    let mut socket = tokio::net::TcpStream::connect(server.address()).await.unwrap();
    let head = "POST /fix-bolto/new HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\ncontent-length: 2\r\n\r\n";
    socket.write_all(head.as_bytes()).await.unwrap();
    socket.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();

    std::process::Command::new("sh").arg("-c").arg(format!("kill {}", server.process.id())).status().unwrap();
    while tokio::net::TcpStream::connect(server.address()).await.is_ok() {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    socket.write_all(b"{}").await.unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).await.unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    assert!(server.process.wait().unwrap().success());
}

#[tokio::test]
async fn a_brief_answer_is_shorter_and_enough_to_play_from() {
    let server = Server::start();
    for game in server.get("/games").await["games"].as_array().unwrap() {
        let game = game["id"].as_str().unwrap();
        let example = server.get(&format!("/{game}")).await["example"].take();
        let session = server.begin(game, example["new"].clone()).await;
        let mut body = json!({ "move": example["move"]["move"], "turn": 0 });
        let full = server.send(&session, body.clone()).await;
        body["brief"] = true.into();
        let brief = server.send(&session, body).await;
        assert!(brief.to_string().len() < full.to_string().len());
        assert_eq!(
            brief["event"],
            json!({ "move": full["event"]["move"], "message": full["event"]["message"] })
        );
        for name in ["game", "level", "status", "turn", "moves", "solver_moves", "text"] {
            assert_eq!(brief["state"][name], full["state"][name]);
        }
        let next = &brief["state"]["legal_moves"][0];
        assert!(next.is_string());
        assert_eq!(server.send(&session, json!({ "move": next })).await["ok"], true);
    }
}
