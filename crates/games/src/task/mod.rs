//! One scored attempt. Benchmark runs, training episodes, `grade` and the baselines all play through it.

pub mod result;
pub mod review;
pub mod snapshot;
pub mod terms;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    AnyGame, Applied, Baseline, Control, Deal, Goal, MoveInput, Outcome, Outlook, Play, PlayOptions, Refusal,
    SEARCH_BUDGET, Scoring, Status, Step, TaskResult, Terms,
};

/// What a search has shown about a task. A session logs it, so that replaying the log needs no search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// The task has come this near to a win, and was never nearer.
    Nearest(u32),
    /// The position is proven unwinnable.
    DeadEnd,
}

/// All that it takes to play a task from its start.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TaskDeal {
    /// The board, as it is stored
    #[schemars(with = "Map<String, Value>")]
    pub deal: Deal,
    pub goal: Goal,
    pub terms: Terms,
}

impl TaskDeal {
    /// `game` must have made the deal, or checked it.
    pub fn begin(&self, game: &dyn AnyGame) -> Task {
        let play = game.begin(&self.deal, PlayOptions::SINGLE_ATTEMPT).expect("the game knows the deal");
        Task::new(play, self.goal, self.terms)
    }
}

/// A single attempt at a board, with its cap on actions and its score.
///
/// A task never searches by itself, since the caller must choose the thread. After a move, if
/// [`Task::needs_search`], pass the result of [`Task::search`] to [`Task::learn`].
#[derive(Clone)]
pub struct Task {
    play: Box<dyn Play>,
    goal: Goal,
    terms: Terms,
    refused: u32,
    outcome: Outcome,
    /// The least distance to a win that has been reached.
    nearest: Option<u32>,
    /// In a game for points that is [`Self::rewarded`]: the best moves made, less the other ones.
    merit: Option<i32>,
    /// What has been learnt of this position.
    outlook: Option<Outlook<String>>,
    /// What is left of the last shortest win found, as long as the moves follow it.
    winning_line: Option<Vec<String>>,
}

impl Task {
    /// `play` must have been begun as a single attempt.
    pub fn new(play: Box<dyn Play>, goal: Goal, terms: Terms) -> Self {
        let nearest = if let Goal::Win { par } = goal { Some(par) } else { None };
        let mut task = Self {
            goal,
            terms,
            refused: 0,
            outcome: Outcome::Pending,
            nearest,
            merit: None,
            outlook: None,
            winning_line: None,
            play,
        };
        task.share_budget();
        task.end_if_due();
        task
    }

    /// On the usual terms.
    pub fn usual(play: Box<dyn Play>, goal: Goal) -> Self {
        let terms = Terms::of(goal, &*play);
        Self::new(play, goal, terms)
    }

    /// A game for points, against what the reference player makes in `moves` from the same start.
    pub fn for_points(start: Box<dyn Play>, moves: u32, floor: u64) -> Self {
        let played = Self::usual(start.clone(), Goal::Points { moves, reference: 0, floor });
        let reference = played.played_by(Baseline::Optimal).play.points().unwrap_or(0);
        Self::usual(start, Goal::Points { moves, reference, floor })
    }

    /// Makes a game for points keep its [`Self::reward`], for which it weighs each move. Call it before the first.
    pub fn rewarded(self) -> Self {
        Self { merit: matches!(self.goal, Goal::Points { .. }).then_some(0), ..self }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    pub fn play(&self) -> &dyn Play {
        &*self.play
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    pub fn is_over(&self) -> bool {
        self.outcome != Outcome::Pending
    }

    pub fn refused(&self) -> u32 {
        self.refused
    }

    /// Moves as the game counts them, and refused ones.
    pub fn actions(&self) -> u32 {
        self.play.moves() + self.refused
    }

    pub fn actions_left(&self) -> u32 {
        if self.is_over() { 0 } else { self.terms.max_actions.saturating_sub(self.actions()) }
    }

    /// Whether the cap on actions ended the task.
    pub fn was_capped(&self) -> bool {
        self.actions() >= self.terms.max_actions
            && matches!(self.outcome, Outcome::OutOfMoves | Outcome::Finished)
    }

    fn share_budget(&mut self) {
        if !self.terms.keeps_game_budget && !self.is_over() {
            self.play.adopt_budget(self.actions_left(), self.terms.max_actions);
        }
    }

    /// Makes a move, or counts it as refused.
    pub fn apply(&mut self, input: &MoveInput) -> Result<Applied, Refusal> {
        let weighed = self.merit.map(|_| self.play.search(SEARCH_BUDGET).outlook);
        let applied = match self.play.apply(input) {
            Ok(Step::Done(applied)) => applied,
            Ok(Step::NeedsDeal(..)) => unreachable!("a single attempt has no retry or next"),
            Err(refusal) => {
                self.count_refusal();
                return Err(refusal);
            }
        };
        if applied.control == Some(Control::GiveUp) {
            self.end(Outcome::GaveUp);
        } else {
            if let (Some(merit), Some(weighed)) = (&mut self.merit, weighed) {
                *merit += if weighed.rates_best(&applied.event.text) { 1 } else { -1 };
            }
            self.follow_winning_line(&applied.event.text);
            self.end_if_due();
        }
        Ok(applied)
    }

    /// Forgets the last position's outlook, but for the rest of its win if `mv` began that.
    fn follow_winning_line(&mut self, mv: &str) {
        if let Some(Outlook::Win(line)) = self.outlook.take() {
            self.winning_line = Some(line);
        }
        match &mut self.winning_line {
            Some(line) if line.first().is_some_and(|first| first == mv) => drop(line.remove(0)),
            other => *other = None,
        }
    }

    /// Charges an action for a refused move. [`Self::apply`] does so itself; this is for replaying a log.
    pub fn count_refusal(&mut self) {
        self.refused += u32::from(!self.is_over());
        self.share_budget();
        self.end_if_due();
    }

    /// Whether the distance to a win still matters, which it does for the last position of a capped task too.
    pub fn tracks_distance(&self) -> bool {
        matches!((self.goal, self.outcome), (Goal::Win { .. }, Outcome::Pending | Outcome::OutOfMoves))
    }

    pub fn needs_search(&self) -> bool {
        self.tracks_distance() && self.outlook.is_none()
    }

    /// The rest of a shortest win is a shortest win, so a move along one costs no search.
    pub fn search(&self, budget: u64) -> Outlook<String> {
        self.winning_line.clone().map_or_else(|| self.play.search(budget).outlook, Outlook::Win)
    }

    /// Searches on this thread, if there is anything to learn.
    pub fn look_ahead(&mut self) {
        if self.needs_search() {
            self.learn(self.search(SEARCH_BUDGET));
        }
    }

    /// Takes in the outlook of this position, and returns what it changes.
    pub fn learn(&mut self, outlook: Outlook<String>) -> Option<Finding> {
        let finding = match outlook.distance() {
            Some(distance) => (Some(distance) < self.nearest).then_some(Finding::Nearest(distance)),
            None => (outlook == Outlook::Lost).then_some(Finding::DeadEnd),
        };
        self.outlook = Some(outlook);
        finding.inspect(|&finding| self.record(finding))
    }

    /// [`Self::learn`] does this itself; this is for replaying a log.
    pub fn record(&mut self, finding: Finding) {
        match finding {
            Finding::Nearest(distance) => self.nearest = Some(distance),
            Finding::DeadEnd => self.end(Outcome::Lost),
        }
    }

    /// What has been learnt of this position.
    pub fn outlook(&self) -> Option<&Outlook<String>> {
        self.outlook.as_ref()
    }

    /// Ends the task if the board or the cap says so.
    fn end_if_due(&mut self) {
        self.end(match (self.goal, self.play.status()) {
            (_, Status::Playing) if self.actions() < self.terms.max_actions => return,
            (Goal::Points { .. }, _) => Outcome::Finished,
            (_, Status::Playing) => Outcome::OutOfMoves,
            (_, Status::Won) => Outcome::Won,
            (_, Status::Stuck | Status::Lost) => Outcome::Lost,
        });
    }

    /// The first ending stands, except that a limit may be named as the cause of giving up.
    pub fn end(&mut self, outcome: Outcome) {
        if !self.is_over()
            || matches!((self.outcome, outcome), (Outcome::GaveUp, Outcome::TokenLimit | Outcome::TimeLimit))
        {
            self.outcome = outcome;
            if outcome == Outcome::Won { self.nearest = Some(0) } else { self.play.concede() }
        }
    }

    /// Has `player` play to the end. A lost position is played on, which changes no score.
    pub fn played_by(mut self, player: Baseline) -> Self {
        while !self.is_over() {
            let mut moves = self.play.choice_of(player);
            moves.extend(moves.is_empty().then(|| Control::GiveUp.word().to_owned()));
            for mv in moves {
                // A refusal is charged to the task, as any player's is.
                let _ = self.apply(&mv.as_str().into());
            }
        }
        self
    }

    pub fn result(&self) -> TaskResult {
        let is_scored = self.outcome != Outcome::Won || self.play.par().is_some();
        TaskResult {
            game: self.play.about().id.into(),
            outcome: self.outcome,
            score: is_scored.then(|| self.score()),
            reward: self.reward().filter(|_| is_scored),
            progress: self.progress(),
            solver_moves: self.play.par(),
            points: self.play.points(),
            actions: self.actions(),
            refused: self.refused,
        }
    }

    /// From 0 to 1.
    pub fn score(&self) -> f64 {
        match (self.goal, self.outcome) {
            (Goal::Win { .. }, Outcome::Won) if self.terms.scoring == Scoring::Win => 1.0,
            (Goal::Win { par }, Outcome::Won) => share(par.into(), self.actions().into()),
            // Where even the reference player made nothing, doing nothing must not pay.
            (Goal::Points { moves, reference: 0, .. }, _) if self.play.points() == Some(0) => {
                (self.play.moves() == moves).into()
            }
            (Goal::Points { reference, floor, .. }, Outcome::Finished | Outcome::GaveUp) => {
                let above_floor = |points: u64| points.saturating_sub(floor) as f64;
                share(above_floor(self.play.points().unwrap_or(0)), above_floor(reference))
            }
            _ => 0.0,
        }
    }

    /// How much of the way to a win was covered at best, from 0 to 1. It needs a proven par.
    pub fn progress(&self) -> Option<f64> {
        Some(1.0 - f64::from(self.nearest?) / f64::from(self.play.par()?.max(1)))
    }

    /// A dense reward for training, from 0 to 1. Wins share the upper half, by their score. Anything else earns
    /// the way that it covered, as a share of its actions and of the moves still needed. So a slip costs a little,
    /// and a long list of guesses much. A wrong guess at the win halves either share, or luck would pay as well as
    /// a few good moves.
    ///
    /// Blind play makes most of a good player's points, and luck the rest, so a game for points pays for its
    /// choices instead. It has a reward only if it is [`Self::rewarded`].
    pub fn reward(&self) -> Option<f64> {
        Some(match (self.goal, self.outcome) {
            (Goal::Points { moves, .. }, outcome) => {
                // A game that jams has asked for fewer moves.
                let asked = if outcome == Outcome::Finished { self.actions() } else { moves };
                share(self.merit?.max(0).into(), asked.into())
            }
            (Goal::Win { par }, Outcome::Won) => (1.0 + self.after_guesses(par) * self.score()) / 2.0,
            (Goal::Win { .. }, _) => self.play.par().zip(self.nearest).map_or(0.0, |(par, nearest)| {
                let covered =
                    share(par.saturating_sub(nearest).into(), (self.actions() + nearest).max(1).into());
                self.after_guesses(par) * covered / 2.0
            }),
        })
    }

    /// What wrong guesses leave of a reward. One that wasted no action lies on a shortest win, and is free.
    fn after_guesses(&self, par: u32) -> f64 {
        let wasted = (self.actions() + self.nearest.unwrap_or(par)).saturating_sub(par);
        0.5_f64.powf(wasted.min(self.play.wrong_guesses().into()).into())
    }
}

fn share(part: f64, whole: f64) -> f64 {
    if part >= whole { 1.0 } else { part / whole }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::conformance::Table;
    use crate::{Goal, Outcome, PlayOptions};

    fn start(game: &str, setup: serde_json::Value) -> Box<dyn Play> {
        Table::try_new(game, setup, PlayOptions::SINGLE_ATTEMPT).unwrap().play
    }

    #[test]
    fn giving_up_does_not_match_a_reference_of_no_points() {
        let start = start("boole", json!({ "seed": 1 }));
        let mut quit = Task::for_points(start, 3, 0);
        assert_eq!(quit.goal(), Goal::Points { moves: 3, reference: 0, floor: 0 });
        let played = quit.clone().played_by(Baseline::Optimal);
        quit.apply(&"give_up".into()).unwrap();
        assert_eq!([quit.score(), played.score()], [0.0, 1.0]);
    }

    #[test]
    fn a_task_has_one_budget_which_does_not_follow_par() {
        let task = |game, level: u32| {
            let start = start(game, json!({ "level": level }));
            Task::usual(start.clone(), Goal::to_win(&*start))
        };
        let (short, long) = (task("fix-bolto", 3), task("fix-bolto", 4));
        assert_ne!(short.goal(), long.goal());
        assert_eq!([short.actions_left(), long.actions_left()], [48, 48]);

        let mut sp80 = task("sp80", 1);
        sp80.apply(&"left".into()).unwrap();
        assert!(sp80.apply(&"hmm".into()).is_err());
        assert!(sp80.play().text().contains(&format!("Actions left: {} of", sp80.actions_left())));
    }

    #[test]
    fn moves_along_a_found_win_need_no_budget_and_a_refusal_costs_an_action() {
        let mut task = Task::usual(start("fix-bolto", json!({})), Goal::Win { par: 10 });
        assert_eq!(task.learn(task.search(u64::MAX)), None);
        assert!(task.apply(&"0-0".into()).is_err());
        for left in (0..10).rev() {
            task.apply(&task.outlook().unwrap().best_move().unwrap().as_str().into()).unwrap();
            assert_eq!(task.learn(task.search(0)), (left > 0).then_some(Finding::Nearest(left)));
        }
        assert_eq!((task.outcome(), task.score()), (Outcome::Won, 10.0 / 11.0));
    }
}
