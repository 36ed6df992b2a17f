//! An sp80 level with a byte for each number, which reaches odd layouts sooner than mutated JSON does.
#![no_main]

use parlor_fuzz::{CATALOG, assert_fit_to_print, assert_sound};
use parlor_games::Listed;
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[shape, budget, spout], parts)) = bytes.split_first_chunk() else { return };
    let has = |bit: usize| shape >> bit & 1 == 1;
    let walls: Vec<_> = (2..).zip(["bottom", "left", "right"]).filter(|w| has(w.0)).map(|w| w.1).collect();
    let mut level = json!({
        "size": if has(0) { 20 } else { 16 }, "rotation": if has(1) { 180 } else { 0 }, "walls": walls,
        "action_budget": budget, "spouts": [small(spout)], "cups": [], "pieces": [],
    });
    for (list, part) in parts.as_chunks().0.iter().map(part) {
        level[list].as_array_mut().unwrap().push(part);
    }
    let game = CATALOG.find("sp80").unwrap();
    match Listed::read(|level| game.read_level(level), serde_json::from_value(level).unwrap(), 1) {
        Ok(level) => assert_sound(game, &level),
        Err(fault) => assert_fit_to_print(&fault.to_string()),
    }
});

/// Mostly on the board. It makes `A` 1, so that a seed can be typed.
fn small(byte: u8) -> u8 {
    if byte < 0xf0 { byte % 32 } else { byte }
}

fn part(bytes: &[u8; 5]) -> (&'static str, Value) {
    let [kind, x, y, a, b] = bytes.map(small);
    let side = ["up", "left", "right", "down"][usize::from(a % 4)];
    match kind % 5 {
        0 => ("spouts", json!(x)),
        1 => ("cups", json!({ "x": x, "y": y, "opens": side })),
        2 => ("pieces", json!({ "kind": "bar", "x": x, "y": y, "w": a, "h": b })),
        3 => ("pieces", json!({ "kind": "bar", "x": x, "y": y, "w": a, "h": 1, "spout": b })),
        _ => ("pieces", json!({ "kind": "corner", "x": x, "y": y, "w": 2, "h": 2, "notch": side })),
    }
}
