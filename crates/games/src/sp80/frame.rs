//! The original's picture of a position: 64 rows of 64 colour indices.

use super::board::{FRAME, Kind, MAX_SIZE};
use super::geometry::Point;
use super::launch::Launch;
use super::state::State;

const SPENT: u8 = 0;
pub const WALL: u8 = 1;
const SPOUT: u8 = 4;
pub const WATER: u8 = 6;
const BAR: u8 = 8;
const SELECTED: u8 = 9;
pub const CUP: u8 = 11;
const BACKGROUND: u8 = 12;
const BUDGET: u8 = 14;
const CORNER: u8 = 15;

const SIDE: usize = FRAME as usize;

/// Rows of colour indices, each below 16.
pub type Frame = [[u8; SIDE]; SIDE];

pub fn frame(state: &State) -> Frame {
    Cells::of(state).frame(state)
}

/// The colour of each cell of a board.
pub struct Cells([[u8; MAX_SIZE]; MAX_SIZE]);

impl Cells {
    pub fn of(state: &State) -> Self {
        let (board, mut cells) = (&state.board, Self([[BACKGROUND; MAX_SIZE]; MAX_SIZE]));
        cells.paint(board.wall_rects().flat_map(|wall| wall.cells()), WALL);
        cells.paint(board.cups.iter().flat_map(|cup| cup.cells()), CUP);
        for (spout, water) in board.sources() {
            cells.paint([spout], SPOUT);
            cells.paint([water], WATER);
        }
        if state.selected.is_none() {
            // The last action set the flow up, and it has not run.
            cells
                .paint(Launch::run(board, &state.layout).path[0].iter().map(|&cell| board.turn(cell)), WATER);
        }
        for index in state.drawing_order() {
            let (piece, at) = (board.pieces[index], state.layout[index]);
            let color = match piece.kind {
                _ if state.selected == Some(index) => SELECTED,
                Kind::Bar => BAR,
                Kind::Corner => CORNER,
            };
            cells.paint(piece.cells(at), color);
            cells.paint(piece.spout_cell(at), SPOUT);
        }
        cells
    }

    pub fn paint(&mut self, cells: impl IntoIterator<Item = Point>, color: u8) {
        cells.into_iter().for_each(|cell| self.0[cell.y as usize][cell.x as usize] = color);
    }

    /// On the screen, with the line that shows the budget of `state`.
    pub fn frame(&self, state: &State) -> Frame {
        let board = &state.board;
        let (size, scale, margin) = (board.size.into(), board.scale() as usize, board.margin() as usize);
        let mut frame = [[WALL; SIDE]; SIDE];
        for (cells, rows) in self.0[..size].iter().zip(frame[margin..].chunks_mut(scale)) {
            let mut row = [WALL; SIDE];
            for (&color, pixels) in cells[..size].iter().zip(row[margin..].chunks_mut(scale)) {
                pixels.fill(color);
            }
            rows.fill(row);
        }
        let budget = usize::from(board.action_budget);
        let line = (2 * SIDE * usize::from(state.actions_left) + budget) / (2 * budget);
        frame[0] = std::array::from_fn(|x| if x < line { BUDGET } else { SPENT });
        if board.is_turned() {
            frame.as_flattened_mut().reverse();
        }
        frame
    }
}
