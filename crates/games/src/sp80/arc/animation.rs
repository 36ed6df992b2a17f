//! The frames of a launch.

use crate::sp80::board::Board;
use crate::sp80::flow::{Flow, Ground, Slot, Witness};
use crate::sp80::frame::{CUP, Cells, Frame, WALL, WATER};
use crate::sp80::geometry::Rect;
use crate::sp80::state::State;

const FED_CUP: u8 = 13;
const STRUCK_WALL: u8 = 14;
const FLASH: u8 = 0;
/// After a failed launch: the colours of the struck walls, and of the cups that stayed dry.
const BLINKS: [(u8, u8); 6] = [
    (WALL, FLASH),
    (STRUCK_WALL, CUP),
    (WALL, FLASH),
    (STRUCK_WALL, CUP),
    (WALL, FLASH),
    (STRUCK_WALL, FLASH),
];

struct Painter<'a> {
    board: &'a Board,
    cells: Cells,
    struck: Vec<Rect>,
}

impl Painter<'_> {
    fn paint_cups(&mut self, is_meant: impl Fn(usize) -> bool, color: u8) {
        let cups = self.board.cups.iter().enumerate().filter(|&(index, _)| is_meant(index));
        self.cells.paint(cups.flat_map(|(_, cup)| cup.cells()), color);
    }

    fn paint_struck_walls(&mut self, color: u8) {
        self.cells.paint(self.struck.iter().flat_map(|wall| wall.cells()), color);
    }
}

impl Witness for Painter<'_> {
    fn wetted(&mut self, slot: Slot) {
        self.cells.paint([slot.cell()], WATER);
    }

    fn struck(&mut self, slot: Slot) {
        let wall = self.board.wall_rects().find(|wall| wall.holds(slot.cell()));
        self.struck.extend(wall.filter(|wall| !self.struck.contains(wall)));
    }
}

/// All the frames of a launch from `before` that still show its water.
pub fn launch(before: &State) -> Vec<Frame> {
    let state = State { selected: None, actions_left: before.actions_left - 1, ..before.clone() };
    let (board, layout) = (&*state.board, &state.layout);
    let mut painter = Painter { board, cells: Cells::of(&state), struck: Vec::new() };
    let mut flow = Flow::new();
    flow.set_up(board, &Ground::with_pieces(board, layout), layout, &mut painter);
    let mut frames = vec![painter.cells.frame(&state)];
    while flow.is_running() {
        flow.tick(&mut painter);
        painter.paint_cups(|cup| flow.has_fed(cup), FED_CUP);
        painter.paint_struck_walls(STRUCK_WALL);
        frames.push(painter.cells.frame(&state));
    }
    if flow.has_won(board) {
        frames.push(painter.cells.frame(&state));
        return frames;
    }
    for (wall, cup) in BLINKS {
        painter.paint_struck_walls(wall);
        painter.paint_cups(|cup| !flow.has_fed(cup), cup);
        frames.push(painter.cells.frame(&state));
    }
    frames
}
