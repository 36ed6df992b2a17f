//! What a model is told. Each prompt stands alone.

use crate::words::counted;
use crate::{About, Scoring, Task};

/// Of the prompt and the reply reader together. A score depends on both, so a change to either raises it.
pub const PROMPT_VERSION: u32 = 3;

/// The facts that a prompt tells.
#[derive(Debug, Clone)]
pub struct Prompt<'a> {
    pub game: &'a About,
    pub scoring: Scoring,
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
    /// The `refusal` after a reply that could not be read.
    pub const NO_MOVE: &'static str = "it held no move";

    /// Asks for a whole plan, and hides only what the task's terms hide.
    pub fn of(task: &Task) -> Self {
        let play = task.play();
        Self {
            game: play.about(),
            scoring: task.terms().scoring,
            board: play.text(),
            par: play.par().filter(|_| task.terms().shows_par),
            legal_moves: Some(play.legal_move_texts()),
            moves_made: play.standing(),
            refusal: None,
            actions_left: task.actions_left(),
            is_only_reply: true,
        }
    }

    pub fn write(&self) -> String {
        let scoring = match self.scoring {
            Scoring::Points => {
                "Your points are compared with those of a strong player who had as many actions."
            }
            Scoring::Win => {
                "Only the win counts, however many moves it takes. The task is lost as soon as the board cannot be \
             won, and many moves lose, so plan to the end first."
            }
            Scoring::Efficiency => {
                "A win scores the fewest moves possible ÷ the actions that you used, and anything else scores 0. The \
             task is lost as soon as the board cannot be won."
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalog, DealContext, ReplyReader, Scenario, Scoring, Task};

    fn tasks() -> Vec<Task> {
        let scenario = Scenario::read([("seed".to_owned(), 1.into())].into_iter().collect()).unwrap();
        Catalog::default().games().map(|game| scenario.begin(game, DealContext::default()).unwrap()).collect()
    }

    #[test]
    fn the_prompt_is_pinned_to_its_version() {
        let tasks = tasks();
        let later_turn = Prompt {
            moves_made: vec!["0-3".into(), "1-4".into()],
            refusal: Some("it held no move"),
            is_only_reply: false,
            scoring: Scoring::Win,
            par: None,
            legal_moves: None,
            ..Prompt::of(&tasks[0])
        };
        let prompts: Vec<_> = tasks.iter().map(Prompt::of).chain([later_turn]).collect();
        let texts: Vec<_> = prompts.iter().map(Prompt::write).collect();
        insta::assert_snapshot!(format!("version_{PROMPT_VERSION}"), texts.join("\n\n=====\n\n"));
    }

    #[test]
    fn the_prompt_tells_only_what_applies_and_a_copy_of_its_legal_moves_is_no_answer() {
        for task in tasks() {
            let (game, prompt) = (task.play().notation(), Prompt::of(&task).write());
            for word in ["undo", "retry", "coin", "extra", "solver_moves"] {
                assert!(!prompt.contains(word), "{word} in {prompt}");
            }
            assert_eq!(prompt.contains('÷'), task.play().points().is_none(), "{prompt}");
            let legal = prompt.lines().find(|line| line.starts_with("Legal now")).unwrap();
            assert_eq!(ReplyReader::of(game).read(legal), [""; 0]);
        }
    }
}
