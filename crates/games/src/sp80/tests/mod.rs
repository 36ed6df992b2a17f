mod arc;
mod flow;
mod levels;
mod originals;
mod rules;
mod solver;

use serde_json::{Value, json};

use super::*;

/// A spout in column 6 above a wall, a cup out of the way and a bar, but for `changes`.
fn level(changes: Value) -> Value {
    let mut level = json!({
        "size": 16, "action_budget": 30, "spouts": [6], "walls": ["bottom"],
        "cups": [cup(0, 13, "up")], "pieces": [bar(10, 6, 3)],
    });
    level.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    level
}

fn start(changes: Value) -> State {
    State::new(Sp80::read_level(level(changes)).unwrap())
}

fn bar(x: u8, y: u8, w: u8) -> Value {
    json!({"kind": "bar", "x": x, "y": y, "w": w, "h": 1})
}

fn spout_bar(x: u8, y: u8, w: u8, spout: u8) -> Value {
    json!({"kind": "bar", "x": x, "y": y, "w": w, "h": 1, "spout": spout})
}

fn corner(x: u8, y: u8, notch: &str) -> Value {
    json!({"kind": "corner", "x": x, "y": y, "w": 2, "h": 2, "notch": notch})
}

fn cup(x: u8, y: u8, opens: &str) -> Value {
    json!({"x": x, "y": y, "opens": opens})
}

/// Plays moves that are split by commas, and returns the last event.
fn run(state: &mut State, moves: &str) -> Event {
    moves.split(',').map(|mv| state.play(mv.parse().unwrap()).unwrap()).reduce(|_, last| last).unwrap()
}

fn fields(state: &State) -> Value {
    json!(Sp80::fields(state, PlayOptions::default()))
}
