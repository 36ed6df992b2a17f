//! The OpenEnv front, over real WebSockets.

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use crate::harness::*;
use crate::training::{SMALL, WIN, grade, solutions};

struct Env(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Env {
    async fn open(server: &Server, game: &str) -> Self {
        Self(connect_async(format!("ws://{}/openenv/{game}/ws", server.address())).await.unwrap().0)
    }

    async fn exchange(&mut self, message: impl ToString) -> Value {
        self.0.send(Message::text(message.to_string())).await.unwrap();
        serde_json::from_str(self.0.next().await.unwrap().unwrap().to_text().unwrap()).unwrap()
    }

    async fn ask(&mut self, kind: &str, data: Value) -> Value {
        let mut reply = self.exchange(json!({ "type": kind, "data": data })).await;
        assert_eq!(reply["type"], if kind == "state" { "state" } else { "observation" }, "{reply}");
        reply["data"].take()
    }

    async fn reset(&mut self, options: Value) -> Value {
        self.ask("reset", options).await["observation"].take()
    }

    async fn step(&mut self, mv: &str) -> Value {
        self.ask("step", json!({ "move": mv })).await
    }

    async fn state(&mut self) -> Value {
        self.ask("state", Value::Null).await
    }

    /// In thirds, which is one move's worth on the small board.
    async fn rewards(&mut self, options: Value, moves: &[&str]) -> Vec<f64> {
        self.reset(options).await;
        let mut rewards = Vec::new();
        for mv in moves {
            rewards.push((self.step(mv).await["reward"].as_f64().unwrap() * 3e6).round() / 1e6);
        }
        rewards
    }

    async fn closing(&mut self) -> (u16, String) {
        match self.0.next().await {
            Some(Ok(Message::Close(Some(frame)))) => (frame.code.into(), frame.reason.to_string()),
            other => panic!("{other:?} is no closing frame"),
        }
    }
}

#[tokio::test]
async fn every_game_is_an_environment_and_stores_nothing() {
    let server = Server::start();
    for game in server.get("/games").await["games"].as_array().unwrap() {
        let id = game["id"].as_str().unwrap();
        assert_eq!(server.get(&format!("/openenv/{id}/health")).await["status"], "healthy");
        assert_eq!(server.get(&format!("/openenv/{id}/metadata")).await["description"], game["summary"]);
        let schema = server.get(&format!("/openenv/{id}/schema")).await;

        let mut env = Env::open(&server, id).await;
        let opening = env.reset(json!({ "seed": 1, "episode_id": "first" })).await;
        assert_mentions(&opening["message"], "one attempt");
        let (mut last, mut steps) = (json!({ "observation": opening, "done": false }), 0);
        while last["done"] == false {
            last = env.ask("step", last["observation"]["legal_moves"][0].take()).await;
            assert_eq!(last["observation"]["ok"], true, "{last}");
            steps += 1;
        }
        let state = env.state().await;
        assert_eq!(
            json!([state["episode_id"], state["step_count"], state["score"]]),
            json!(["first", steps, last["reward"]])
        );
        for name in schema["observation"]["properties"].as_object().unwrap().keys() {
            assert!(last["observation"].get(name).is_some(), "{id} has no {name}");
        }
    }
    assert_eq!(server.get("/stats").await["agents"], json!([]));
    fails(server.request(Method::GET, "/openenv/chess/health"), 404, "unknown_game", "choose").await;
    fails(server.request(Method::GET, "/openenv/boole/ws"), 400, "bad_request", "WebSocket").await;
}

#[tokio::test]
async fn the_score_is_paid_once_and_the_cap_truncates() {
    let server = Server::start();
    let mut env = Env::open(&server, "color-sort").await;
    let plain = json!({ "board": SMALL });
    assert_eq!(env.rewards(plain.clone(), &["1-3", "2-1", "2-3", "1-2"]).await, [0.0, 0.0, 3.0, 0.0]);
    assert_eq!(env.rewards(plain.clone(), &["1-3", "undo", "2-1", "2-3"]).await, [0.0, 0.0, 0.0, 2.25]);

    assert_eq!(env.rewards(plain, &[&["1-3"][..], &["1-1"; 10]].concat()).await, [0.0; 11]);
    assert_eq!(env.state().await["moves_to_win"], 2);
    let capped = env.step("1-1").await;
    assert_eq!((&capped["done"], &capped["observation"]["truncated"]), (&json!(true), &json!(true)));
}

/// A board, and a first move that leaves it with moves but without a win.
async fn fatal_move(server: &Server) -> (Value, String) {
    for line in solutions("--colors 4 --empty 1 --count 20") {
        for mv in ["1-5", "2-5", "3-5", "4-5"] {
            let session = server.begin("color-sort", json!({ "board": line["board"] })).await;
            let is_playing =
                server.send(&session, json!({ "move": mv })).await["state"]["status"] == "playing";
            if is_playing && server.post(&format!("{session}/hint"), json!({})).await["go_back"] == 1 {
                return (line["board"].clone(), mv.to_owned());
            }
        }
    }
    panic!("with one empty tube, some first move is fatal");
}

#[tokio::test]
async fn a_lost_position_ends_the_episode_unless_the_solver_is_off() {
    let (server, blind) = (Server::start(), Server::with(&["--no-solver"]));
    let (board, mv) = fatal_move(&server).await;
    let mut figures = Vec::new();
    for server in [&server, &blind] {
        let mut env = Env::open(server, "color-sort").await;
        env.reset(json!({ "board": board })).await;
        let step = env.step(&mv).await;
        let seen = &step["observation"];
        figures.push(json!([step["reward"], seen["outcome"], seen["unknown"], seen["truncated"]]));
    }
    assert_eq!(figures, [json!([0.0, "lost", false, false]), json!([0.0, "pending", true, false])]);

    let mut env = Env::open(&blind, "color-sort").await;
    for board in [json!(SMALL), json!({ "tubes": [["red", "blue"], ["blue", "red"], []] })] {
        let options = json!({ "board": board });
        let (opening, state) = (env.reset(options.clone()).await, env.state().await);
        assert_eq!(
            json!([opening["solver_moves"], opening["actions_left"], state["moves_to_win"]]),
            json!([null, 12, null])
        );
        assert_eq!(env.rewards(options, &WIN).await, [0.0, 0.0, 3.0]);
    }
    assert_eq!(env.reset(json!({ "level": 1 })).await["solver_moves"], 8);
}

#[tokio::test]
async fn a_list_stops_at_a_refusal_and_any_action_is_answered_with_an_observation() {
    let server = Server::start();
    let mut env = Env::open(&server, "color-sort").await;
    env.reset(json!({ "board": SMALL })).await;
    let seen =
        env.ask("step", json!({ "moves": ["1-3", "1-1", "2-1"], "metadata": {} })).await["observation"]
            .take();
    assert_eq!(json!([seen["ok"], seen["moves"], seen["actions_left"]]), json!([false, 1, 10]));
    assert_mentions(&seen["message"], "two different tubes");
    for action in
        [json!({}), json!({ "moves": "" }), json!({ "move": 7 }), json!({ "move": "2-1", "moves": ["2-1"] })]
    {
        assert_eq!(env.ask("step", action).await["observation"]["ok"], false);
    }
    assert_eq!(env.ask("step", json!({ "moves": "2-1,2-3,1-2" })).await["reward"], 3.0 / 8.0);
}

#[tokio::test]
async fn a_generated_row_starts_an_episode_whose_dense_rewards_add_up_to_its_grade() {
    let server = Server::start();
    for (game, shape) in
        [("color-sort", "--rung 5"), ("ball-sort", "--colors 3"), ("sp80", "--difficulty easy")]
    {
        let mut env = Env::open(&server, game).await;
        let mut row = solutions(&format!("--game {game} {shape}")).remove(0);
        (row["dense"], row["source"]) = (true.into(), "my own column".into());
        assert_eq!(env.reset(row.clone()).await["text"], row["text"]);
        assert_eq!(
            env.step(&format!("Let me think.\n{}", row["answer"].as_str().unwrap())).await["reward"],
            1.0
        );

        let moves = json!([row["path"][0], row["path"][1], "pardon?", row["path"][2]]);
        env.reset(row.clone()).await;
        let mut total = 0.0;
        for mv in moves.as_array().unwrap() {
            total += env.ask("step", json!({ "move": mv })).await["reward"].as_f64().unwrap();
        }
        row["moves"] = moves;
        let graded = grade(&[row]).remove(0)["reward"].take();
        assert!(total > 0.0 && (total - graded.as_f64().unwrap()).abs() < 1e-9, "{total} and {graded}");
        assert_eq!(env.state().await["reward"], graded);
    }
}

#[tokio::test]
async fn a_rung_hides_par_and_its_observation_can_be_the_prompt() {
    let server = Server::start();
    let mut env = Env::open(&server, "fix-bolto").await;
    let opening = env.reset(json!({ "rung": 4, "seed": 1, "observation": "prompt" })).await;
    assert_eq!(opening["solver_moves"], Value::Null);
    assert_mentions(&opening["text"], "Only the win counts");
    let seen = env.step("Let me think.").await["observation"].take();
    assert_mentions(&seen["text"], "Your last reply was refused: it held no move.");
    assert!(!["undo", "extra"].iter().any(|aid| json!([opening, seen]).to_string().contains(aid)), "{seen}");
}

#[tokio::test]
async fn the_action_is_one_required_field_and_a_huge_one_is_a_refused_move() {
    let server = Server::start();
    let schema = server.get("/openenv/color-sort/schema").await["action"].take();
    assert_eq!(json!([schema["title"], schema["required"]]), json!(["Move", ["move"]]));
    let mut env = Env::open(&server, "color-sort").await;
    env.reset(json!({ "board": SMALL })).await;
    let seen = env.step(&"1-3 ".repeat(300_000)).await["observation"].take();
    assert_eq!(json!([seen["ok"], seen["moves"], seen["actions_left"]]), json!([false, 0, 11]));
    assert_mentions(&seen["message"], "over 64 KiB");
    assert_eq!(env.ask("step", json!({ "move": WIN })).await["reward"], 0.75);
}

#[tokio::test]
async fn a_split_deals_only_its_own_boards() {
    let server = Server::start();
    let mut env = Env::open(&server, "fix-bolto").await;
    for seed in 0..12 {
        let own = env.reset(json!({ "level": 3, "seed": seed })).await["bolts"].take();
        let mut boards = Vec::new();
        for split in ["train", "test"] {
            let board = env.reset(json!({ "level": 3, "seed": seed, "split": split })).await["bolts"].take();
            let again = json!({ "level": 3, "seed": env.state().await["seed"], "split": split });
            assert_eq!(env.reset(again).await["bolts"], board);
            boards.push(board);
        }
        assert_eq!(boards.iter().filter(|&board| *board == own).count(), 1);
    }
}

#[tokio::test]
async fn a_bad_message_is_an_error_that_leaves_the_episode_alone() {
    let server = Server::start();
    let mut env = Env::open(&server, "color-sort").await;
    assert_eq!(env.exchange(json!({ "type": "step", "data": {} })).await["data"]["code"], "SESSION_ERROR");
    assert_eq!(env.state().await["step_count"], 0);
    env.reset(json!({ "board": SMALL })).await;
    let reset = |data: Value| json!({ "type": "reset", "data": data }).to_string();
    for (message, code, cause) in [
        ("{".to_owned(), "INVALID_JSON", "cannot read"),
        (r#"{"type":"jump"}"#.to_owned(), "UNKNOWN_TYPE", "reset, step, state or close"),
        (reset(json!(5)), "VALIDATION_ERROR", "cannot read"),
        (reset(json!({ "levle": 2 })), "VALIDATION_ERROR", "it takes level"),
        (reset(json!({ "level": -1 })), "VALIDATION_ERROR", "`level`: -1 is negative"),
        (reset(json!({ "split": "dev" })), "VALIDATION_ERROR", "`train` or `test`"),
        (reset(json!({ "split": "test", "board": SMALL })), "VALIDATION_ERROR", "leave out `board`"),
        (reset(json!({ "game": "sp80", "level": 1 })), "VALIDATION_ERROR", "plays color-sort"),
        (reset(json!({ "shaping": true })), "VALIDATION_ERROR", "dense"),
        (reset(json!({ "prompt": "x".repeat(70_000) })), "VALIDATION_ERROR", "over 64 KiB"),
        (reset(json!({ "length": 1001 })), "VALIDATION_ERROR", "from 1 to 1000"),
    ] {
        let reply = env.exchange(message).await;
        assert_eq!(json!([reply["type"], reply["data"]["code"]]), json!(["error", code]));
        assert_mentions(&reply["data"]["message"], cause);
    }
    assert_eq!(env.ask("step", json!({ "moves": WIN })).await["reward"], 1.0);
}

#[tokio::test]
async fn a_socket_is_closed_with_its_reason() {
    let server = Server::start();
    // The header of a masked text frame of 16 MiB and one byte.
    let too_long = [0x81, 0xff, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0];
    let mut env = Env::open(&server, "boole").await;
    env.0.get_mut().write_all(&too_long).await.unwrap();
    assert_eq!(env.closing().await, (1008, "that message is broken, or far too long".to_owned()));
    let mut env = Env::open(&server, "boole").await;
    env.0.send(Message::text(r#"{"type":"close"}"#)).await.unwrap();
    assert_eq!(env.closing().await.0, 1000);
    let impatient = Server::with(&["--idle-timeout", "1s"]);
    assert!(Env::open(&impatient, "boole").await.closing().await.1.contains("idle"));
}

#[cfg(unix)]
#[tokio::test]
async fn stopping_the_server_closes_its_sockets() {
    let mut server = Server::start();
    let mut env = Env::open(&server, "fix-bolto").await;
    env.reset(json!({})).await;
    assert!(
        std::process::Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success()
    );
    assert_eq!(env.closing().await, (1001, "the server is stopping".to_owned()));
    assert!(server.process.wait().unwrap().success());
}

#[tokio::test]
async fn a_client_over_its_rate_limit_is_slowed_and_not_refused() {
    let server = Server::with(&["--rate-limit", "4"]);
    let mut env = Env::open(&server, "color-sort").await;
    assert_eq!(env.rewards(json!({ "board": SMALL }), &[&WIN[..], &["1-2"; 2]].concat()).await[2], 3.0);
}
