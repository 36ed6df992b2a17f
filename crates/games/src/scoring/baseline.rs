//! Players that need no model. Scores are compared with theirs, so their choices must never change.

use serde::{Deserialize, Serialize};

use crate::{Control, Dice, Game, SEARCH_BUDGET, Task};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    /// Any legal move
    Random,
    /// The move that looks best one move ahead
    Greedy,
    /// The solver, or in a game of chance the reference player
    Optimal,
}

impl Baseline {
    /// A move in a single attempt. The same position and count of moves made always give the same one.
    pub(crate) fn choose<G: Game>(self, state: &G::State, made: u64) -> Option<G::Move> {
        if self == Self::Optimal {
            return G::search(state, 20 * SEARCH_BUDGET).outlook.best_move().copied();
        }
        let mut moves = G::legal_moves(state);
        moves.retain(|&mv| G::cost(mv) == 1);
        let mut dice =
            Dice::new(&moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(","), &[made]);
        if self == Self::Greedy {
            let heuristic = |&mv: &G::Move| {
                let mut after = state.clone();
                G::play(&mut after, mv).ok().map(|_| G::heuristic(&after))
            };
            let best = moves.iter().map(heuristic).max()?;
            moves.retain(|mv| heuristic(mv) == best);
        }
        moves.get(dice.below(moves.len())).copied()
    }

    /// Plays a task to its end. A lost position is played on, which changes no score.
    pub fn attempt(self, mut task: Task) -> Task {
        while !task.is_over() {
            let mv = task.play().choice_of(self);
            // A refusal is charged to the task, as any player's is.
            let _ = task.apply(&mv.as_deref().unwrap_or(Control::GiveUp.word()).into());
        }
        task
    }
}
