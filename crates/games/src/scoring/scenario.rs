//! Which board an episode is played on.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::words::{clipped, either};
use crate::*;

/// Moves in a game for points, as in its suite.
const USUAL_LENGTH: u32 = 50;
const MAX_LENGTH: u32 = 1_000;
/// A quarter of all boards are for tests, so this many misses mean that a level has next to none.
const TRIES_FOR_A_SPLIT: usize = 100;

#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    #[error("{}", clipped(&format!("`{name}`: {cause}"), 300))]
    Field { name: String, cause: GameError },
    #[error("reset takes no `{name}`; it takes {}", either(known))]
    UnknownOption { name: String, known: Vec<&'static str> },
    #[error("`episode_id` has at most {0} characters")]
    EpisodeIdTooLong(usize),
    #[error("`length` must be from 1 to {MAX_LENGTH}")]
    LengthOutOfRange,
    #[error("`length`: only a game for points has one; leave it out")]
    LengthWithoutPoints,
    #[error("`split`: it chooses a board, so leave out `board`")]
    SplitWithBoard,
    #[error("`split`: this level has too few boards in it; choose a higher level")]
    SplitTooSmall,
    #[error("`board`: an object is a whole level, so leave out what else describes one")]
    LevelWithOptions,
    #[error(transparent)]
    Deal(#[from] DealError),
}

type Result<T> = std::result::Result<T, ScenarioError>;

/// A [`Setup`], and what only an episode takes.
pub struct Scenario {
    setup: Setup,
    split: Option<Split>,
    /// Moves in a game for points.
    length: Option<u32>,
}

impl Scenario {
    /// `fields` are those of a [`Setup`], `split` and `length`.
    pub fn read(mut fields: Map<String, Value>) -> Result<Self> {
        let split = take(&mut fields, "split")?;
        let length = lenient::optional_whole(fields.remove("length").unwrap_or_default());
        let length = length.map_err(|cause| invalid("length", cause))?;
        if length.is_some_and(|length| !(1..=MAX_LENGTH).contains(&length)) {
            return Err(ScenarioError::LengthOutOfRange);
        }
        fields.retain(|_, value| !value.is_null());
        let setup = serde_path_to_error::deserialize(Value::Object(fields));
        Ok(Self {
            setup: setup.map_err(|error| invalid(&error.path().to_string(), error.into_inner()))?,
            split,
            length,
        })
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
        let deal = match (&self.setup.board, self.split) {
            (Some(_), Some(_)) => return Err(ScenarioError::SplitWithBoard),
            (Some(level @ Value::Object(_)), None) => self.deal_as_written(game, level, context)?,
            (None, split) if self.setup.rung.is_some() => {
                let setup = Setup { seed: self.setup.seed.or(Some(context.entropy)), ..self.setup.clone() };
                game.deal(&setup, DealContext { split: split.unwrap_or(context.split), ..context })?
            }
            (_, None) => game.deal(&self.setup, context)?,
            (None, Some(split)) => self.deal_within(game, split, context)?,
        };
        let play = game.begin(&deal, PlayOptions { single_attempt: true, ..PlayOptions::of(&self.setup) });
        let play = play.expect("the game made the deal");
        let goal = match (play.points(), self.length) {
            (Some(_), length) => Goal::for_points(play.clone(), length.unwrap_or(USUAL_LENGTH), 0),
            (None, None) => Goal::to_win(&*play),
            (None, Some(_)) => return Err(ScenarioError::LengthWithoutPoints),
        };
        Ok(Task::new(play, goal, RuleSet::V1))
    }

    /// A board in the form that a level file has it.
    fn deal_as_written(&self, game: &dyn AnyGame, level: &Value, context: DealContext) -> Result<Deal> {
        if (Setup { board: None, frame: false, ..self.setup.clone() }) != Setup::default() {
            return Err(ScenarioError::LevelWithOptions);
        }
        let deal = game.read_level(level.clone()).map_err(|fault| invalid("board", fault))?;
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

/// Removes one field and reads it.
pub(super) fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Result<Option<T>> {
    serde_json::from_value(fields.remove(name).unwrap_or_default()).map_err(|cause| invalid(name, cause))
}

fn invalid(name: &str, cause: impl Into<GameError>) -> ScenarioError {
    ScenarioError::Field { name: name.to_owned(), cause: cause.into() }
}
