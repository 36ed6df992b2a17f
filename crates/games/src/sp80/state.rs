//! A position, and what each action does to it.

use std::sync::Arc;

use super::board::{Board, FRAME, Piece};
use super::geometry::{Direction, Point};
use super::launch::Launch;
use super::moves::{Effect, Event, Letter, Move, Pixel, letter};
use crate::{Illegal, Status};

pub const LAUNCHES: u8 = 4;

#[derive(Debug, Clone)]
pub struct State {
    pub(super) board: Arc<Board>,
    /// The top left of each piece's box.
    pub(super) layout: Vec<Point>,
    /// `None` only after a launch that the last action paid for.
    pub(super) selected: Option<usize>,
    pub(super) actions_left: u16,
    pub(super) launches_left: u8,
    pub(super) status: Status,
}

/// The piece nearest the board's origin; of equals, the first.
fn default_selection(layout: &[Point]) -> usize {
    (0..layout.len()).min_by_key(|&index| layout[index].x.pow(2) + layout[index].y.pow(2)).unwrap_or(0)
}

impl State {
    pub(super) fn new(board: Board) -> Self {
        let layout = board.starts();
        Self {
            selected: Some(default_selection(&layout)),
            layout,
            actions_left: board.action_budget,
            launches_left: LAUNCHES,
            status: Status::Playing,
            board: Arc::new(board),
        }
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = (Piece, Point)> {
        self.board.pieces.iter().copied().zip(self.layout.iter().copied())
    }

    /// The indices of the pieces, the selected one last.
    pub(super) fn drawing_order(&self) -> impl Iterator<Item = usize> {
        (0..self.layout.len()).filter(|&index| Some(index) != self.selected).chain(self.selected)
    }

    fn piece_at(&self, cell: Point) -> Option<usize> {
        self.pieces().position(|(piece, at)| piece.rect(at).holds(cell))
    }

    /// A click that selects this piece, unless earlier pieces cover its whole box.
    pub(super) fn click_on(&self, index: usize) -> Option<Pixel> {
        let (board, piece, at) = (&self.board, self.board.pieces[index], self.layout[index]);
        // A notch selects too, but makes an odd thing to point at.
        let mut cells = piece.cells(at).chain(piece.rect(at).cells());
        let cell = board.turn(cells.find(|&cell| self.piece_at(cell) == Some(index))?);
        let middle = |cell: i32| (board.margin() + cell * board.scale() + board.scale() / 2) as u16;
        Some(Pixel { x: middle(cell.x), y: middle(cell.y) })
    }

    /// Par assumes clicks, so a letter selects only what a click can reach.
    fn click_to_select(&self, piece: usize) -> Result<Pixel, Illegal> {
        let (name, last) = (letter(piece), letter(self.layout.len() - 1));
        if piece >= self.layout.len() {
            return Err(Illegal(format!("there is no piece {name}, as the last is {last}")));
        }
        self.click_on(piece)
            .ok_or_else(|| Illegal(format!("{name} is covered; move the piece over it first")))
    }

    pub(super) fn legal_moves(&self) -> Vec<Move> {
        let slides = Direction::ALL.into_iter().map(|direction| Move::Slide { direction });
        let clicks = (0..self.layout.len()).filter_map(|index| self.click_on(index)).map(Move::Click);
        slides.chain(clicks).chain([Move::Launch]).collect()
    }

    pub(super) fn play(&mut self, mv: Move) -> Result<Event, Illegal> {
        let (Status::Playing, Some(selected)) = (self.status, self.selected) else {
            return Err(Illegal("this attempt is over".to_owned()));
        };
        if matches!(mv, Move::Click(Pixel { x, y }) if i32::from(x.max(y)) >= FRAME) {
            return Err(Illegal(format!("a click takes an x and a y from 0 to {}", FRAME - 1)));
        }
        if let Move::Select { piece: Letter(piece) } = mv {
            return self.play(Move::Click(self.click_to_select(piece.into())?));
        }
        self.actions_left -= 1;
        let was_last = self.actions_left == 0;
        if was_last {
            self.status = Status::Lost;
        }
        let effect = match mv {
            Move::Slide { direction } => self.slide(selected, direction),
            Move::Click(pixel) => self.click(pixel),
            Move::Launch => self.launch(),
            Move::Select { .. } => unreachable!("it was played as a click"),
        };
        Ok(Event { effect, was_last })
    }

    fn slide(&mut self, piece: usize, direction: Direction) -> Effect {
        let to = self.layout[piece].step(self.board.turn_direction(direction));
        if !self.board.admits(self.board.pieces[piece].rect(to)) {
            return Effect::Blocked { piece, direction };
        }
        self.layout[piece] = to;
        Effect::Moved { piece, direction }
    }

    fn click(&mut self, Pixel { x, y }: Pixel) -> Effect {
        let cell = |pixel: u16| (i32::from(pixel) - self.board.margin()).div_euclid(self.board.scale());
        let Some(piece) = self.piece_at(self.board.turn(Point::new(cell(x), cell(y)))) else {
            return Effect::Missed;
        };
        self.selected = Some(piece);
        Effect::Selected { piece }
    }

    fn launch(&mut self) -> Effect {
        if self.launches_left == 0 {
            self.status = Status::Lost;
            return Effect::Fizzled;
        }
        if self.actions_left == 0 {
            self.selected = None;
            return Effect::Fizzled;
        }
        let (launch, selected) = (Launch::run(&self.board, &self.layout), default_selection(&self.layout));
        if launch.wins() {
            self.status = Status::Won;
        } else {
            self.launches_left -= 1;
            self.selected = Some(selected);
        }
        Effect::Launched { launch, launches_left: self.launches_left, selected }
    }
}
