//! What a model is told. Each prompt stands alone, and scores rest on its wording.

use super::wire::{Rules, State};
use crate::bench::Protocol;
use parlor_games::short_text;
use parlor_games::words::counted;

pub const NO_MOVE: &str = "it held no move";

pub fn write(
    rules: &Rules,
    protocol: Protocol,
    state: &State,
    moves_made: &[String],
    refusal: Option<&str>,
) -> String {
    let legal =
        state.legal_moves.as_ref().map(|moves| moves.iter().filter_map(short_text).collect::<Vec<_>>());
    let facts = [
        state.solver_moves.map(|par| format!("The fewest moves that win from the start: {par}.")),
        (!moves_made.is_empty()).then(|| format!("Your moves so far: {}.", moves_made.join(", "))),
        refusal.map(|error| format!("Your last reply was refused: {error}.")),
        Some(format!("This task ends after {}.", counted(state.task.actions_left, "more action"))),
        legal.map(|moves| format!("Legal now: {}.", moves.join(", "))),
    ];
    let request = match protocol {
        Protocol::Plan => "You get one reply, so give all your moves. The task ends after them.",
        _ => "Give one move or several. They are made in order, and then you see the board again.",
    };
    format!(
        "You are playing {}.\n\n{}\n\nThis is a scored task, and its rules come first. {}\n\n\
         The board now:\n{}\n\n{}\n\n\
         {request} End your reply with a line that starts with \"MOVES:\" and lists them, separated by commas.",
        rules.name,
        rules.rules,
        state.task.rules,
        state.text.trim_end(),
        facts.into_iter().flatten().collect::<Vec<_>>().join("\n"),
    )
}
