//! Scoring and reviewing a finished list of moves.

use serde::Serialize;

use crate::{MoveInput, Outcome, Review, Reviewer, Task};

/// What a list of moves earns.
#[derive(Serialize)]
pub struct Marks {
    game: &'static str,
    outcome: Outcome,
    /// Null for a win on a board without a proven par.
    score: Option<f64>,
    progress: Option<f64>,
    solver_moves: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<u64>,
    actions: u32,
    refused: u32,
    /// Moves that came after the end.
    unplayed: usize,
    review: Review,
}

impl Marks {
    /// Plays each move as if it were sent alone. Running out of moves is giving up.
    pub fn of(mut task: Task, moves: &[MoveInput]) -> Self {
        let (mut reviewer, mut moves, mut turn) = (Reviewer::at(task.play()), moves.iter(), 0);
        loop {
            if task.needs_search() {
                task.learn(reviewer.outlook().clone());
            }
            if task.is_over() {
                break;
            }
            match moves.next().map(|input| task.apply(input)) {
                Some(Ok(applied)) => {
                    turn += 1;
                    reviewer.step(&applied.event.text, task.play(), turn);
                }
                Some(Err(_)) => {}
                None => task.end(Outcome::GaveUp),
            }
        }
        let play = task.play();
        Self {
            game: play.about().id,
            outcome: task.outcome(),
            score: (task.outcome() != Outcome::Won || play.par().is_some()).then(|| task.score()),
            progress: task.progress(),
            solver_moves: play.par(),
            points: play.points(),
            actions: task.actions(),
            refused: task.refused(),
            unplayed: moves.len(),
            review: reviewer.finish(false),
        }
    }
}
