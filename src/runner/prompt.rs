//! Filling a prompt from a state on the wire.

use std::sync::LazyLock;

use anyhow::{Context, Result};

use super::wire::State;
use crate::bench::Protocol;
use parlor_games::{About, Catalog, Prompt, PromptVersion, short_text};

pub const NO_MOVE: &str = "it held no move";

/// The game's wording is the runner's own, so that a version means the same on every server.
static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

pub fn game(id: &str) -> Result<&'static About> {
    Ok(CATALOG.find(id).context("the server has a newer game; update Parlor")?.about())
}

pub fn write(
    version: PromptVersion,
    game: &About,
    protocol: Protocol,
    state: &State,
    moves_made: &[String],
    refusal: Option<&str>,
) -> String {
    let prompt = Prompt {
        game,
        task_rules: &state.task.rules,
        board: state.text.clone(),
        par: state.solver_moves,
        legal_moves: state.legal_moves.as_ref().map(|moves| moves.iter().filter_map(short_text).collect()),
        moves_made: moves_made.to_vec(),
        refusal,
        actions_left: state.task.actions_left,
        is_only_reply: protocol == Protocol::Plan,
    };
    prompt.write(version)
}
