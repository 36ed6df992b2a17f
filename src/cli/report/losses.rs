//! The moment at which each task was lost. A kept replay has only its start and its moves, so they are played again.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::bench::{Scorecard, TaskResult};
use crate::runner::Record;
use parlor_games::{Catalog, ExportedTask, Framing, Outcome, Play, Step};

#[derive(Serialize)]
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
#[derive(Serialize, Default)]
struct Scene {
    state: Value,
    before: Value,
    event: Value,
}

pub fn losses(card: &Scorecard, record: Option<&Record>) -> Result<Vec<Loss>> {
    let catalog = Catalog::default();
    let loss = |(number, task): (usize, &TaskResult)| {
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
            scene: moves.get(..shown).and_then(|moves| scene(&catalog, card, task, &replay["start"], moves)),
        })
    };
    let is_lost =
        |task: &TaskResult| !matches!(task.outcome, Outcome::Won | Outcome::Finished | Outcome::Pending);
    (1..).zip(&card.tasks).filter(|(_, task)| is_lost(task)).map(loss).collect()
}

fn scene(
    catalog: &Catalog,
    card: &Scorecard,
    task: &TaskResult,
    start: &Value,
    moves: &[Value],
) -> Option<Scene> {
    let Some((last, earlier)) = moves.split_last() else {
        return start.is_object().then(|| Scene { state: start.clone(), ..Scene::default() });
    };
    let mut row = json!(task);
    (row["suite"], row["seed"], row["start"]) = (json!(card.suite), json!(card.seed), start.clone());
    row["repeats"] = json!(card.repeats.as_ref().map(|played| played.repeats));
    let exported: ExportedTask = serde_json::from_value(row).ok()?;
    let mut play = exported.begin(catalog, catalog.find(&task.game).ok()?).ok()?.play().boxed_clone();
    for mv in earlier {
        play.apply(&mv.as_str()?.into()).ok()?;
    }
    let before = state(&*play);
    let Step::Done(applied) = play.apply(&last.as_str()?.into()).ok()? else { return None };
    Some(Scene { state: state(&*play), before, event: json!(applied.event) })
}

fn state(play: &dyn Play) -> Value {
    json!(play.snapshot(Framing {
        turn: 0,
        par: None,
        shows_legal_moves: false,
        task: None,
        is_brief: false
    }))
}
