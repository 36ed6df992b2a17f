//! What a model is told. Each prompt stands alone, and scores rest on its wording, so a released one never changes.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::words::counted;
use crate::{About, Goal, RuleSet, Task};

/// The wording of new runs.
pub const PROMPT_VERSION: PromptVersion = PromptVersion::V2;

/// It is written as its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub enum PromptVersion {
    V1 = 1,
    V2 = 2,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no such version of the prompt; choose 1 or 2")]
pub struct UnknownPromptVersion;

/// The facts that a prompt tells.
#[derive(Debug, Clone)]
pub struct Prompt<'a> {
    pub game: &'a About,
    /// As [`Task::rules`] and a state's `task.rules` give them.
    pub task_rules: &'a str,
    pub board: String,
    /// Unless it is hidden.
    pub par: Option<u32>,
    /// As short texts, unless they are hidden.
    pub legal_moves: Option<Vec<String>>,
    pub moves_made: Vec<String>,
    /// Why the last reply was refused.
    pub refusal: Option<&'a str>,
    pub actions_left: u32,
    /// The model is not asked again.
    pub is_only_reply: bool,
}

impl Prompt<'_> {
    /// Asks for a whole plan, and hides only what the task's suite always hides.
    pub fn of(task: &Task) -> Self {
        let play = task.play();
        Self {
            game: play.about(),
            task_rules: task.rules(),
            board: play.text(),
            par: play.par().filter(|_| !is_any_win_enough(task.rules())),
            legal_moves: Some(play.legal_move_texts()),
            moves_made: play.standing(),
            refusal: None,
            actions_left: task.actions_left(),
            is_only_reply: true,
        }
    }

    pub fn write(&self, version: PromptVersion) -> String {
        match version {
            PromptVersion::V1 => self.first_version(),
            PromptVersion::V2 => self.second_version(),
        }
    }

    fn first_version(&self) -> String {
        let legal = self.legal_moves.as_ref().map(|moves| format!("\nLegal now: {}.", moves.join(", ")));
        let request = match self.is_only_reply {
            true => "You get one reply, so give all your moves. The task ends after them.",
            false => "Give one move or several. They are made in order, and then you see the board again.",
        };
        format!(
            "You are playing {}.\n\n{}\n\nThis is a scored task, and its rules come first. {}\n\n\
             The board now:\n{}\n\n{}{}\n\n\
             {request} End your reply with a line that starts with \"MOVES:\" and lists them, separated by commas.",
            self.game.name,
            self.game.rules,
            self.task_rules,
            self.board.trim_end(),
            self.facts(),
            legal.unwrap_or_default(),
        )
    }

    fn second_version(&self) -> String {
        let scoring = if self.game.is_for_points {
            "Your points are compared with those of a strong player who had as many actions."
        } else if is_any_win_enough(self.task_rules) {
            "Only the win counts, however many moves it takes. The task is lost as soon as the board cannot be \
             won, and many moves lose, so plan to the end first."
        } else {
            "A win scores the fewest moves possible ÷ the actions that you used, and anything else scores 0. The \
             task is lost as soon as the board cannot be won."
        };
        // Small models copy a list that looks like an answer, the more so when it comes last.
        let legal = self.legal_moves.as_ref().map(|moves| {
            format!(
                "Legal now, for the next move only: {}. Each move changes what is legal.\n",
                moves.join(" or ")
            )
        });
        let request = match (self.is_only_reply, self.game.is_for_points) {
            (true, true) => "You get one reply, so give a move for each action that you have.",
            (true, false) => "You get one reply, so work out every move from this board to the win.",
            (false, _) => "Work out your next move, or several. After them you see the board again.",
        };
        format!(
            "You are playing {}.\n\n{}\n\n{scoring} Moves are made in order, and use up your actions. An illegal \
             move is refused, uses one action, and cancels the moves after it.\n\n\
             The board now:\n{}\n\n{}{}\n\n\
             {request} End your reply with one line that starts with \"MOVES:\" and gives your moves in the order \
             that you make them, separated by commas.",
            self.game.name,
            self.game.task_rules.trim_end(),
            self.board.trim_end(),
            legal.unwrap_or_default(),
            self.facts(),
        )
    }

    fn facts(&self) -> String {
        let facts = [
            self.par.map(|par| format!("The fewest moves that win from the start: {par}.")),
            (!self.moves_made.is_empty())
                .then(|| format!("Your moves so far: {}.", self.moves_made.join(", "))),
            self.refusal.map(|error| format!("Your last reply was refused: {error}.")),
            Some(format!("This task ends after {}.", counted(self.actions_left, "more action"))),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}

/// A state on the wire names its rule set only by these words, which never change.
fn is_any_win_enough(task_rules: &str) -> bool {
    task_rules == RuleSet::Horizon.text(Goal::Win { par: 0 })
}

impl PromptVersion {
    /// That of a record which names none.
    pub fn unrecorded() -> Self {
        Self::V1
    }
}

impl From<PromptVersion> for u32 {
    fn from(version: PromptVersion) -> Self {
        version as Self
    }
}

impl TryFrom<u32> for PromptVersion {
    type Error = UnknownPromptVersion;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        [Self::V1, Self::V2].into_iter().find(|&version| version as u32 == number).ok_or(UnknownPromptVersion)
    }
}

impl FromStr for PromptVersion {
    type Err = UnknownPromptVersion;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<u32>().map_err(|_| UnknownPromptVersion)?.try_into()
    }
}

impl Display for PromptVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        u32::from(*self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalog, DealContext, ReplyReader, Scenario};

    fn tasks() -> Vec<Task> {
        let scenario = Scenario::read([("seed".to_owned(), 1.into())].into_iter().collect()).unwrap();
        Catalog::default().games().map(|game| scenario.begin(game, DealContext::default()).unwrap()).collect()
    }

    #[test]
    fn each_version_is_pinned() {
        let tasks = tasks();
        let later_turn = Prompt {
            moves_made: vec!["0-3".into(), "1-4".into()],
            refusal: Some("it held no move"),
            is_only_reply: false,
            task_rules: RuleSet::Horizon.text(Goal::Win { par: 0 }),
            par: None,
            legal_moves: None,
            ..Prompt::of(&tasks[0])
        };
        let prompts: Vec<_> = tasks.iter().map(Prompt::of).chain([later_turn]).collect();
        for version in [PromptVersion::V1, PromptVersion::V2] {
            let texts: Vec<_> = prompts.iter().map(|prompt| prompt.write(version)).collect();
            insta::assert_snapshot!(format!("version_{version}"), texts.join("\n\n=====\n\n"));
        }
    }

    #[test]
    fn the_prompt_tells_only_what_applies_and_a_copy_of_its_legal_moves_is_no_answer() {
        for task in tasks() {
            let (game, prompt) = (task.play().about(), Prompt::of(&task).write(PROMPT_VERSION));
            for word in ["undo", "retry", "coin", "extra", "solver_moves"] {
                assert!(!prompt.contains(word), "{word} in {prompt}");
            }
            assert_eq!(prompt.contains('÷'), task.play().points().is_none(), "{prompt}");
            let legal = prompt.lines().find(|line| line.starts_with("Legal now")).unwrap();
            assert_eq!(ReplyReader::of(game).read(legal), [""; 0]);
        }
    }
}
