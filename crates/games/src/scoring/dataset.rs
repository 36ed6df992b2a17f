//! Tasks for training: one for each seed, and the row that a data set keeps of it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::scenario::read_fields;
use crate::*;

/// Options that ask for a board of the game's own, and not for one made to order.
const DEALT: [&str; 5] = ["level", "rung", "board", "mode", "length"];
const DRAWN: [&str; 4] = ["colors", "difficulty", "min_moves", "max_moves"];
/// Every JSON reader holds a number of this many bits exactly.
const SEED_BITS: u32 = 53;

/// A kind of board, of which each seed deals one.
pub struct Dataset<'a> {
    game: &'a dyn AnyGame,
    source: Source,
}

enum Source {
    Dealt(Scenario),
    Drawn(Recipe),
}

/// A [`Recipe`], in the words of `parlor generate`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    colors: Option<usize>,
    capacity: Option<usize>,
    empty: Option<usize>,
    difficulty: Option<Difficulty>,
    min_moves: Option<u32>,
    max_moves: Option<u32>,
    split: Option<Split>,
}

impl<'a> Dataset<'a> {
    /// `options` are those of a [`Scenario`], or describe a shape. With none, the game chooses a shape.
    pub fn read(game: &'a dyn AnyGame, mut options: Map<String, Value>) -> Result<Self, ScenarioError> {
        options.retain(|_, value| !value.is_null());
        let given = |names: &[&'static str]| names.iter().copied().find(|name| options.contains_key(*name));
        let source = match (given(&DEALT), given(&DRAWN)) {
            (Some(dealt), Some(drawn)) => return Err(ScenarioError::TwoSources(dealt, drawn)),
            (None, drawn) if drawn.is_some() || !game.about().is_for_points => {
                let Shape { colors, capacity, empty, difficulty, min_moves, max_moves, split } =
                    read_fields(options)?;
                let par = Recipe::par_between(min_moves, max_moves)?;
                Source::Drawn(Recipe { difficulty, colors, capacity, empty, par, rung: None, split })
            }
            _ => {
                let scenario = Scenario::read(options)?;
                // In a game that takes no `board`, a scenario still takes a whole level as one.
                if scenario.setup().board.is_none() {
                    scenario.setup().check(game.about())?;
                }
                Source::Dealt(scenario)
            }
        };
        Ok(Self { game, source })
    }

    /// The seed of a data set's task. Data sets with neighbouring seeds share none.
    pub fn seed_at(seed: u64, index: u64) -> u64 {
        Dice::new("dataset", &[seed, index]).roll() >> (u64::BITS - SEED_BITS)
    }

    /// This may search.
    pub fn deal(&self, seed: u64) -> Result<Example, ScenarioError> {
        match &self.source {
            Source::Drawn(recipe) => Ok(Example::of(self.game, recipe.first(self.game, seed)?)),
            Source::Dealt(scenario) => {
                let scenario = scenario.clone().seeded(seed);
                let deal = scenario.deal(self.game, DealContext::default())?;
                Ok(Example { task: scenario.task_on(self.game, &deal)?, deal, path: None, effort: None })
            }
        }
    }
}

/// One task of a data set.
pub struct Example {
    pub task: Task,
    deal: Deal,
    /// A shortest win, if dealing found one.
    path: Option<Vec<String>>,
    effort: Option<f64>,
}

/// A line of `parlor generate --solutions`. `parlor grade` and an episode's reset read it back.
#[derive(Serialize)]
pub struct Row {
    id: String,
    game: &'static str,
    split: Split,
    text: String,
    #[serde(flatten)]
    start: Start,
    #[serde(skip_serializing_if = "Option::is_none")]
    rung: Option<Rung>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<f64>,
    par: Option<u32>,
    path: Vec<String>,
    prompt: String,
    answer: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Start {
    Board {
        board: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        capacity: Option<Value>,
    },
    /// In a game of chance, the seed also decides what is to come.
    Seed { seed: Option<u64>, mode: Option<Box<str>>, length: u32 },
}

impl Example {
    pub fn of(game: &dyn AnyGame, Made { deal, path, effort, .. }: Made) -> Self {
        let task = Scenario::default().task_on(game, &deal).expect("only a length can be refused");
        Self { task, deal, path: Some(path), effort }
    }

    /// This may search.
    pub fn row(&self, game: &dyn AnyGame) -> Row {
        let Self { task, deal, path, effort } = self;
        let path = path.clone().unwrap_or_else(|| Baseline::Optimal.attempt(task.clone()).play().standing());
        let fingerprint = game.fingerprint(deal);
        let start = match task.goal() {
            Goal::Points { moves, .. } => {
                Start::Seed { seed: deal.seed, mode: deal.mode.clone(), length: moves }
            }
            Goal::Win { .. } => {
                let mut level = game.write_level(deal);
                let capacity = level.remove("tube_capacity");
                // Stacks go as `new` and `solve` take them. Any other board goes as its level file has it.
                Start::Board { board: level.remove("tubes").unwrap_or(Value::Object(level)), capacity }
            }
        };
        Row {
            id: board_id(fingerprint),
            game: game.about().id,
            split: Split::of(fingerprint),
            text: task.play().text(),
            start,
            rung: deal.rung,
            effort: *effort,
            par: deal.par,
            prompt: Prompt::of(task).write(PROMPT_VERSION),
            answer: format!("MOVES: {}", path.join(", ")),
            path,
        }
    }
}

/// A board's fingerprint, as scorecards, exports and data sets show it.
pub fn board_id(fingerprint: u64) -> String {
    format!("b{fingerprint:016x}")
}
