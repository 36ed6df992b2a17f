//! What a task is measured against, how it is scored, and how many actions it has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Play;

/// A board without a proven par is played as if it had this one.
const ASSUMED_PAR: u32 = 200;
/// In a game that names no cap of its own, a task may take this many times its par.
const ACTIONS_PER_PAR: u32 = 3;

/// What a task is measured against. Its player may not be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Win {
        par: u32,
    },
    /// As many points in `moves` as the reference player made.
    Points {
        moves: u32,
        reference: u64,
        /// Only the points beyond these count.
        floor: u64,
    },
}

impl Goal {
    pub fn to_win(start: &dyn Play) -> Self {
        Self::Win { par: start.par().unwrap_or(ASSUMED_PAR) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// Any win scores 1
    Win,
    /// A win scores par ÷ actions
    Efficiency,
    /// The points, as a share of a strong player's
    Points,
}

/// What a task's player is told of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Terms {
    pub scoring: Scoring,
    /// Moves and refused moves together
    pub max_actions: u32,
    /// Whether `solver_moves` is given before the task ends
    pub shows_par: bool,
    /// The game's own budget of actions holds as well. Otherwise `max_actions` takes its place
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_game_budget: bool,
}

impl Terms {
    /// The usual terms. Their cap is ample, and does not give par away.
    pub fn of(goal: Goal, start: &dyn Play) -> Self {
        let (scoring, max_actions) = match goal {
            Goal::Win { par } => (Scoring::Efficiency, start.action_cap().unwrap_or(ACTIONS_PER_PAR * par)),
            Goal::Points { moves, .. } => (Scoring::Points, moves),
        };
        Self { scoring, max_actions, shows_par: true, keeps_game_budget: false }
    }

    /// The terms of the horizon. Par would be a strong hint.
    pub fn for_any_win(self) -> Self {
        Self { scoring: Scoring::Win, shows_par: false, ..self }
    }
}

impl Scoring {
    /// The rules of such a task, beside those of its game.
    pub fn rules(self) -> String {
        let aim = match self {
            Self::Points => {
                "Make as many points as you can: your score compares them with what a strong player made from \
                 the same seed. The task ends when the grid jams, on give_up, or when your actions are used up."
            }
            Self::Efficiency => {
                "A win scores the fewest moves possible ÷ (your moves + refused moves). The task ends on a \
                 win, on a position that cannot be won, on give_up, or when your actions are used up."
            }
            Self::Win => {
                "Only the win counts, however many moves it takes. The task ends on a win, on a position that \
                 cannot be won, on give_up, or when your actions are used up. Many moves lose, so plan to the \
                 end first."
            }
        };
        format!(
            "You have one attempt, and no move can be taken back. {aim} A refused move uses an action too. In a \
             list, the moves before a refused one stand."
        )
    }
}
