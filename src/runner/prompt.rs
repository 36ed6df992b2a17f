//! Filling a prompt from a state on the wire.

use std::sync::LazyLock;

use anyhow::{Context, Result};

use super::wire::State;
use crate::bench::Protocol;
use parlor_games::{About, AnyGame, Catalog, Prompt};

/// The game's wording is the runner's own, so that a version means the same on every server.
static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

pub fn game(id: &str) -> Result<&'static dyn AnyGame> {
    CATALOG.find(id).context("the server has a newer game; update Parlor")
}

pub fn write(
    game: &About,
    protocol: Protocol,
    state: &State,
    moves_made: &[String],
    refusal: Option<&str>,
) -> Result<String> {
    let prompt = Prompt {
        game,
        scoring: state.terms()?.scoring,
        board: state.text.clone(),
        par: state.solver_moves,
        legal_moves: state.legal_move_texts(),
        moves_made: moves_made.to_vec(),
        refusal,
        actions_left: state.task.actions_left,
        is_only_reply: protocol == Protocol::Plan,
    };
    Ok(prompt.write())
}
