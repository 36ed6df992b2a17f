//! The moment at which each task was lost. A kept replay has only its deal and its moves, so they are played again.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bench::{RunTask, Scorecard};
use crate::runner::Record;
use parlor_games::{Catalog, Framing, Outcome, Play, Snapshot, Step, TaskDeal};

#[derive(Clone, Serialize)]
pub struct Loss {
    /// From 1.
    task: usize,
    /// The review's entry for the move that threw the win away.
    fatal: Option<Value>,
    /// The moves that the review could not grade. `None` without a review.
    ungraded: Option<usize>,
    /// At the fatal move, or else the last.
    scene: Option<Scene>,
}

/// A state, and the move that led to it if there was one.
#[derive(Clone, Serialize, Default)]
struct Scene {
    state: Value,
    before: Value,
    event: Value,
}

pub fn losses(card: &Scorecard, record: Option<&Record>) -> Result<Vec<Loss>> {
    let catalog = Catalog::default();
    let loss = |(number, task): (usize, &RunTask)| {
        let replay = record.map_or(Ok(Value::Null), |record| record.replay(number))?;
        let moves = replay["moves"].as_array().map_or(&[][..], Vec::as_slice);
        let grades = replay["review"]["moves"].as_array();
        let graded =
            |grade: &'static str| grades.into_iter().flatten().filter(move |mv| mv["grade"] == grade);
        // A task has no undo, so a move's turn is its number.
        let fatal = graded("fatal").next();
        let shown = fatal.and_then(|mv| mv["turn"].as_u64()).map_or(moves.len(), |turn| turn as usize);
        Ok(Loss {
            task: number,
            fatal: fatal.cloned(),
            ungraded: grades.map(|_| graded("unknown").count()),
            scene: moves.get(..shown).and_then(|moves| scene(&catalog, &task.game, &replay, moves)),
        })
    };
    let is_lost =
        |task: &RunTask| !matches!(task.outcome, Outcome::Won | Outcome::Finished | Outcome::Pending);
    (1..).zip(&card.tasks).filter(|(_, task)| is_lost(task)).map(loss).collect()
}

fn scene(catalog: &Catalog, game: &str, replay: &Value, moves: &[Value]) -> Option<Scene> {
    let Some((last, earlier)) = moves.split_last() else {
        return replay["start"]
            .is_object()
            .then(|| Scene { state: replay["start"].clone(), ..Scene::default() });
    };
    let (game, deal) = (catalog.find(game).ok()?, TaskDeal::deserialize(replay).ok()?);
    game.check(&deal.deal).ok()?;
    let mut play = deal.begin(game).play().boxed_clone();
    for mv in earlier {
        play.apply(&mv.as_str()?.into()).ok()?;
    }
    let before = state(&*play);
    let Step::Done(applied) = play.apply(&last.as_str()?.into()).ok()? else { return None };
    Some(Scene { state: state(&*play), before, event: json!(applied.event) })
}

fn state(play: &dyn Play) -> Value {
    json!(Snapshot::of(play, Framing::default()))
}
