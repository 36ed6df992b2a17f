//! ARC's protocol on one server. `checks/arc.sh` runs the real client.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::arc_client::*;
use crate::harness::*;
use crate::mcp::Agent;

#[tokio::test]
async fn the_listed_games_are_chosen_and_any_seed_resolves() {
    let server = Server::with(&["--arc-games", "sp80s3,sp80x,sp80,sp80s3-p1"]);
    let games = server.get("//api/games").await;
    let ids: Vec<_> = games.as_array().unwrap().iter().map(|game| &game["game_id"]).collect();
    assert_eq!(ids, ["sp80s3-p1", "sp80x-p1", "sp80-p1"]);
    assert_eq!(games[1], json!({ "game_id": "sp80x-p1", "title": "SP80X", "tags": ["keyboard_click"] }));
    for (game, seed) in [(&games[2], None), (&server.get("/api/games/sp80s9").await, Some(9))] {
        for level in 1..=6 {
            let par = server.solution("sp80", json!({ "level": level, "seed": seed })).await.len();
            assert_eq!(game["baseline_actions"][level - 1], par);
        }
    }
    refused(server.request(Method::GET, "/api/games/ls20"), 404, "SERVER_ERROR", "sp80s7").await;
    assert_ne!(server.get("/api/games/anonkey").await, server.get("/api/games/anonkey").await);
    assert!(complaint(parlor().args(["serve", "--arc-games", "sp80s07"])).contains("sp80s7"));
}

#[tokio::test]
async fn a_level_file_is_played_in_order_and_its_claims_are_checked() {
    let level = |id: u32, x: u32| {
        json!({
            "id": id, "size": 16, "action_budget": 30, "spouts": [6], "walls": ["bottom"], "shortest_win": 25,
            "cups": [{ "x": 3, "y": 13, "opens": "up" }, { "x": 7, "y": 13, "opens": "up" }],
            "pieces": [{ "kind": "bar", "x": x, "y": 6, "w": 3, "h": 1 }],
        })
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "game": "sp80", "levels": [level(40, 7), level(3, 6)] }).to_string())
        .unwrap();
    let server = Server::with(&["--levels", file.path().to_str().unwrap()]);
    assert_eq!(server.get("/api/games/sp80").await["baseline_actions"], json!([2, 3]));
    let card = open(&server, json!({})).await;
    let play = ok(start(&server, &card, "sp80")).await;
    win(&[&server], &play, json!({ "level": 3 })).await;
    let last = win(&[&server], &play, json!({ "level": 40 })).await;
    assert_eq!((&last["state"], &last["win_levels"]), (&json!("WIN"), &json!(2)));
}

#[tokio::test]
async fn six_levels_at_par_score_100_and_a_card_takes_the_mean_of_its_games() {
    let server = Server::start();
    let card = open(&server, json!({ "tags": ["champion"], "opaque": [1], "unknown": 1 })).await;
    let play = ok(start(&server, &card, "sp80s7")).await;
    assert_eq!(send(&server, &play, "reset").await["full_reset"], true);
    for level in 1..=6 {
        let won = win(&[&server], &play, json!({ "level": level, "seed": 7 })).await;
        assert_eq!((&won["levels_completed"], &won["full_reset"]), (&json!(level), &json!(false)));
    }
    refused(command(&server, &play, "ACTION1", json!({})), 400, "GAME_NOT_STARTED_ERROR", "RESET").await;
    assert_eq!(send(&server, &play, "reset").await["frame"], play["frame"]);
    assert_eq!(ok(read(&server, &card)).await["score"], 100.0);
    ok(start(&server, &card, "sp80")).await;

    let closed = ok(close(&server, &card)).await;
    let scores: Vec<_> = runs(&closed).iter().map(|run| &run["score"]).collect();
    assert_eq!((scores, &closed["score"]), (vec![&json!(0.0), &json!(100.0), &json!(0.0)], &json!(50.0)));
    assert_eq!(runs(&closed)[1]["level_actions"], runs(&closed)[1]["level_baseline_actions"]);
    let totals = ["levels", "levels_completed", "environments", "environments_completed"];
    assert_eq!(totals.map(|name| closed[format!("total_{name}")].clone()), [12, 6, 2, 1]);
    assert_eq!((&closed["tags"], &closed["opaque"]), (&json!(["champion"]), &json!([1])));
    assert_eq!(ok(read(&server, &card)).await, closed);
    assert_eq!(server.record_of("champion").await, Some((6, 6)));
    // The winning run begins at level 1, and the next one after its six levels.
    let begun =
        [1, 2].map(|run| runs(&closed)[run]["message"].as_str().unwrap().split_once("?attempt=").unwrap().1);
    let won = server.get(&format!("{}?attempt={}", replay_of(&closed), begun[0])).await;
    assert_eq!(
        (&won["start"]["level"], &won["attempts"][won["attempt"].as_u64().unwrap() as usize - 1]["status"]),
        (&json!(1), &json!("won"))
    );
    assert_eq!(begun[1].parse::<u32>().unwrap(), begun[0].parse::<u32>().unwrap() + 6);
}

#[tokio::test]
async fn a_play_is_live_and_its_replay_has_grades_and_reasoning() {
    let server = Server::start();
    let card = open(&server, json!({ "tags": ["thinker"] })).await;
    let play = ok(start(&server, &card, "sp80s7")).await;
    assert_eq!(server.get("/replays").await["games"][0]["agent"], "thinker");
    let reasoning = json!({ "why": "<b>two\nlines</b>\u{0}" }).to_string();
    let click =
        ok(command(&server, &play, "ACTION6", json!({ "x": 1, "y": 0, "reasoning": reasoning }))).await;
    let data = json!({ "game_id": "sp80s7-p1", "x": 1, "y": 0 });
    assert_eq!(click["action_input"], json!({ "id": 6, "data": data, "reasoning": reasoning }));
    ok(command(&server, &play, "ACTION7", json!({}))).await;
    win(&[&server], &play, json!({ "level": 1, "seed": 7 })).await;

    let card = ok(read(&server, &card)).await;
    let replay = server.get(&format!("{}?steps=0", replay_of(&card))).await;
    assert_eq!(
        runs(&card)[0]["message"],
        format!("{}/watch/{}", server.base, replay["replay"].as_str().unwrap())
    );
    assert_eq!(replay["steps"][0]["reasoning"], "why: <b>two\nlines</b>\u{0}");
    assert_eq!(replay["steps"][1].get("reasoning"), None);
    assert_eq!(
        [0, 1, 2].map(|index| replay["review"]["moves"][index]["grade"].clone()),
        ["slow", "slow", "best"]
    );
}

#[tokio::test]
async fn reasoning_past_a_plays_share_is_dropped_and_its_moves_count() {
    let server = Server::start();
    let card = open(&server, json!({})).await;
    let play = ok(start(&server, &card, "sp80")).await;
    let with =
        |bytes: usize| command(&server, &play, "ACTION7", json!({ "reasoning": "x".repeat(bytes - 2) }));
    refused(with(16_385), 400, "VALIDATION_ERROR", "at most 16384").await;
    for _ in 0..129 {
        ok(with(16_384)).await;
        ok(with(16_384)).await;
        send(&server, &play, "reset").await;
    }
    let card = ok(read(&server, &card)).await;
    assert_eq!(card["total_actions"], 3 * 129);
    for (attempt, is_kept) in [(128, true), (129, false)] {
        let replay = server.get(&format!("{}?steps=0&attempt={attempt}", replay_of(&card))).await;
        assert_eq!(replay["steps"][1]["reasoning"].is_string(), is_kept);
    }
}

#[tokio::test]
async fn a_secret_seed_and_its_reviews_appear_only_when_the_card_closes() {
    let server = Server::start();
    let card = open(&server, json!({})).await;
    let (play, other) = (ok(start(&server, &card, "sp80x")).await, ok(start(&server, &card, "sp80x")).await);
    send(&server, &play, "up").await;
    send(&server, &play, "reset").await;
    let (guid, agent) = (play["guid"].as_str().unwrap(), Agent::connect(&server).await);
    let open_card = ok(read(&server, &card)).await;
    let (session, replay) = (format!("/sp80/s/{guid}"), format!("{}?steps=0", replay_of(&open_card)));
    let mut shown = vec![open_card, other, agent.call("get_state", json!({ "session": guid })).await];
    for path in [&*replay, &session, "/replays"] {
        shown.push(server.get(path).await);
    }
    assert!(shown[3]["review"].is_null() && !json!(shown).to_string().contains("seed"));
    assert_eq!(agent.result("review_game", json!({ "session": guid })).await.is_error, Some(true));
    for route in ["move", "hint", "fork"] {
        let body = if route == "move" { r#"{"move":"up"}"# } else { "" };
        fails(server.posting(&format!("{session}/{route}"), body), 403, "in_arc_play", "/api/cmd").await;
    }

    let (closed, replay) = (ok(close(&server, &card)).await, server.get(&replay).await);
    let seed = &runs(&closed)[0]["seed"];
    assert!(replay["state"]["seed"] == *seed && replay["review"].is_object() && replay["live"] == false);
    assert_ne!(*seed, runs(&closed)[1]["seed"]);
    let game = format!("sp80s{}", seed.to_string().trim_matches('"'));
    assert_eq!(ok(start(&server, &open(&server, json!({})).await, &game)).await["frame"], play["frame"]);
}

#[tokio::test]
async fn a_competition_hides_its_card_and_allows_one_play_of_a_game() {
    let server = Server::start();
    let card = open(&server, json!({ "competition_mode": true })).await;
    let play = ok(start(&server, &card, "sp80s7")).await;
    refused(start(&server, &card, "sp80s7-p1"), 400, "SERVER_ERROR", "one play").await;
    refused(read(&server, &card), 403, "SERVER_ERROR", "hidden").await;
    let won = win(&[&server], &play, json!({ "level": 1, "seed": 7 })).await;
    let again = send(&server, &play, "reset").await;
    assert!(again["frame"] == won["frame"] && again["levels_completed"] == 1 && again["full_reset"] == false);
    let closed = ok(close(&server, &card)).await;
    assert_eq!((runs(&closed).len(), &runs(&closed)[0]["level_actions"][1]), (1, &json!(1)));
    assert_eq!((&closed["total_environments"], &closed["score"]), (&json!(3), &json!(100.0 / 21.0 / 3.0)));
    assert_eq!(ok(read(&server, &card)).await, closed);
}

#[tokio::test]
async fn a_refused_request_says_why_and_counts_for_nothing() {
    let server = Server::start();
    let card = open(&server, json!({})).await;
    let play = ok(start(&server, &card, "sp80")).await;
    let (guid, ordinary) = (&play["guid"], server.begin("sp80", json!({})).await);
    let (invalid, other) = ("VALIDATION_ERROR", "SERVER_ERROR");
    for (path, body, status, code, cause) in [
        ("cmd/ACTION1", json!({ "guid": guid }), 400, invalid, "game_id"),
        ("cmd/ACTION1", json!({ "game_id": "sp80" }), 400, invalid, "guid"),
        ("cmd/ACTION1", json!([]), 400, invalid, "JSON object"),
        ("cmd/RESET", json!({ "game_id": "sp80" }), 400, invalid, "card_id"),
        ("cmd/ACTION6", json!({ "game_id": "sp80", "guid": guid }), 400, invalid, "0 to 63"),
        ("cmd/ACTION6", json!({ "game_id": "sp80", "guid": guid, "x": 64, "y": 0 }), 400, invalid, "0 to 63"),
        ("cmd/ACTION6", json!({ "game_id": "sp80", "guid": guid, "x": 0, "y": -1 }), 400, invalid, "0 to 63"),
        ("cmd/ACTION8", json!({ "game_id": "sp80", "guid": guid }), 404, invalid, "ACTION7"),
        ("cmd/ACTION1", json!({ "game_id": "sp80s1", "guid": guid }), 400, other, "no such play"),
        ("cmd/ACTION1", json!({ "game_id": "sp80", "guid": id_of(&ordinary) }), 400, other, "no such play"),
        (
            "cmd/RESET",
            json!({ "game_id": "sp80", "guid": guid, "card_id": "c" }),
            400,
            other,
            "another scorecard",
        ),
        ("cmd/RESET", json!({ "game_id": "sp80", "card_id": "\u{0}" }), 400, other, "no such scorecard"),
        ("cmd/RESET", json!({ "game_id": "ls20", "card_id": card }), 400, other, "no game"),
        ("scorecard/open", json!({ "opaque": "x".repeat(16_383) }), 400, invalid, "`opaque`"),
        ("scorecard/open", json!({ "tags": "one" }), 400, invalid, "`tags`"),
        ("scorecard/close", json!({}), 400, invalid, "card_id"),
    ] {
        refused(post(&server, path, body), status, code, cause).await;
    }
    let stranger = |path: &str, body: Value| server.posting(path, body).header("X-API-KEY", "another");
    refused(
        stranger("/api/cmd/ACTION1", json!({ "game_id": "sp80", "guid": guid })),
        400,
        invalid,
        "another key",
    )
    .await;
    refused(stranger("/api/scorecard/close", json!({ "card_id": card })), 404, invalid, "no such").await;
    refused(server.request(Method::GET, &format!("/api/scorecard/{card}")), 404, other, "no such").await;

    assert_eq!(ok(close(&server, &card)).await["total_actions"], 0);
    refused(close(&server, &card), 404, invalid, "closed").await;
    refused(start(&server, &card, "sp80"), 400, other, "closed").await;
    refused(command(&server, &play, "RESET", json!({})), 400, other, "closed").await;
}

#[tokio::test]
async fn a_play_has_at_most_250_runs() {
    let server = Server::start();
    let play = ok(start(&server, &open(&server, json!({})).await, "sp80")).await;
    for _ in 1..250 {
        send(&server, &play, "reset").await;
    }
    refused(command(&server, &play, "RESET", json!({})), 400, "SERVER_ERROR", "at most 250").await;
}

#[tokio::test]
async fn a_name_comes_from_the_header_or_the_first_tag_and_a_reserved_one_needs_its_token() {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "acme token-of-acme").unwrap();
    let server = Server::with(&["--keys", keys.path().to_str().unwrap()]);
    for (key, header, tag, name) in [
        ("k", "", "tagged", "tagged"),
        ("k", "headed", "tagged", "headed"),
        ("k", "", "ACME", "anonymous"),
        ("token-of-acme", "", "wrapper", "acme"),
    ] {
        let post =
            |path: &str, body: Value| server.posting(&format!("/api/{path}"), body).header("x-api-key", key);
        let card =
            ok(post("scorecard/open", json!({ "tags": [tag, "second"] })).header("x-agent-name", header))
                .await;
        ok(post("cmd/RESET", json!({ "game_id": "sp80", "card_id": card["card_id"] }))).await;
        assert_eq!(server.get(&replay_of(&ok(post("scorecard/close", card)).await)).await["agent"], name);
    }
    let card = open(&server, json!({})).await;
    for request in [post(&server, "scorecard/open", json!({})), start(&server, &card, "sp80")] {
        refused(request.header("x-agent-name", "acme"), 401, "VALIDATION_ERROR", "reserved").await;
    }
}

#[tokio::test]
async fn past_the_rate_limit_a_request_waits_for_its_turn() {
    let server = Server::with(&["--rate-limit", "20"]);
    let answers = join_all((0..30).map(|_| answer(server.request(Method::GET, "/api/games/anonkey")))).await;
    assert!(answers.iter().all(|(status, _)| *status == 200));
}

#[tokio::test]
async fn a_failure_that_any_route_can_have_takes_arcs_shape() {
    let server = Server::start();
    refused(server.request(reqwest::Method::GET, "/api/nope"), 404, "VALIDATION_ERROR", "scorecard").await;
    refused(server.request(reqwest::Method::GET, "/api/cmd/RESET"), 405, "VALIDATION_ERROR", "POST").await;
}
