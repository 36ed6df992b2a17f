//! Which board an episode is played on.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::benchmark::suites::blind_points;
use crate::words::{clipped, either};
use crate::{
    AnyGame, Deal, DealContext, DealError, Dice, GameError, Goal, Outlook, Play, PlayOptions, RecipeError,
    Rung, Setup, Split, Task, Terms, lenient,
};

/// Moves in a game for points, as in its suite.
const USUAL_LENGTH: u32 = 50;
const MAX_LENGTH: u32 = 1_000;
/// A quarter of all boards are for tests, so this many misses mean that a level has next to none.
const TRIES_FOR_A_SPLIT: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    #[error("{}", clipped(&format!("`{name}`: {cause}"), 300))]
    Field { name: String, cause: GameError },
    #[error("reset takes no `{name}`; it takes {}, or a data set's row that has a `game`", either(known))]
    UnknownOption { name: String, known: Vec<&'static str> },
    #[error("{game} takes no `{name}`; it takes {}", either(known))]
    NotOfGame { game: &'static str, name: String, known: Vec<&'static str> },
    #[error("`game`: this environment plays {0}; connect to that of the row's game")]
    OtherGame(&'static str),
    #[error("`{0}` and `{1}` each choose the board; leave one out")]
    TwoSources(&'static str, &'static str),
    #[error("`episode_id` has at most {0} characters")]
    EpisodeIdTooLong(usize),
    #[error("`length` must be from 1 to {MAX_LENGTH}")]
    LengthOutOfRange,
    #[error("`length`: only a game for points has one; leave it out")]
    LengthWithoutPoints,
    #[error("`seed` may have lost digits as a 32-bit float; keep its column as 64-bit numbers, or as text")]
    RoundedSeed,
    #[error("`split`: it chooses a board, so leave out `board`")]
    SplitWithBoard,
    #[error("`split`: this level has too few boards in it; choose a higher level")]
    SplitTooSmall,
    #[error("`board`: an object is a whole level, so leave out what else describes one")]
    LevelWithOptions,
    #[error(transparent)]
    Deal(#[from] DealError),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
}

type Result<T> = std::result::Result<T, ScenarioError>;

/// A [`Setup`], and what only an episode takes.
#[derive(Clone, Default)]
pub struct Scenario {
    setup: Setup,
    split: Option<Split>,
    /// Moves in a game for points.
    length: Option<u32>,
    /// The rung that a row's `board` was dealt on, which decides its terms.
    rung_of_board: Option<Rung>,
}

impl Scenario {
    /// The columns of a data set's row that say which board it is.
    pub const COLUMNS: [&str; 11] = [
        "level",
        "rung",
        "seed",
        "mode",
        "board",
        "capacity",
        "top_first",
        "empty",
        "frame",
        "split",
        "length",
    ];

    /// Whatever else a row holds is its owner's business.
    pub fn of_row(mut row: Map<String, Value>) -> Result<Self> {
        row.retain(|name, value| Self::COLUMNS.contains(&&**name) && !value.is_null());
        if row.get("seed").is_some_and(may_be_rounded) {
            return Err(ScenarioError::RoundedSeed);
        }
        let mut rung = None;
        if let Some(board) = row.get_mut("board") {
            // A table holds lists as JSON text, which is no typed board and needs no guessing.
            if let Some(Ok(lists)) = board.as_str().map(serde_json::from_str) {
                *board = Value::Array(lists);
            }
            // Beside a board, these only say where it came from.
            row.remove("split");
            rung = take_whole(&mut row, "rung")?;
        }
        let rung_of_board = rung.map(Rung::try_from).transpose().map_err(|cause| invalid("rung", cause))?;
        Ok(Self { rung_of_board, ..Self::read(row)? })
    }

    /// `fields` are those of a [`Setup`], `split` and `length`.
    pub fn read(mut fields: Map<String, Value>) -> Result<Self> {
        let split = take(&mut fields, "split")?;
        let length = take_whole(&mut fields, "length")?;
        if length.is_some_and(|length| !(1..=MAX_LENGTH).contains(&length)) {
            return Err(ScenarioError::LengthOutOfRange);
        }
        fields.retain(|_, value| !value.is_null());
        Ok(Self { setup: read_fields(fields)?, split, length, rung_of_board: None })
    }

    /// The same with that seed, unless it has a seed or a board already.
    pub(super) fn seeded(mut self, seed: u64) -> Self {
        if self.setup.board.is_none() {
            self.setup.seed.get_or_insert(seed);
        }
        self
    }

    /// Whether the sender decides how long [`Self::begin`] takes.
    pub fn may_be_slow(&self) -> bool {
        self.setup.board.is_some() || self.length > Some(USUAL_LENGTH)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// This may search.
    pub fn begin(&self, game: &dyn AnyGame, context: DealContext) -> Result<Task> {
        let deal = self.deal(game, context)?;
        self.task_on(game, &Deal { rung: deal.rung.or(self.rung_of_board), ..deal })
    }

    pub(super) fn deal(&self, game: &dyn AnyGame, context: DealContext) -> Result<Deal> {
        Ok(match (&self.setup.board, self.split) {
            (Some(_), Some(_)) => return Err(ScenarioError::SplitWithBoard),
            (Some(level @ Value::Object(_)), None) => self.deal_as_written(game, level.clone(), context)?,
            // A table of several games can hold their boards only as text.
            (Some(Value::String(level)), None) if !game.about().options.contains(&"board") => {
                let level = serde_json::from_str(level).map_err(|cause| invalid("board", cause))?;
                self.deal_as_written(game, level, context)?
            }
            (None, split) if self.setup.rung.is_some() => {
                let setup = Setup { seed: self.setup.seed.or(Some(context.entropy)), ..self.setup.clone() };
                game.deal(&setup, DealContext { split: split.unwrap_or(context.split), ..context })?
            }
            (_, None) => game.deal(&self.setup, context)?,
            (None, Some(split)) => self.deal_within(game, split, context)?,
        })
    }

    pub(super) fn task_on(&self, game: &dyn AnyGame, deal: &Deal) -> Result<Task> {
        let play = game.begin(deal, PlayOptions { single_attempt: true, ..PlayOptions::of(&self.setup) });
        let play = play.expect("the game made the deal");
        match (play.points(), self.length, Goal::to_win(&*play)) {
            (Some(_), length, _) => Ok(above_blind_play(play, length.unwrap_or(USUAL_LENGTH))),
            (None, None, goal) if deal.rung.is_some() => {
                let terms = Terms::of(goal, &*play).for_any_win();
                Ok(Task::new(play, goal, terms))
            }
            (None, None, goal) => Ok(Task::usual(play, goal)),
            (None, Some(_), _) => Err(ScenarioError::LengthWithoutPoints),
        }
    }

    /// A board in the form that a level file has it.
    fn deal_as_written(&self, game: &dyn AnyGame, level: Value, context: DealContext) -> Result<Deal> {
        if (Setup { board: None, frame: false, ..self.setup.clone() }) != Setup::default() {
            return Err(ScenarioError::LevelWithOptions);
        }
        let deal = game.read_level(level).map_err(|fault| invalid("board", fault))?;
        if context.budget == 0 {
            return Ok(deal);
        }
        let play = game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).expect("the game read the deal");
        match play.search(context.budget).outlook {
            Outlook::Lost => Err(DealError::Unsolvable.into()),
            outlook => Ok(Deal { par: outlook.distance(), ..deal }),
        }
    }

    /// The seed's own board if it lies in `split`, and otherwise the first that does in a row drawn from it.
    fn deal_within(&self, game: &dyn AnyGame, split: Split, context: DealContext) -> Result<Deal> {
        let first = self.setup.seed.unwrap_or(context.entropy);
        let mut dice = Dice::new("split", &[first]);
        for seed in std::iter::successors(Some(first), |_| Some(dice.roll())).take(TRIES_FOR_A_SPLIT) {
            let deal = game.deal(&Setup { seed: Some(seed), ..self.setup.clone() }, context)?;
            if Split::of(game.fingerprint(&deal)) == split {
                return Ok(deal);
            }
        }
        Err(ScenarioError::SplitTooSmall)
    }
}

/// A game for points, scored as in its suite. That passes over a seed on which the reference player has bad luck;
/// here the floor gives way instead.
fn above_blind_play(start: Box<dyn Play>, moves: u32) -> Task {
    let mut goal = Task::for_points(start.clone(), moves, blind_points(&*start, moves)).goal();
    if let Goal::Points { reference, floor, .. } = &mut goal {
        *floor = (*floor).min(2 * *reference / 3);
    }
    Task::usual(start, goal)
}

/// Tables turn a column with gaps into floats, some into 32-bit ones, and the rounded seed deals another game.
fn may_be_rounded(seed: &Value) -> bool {
    let float = seed.as_f64().filter(|_| seed.is_f64());
    float.is_some_and(|seed| seed >= f64::from(1 << f32::MANTISSA_DIGITS) && f64::from(seed as f32) == seed)
}

fn take_whole(fields: &mut Map<String, Value>, name: &str) -> Result<Option<u32>> {
    lenient::optional_whole(fields.remove(name).unwrap_or_default()).map_err(|cause| invalid(name, cause))
}

/// Removes one field and reads it.
pub(super) fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Result<Option<T>> {
    serde_json::from_value(fields.remove(name).unwrap_or_default()).map_err(|cause| invalid(name, cause))
}

pub(super) fn read_fields<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    let read = serde_path_to_error::deserialize(Value::Object(fields));
    read.map_err(|error| invalid(&error.path().to_string(), error.into_inner()))
}

fn invalid(name: &str, cause: impl Into<GameError>) -> ScenarioError {
    ScenarioError::Field { name: name.to_owned(), cause: cause.into() }
}
