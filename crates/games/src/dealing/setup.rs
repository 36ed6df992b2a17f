//! Which board a player asks for.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{About, DealError, MAX_LEVEL, Rung, RungOutOfRange, lenient};

/// Which board to play. With nothing set, it is level 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// From 1 up; default 1
    #[serde(deserialize_with = "lenient::optional_whole")]
    #[schemars(range(min = 1, max = MAX_LEVEL))]
    pub level: Option<u32>,
    /// In place of level: each rung up doubles the search needed
    #[serde(deserialize_with = "lenient::optional_whole")]
    #[schemars(range(min = 1, max = Rung::TOP.number()))]
    pub rung: Option<u32>,
    /// Deals another board of that level or rung
    #[serde(deserialize_with = "lenient::optional_whole")]
    pub seed: Option<u64>,
    /// For a game with modes
    pub mode: Option<String>,
    /// Your own board: lists of colours, bottom first, or typed text
    #[schemars(extend("anyOf" = [{"type": ["array", "null"], "items": {"type": "array", "items": {"type": "string"}}}, {"type": "string"}]))]
    pub board: Option<Value>,
    /// Of each stack in `board`
    #[serde(deserialize_with = "lenient::optional_whole")]
    #[schemars(range(max = u32::MAX))]
    pub capacity: Option<u32>,
    /// The stacks of `board` start with their top
    #[serde(deserialize_with = "lenient::flag")]
    pub top_first: bool,
    /// Empty stacks to add to `board`
    #[serde(deserialize_with = "lenient::optional_whole")]
    #[schemars(range(max = u32::MAX))]
    pub empty: Option<u32>,
    /// In Ball Sort, a typed `board`'s colours need not fill whole tubes. Only solving takes it.
    #[serde(skip)]
    pub uneven: bool,
    /// Add the pixel frame to each state, in a game that has one
    #[serde(deserialize_with = "lenient::flag")]
    pub frame: bool,
}

impl Setup {
    /// Starts a setup with nothing set.
    ///
    /// ```
    /// # use parlor_games::Setup;
    /// let setup = Setup::builder().level(5).seed(7).build();
    /// assert_eq!((setup.level, setup.seed), (Some(5), Some(7)));
    /// ```
    pub fn builder() -> SetupBuilder {
        SetupBuilder::default()
    }

    /// Refuses whatever the game would otherwise ignore in silence.
    pub(crate) fn check(&self, game: &About) -> Result<(), DealError> {
        let given = [
            ("level", self.level.is_some()),
            ("rung", self.rung.is_some()),
            ("seed", self.seed.is_some()),
            ("mode", self.mode.is_some()),
            ("board", self.board.is_some()),
            ("capacity", self.capacity.is_some()),
            ("frame", self.frame),
            ("top_first", self.top_first),
            ("empty", self.empty.is_some()),
        ];
        let unknown = given.into_iter().find(|(name, is_set)| *is_set && !game.options.contains(name));
        if let Some((option, _)) = unknown {
            Err(DealError::UnknownOption { game: game.id, option, known: game.options })
        } else if self.level.is_some_and(|level| !(1..=MAX_LEVEL).contains(&level)) {
            Err(DealError::LevelOutOfRange)
        } else if self.rung.is_some_and(|rung| Rung::try_from(rung).is_err()) {
            Err(RungOutOfRange.into())
        } else if self.rung.is_some() && (self.level.is_some() || self.board.is_some()) {
            Err(DealError::RungWithLevel)
        } else if self.board.is_some() && (self.level.is_some() || self.seed.is_some()) {
            Err(DealError::BoardWithLevel)
        } else if (self.capacity.or(self.empty).is_some() || self.top_first) && self.board.is_none() {
            Err(DealError::NoBoardToDescribe)
        } else {
            Ok(())
        }
    }
}

/// Makes a [`Setup`]. The game checks it when it deals.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct SetupBuilder(Setup);

impl SetupBuilder {
    /// The level, from 1 up.
    pub fn level(mut self, level: impl Into<Option<u32>>) -> Self {
        self.0.level = level.into();
        self
    }

    /// In place of a level, in Fix Bolto and Color Sort: a rung of the `horizon` suite's scale, from 1.
    pub fn rung(mut self, rung: impl Into<Option<u32>>) -> Self {
        self.0.rung = rung.into();
        self
    }

    /// Deals another board of the same level or rung.
    pub fn seed(mut self, seed: impl Into<Option<u64>>) -> Self {
        self.0.seed = seed.into();
        self
    }

    /// The mode, in a game that has modes.
    pub fn mode<'a>(mut self, mode: impl Into<Option<&'a str>>) -> Self {
        self.0.mode = mode.into().map(str::to_owned);
        self
    }

    /// Your own board: lists of colours, bottom first, or typed text.
    pub fn board(mut self, board: impl Into<Value>) -> Self {
        self.0.board = Some(board.into());
        self
    }

    /// How much each stack of your own board holds.
    pub fn capacity(mut self, capacity: impl Into<Option<u32>>) -> Self {
        self.0.capacity = capacity.into();
        self
    }

    /// Whether the stacks of your own board start with their top.
    pub fn top_first(mut self, top_first: bool) -> Self {
        self.0.top_first = top_first;
        self
    }

    /// How many empty stacks to add to your own board.
    pub fn empty(mut self, empty: impl Into<Option<u32>>) -> Self {
        self.0.empty = empty.into();
        self
    }

    /// Whether each state carries the pixel frame, in a game that has one.
    pub fn frame(mut self, frame: bool) -> Self {
        self.0.frame = frame;
        self
    }

    /// The finished setup.
    pub fn build(self) -> Setup {
        self.0
    }
}
