//! sp80: slide bars and corners, so that launched water feeds every cup and strikes no wall.

pub mod arc;
mod board;
mod flow;
mod frame;
mod generator;
mod geometry;
mod launch;
mod level_check;
mod moves;
mod picture;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::board::Board;
use self::launch::Launch;
use self::level_check::LevelError;
use self::moves::{Event, Move};
use self::state::{LAUNCHES, State};
use self::view::View;
use crate::{
    About, Deal, DealContext, DealError, Dice, Draw, Game, GameError, Illegal, PlayOptions, Recipe,
    RecipeError, Search, Setup, Status,
};

/// Enough to select a piece and cross the largest board both ways.
const ACTIONS_PER_PIECE: u32 = 40;

pub struct Sp80;

impl Game for Sp80 {
    type Board = Board;
    type State = State;
    type Move = Move;
    type Event = Event;

    const ABOUT: &'static About = &About {
        id: "sp80",
        name: "sp80",
        summary: "Slide bars and corners so that launched water feeds every cup and strikes no wall.",
        brief: "Place the pieces, then \"launch\": water must enter every cup's mouth and strike no wall. \
            Water runs straight; at a bar it splits and carries on from the cell past each end; in a \
            corner's notch it turns. \"up\", \"down\", \"left\" and \"right\" slide the selected piece, and \
            \"select B\" selects piece B, as a click on it does. Pieces may overlap each other, but not a wall, \
            the three rows at the spouts' edge, or a cell next to a cup, even diagonally. Every action counts, \
            a blocked one too; the last of the budget loses, and you have 4 launches.",
        rules: "Slide the pieces into place, then launch. You win if the water enters the mouth of every cup \
            and strikes no wall. Everything is as seen on the screen: cell (x,y) counts from 0 at the top left.\n\
            Moving: up, down, left and right slide the selected piece one cell. Pieces may overlap. They \
            cannot enter the three rows at the spouts' edge, a wall, or a cell next to a cup, even diagonally.\n\
            Selecting: click takes a pixel of a 64 by 64 screen, not a cell; the state gives the click for \
            each piece. Where boxes overlap, the piece earlier in the list is hit.\n\
            Water: it starts at every spout, also one on a bar, and runs away from the spouts' edge: down, or \
            up on a level that is shown upside down. There is no gravity, so a stream keeps its heading. \
            Meeting a bar, or a cup anywhere but in its mouth, it creeps both ways along it and carries on \
            from the cell past each end. Falling from the spouts' side into a corner's notch, it leaves \
            sideways through the open side. Running sideways into a notch, it turns to the top of the screen \
            if it was heading left, and to the bottom if right. Streams cross freely. Water that is trapped, \
            or leaves by an edge without a wall, does no harm.\n\
            Budgets: every action costs one, also a blocked move or a click on nothing, and the action that \
            empties the budget loses. You have 4 launches, and a fifth loses. A failed launch leaves the \
            pieces where they are, and selects the one nearest the top left (upside down: the bottom right). \
            There is no undo.\n\
            The rules are those of sp80, an ARC-AGI-3 game by the ARC Prize Foundation.",
        task_rules: include_str!("task.md"),
        is_for_points: false,
        moves: &[
            ("left", r#"{"type":"move","direction":"left"}"#),
            ("click 42 26", r#"{"type":"click","x":42,"y":26}"#),
            ("select B", r#"{"type":"select","piece":"B"}"#),
            ("launch", r#"{"type":"launch"}"#),
        ],
        example: r#"{"level":1}"#,
        options: &["level", "seed", "frame"],
    };
    const LEVEL_FILE: Option<&'static str> = Some(include_str!("levels.json"));

    fn deal(setup: &Setup, _context: DealContext) -> Result<Deal<Board>, DealError> {
        let (board, win) = generator::level(setup.level.unwrap_or(1), setup.seed);
        Ok(Deal::of_level(setup, board, Some(win.len() as u32)))
    }

    fn start(deal: &Deal<Board>, _previous: Option<&State>) -> State {
        State::new(deal.board.clone())
    }

    fn legal_moves(state: &State) -> Vec<Move> {
        state.legal_moves()
    }

    fn play(state: &mut State, mv: Move) -> Result<Event, Illegal> {
        state.play(mv)
    }

    fn status(state: &State) -> Status {
        state.status
    }

    fn text(state: &State) -> String {
        text::Text(state).to_string()
    }

    fn picture(state: &State) -> String {
        picture::picture(state)
    }

    fn fields(state: &State, options: PlayOptions) -> impl Serialize {
        View { frame: options.frame.then(|| frame::frame(state).map(Vec::from).into()), ..View::of(state) }
    }

    fn search(state: &State, budget: u64) -> Search<Move> {
        solver::search(state, budget)
    }

    /// What a launch would do now: two points for a fed cup, one off for a spill. A launch is kept for a win.
    fn heuristic(state: &State) -> i64 {
        match state.status {
            Status::Won => i64::MAX,
            Status::Playing => {
                let Launch { fed, spills, .. } = Launch::run(&state.board, &state.layout);
                100 * i64::from(state.launches_left) + 2 * fed.len() as i64 - spills.len() as i64
            }
            _ => i64::MIN,
        }
    }

    fn wrong_guesses(state: &State) -> u8 {
        LAUNCHES - state.launches_left
    }

    fn action_cap(start: &State) -> Option<u32> {
        Some(ACTIONS_PER_PIECE * start.layout.len() as u32)
    }

    fn adopt_budget(state: &mut State, left: u32, cap: u32) {
        Arc::make_mut(&mut state.board).action_budget = cap as u16;
        state.actions_left = left as u16;
    }

    fn state_from_json(state: &Value) -> Option<State> {
        let status = Status::deserialize(&state["status"]).unwrap_or(Status::Playing);
        View::deserialize(state).ok()?.state(status)
    }

    fn read_level(level: Value) -> Result<Board, GameError> {
        let board = serde_path_to_error::deserialize::<_, Board>(level);
        Ok(board.map_err(LevelError::Unreadable)?.checked()?)
    }

    fn check_board(board: &Board) -> Result<(), GameError> {
        Ok(board.clone().checked().map(drop)?)
    }

    fn draw(recipe: &Recipe, dice: &mut Dice) -> Result<Draw<Board, Move>, RecipeError> {
        generator::draw(recipe, dice)
    }

    /// What a file says about a board makes it no other puzzle.
    fn fingerprint(board: &Board) -> u64 {
        Dice::new(&serde_json::json!(Board { shortest_win: None, ..board.clone() }).to_string(), &[]).roll()
    }
}
