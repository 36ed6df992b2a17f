//! What a task's player is told, and how many actions it has. Stored scores rest on each released set.

use serde::{Deserialize, Serialize};

use crate::{About, Goal, Play};

/// Under [`RuleSet::V1`], a task may take this many times its par.
const CAP_FACTOR: u32 = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleSet {
    /// Version 1 of the fixed suites, training episodes and `grade`.
    #[default]
    V1,
    /// The cap on actions does not give par away, and a game for points has words of its own.
    V2,
    /// As `V2`, but any win scores 1.
    Horizon,
}

/// What the later sets say alike. No server can keep an agent from a solver, so it asks for the truth.
macro_rules! one_attempt {
    ($rules:literal) => {
        concat!(
            "One attempt: no undo, retry, next, extra bolt, hint or fork. In a list, the moves before a refused \
             one stand. ",
            $rules,
            " Using any program to find moves, this server's solver and reviews included, counts as \
             `tools: code`."
        )
    };
}

/// The briefs that a rule set tells in place of the game's own.
const BRIEFS: [(RuleSet, &str, &str); 2] = [
    (
        RuleSet::Horizon,
        "fix-bolto",
        "Sort the nuts until each bolt is empty or full of one colour. The move \"0-3\" takes the top nut of \
     bolt 0, with the nuts of that colour right under it, and puts as many as fit on bolt 3, which must be \
     empty or show that colour.",
    ),
    (
        RuleSet::V1,
        "sp80",
        "Place the pieces, then \"launch\": water must enter every cup's mouth and strike no wall. \
     Water runs straight; at a bar it splits and carries on from the cell past each end; in a \
     corner's notch it turns. \"up\", \"down\", \"left\" and \"right\" slide the selected piece, and \
     \"click X Y\" selects one. Every action counts, the last of the budget loses, and you have 4 launches.",
    ),
];

impl RuleSet {
    pub const V1_TEXT: &'static str = "One attempt: no undo, retry, next, extra bolt, hint or fork. A win scores \
        the fewest moves possible ÷ (your moves + refused moves). In a list, the moves before a refused one \
        stand. The task ends on a win, on a position that cannot be won, on give_up, or when the task's own \
        actions are used up, whatever budget the game shows.";

    pub fn text(self, goal: Goal) -> &'static str {
        match (self, goal) {
            (Self::V1, _) => Self::V1_TEXT,
            (_, Goal::Points { .. }) => one_attempt!(
                "Make as many points as you can: your score compares them with what a strong player made from \
                 the same seed. The task ends when the grid jams, on give_up, or when your actions are used up. \
                 A refused move uses one too."
            ),
            (Self::V2, _) => one_attempt!(
                "A win scores the fewest moves possible ÷ (your moves + refused moves). The task ends on a \
                 win, on a position that cannot be won, on give_up, or when your actions are used up."
            ),
            (Self::Horizon, _) => one_attempt!(
                "Only the win counts, however many moves it takes. The task ends on a win, on a position that \
                 cannot be won, on give_up, or when your actions are used up; a refused move uses one too. \
                 Boards get harder while you win, and many of their moves lose, so plan to the end first."
            ),
        }
    }

    /// The game's rules in brief.
    pub fn brief(self, game: &About) -> &'static str {
        let own = BRIEFS.iter().find(|&&(rule_set, id, _)| (rule_set, id) == (self, game.id));
        own.map_or(game.brief, |(.., brief)| brief)
    }

    pub(super) fn cap(self, goal: Goal, start: &dyn Play) -> u32 {
        match goal {
            Goal::Win { par } => start.action_cap().filter(|_| self != Self::V1).unwrap_or(CAP_FACTOR * par),
            Goal::Points { moves, .. } => moves,
        }
    }
}
