//! The moment at which each task was lost. A kept replay has only its start and its moves, so they are played again.

use std::cell::OnceCell;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::bench::{Scorecard, TaskResult};
use crate::runner::Record;
use parlor_games::{
    Catalog, DealContext, Dealt, Framing, Outcome, Play, PlayOptions, Setup, Step, Suite, Task,
};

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
    let boards = Boards { card, catalog: Catalog::default(), dealt: OnceCell::new() };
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
            scene: moves.get(..shown).and_then(|moves| boards.scene(task, &replay["start"], moves)),
        })
    };
    let is_lost =
        |task: &TaskResult| !matches!(task.outcome, Outcome::Won | Outcome::Finished | Outcome::Pending);
    (1..).zip(&card.tasks).filter(|(_, task)| is_lost(task)).map(loss).collect()
}

struct Boards<'a> {
    card: &'a Scorecard,
    catalog: Catalog,
    /// The run's tasks, which take seconds to deal and are seldom needed.
    dealt: OnceCell<Option<Vec<Dealt>>>,
}

impl Boards<'_> {
    fn scene(&self, task: &TaskResult, start: &Value, moves: &[Value]) -> Option<Scene> {
        let Some((last, earlier)) = moves.split_last() else {
            return start.is_object().then(|| Scene { state: start.clone(), ..Scene::default() });
        };
        let mut play = self.begin(task, start)?;
        for mv in earlier {
            play.apply(&mv.as_str()?.into()).ok()?;
        }
        let before = state(&*play);
        let Step::Done(applied) = play.apply(&last.as_str()?.into()).ok()? else { return None };
        Some(Scene { state: state(&*play), before, event: json!(applied.event) })
    }

    /// A sort game's state holds its whole board. Any other game is dealt again from the run's seed.
    fn begin(&self, task: &TaskResult, start: &Value) -> Option<Box<dyn Play>> {
        let game = self.catalog.find(&task.game).ok()?;
        if let Some(stacks) = start.get("bolts").or(start.get("tubes")) {
            let setup = json!({ "board": stacks, "capacity": start["capacity"] });
            let deal =
                game.deal(&serde_json::from_value::<Setup>(setup).ok()?, DealContext::without_search());
            return game.begin(&deal.ok()?, PlayOptions::SINGLE_ATTEMPT).ok();
        }
        let suite = Suite::find(&self.card.suite).ok().filter(|suite| !suite.is_adaptive())?;
        let all = self.dealt.get_or_init(|| self.deal(suite)).as_ref()?;
        let dealt = all.iter().find(|dealt| format!("b{:016x}", dealt.fingerprint) == task.board)?;
        let play = game.begin(&dealt.deal, PlayOptions::SINGLE_ATTEMPT).ok()?;
        // A task may give the game its own budget of actions.
        Some(Task::new(play, dealt.goal, suite.rule_set).play().boxed_clone())
    }

    fn deal(&self, suite: &Suite) -> Option<Vec<Dealt>> {
        let seed = self.card.seed.as_ref()?.to_string().trim_matches('"').parse().ok()?;
        let repeats = self.card.repeats.as_ref().map_or(1, |played| played.repeats);
        Some(suite.deal(&self.catalog, seed, self.card.tasks.len().checked_div(repeats)?))
    }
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
