//! Scoring and reviewing a finished answer.

use serde::Serialize;

use crate::{MoveInput, Outcome, Outlook, ReplyReader, Review, Reviewer, SEARCH_BUDGET, Task, TaskResult};

/// What a player did with a task.
#[derive(Debug, Clone)]
pub enum Answer {
    /// Each is played as if it were sent alone, so play goes on past a refused one.
    Moves(Vec<MoveInput>),
    /// A model's one reply. Play stops at a refused move, and a reply without moves counts as one.
    Reply(String),
    /// What a run keeps of a task: the moves that were made, and only a count of the refused ones.
    Record { moves: Vec<MoveInput>, refused: u32, outcome: Outcome },
}

/// What an answer earns.
#[derive(Debug, Clone, Serialize)]
pub struct Marks {
    #[serde(flatten)]
    pub result: TaskResult,
    /// Moves that came after the end.
    pub unplayed: usize,
    /// The moves that were found in a reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
}

impl Marks {
    /// Without a review, which spares most searches.
    pub fn of(task: Task, answer: &Answer) -> Self {
        let (script, task) = (Script::of(&task, answer), task.rewarded());
        // No position on the way to a win was lost, so a win needs no search at all.
        let mut unsearched = task.clone();
        let unplayed = script.play(&mut unsearched, |_, _| {});
        if unsearched.outcome() == Outcome::Won || !task.tracks_distance() {
            return script.marks(&unsearched, unplayed, None);
        }
        // A par is the start's distance, and proves that it can be won.
        let (mut task, end) = (task, unsearched.play());
        let Some(par) = end.par() else {
            task.look_ahead();
            let unplayed = script.play(&mut task, |task, _| task.look_ahead());
            return script.marks(&task, unplayed, None);
        };
        // If the last position can be won, none was lost, and only one that may be nearer is worth a search.
        let last = if end.moves() > 0 { end.search(SEARCH_BUDGET).outlook } else { Outlook::Unknown };
        let unplayed = script.play(&mut task, |task, _| {
            let made = task.play().moves();
            match last.distance() {
                Some(_) if made == end.moves() && task.needs_search() => drop(task.learn(last.clone())),
                Some(distance) if distance + made <= par => {}
                _ => task.look_ahead(),
            }
        });
        script.marks(&task, unplayed, None)
    }

    pub fn reviewed(task: Task, answer: &Answer) -> Self {
        let mut task = task.rewarded();
        let (script, mut reviewer, mut turn) = (Script::of(&task, answer), Reviewer::at(task.play()), 0);
        let share_outlook = |task: &mut Task, reviewer: &Reviewer| {
            if task.needs_search() {
                task.learn(reviewer.outlook().clone());
            }
        };
        share_outlook(&mut task, &reviewer);
        let unplayed = script.play(&mut task, |task, mv| {
            turn += 1;
            reviewer.step(mv, task.play(), turn);
            share_outlook(task, &reviewer);
        });
        script.marks(&task, unplayed, Some(reviewer.finish(false)))
    }
}

/// An answer, ready to be played.
struct Script {
    moves: Vec<MoveInput>,
    /// Only a reply has them.
    read: Option<Vec<String>>,
    /// Refusals beside those of `moves`. They are charged before the last move, which may end the task.
    refused: u32,
    /// How the task ends if the moves leave it open.
    ending: Outcome,
}

impl Script {
    fn of(task: &Task, answer: &Answer) -> Self {
        let ending = Outcome::GaveUp;
        match answer {
            Answer::Moves(moves) => Self { moves: moves.clone(), read: None, refused: 0, ending },
            Answer::Reply(reply) => {
                let read = ReplyReader::of(task.play().notation()).read(reply);
                let moves = read.iter().map(|mv| mv.as_str().into()).collect();
                Self { moves, refused: read.is_empty().into(), read: Some(read), ending }
            }
            &Answer::Record { ref moves, refused, outcome } => {
                // These are the endings that no move shows.
                let is_told = matches!(
                    outcome,
                    Outcome::Pending | Outcome::TokenLimit | Outcome::TimeLimit | Outcome::Expired
                );
                Self {
                    moves: moves.clone(),
                    read: None,
                    refused,
                    ending: if is_told { outcome } else { ending },
                }
            }
        }
    }

    /// Calls `after_move` with each move that is made, and returns how many were left unplayed.
    fn play(&self, task: &mut Task, mut after_move: impl FnMut(&mut Task, &str)) -> usize {
        let mut moves = self.moves.iter();
        while !task.is_over() {
            if moves.len() == self.moves.len().min(1) {
                (0..self.refused.min(task.actions_left())).for_each(|_| task.count_refusal());
            }
            let Some(input) = (!task.is_over()).then(|| moves.next()).flatten() else { break };
            match task.apply(input) {
                Ok(applied) => after_move(task, &applied.event.text),
                Err(_) if self.read.is_some() => break,
                Err(_) => {}
            }
        }
        if self.ending != Outcome::Pending {
            task.end(self.ending);
        }
        moves.len()
    }

    fn marks(self, task: &Task, unplayed: usize, review: Option<Review>) -> Marks {
        Marks { result: task.result(), unplayed, read: self.read, review }
    }
}
