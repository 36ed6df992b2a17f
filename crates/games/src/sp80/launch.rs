//! The record of a launch, as seen on the screen.

use std::fmt::{self, Display};

use serde::Serialize;

use super::board::Board;
use super::flow::{Flow, Ground, Slot, Witness};
use super::geometry::Point;
use crate::words::{all_of, plural};

#[derive(Debug, Default, Serialize)]
pub struct Launch {
    /// The cells that each tick wetted, after those that were wet before the first.
    pub path: Vec<Vec<Point>>,
    /// The wall cells that were struck.
    pub spills: Vec<Point>,
    /// Cups, by their mouths.
    pub fed: Vec<Point>,
    dry: Vec<Point>,
}

impl Launch {
    pub fn run(board: &Board, layout: &[Point]) -> Self {
        let (mut flow, mut launch) = (Flow::new(), Self { path: Vec::with_capacity(32), ..Self::default() });
        launch.path.push(Vec::new());
        flow.set_up(board, &Ground::with_pieces(board, layout), layout, &mut launch);
        while flow.is_running() {
            launch.path.push(Vec::new());
            flow.tick(&mut launch);
        }
        for (index, cup) in board.cups.iter().enumerate() {
            if flow.has_fed(index) { &mut launch.fed } else { &mut launch.dry }.push(cup.mouth());
        }
        let lists = launch.path.iter_mut().chain([&mut launch.spills, &mut launch.fed, &mut launch.dry]);
        lists.flatten().for_each(|cell| *cell = board.turn(*cell));
        launch
    }

    pub fn wins(&self) -> bool {
        self.spills.is_empty() && self.dry.is_empty()
    }
}

impl Witness for Launch {
    fn wetted(&mut self, slot: Slot) {
        if let Some(tick) = self.path.last_mut() {
            tick.push(slot.cell());
        }
    }

    fn struck(&mut self, wall: Slot) {
        if !self.spills.contains(&wall.cell()) {
            self.spills.push(wall.cell());
        }
    }
}

impl Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { spills, fed, dry, .. } = self;
        let cups = fed.len() + dry.len();
        write!(f, "The water fed {} of {cups} cup{}", fed.len(), plural(cups))?;
        if spills.is_empty() {
            f.write_str(" and struck no wall")?;
        } else {
            write!(f, " and spilled on the wall at {}", all_of(spills))?;
        }
        if !dry.is_empty() {
            write!(f, "; the cup{} at {} stayed dry", plural(dry.len()), all_of(dry))?;
        }
        f.write_str(".")
    }
}
