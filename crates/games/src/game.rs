//! What a game must say about itself.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    About, Deal, DealContext, DealError, Dice, Draw, GameError, Outlook, PlayOptions, Rated, Recipe,
    RecipeError, Rung, Search, Setup, Split,
};

#[derive(Debug, thiserror::Error)]
#[error("{0} takes no level file and no `board`")]
struct NoLevelFiles(&'static str);

/// The rules of one game. It knows board moves only: undo, retry, next and giving up are added around it.
///
/// Chance lives in `State` as a seeded generator, so a deal and its moves always replay to the same position.
pub trait Game: 'static {
    /// What a deal stores. Its JSON is part of the database format.
    type Board: Serialize + DeserializeOwned + Send + Sync;
    type State: Clone + Send + Sync;
    /// Agents send its text or its JSON, and the log keeps the text. Both are read in lower case.
    /// The JSON has a `type`, and the text is best that word and then the numbers: `press 2`.
    type Move: Copy + Eq + Debug + Display + FromStr + Serialize + DeserializeOwned + Send + Sync;
    /// What a move did: a sentence for the player, and fields for programs.
    type Event: Display + Serialize + Send + Sync;

    const ABOUT: &'static About;
    /// Levels that come before the ones that `deal` makes, as a level file.
    const LEVEL_FILE: Option<&'static str> = None;

    /// Makes the board that `setup` asks for, which has been checked against `ABOUT.options`. This may search.
    fn deal(setup: &Setup, context: DealContext) -> Result<Deal<Self::Board>, DealError>;

    /// The opening position. `previous` is where the session's last attempt stopped, for whatever
    /// outlasts an attempt.
    fn start(deal: &Deal<Self::Board>, previous: Option<&Self::State>) -> Self::State;

    /// In a stable order. Asked only while the game is `Playing` or `Stuck`.
    fn legal_moves(state: &Self::State) -> Vec<Self::Move>;

    /// Leaves `state` as it was if the move is illegal. Asked only while `Playing` or `Stuck`.
    fn play(state: &mut Self::State, mv: Self::Move) -> Result<Self::Event, Illegal>;

    fn status(state: &Self::State) -> Status;

    /// The board as plain text, enough to play from. The first line says how to read the rest.
    fn text(state: &Self::State) -> String;

    /// The game's own fields of a state on the wire: a struct, whose fields join the common ones.
    fn fields(state: &Self::State, options: PlayOptions) -> impl Serialize;

    /// The position that a state on the wire shows, for players that see only that. What it hides is made up.
    fn state_from_json(state: &Value) -> Option<Self::State>;

    /// The board as a standalone SVG, for players that look at it.
    fn picture(state: &Self::State) -> String {
        crate::svg::of_text(&Self::text(state))
    }

    fn undo(_deal: &Deal<Self::Board>) -> Undo {
        Undo::Never
    }

    /// How many moves this one counts as. One that counts as none is an aid: undo leaves it standing, and
    /// a single attempt forbids it.
    fn cost(_mv: Self::Move) -> u32 {
        1
    }

    /// How far this position is from a win, looking at no more than `budget` states. Asked only while
    /// `Playing` or `Stuck`.
    fn search(_state: &Self::State, _budget: u64) -> Search<Self::Move> {
        Search { outlook: Outlook::Unknown, states: 0 }
    }

    /// What a player who looks one move ahead would maximise. Baseline scores rest on it, so it must never change.
    fn heuristic(_state: &Self::State) -> i64 {
        0
    }

    /// The score of a game that is played for points, and cannot be won.
    fn points(_state: &Self::State) -> Option<u64> {
        None
    }

    /// Checks one level of a level file, less its `id` and `difficulty`.
    fn read_level(_level: Value) -> Result<Self::Board, GameError> {
        Err(NoLevelFiles(Self::ABOUT.id).into())
    }

    /// Checks a board that comes from a file and not from `deal`, beyond what reading its JSON checks.
    fn check_board(_board: &Self::Board) -> Result<(), GameError> {
        Ok(())
    }

    /// The object that `read_level` reads.
    fn write_level(board: &Self::Board) -> Value {
        serde_json::json!(board)
    }

    /// One try at a board made to order.
    fn draw(_recipe: &Recipe, _dice: &mut Dice) -> Result<Draw<Self::Board, Self::Move>, RecipeError> {
        Err(RecipeError::Unsupported(Self::ABOUT.id))
    }

    /// A board of that rung, in a game whose `ABOUT.options` has `rung`.
    fn deal_rung(_rung: Rung, _split: Split, _dice: &mut Dice) -> Option<Rated<Self::Board, Self::Move>> {
        None
    }

    /// The win that the backtracking player finds within `budget` positions, in the game of the `horizon` suite.
    fn backtrack(_state: &Self::State, _luck: u64, _budget: u64) -> Option<Vec<Self::Move>> {
        None
    }

    /// Tries at the win that failed, in a game that allows some. The dense reward charges for each.
    fn wrong_guesses(_state: &Self::State) -> u8 {
        0
    }

    /// A cap on a task's actions that is ample, and from which par cannot be worked out.
    fn action_cap(_start: &Self::State) -> Option<u32> {
        None
    }

    /// Removes what only counts from level to level, such as coins. A single attempt has none of it.
    fn drop_winnings(_start: &mut Self::State) {}

    /// In a game with a budget of actions of its own: replaces it by a task's, so that players see only one.
    fn adopt_budget(_state: &mut Self::State, _left: u32, _cap: u32) {}

    /// Equal for boards that are the same puzzle. It must never change.
    fn fingerprint(board: &Self::Board) -> u64 {
        Dice::new(&serde_json::json!(board).to_string(), &[]).roll()
    }
}

/// Where an attempt stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// There are moves to make.
    Playing,
    /// The level is solved.
    Won,
    /// No move is left on the board.
    Stuck,
    /// The attempt is over without a win.
    Lost,
}

/// Its name on the wire.
impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undo {
    Never,
    /// So many per attempt, and none after a win.
    Rationed(u32),
    /// Any number, even after a win.
    Free,
}

/// Why the rules refuse a move, as one clause. Moves that would work are added to it.
#[derive(Debug, PartialEq, Eq)]
pub struct Illegal(pub String);
