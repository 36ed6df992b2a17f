//! The original's picture of a position: 64 rows of 64 colour indices.

use super::board::{FRAME, Kind, MAX_SIZE};
use super::geometry::Point;
use super::launch::Launch;
use super::state::State;

const SPENT: u8 = 0;
const WALL: u8 = 1;
const SPOUT: u8 = 4;
const WATER: u8 = 6;
const BAR: u8 = 8;
const SELECTED: u8 = 9;
const CUP: u8 = 11;
const BACKGROUND: u8 = 12;
const BUDGET: u8 = 14;
const CORNER: u8 = 15;

pub fn frame(state: &State) -> Vec<Vec<u8>> {
    let (board, cells) = (&state.board, cells(state));
    let budget = i32::from(board.action_budget);
    let line = (2 * FRAME * i32::from(state.actions_left) + budget) / (2 * budget);
    let turn = |pixel| if board.is_turned() { FRAME - 1 - pixel } else { pixel };
    let cell = |pixel: i32| (pixel - board.margin()).div_euclid(board.scale());
    let color = |x, y| match Point::new(cell(x), cell(y)) {
        _ if y == 0 && x < line => BUDGET,
        _ if y == 0 => SPENT,
        cell if board.rect().holds(cell) => cells[cell.y as usize][cell.x as usize],
        _ => WALL,
    };
    (0..FRAME).map(|y| (0..FRAME).map(|x| color(turn(x), turn(y))).collect()).collect()
}

fn cells(state: &State) -> [[u8; MAX_SIZE]; MAX_SIZE] {
    let (board, mut cells) = (&state.board, [[BACKGROUND; MAX_SIZE]; MAX_SIZE]);
    let mut paint = |cell: Point, color| cells[cell.y as usize][cell.x as usize] = color;
    board.wall_rects().flat_map(|wall| wall.cells()).for_each(|cell| paint(cell, WALL));
    board.cups.iter().flat_map(|cup| cup.cells()).for_each(|cell| paint(cell, CUP));
    for (spout, water) in board.sources() {
        paint(spout, SPOUT);
        paint(water, WATER);
    }
    if state.selected.is_none() {
        // The last action set the flow up, and it never ran.
        Launch::run(board, &state.layout).path[0].iter().for_each(|&cell| paint(board.turn(cell), WATER));
    }
    for index in state.drawing_order() {
        let (piece, at) = (board.pieces[index], state.layout[index]);
        let color = match piece.kind {
            _ if state.selected == Some(index) => SELECTED,
            Kind::Bar => BAR,
            Kind::Corner => CORNER,
        };
        piece.cells(at).for_each(|cell| paint(cell, color));
        piece.spout_cell(at).into_iter().for_each(|cell| paint(cell, SPOUT));
    }
    cells
}
