//! A typed board, or the JSON of a setup with a `board`, for each game.
#![no_main]

use parlor_fuzz::{CATALOG, assert_fit_to_print, assert_sound};
use parlor_games::{DealContext, Listed, Setup};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let sent = serde_json::from_str(text).ok().filter(|setup: &Setup| setup.board.is_some());
    let setup = sent.unwrap_or_else(|| serde_json::from_value(json!({ "board": text })).unwrap());
    for game in CATALOG.games() {
        match game.deal(&setup, DealContext::without_search()) {
            Ok(deal) => assert_sound(game, &Listed { id: 1, difficulty: None, deal }),
            Err(error) => assert_fit_to_print(&error.to_string()),
        }
    }
});
