//! A board in Parlor's own data: a state on the wire, or a level as `parlor generate` writes it. Every name there is
//! a colour and the capacity is given, so nothing is left to interpret.

use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{Board, MAX_STACKS};
use super::palette::is_color_name;
use super::solver::{MAX_CAPACITY, Rules};
use super::variant::Variant;

impl Variant {
    pub fn write_level(board: &Board) -> Value {
        json!({ "tube_capacity": board.capacity(), "tubes": board.named() })
    }

    /// The board of a state on the wire.
    pub fn board_from_json(&self, state: &Value) -> Option<Board> {
        self.as_written(&state[format!("{}s", self.stack)], state["capacity"].as_u64()?)
    }

    /// The board, if `stacks` are lists of colour names that make a sound one.
    pub(super) fn as_written(&self, stacks: &Value, capacity: u64) -> Option<Board> {
        let (stacks, capacity) = (Vec::<Vec<&str>>::deserialize(stacks).ok()?, capacity.try_into().ok()?);
        let fits = (2..=MAX_STACKS).contains(&stacks.len())
            && (1..=MAX_CAPACITY).contains(&capacity)
            && stacks.iter().all(|stack| stack.len() <= capacity);
        let names = || stacks.iter().flatten();
        // A poured colour must fill whole stacks. Balls can be sorted in any number.
        let adds_up = |name| {
            self.rules == Rules::Ball || names().filter(|other| *other == name).count() % capacity == 0
        };
        let is_sound =
            fits && names().count() > 0 && names().all(|name| is_color_name(name) && adds_up(name));
        is_sound.then(|| Board::of_names(capacity, &stacks))?
    }
}
