//! A position as seen on the screen: the fields of a state on the wire, and the way back from them.

use serde::{Deserialize, Serialize};

use super::board::{Board, Cup, Kind, Piece, Wall};
use super::geometry::{Direction, Point, Rect};
use super::moves::Pixel;
use super::state::{LAUNCHES, State};
use crate::Status;

#[derive(Debug, Serialize, Deserialize)]
pub struct View {
    pub size: u8,
    pub scale: i32,
    pub margin: i32,
    pub pieces: Vec<SeenPiece>,
    pub cups: Vec<SeenCup>,
    pub walls: Vec<Point>,
    pub spouts: Vec<SeenSpout>,
    pub actions_left: u16,
    pub action_budget: u16,
    pub launches_left: u8,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub frame: Option<Vec<Vec<u8>>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SeenPiece {
    pub kind: Kind,
    #[serde(rename = "box")]
    pub rect: Rect,
    pub cells: Vec<Point>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spout: Option<Point>,
    pub selected: bool,
    pub click: Option<Pixel>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SeenCup {
    pub cells: Vec<Point>,
    pub mouth: Point,
    opening: Direction,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SeenSpout {
    pub cell: Point,
    pub water: Point,
}

/// In reading order.
fn seen(board: &Board, cells: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut cells: Vec<Point> = cells.map(|cell| board.turn(cell)).collect();
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
    cells.dedup();
    cells
}

impl View {
    pub fn of(state: &State) -> Self {
        let board = &*state.board;
        let piece = |(index, (piece, at)): (usize, (Piece, Point))| SeenPiece {
            kind: piece.kind,
            rect: board.turn_rect(piece.rect(at)),
            cells: seen(board, piece.cells(at)),
            spout: piece.spout_cell(at).map(|cell| board.turn(cell)),
            selected: state.selected == Some(index),
            click: state.click_on(index),
        };
        let cup = |cup: &Cup| SeenCup {
            cells: seen(board, cup.cells()),
            mouth: board.turn(cup.mouth()),
            opening: board.turn_direction(cup.opens),
        };
        let spout = |(spout, water)| SeenSpout { cell: board.turn(spout), water: board.turn(water) };
        Self {
            size: board.size,
            scale: board.scale(),
            margin: board.margin(),
            pieces: state.pieces().enumerate().map(piece).collect(),
            cups: board.cups.iter().map(cup).collect(),
            walls: seen(board, board.wall_rects().flat_map(Rect::cells)),
            spouts: board.sources().map(spout).collect(),
            actions_left: state.actions_left,
            action_budget: board.action_budget,
            launches_left: state.launches_left,
            frame: None,
        }
    }

    /// The position that this shows, as a level whose pieces start where they are now.
    pub fn state(&self, status: Status) -> Option<State> {
        let selected = self.pieces.iter().position(|piece| piece.selected);
        let is_sound = self.actions_left <= self.action_budget
            && self.launches_left <= LAUNCHES
            && (status != Status::Playing || self.actions_left > 0 && selected.is_some());
        let (actions_left, launches_left) = (self.actions_left, self.launches_left);
        is_sound.then_some(State {
            selected,
            actions_left,
            launches_left,
            status,
            ..State::new(self.board()?)
        })
    }

    fn board(&self) -> Option<Board> {
        let mut board = Board {
            size: self.size,
            rotation: if self.spouts.first()?.cell.y == 0 { 0 } else { 180 },
            action_budget: self.action_budget,
            spouts: Vec::new(),
            walls: Vec::new(),
            cups: Vec::new(),
            pieces: Vec::new(),
            shortest_win: None,
        };
        let last = i32::from(self.size) - 1;
        let walls = [(Wall::Bottom, 1, last), (Wall::Left, 0, 0), (Wall::Right, last, 0)].into_iter();
        let walls = walls.filter(|&(_, x, y)| self.walls.contains(&board.turn(Point { x, y })));
        board.walls = walls.map(|(wall, ..)| wall).collect();
        board.spouts =
            self.spouts.iter().map(|spout| byte(board.turn(spout.cell).x)).collect::<Option<_>>()?;
        board.cups = self.cups.iter().map(|cup| cup.on(&board)).collect::<Option<_>>()?;
        board.pieces = self.pieces.iter().map(|piece| piece.on(&board)).collect::<Option<_>>()?;
        board.checked().ok()
    }
}

fn byte(number: i32) -> Option<u8> {
    number.try_into().ok()
}

impl SeenCup {
    fn on(&self, board: &Board) -> Option<Cup> {
        let Point { x, y } = self.cells.iter().map(|&cell| board.turn(cell)).min()?;
        Some(Cup { x: byte(x)?, y: byte(y)?, opens: board.turn_direction(self.opening) })
    }
}

impl SeenPiece {
    fn on(&self, board: &Board) -> Option<Piece> {
        let rect = board.turn_rect(self.rect);
        let fills_top_left = self.cells.contains(&board.turn(rect.top_left()));
        let notch = if fills_top_left { Direction::Right } else { Direction::Left };
        Some(Piece {
            kind: self.kind,
            x: byte(rect.x)?,
            y: byte(rect.y)?,
            w: byte(rect.w)?,
            h: byte(rect.h)?,
            spout: self.spout.and_then(|cell| byte(board.turn(cell).x - rect.x)),
            notch: (self.kind == Kind::Corner).then_some(notch),
        })
    }
}
