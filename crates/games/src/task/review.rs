//! Grading moves against perfect play.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Outlook, Play, SEARCH_BUDGET};

/// A whole review may spend the budget of this many searches. Moves past that are graded `unknown`.
const SEARCHES: u64 = 20;
/// An estimate spends time without spending states, so every search is charged at least this.
const LEAST_CHARGE: u64 = 1_000;
/// Each line is as long as a win, so a long game would otherwise have a huge review.
const MAX_LINES: usize = 100;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Review {
    /// The share of `best` among the moves graded `best`, `slow` or `fatal`
    pub accuracy: Option<f64>,
    /// The number, from 1, of the first move in `moves` that threw the win away
    pub first_fatal: Option<usize>,
    /// The number of the fatal move that was neither taken back nor made good, and so lost the attempt
    #[serde(skip_serializing_if = "Option::is_none")]
    pub losing_move: Option<usize>,
    /// The grades compare with a strong player, not with a proof
    pub estimate: bool,
    /// A hint or a fork was used on this level
    pub assisted: bool,
    /// Every move on the board, those that were undone included
    pub moves: Vec<Graded>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Graded {
    pub r#move: String,
    pub grade: Grade,
    /// After the move
    moves_to_win: Option<u32>,
    /// A best move, where this was none
    pub better: Option<String>,
    /// A shortest win from before the move, starting with `better`. Of slow moves only the first 100 have one
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better_line: Option<Vec<String>>,
    /// The state's `turn` after the move
    pub turn: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// As much nearer to the win as it cost
    Best,
    /// The win is still there, but took longer
    Slow,
    /// Winnable before, and not after
    Fatal,
    /// Already unwinnable
    Lost,
    /// The search gave up
    Unknown,
}

/// Is shown each position of an attempt in turn.
pub struct Reviewer {
    budget: u64,
    per_search: u64,
    outlook: Outlook<String>,
    moves: u32,
    estimate: bool,
    lines: usize,
    graded: Vec<Graded>,
    /// The fatal move that still stands.
    losing: Option<Losing>,
}

#[derive(Clone, Copy)]
struct Losing {
    /// Among the graded moves, from 1.
    number: usize,
    /// The moves that stood with it. Once fewer do, it has been taken back.
    moves: u32,
}

impl Reviewer {
    pub fn at(start: &dyn Play) -> Self {
        Self::within(start, SEARCH_BUDGET)
    }

    /// Each search may look at `per_search` states.
    pub fn within(start: &dyn Play, per_search: u64) -> Self {
        let mut reviewer = Self {
            budget: SEARCHES * per_search,
            per_search,
            outlook: Outlook::Unknown,
            moves: 0,
            estimate: false,
            lines: 0,
            graded: Vec::new(),
            losing: None,
        };
        reviewer.look(start);
        reviewer
    }

    /// Moves on to `play`, and returns the outlook that it leaves behind.
    fn look(&mut self, play: &dyn Play) -> Outlook<String> {
        let outlook = match self.budget.min(self.per_search) {
            0 => Outlook::Unknown,
            budget => {
                let search = play.search(budget);
                self.budget = self.budget.saturating_sub(search.states.max(LEAST_CHARGE));
                search.outlook
            }
        };
        self.moves = play.moves();
        self.estimate |= matches!(outlook, Outlook::Estimate(_));
        std::mem::replace(&mut self.outlook, outlook)
    }

    /// Takes the position after `mv`. Only a move that counts is graded: not an undo, and not an aid.
    pub fn step(&mut self, mv: &str, after: &dyn Play, turn: u32) {
        let cost = after.moves().saturating_sub(self.moves);
        let before = self.look(after);
        let is_winnable = matches!(self.outlook, Outlook::Win(_));
        self.losing = self.losing.filter(|losing| !is_winnable && losing.moves <= self.moves);
        if cost == 0 {
            return;
        }
        let grade = match (&before, &self.outlook) {
            (Outlook::Estimate(worths), _) => {
                let is_best = worths.iter().any(|(rated, worth)| rated == mv && *worth >= worths[0].1);
                if is_best { Grade::Best } else { Grade::Slow }
            }
            (Outlook::Lost, _) => Grade::Lost,
            (Outlook::Win(_), Outlook::Lost) => Grade::Fatal,
            (Outlook::Win(was), Outlook::Win(is)) if is.len() + cost as usize <= was.len() => Grade::Best,
            (Outlook::Win(_), Outlook::Win(_)) => Grade::Slow,
            _ => Grade::Unknown,
        };
        let better = before.best_move().filter(|_| matches!(grade, Grade::Slow | Grade::Fatal)).cloned();
        let better_line = match before {
            Outlook::Win(line)
                if grade == Grade::Fatal || (grade == Grade::Slow && self.lines < MAX_LINES) =>
            {
                Some(line)
            }
            _ => None,
        };
        self.lines += usize::from(better_line.is_some());
        self.graded.push(Graded {
            r#move: mv.to_owned(),
            grade,
            moves_to_win: self.outlook.distance(),
            better,
            better_line,
            turn,
        });
        if grade == Grade::Fatal {
            self.losing = Some(Losing { number: self.graded.len(), moves: self.moves });
        }
    }

    /// Of the position last shown.
    pub fn outlook(&self) -> &Outlook<String> {
        &self.outlook
    }

    pub fn finish(self, assisted: bool) -> Review {
        let count = |grade| self.graded.iter().filter(|mv| mv.grade == grade).count() as f64;
        let judged = count(Grade::Best) + count(Grade::Slow) + count(Grade::Fatal);
        Review {
            accuracy: (judged > 0.0).then(|| count(Grade::Best) / judged),
            first_fatal: self.graded.iter().position(|mv| mv.grade == Grade::Fatal).map(|index| index + 1),
            losing_move: self.losing.map(|losing| losing.number),
            estimate: self.estimate,
            assisted,
            moves: self.graded,
        }
    }
}
