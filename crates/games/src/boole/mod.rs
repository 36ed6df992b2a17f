//! Boole: slide numbers through logic gates for points, until the grid jams.
//!
//! The rules are those of "George Boole Has Entered The Chat" by magmacrunch media.

mod event;
mod grid;
mod mode;
mod pattern;
mod picture;
mod position;
mod reference;
mod spawn;
#[cfg(test)]
mod tests;
mod view;

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::event::{Merges, Moved};
use self::grid::{Cell, Direction, Tile};
pub use self::mode::Mode;
use self::position::Position;
use self::spawn::{Words, spawn};
use crate::{About, Deal, DealContext, DealError, Game, Illegal, PlayOptions, Search, Setup, Status};

/// A drawn seed keeps to the integers that every JSON reader holds exactly.
const DRAWN_SEED_BITS: u32 = 53;

pub struct Boole;

#[derive(Serialize, Deserialize)]
pub struct Board {
    mode: Mode,
    seed: u64,
}

#[derive(Clone)]
pub struct State {
    position: Position,
    /// The old ceiling, after a move that promoted.
    promoted_tile: Option<Cell>,
    words: Words,
    /// Finding it out may take four slides.
    is_jammed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Move {
    #[serde(rename = "move")]
    Slide { direction: Direction },
}

impl Game for Boole {
    type Board = Board;
    type State = State;
    type Move = Move;
    type Event = Moved;

    const ABOUT: &'static About = &About {
        id: "boole",
        name: "Boole",
        summary: "Slide numbers through logic gates for points, until the grid jams.",
        brief: "Score all you can before the grid jams. \"up\", \"down\", \"left\" or \"right\" slides every \
            tile, then a random one appears. From the wall outwards, equal numbers join into one (no \
            doubling), XOR, OR or AND between two numbers combines them bitwise, and NOT beside a number \
            flips its bits. Each result scores its value, a high new record scores triple, and 0 vanishes. \
            NOT on the ceiling (all ones) scores three times the ceiling.",
        rules: include_str!("rules.md"),
        task_rules: include_str!("task.md"),
        is_for_points: true,
        moves: &[
            ("left", r#"{"type":"move","direction":"left"}"#),
            ("right", r#"{"type":"move","direction":"right"}"#),
            ("up", r#"{"type":"move","direction":"up"}"#),
            ("down", r#"{"type":"move","direction":"down"}"#),
        ],
        example: r#"{"mode":"nibble","seed":42}"#,
        options: &["mode", "seed"],
    };

    fn deal(setup: &Setup, context: DealContext) -> Result<Deal<Board>, DealError> {
        let mode =
            setup.mode.as_deref().map_or(Ok(Mode::default()), Mode::named).map_err(DealError::refused)?;
        let seed = setup.seed.unwrap_or(context.entropy % (1 << DRAWN_SEED_BITS));
        Ok(Deal {
            mode: Some(mode.id().into()),
            seed: Some(seed),
            drawn: setup.seed.is_none(),
            ..Deal::unnumbered(Board { mode, seed }, None)
        })
    }

    fn start(deal: &Deal<Board>, _: Option<&State>) -> State {
        let (mut position, mut words) = (Position::empty(deal.board.mode), Words::new(deal.board.seed));
        spawn(&mut position, words.draw());
        spawn(&mut position, words.draw());
        State { position, promoted_tile: None, words, is_jammed: false }
    }

    fn legal_moves(state: &State) -> Vec<Move> {
        state.position.directions().map(Move::from).collect()
    }

    fn play(state: &mut State, Move::Slide { direction }: Move) -> Result<Moved, Illegal> {
        let State { position, promoted_tile, words, is_jammed } = state;
        let (score, width, mut merges) = (position.score, position.width, Merges::default());
        if !position.slide(direction, |merge| merges.push(merge)) {
            return Err(Illegal(format!("{} changes nothing", direction.word())));
        }
        let promoted_to = (position.width != width).then_some(position.width.bits());
        let old_ceiling = Tile::of(position.width.ceiling() / 2);
        *promoted_tile = promoted_to.and_then(|_| position.grid.holding(old_ceiling).iter().next());
        let spawned = spawn(position, words.draw());
        *is_jammed = position.is_jammed();
        let final_score = is_jammed.then_some(position.score);
        Ok(Moved { points: position.score - score, merges, promoted_to, spawned, final_score })
    }

    fn status(state: &State) -> Status {
        if state.is_jammed { Status::Lost } else { Status::Playing }
    }

    fn text(state: &State) -> String {
        view::text(state)
    }

    fn picture(state: &State) -> String {
        picture::picture(state)
    }

    fn fields(state: &State, _: PlayOptions) -> impl Serialize {
        view::fields(state)
    }

    fn search(state: &State, _budget: u64) -> Search<Move> {
        reference::estimate(&state.position).map(Move::from)
    }

    fn heuristic(state: &State) -> i64 {
        state.position.score as i64
    }

    fn points(state: &State) -> Option<u64> {
        Some(state.position.score)
    }

    fn state_from_json(state: &Value) -> Option<State> {
        view::state_from_json(state)
    }
}

impl From<Direction> for Move {
    fn from(direction: Direction) -> Self {
        Self::Slide { direction }
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::Slide { direction } = self;
        f.write_str(direction.word())
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        Direction::ALL.into_iter().find(|direction| direction.word() == text).map(Self::from).ok_or(())
    }
}
