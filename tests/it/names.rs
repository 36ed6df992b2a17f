//! Agent names that look the same.

use serde_json::{Value, json};

use crate::databases::Database;
use crate::harness::*;

async fn names_in(server: &Api) -> Vec<Value> {
    server.get("/stats").await["agents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|agent| agent["name"].clone())
        .collect()
}

#[tokio::test]
async fn no_spelling_of_a_reserved_name_is_free() {
    let keys = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&keys, "acme 0123456789abcdef\nStraße Café fedcba9876543210\n").unwrap();
    let server = Server::with(&["--keys", keys.path().to_str().unwrap()]);
    let new = |name: &str| server.posting("/fix-bolto/new", "").header("x-agent-name", name.as_bytes());
    let hidden =
        ['\u{200c}', '\u{200d}', '\u{fe0f}', '\u{e0020}', '\u{34f}', '\u{61c}', '\u{3164}', '\u{2800}'];
    for name in hidden.map(|c| format!("acme{c}")).into_iter().chain(["ＡＣＭＥ".into(), "𝐚cme".into()])
    {
        fails(new(&name), 401, "unauthorized", "reserved").await;
        ok(new(&name).bearer_auth("0123456789abcdef")).await;
    }
    for name in ["STRASSE CAFE\u{301}", "Straẞe \u{200d} Café"] {
        fails(new(name), 401, "unauthorized", "reserved").await;
    }
    assert_eq!(names_in(&server).await, ["acme"]);
}

#[tokio::test]
async fn a_hidden_character_is_kept_only_where_it_shows() {
    let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    let real = [
        "می\u{200c}خواهم",
        "क्\u{200d}ष",
        "👩🏽\u{200d}💻",
        "❤\u{fe0f}\u{200d}🔥",
        "1\u{fe0f}\u{20e3}",
        scotland,
    ];
    let padded = [
        ("bot\u{200d}\u{fe0f} \u{e0020}", "bot"),
        ("gpt4\u{fe0f}", "gpt4"),
        ("Cafe\u{34f}\u{301}", "Café"),
        ("در\u{200c}ب", "درب"),
        ("🔥\u{fe0f}\u{200d}", "🔥"),
        ("\u{3164}", "anonymous"),
    ];
    let server = Server::start();
    for (sent, stored) in real.map(|name| (name, name)).into_iter().chain(padded) {
        let before = server.record_of(stored).await.map_or(0, |(games, _)| games);
        server.begin_as(sent, "fix-bolto", json!({})).await;
        assert_eq!(server.record_of(stored).await, Some((before + 1, 0)), "{sent:?}");
    }
}

#[tokio::test]
async fn a_name_stored_with_a_hidden_character_can_still_be_read() {
    let (database, stored) = (Database::sqlite(), "acme\u{200d}");
    let server = database.serve(&[]);
    for name in ["acme", "other"] {
        server.begin_as(name, "fix-bolto", json!({})).await;
    }
    database.execute(&format!("UPDATE tallies SET agent = '{stored}' WHERE agent = 'other'")).await;
    assert_eq!(server.get("/stats?limit=1").await["next"], stored);
    assert_eq!(server.get(&format!("/stats?from={stored}")).await["agents"][0]["name"], stored);
    assert_eq!(server.get(&format!("/agents?suite=smoke&name={stored}")).await["agent"], stored);
}
