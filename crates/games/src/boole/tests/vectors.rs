//! Results recorded from the original game.

use std::collections::BTreeMap;

use super::*;
use crate::Status;

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_boole_vectors_match() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/games/boole-vectors.jsonl");
    let mut counts = BTreeMap::new();
    for line in std::fs::read_to_string(path).expect(path).lines() {
        let vector: Value = serde_json::from_str(line).unwrap();
        let kind = vector["kind"].as_str().unwrap();
        let ours = match kind {
            "rng" => outputs(&vector),
            "step" => step(&vector),
            "spawn" => spawned(&vector),
            "game" => game(&vector),
            _ => panic!("unknown kind in {line}"),
        };
        for (name, value) in ours.as_object().unwrap() {
            assert_eq!(*value, vector[name], "`{name}` of {line}");
        }
        *counts.entry(kind.to_owned()).or_insert(0) += 1;
    }
    assert_eq!(json!(counts), json!({ "game": 40, "rng": 6, "spawn": 78, "step": 260 }));
}

fn take<T: serde::de::DeserializeOwned>(vector: &Value, name: &str) -> T {
    T::deserialize(&vector[name]).unwrap()
}

fn direction(initial: char) -> Direction {
    Direction::ALL.into_iter().find(|direction| direction.word().starts_with(initial)).unwrap()
}

fn before(vector: &Value, mode: Mode) -> Position {
    let (grid, width) = (Grid::read(&vector["before"]).unwrap(), mode.width(take(vector, "bits")).unwrap());
    Position { grid, width, ..Position::empty(mode) }
}

fn outputs(vector: &Value) -> Value {
    let mut words = Words::new(take(vector, "seed"));
    let words: Vec<u32> = (0..1000).map(|_| words.draw()).collect();
    json!({ "first": words[..4], "thousandth": words[999] })
}

fn step(vector: &Value) -> Value {
    let before = Position { record: take(vector, "record"), ..before(vector, take(vector, "mode")) };
    let after = before.slid(direction(take(vector, "dir"))).unwrap_or(before);
    json!({
        "after": after.grid.rows(),
        "points": after.score,
        "bits_after": after.width.bits(),
        "record_after": after.record,
        "stuck": before.is_jammed(),
    })
}

fn spawned(vector: &Value) -> Value {
    let mut position = before(vector, Mode::Gauntlet);
    spawn(&mut position, take(vector, "word"));
    json!({ "after": position.grid.rows() })
}

fn game(vector: &Value) -> Value {
    let mut state = start(take(vector, "mode"), take(vector, "seed"));
    let opening = state.position.grid;
    for initial in take::<String>(vector, "moves").chars() {
        // The original ignores the moves that are refused here.
        Boole::play(&mut state, direction(initial).into()).ok();
    }
    json!({
        "start": opening.rows(),
        "score": state.position.score,
        "over": Boole::status(&state) == Status::Lost,
        "grid": state.position.grid.rows(),
        "bits": state.position.width.bits(),
    })
}
