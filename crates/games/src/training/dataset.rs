//! Tasks for training: one for each seed, and the row that a data set keeps of it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::scenario::read_fields;
use crate::words::excerpt;
use crate::{
    About, AnyGame, Baseline, Deal, DealContext, Dice, Difficulty, Goal, Made, Prompt, Recipe, Rung,
    Scenario, ScenarioError, Split, Task,
};

/// Options that ask for a board of the game's own, and not for one made to order.
const DEALT: [&str; 5] = ["level", "rung", "board", "mode", "length"];
const DRAWN: [&str; 4] = ["colors", "difficulty", "min_moves", "max_moves"];
/// These shape a drawn board, and also say how to read a `board`.
const SIZES: [&str; 2] = ["capacity", "empty"];
/// Every JSON reader holds a number of this many bits exactly.
const SEED_BITS: u32 = 53;
/// Up to these, a deal takes well under a second.
const QUICK_RUNG: u32 = 10;
const QUICK_COLORS: usize = 12;
const QUICK_CAPACITY: usize = 4;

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
        let (about, has_board) = (game.about(), options.contains_key("board"));
        let known = options_of(about);
        // With a board, the scenario knows best what else may be given.
        let is_unknown = |name: &&String| !has_board && !known.contains(&name.as_str());
        if let Some(name) = options.keys().find(is_unknown) {
            return Err(ScenarioError::NotOfGame { game: about.id, name: excerpt(name), known });
        }
        let sizes = given(&SIZES).filter(|_| !has_board);
        let source = match (given(&DEALT), given(&DRAWN).or(sizes)) {
            (Some(dealt), Some(drawn)) => return Err(ScenarioError::TwoSources(dealt, drawn)),
            (None, _) if !about.is_for_points => {
                let Shape { colors, capacity, empty, difficulty, min_moves, max_moves, split } =
                    read_fields(options)?;
                let par = Recipe::par_between(min_moves, max_moves)?;
                Source::Drawn(Recipe { difficulty, colors, capacity, empty, par, rung: None, split })
            }
            _ => {
                let scenario = Scenario::read(options)?;
                // In a game that takes no `board`, a scenario still takes a whole level as one.
                if !has_board {
                    scenario.setup().check(about)?;
                }
                Source::Dealt(scenario)
            }
        };
        Ok(Self { game, source })
    }

    /// Whether a deal may take longer than a person waits for a key to act.
    pub fn may_be_slow(&self) -> bool {
        match &self.source {
            Source::Dealt(scenario) => scenario.may_be_slow() || scenario.setup().rung > Some(QUICK_RUNG),
            Source::Drawn(recipe) => {
                recipe.par.is_some()
                    || recipe.empty.is_some()
                    || recipe.colors > Some(QUICK_COLORS)
                    || recipe.capacity > Some(QUICK_CAPACITY)
            }
        }
    }

    /// The task at `index` of the data set with that seed. Data sets with neighbouring seeds share none.
    pub fn example(&self, seed: u64, index: u64) -> Result<Example, ScenarioError> {
        let draw = |seed, index| Dice::new("dataset", &[seed, index]).roll() >> (u64::BITS - SEED_BITS);
        let mut seed = draw(seed, index);
        if let (Source::Dealt(scenario), true) = (&self.source, self.game.about().is_for_points) {
            // The row will hold the seed, and the one that a split draws in its place is too large for that.
            while scenario.clone().seeded(seed).deal(self.game, DealContext::default())?.seed != Some(seed) {
                seed = draw(seed, index);
            }
        }
        self.deal(seed)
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

/// The options that choose a game's boards.
fn options_of(game: &About) -> Vec<&'static str> {
    let applies = |name: &&str| match *name {
        "colors" => game.options.contains(&"capacity"),
        "difficulty" | "min_moves" | "max_moves" => !game.is_for_points,
        "length" => game.is_for_points,
        "split" => true,
        "board" => false,
        own => game.options.contains(&own),
    };
    [&DEALT[..], &DRAWN, &SIZES, &["split"]].concat().into_iter().filter(applies).collect()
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
    start: RowBoard,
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
enum RowBoard {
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
        let path =
            path.clone().unwrap_or_else(|| task.clone().played_by(Baseline::Optimal).play().standing());
        let fingerprint = game.fingerprint(deal);
        let start = match task.goal() {
            Goal::Points { moves, .. } => {
                RowBoard::Seed { seed: deal.seed, mode: deal.mode.clone(), length: moves }
            }
            Goal::Win { .. } => {
                let mut level = game.write_level(deal);
                let capacity = level.remove("tube_capacity");
                // Stacks go as `new` and `solve` take them. Any other board goes as its level file has it.
                RowBoard::Board { board: level.remove("tubes").unwrap_or(Value::Object(level)), capacity }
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
            prompt: Prompt::of(task).write(),
            answer: format!("MOVES: {}", path.join(", ")),
            path,
        }
    }
}

/// A board's fingerprint, as scorecards, exports and data sets show it.
pub fn board_id(fingerprint: u64) -> String {
    format!("b{fingerprint:016x}")
}
