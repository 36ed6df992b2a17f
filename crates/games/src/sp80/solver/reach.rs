//! Where one piece can go, and at what cost. Pieces never block each other, so each is searched alone.

use crate::sp80::flow::{SLOTS, Slot};
use crate::sp80::geometry::{Direction, Point};
use crate::sp80::state::State;

const UNREACHED: u16 = u16::MAX;

pub struct Reach {
    /// Cheapest first, so the first is where the piece is.
    pub places: Vec<Point>,
    slides: [u16; SLOTS],
    /// What it costs to select the piece.
    click: u32,
}

impl Reach {
    pub fn of(state: &State, index: usize) -> Self {
        let (piece, start) = (state.board.pieces[index], state.layout[index]);
        let (mut places, mut slides) = (vec![start], [UNREACHED; SLOTS]);
        slides[Slot::of(start).index()] = 0;
        let mut next = 0;
        while let Some(&from) = places.get(next) {
            next += 1;
            for to in Direction::ALL.map(|direction| from.step(direction)) {
                if slides[Slot::of(to).index()] == UNREACHED && state.board.admits(piece.rect(to)) {
                    slides[Slot::of(to).index()] = slides[Slot::of(from).index()] + 1;
                    places.push(to);
                }
            }
        }
        Self { places, slides, click: u32::from(state.selected != Some(index)) }
    }

    /// The actions that bring the piece to one of its places.
    pub fn cost(&self, place: Slot) -> u32 {
        match self.slides[place.index()] {
            0 => 0,
            slides => u32::from(slides) + self.click,
        }
    }

    /// In board directions.
    pub fn route(&self, mut place: Point) -> Vec<Direction> {
        let slides = |place| self.slides[Slot::of(place).index()];
        let mut route = Vec::new();
        while let Some(back) = Direction::ALL.into_iter().find(|&way| slides(place.step(way)) < slides(place))
        {
            route.push(back.opposite());
            place = place.step(back);
        }
        route.reverse();
        route
    }
}
