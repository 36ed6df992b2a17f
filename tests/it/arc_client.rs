//! ARC's protocol, as its client speaks it.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::harness::*;

pub const KEY: &str = "a-real-arc-key";

pub fn post(api: &Api, path: &str, body: Value) -> RequestBuilder {
    api.posting(&format!("/api/{path}"), body).header("x-api-key", KEY)
}

pub async fn open(api: &Api, opening: Value) -> String {
    ok(post(api, "scorecard/open", opening)).await["card_id"].as_str().unwrap().to_owned()
}

pub fn read(api: &Api, card: &str) -> RequestBuilder {
    api.request(Method::GET, &format!("/api/scorecard/{card}")).header("x-api-key", KEY)
}

pub fn close(api: &Api, card: &str) -> RequestBuilder {
    post(api, "scorecard/close", json!({ "card_id": card }))
}

pub fn start(api: &Api, card: &str, game: &str) -> RequestBuilder {
    post(api, "cmd/RESET", json!({ "game_id": game, "card_id": card }))
}

/// A command in the play of an observation.
pub fn command(api: &Api, play: &Value, name: &str, mut body: Value) -> RequestBuilder {
    (body["game_id"], body["guid"]) = (play["game_id"].clone(), play["guid"].clone());
    post(api, &format!("cmd/{name}"), body)
}

/// Sends `reset`, or a move by its short text.
pub async fn send(api: &Api, play: &Value, text: &str) -> Value {
    let words: Vec<&str> = text.split(' ').collect();
    let (name, body) =
        match ["reset", "up", "down", "left", "right", "launch"].iter().position(|w| *w == text) {
            Some(0) => ("RESET".to_owned(), json!({})),
            Some(number) => (format!("ACTION{number}"), json!({})),
            None => ("ACTION6".to_owned(), json!({ "x": words[1], "y": words[2] })),
        };
    ok(command(api, play, &name, body)).await
}

/// Wins a level at par, through each of `apis` in turn.
pub async fn win(apis: &[&Api], play: &Value, setup: Value) -> Value {
    let mut last = Value::Null;
    for (mv, api) in apis[0].solution("sp80", setup).await.iter().zip(apis.iter().cycle()) {
        last = send(api, play, mv.as_str().unwrap()).await;
    }
    last
}

pub async fn refused(request: RequestBuilder, status: u16, code: &str, cause: &str) {
    let (actual, body) = answer(request).await;
    assert_eq!((actual, &body["error"]), (status, &json!(code)), "{body}");
    assert_mentions(&body["message"], cause);
}

/// The runs of a card's first game.
pub fn runs(card: &Value) -> &[Value] {
    card["environments"][0]["runs"].as_array().unwrap()
}

/// The path of the replay of a card's first play.
pub fn replay_of(card: &Value) -> String {
    format!("/replays/{}", runs(card)[0]["replay"].as_str().unwrap())
}
