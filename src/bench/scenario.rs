//! Which board an episode is played on.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::episode::Episode;
use crate::games::words::clipped;
use crate::games::*;
use crate::sessions::{Error, Result};

/// Moves in a game for points, as in its suite.
const USUAL_LENGTH: u32 = 50;
const MAX_LENGTH: u32 = 1_000;
/// A quarter of all boards are for tests, so this many misses mean that a level has next to none.
const TRIES_FOR_A_SPLIT: usize = 100;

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
            return Err(Error::Invalid(format!("`length` must be from 1 to {MAX_LENGTH}")));
        }
        fields.retain(|_, value| !value.is_null());
        let setup = serde_path_to_error::deserialize(Value::Object(fields));
        Ok(Self { setup: setup.map_err(|error| invalid(error.path(), error.inner()))?, split, length })
    }

    /// Whether the sender decides how long [`Self::begin`] takes.
    pub(super) fn may_be_slow(&self) -> bool {
        self.setup.board.is_some() || self.length > Some(USUAL_LENGTH)
    }

    /// This may search.
    pub fn begin(&self, game: &dyn AnyGame, means: Means) -> Result<Episode> {
        let deal = match (&self.setup.board, self.split) {
            (Some(_), Some(_)) => return Err(invalid("split", "it chooses a board, so leave out `board`")),
            (Some(level @ Value::Object(_)), None) => self.deal_as_written(game, level, means)?,
            (_, None) => game.deal(&self.setup, means)?,
            (None, Some(split)) => self.deal_within(game, split, means)?,
        };
        let play = game.begin(&deal, Terms { single_attempt: true, ..self.setup.terms() });
        let play = play.map_err(Error::internal)?;
        let goal = match (play.points(), self.length) {
            (Some(_), length) => Some(Goal::for_points(play.clone(), length.unwrap_or(USUAL_LENGTH))),
            (None, None) => deal.par.map(|par| Goal::Win { par }),
            (None, Some(_)) => return Err(invalid("length", "only a game for points has one; leave it out")),
        };
        Ok(Episode::new(play, goal))
    }

    /// A board in the form that a level file has it.
    fn deal_as_written(&self, game: &dyn AnyGame, level: &Value, means: Means) -> Result<Deal> {
        if (Setup { board: None, frame: false, ..self.setup.clone() }) != Setup::default() {
            return Err(invalid("board", "an object is a whole level, so leave out what else describes one"));
        }
        let deal = game.read_level(level.clone()).map_err(|fault| invalid("board", fault))?;
        if means.budget == 0 {
            return Ok(deal);
        }
        match game.begin(&deal, Terms::SINGLE_ATTEMPT).map_err(Error::internal)?.search(means.budget).outlook
        {
            Outlook::Lost => Err(DealError::Unsolvable.into()),
            outlook => Ok(Deal { par: outlook.distance(), ..deal }),
        }
    }

    /// The seed's own board if it lies in `split`, and otherwise the first that does in a row drawn from it.
    fn deal_within(&self, game: &dyn AnyGame, split: Split, means: Means) -> Result<Deal> {
        let first = self.setup.seed.unwrap_or(means.entropy);
        let mut dice = Dice::new("split", &[first]);
        for seed in std::iter::successors(Some(first), |_| Some(dice.roll())).take(TRIES_FOR_A_SPLIT) {
            let deal = game.deal(&Setup { seed: Some(seed), ..self.setup.clone() }, means)?;
            if Split::of(game.fingerprint(&deal)) == split {
                return Ok(deal);
            }
        }
        Err(invalid("split", "this level has too few boards in it; choose a higher level"))
    }
}

/// Removes one field and reads it.
pub(super) fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Result<Option<T>> {
    serde_json::from_value(fields.remove(name).unwrap_or_default()).map_err(|cause| invalid(name, cause))
}

fn invalid(field: impl std::fmt::Display, cause: impl std::fmt::Display) -> Error {
    Error::Invalid(clipped(&format!("`{field}`: {cause}"), 300))
}
