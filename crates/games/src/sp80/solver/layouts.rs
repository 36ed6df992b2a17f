//! Finds winning layouts by following the water.
//!
//! A piece matters only where the water consults it. So the flow runs without the pieces that are still
//! open, and at each cell that it consulted the search branches: some open piece covers that cell, or none
//! does. Every layout belongs to exactly one branch, and a spill ends a branch for all that remain in it.

use super::places::Places;
use super::reach::Reach;
use super::{Meter, Spent};
use crate::sp80::board::{Board, MAX_PIECES};
use crate::sp80::flow::{Flow, Ground, SLOTS, Slot, Witness};
use crate::sp80::geometry::Point;

/// Layouts with the same flow: each piece's index with every place that it may have, piece by piece.
#[derive(Clone)]
pub struct Family(Box<[(u8, Slot)]>);

impl Family {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// For each piece in turn.
    pub fn places(&self) -> impl Iterator<Item = impl Iterator<Item = Slot> + Clone> {
        self.0.chunk_by(|a, b| a.0 == b.0).map(|places| places.iter().map(|&(_, place)| place))
    }

    /// Of its cheapest layout.
    pub fn cost(&self, reaches: &[Reach]) -> u32 {
        self.places().zip(reaches).filter_map(|(places, reach)| places.map(|p| reach.cost(p)).min()).sum()
    }
}

/// What the search looks up about one piece.
struct Atlas {
    all: Places,
    /// By slot: the places from which the piece covers it.
    covering: Vec<Places>,
    /// By rank.
    costs: Vec<u32>,
}

#[derive(Clone)]
struct Branch {
    /// With the pieces that are placed.
    ground: Ground,
    layout: [Point; MAX_PIECES],
    /// A bit for each piece that is not.
    open: u32,
    /// What each open piece has left.
    choices: [Places; MAX_PIECES],
    /// The cost of the cheapest layout in this branch.
    floor: u32,
}

impl Branch {
    /// Runs the flow as far as its first spill.
    fn pour(&self, board: &Board, flow: &mut Flow, witness: &mut impl Witness) {
        flow.set_up(board, &self.ground, &self.layout, witness);
        while flow.is_running() && !flow.spilled {
            flow.tick(witness);
        }
    }

    fn open_pieces(&self) -> impl Iterator<Item = usize> + use<> {
        let mut rest = self.open;
        std::iter::from_fn(move || {
            let piece = (rest != 0).then_some(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(piece)
        })
    }
}

impl Witness for () {}

impl Witness for Vec<Slot> {
    fn consulted(&mut self, slot: Slot) {
        self.push(slot);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    All,
    /// The cheapest families, if they cost no more than this.
    Cheapest(u32),
}

pub struct Explorer<'a> {
    board: &'a Board,
    reaches: &'a [Reach],
    atlases: Vec<Atlas>,
    meter: &'a mut Meter,
    flow: Flow,
    /// A stack: the cells that the flow of each branch on the way here consulted.
    consulted: Vec<Slot>,
    wanted: Wanted,
    found: Vec<Family>,
    /// The last search left out layouts for their cost.
    pub was_cut: bool,
}

impl<'a> Explorer<'a> {
    pub fn new(board: &'a Board, reaches: &'a [Reach], meter: &'a mut Meter) -> Self {
        let atlases = board.pieces.iter().zip(reaches).map(|(piece, reach)| {
            let (mut all, mut covering) = (Places::default(), vec![Places::default(); SLOTS]);
            for (rank, &at) in reach.places.iter().enumerate() {
                all.insert(rank);
                piece.cells(at).for_each(|cell| covering[Slot::of(cell).index()].insert(rank));
            }
            Atlas { all, covering, costs: reach.places.iter().map(|&at| reach.cost(Slot::of(at))).collect() }
        });
        let (atlases, flow, consulted, found) = (atlases.collect(), Flow::new(), Vec::new(), Vec::new());
        Self { board, reaches, atlases, meter, flow, consulted, wanted: Wanted::All, found, was_cut: false }
    }

    pub fn find(&mut self, wanted: Wanted) -> Result<Vec<Family>, Spent> {
        (self.wanted, self.was_cut) = (wanted, false);
        let mut root = Branch {
            ground: Ground::of(self.board),
            layout: [Point::new(0, 0); MAX_PIECES],
            open: (1 << self.atlases.len()) - 1,
            choices: std::array::from_fn(|piece| self.atlases.get(piece).map(|a| a.all).unwrap_or_default()),
            floor: 0,
        };
        self.explore(&mut root, 0)?;
        Ok(std::mem::take(&mut self.found))
    }

    fn is_too_dear(&mut self, cost: u32) -> bool {
        let is_too_dear = matches!(self.wanted, Wanted::Cheapest(bound) if cost > bound);
        self.was_cut |= is_too_dear;
        is_too_dear
    }

    fn least_cost(&self, piece: usize, places: &Places) -> Option<u32> {
        places.first().map(|rank| self.atlases[piece].costs[rank])
    }

    /// The first `settled` cells that the flow consults are the same as in the branch above, which dealt
    /// with them.
    fn explore(&mut self, branch: &mut Branch, settled: usize) -> Result<(), Spent> {
        // A spout matters wherever it is.
        if let Some(piece) = branch.open_pieces().find(|&piece| self.board.pieces[piece].spout.is_some()) {
            return self.try_places(branch, piece, branch.choices[piece], branch.floor, 0);
        }
        let start = self.consulted.len();
        if branch.open == 0 {
            branch.pour(self.board, &mut self.flow, &mut ());
        } else {
            branch.pour(self.board, &mut self.flow, &mut self.consulted);
        }
        self.meter.spend(1 + self.flow.work() / super::HEADS_PER_STATE)?;
        let wins = self.flow.has_won(self.board);
        if (branch.open == 0 || self.divide(branch, start, settled)?) && wins {
            self.keep(branch)?;
        }
        self.consulted.truncate(start);
        Ok(())
    }

    /// Explores the layouts that would alter the flow, and leaves `branch` with those that would not.
    /// Answers whether any are left.
    fn divide(&mut self, branch: &mut Branch, start: usize, settled: usize) -> Result<bool, Spent> {
        for step in settled..self.consulted.len() - start {
            let slot = self.consulted[start + step];
            for piece in branch.open_pieces() {
                if !branch.ground.would_change(slot, piece, self.board.pieces[piece].kind) {
                    continue;
                }
                let before = branch.choices[piece];
                let Some(covering) = branch.choices[piece].take(&self.atlases[piece].covering[slot.index()])
                else {
                    continue;
                };
                let others = branch.floor - self.least_cost(piece, &before).unwrap_or(0);
                self.try_places(branch, piece, covering, others, step)?;
                match self.least_cost(piece, &branch.choices[piece]) {
                    Some(least) if !self.is_too_dear(others + least) => branch.floor = others + least,
                    _ => return Ok(false),
                }
            }
        }
        Ok(true)
    }

    /// `others` is the least that all other pieces cost.
    fn try_places(
        &mut self,
        branch: &Branch,
        piece: usize,
        places: Places,
        others: u32,
        settled: usize,
    ) -> Result<(), Spent> {
        for rank in places.ranks() {
            let floor = others + self.atlases[piece].costs[rank];
            if self.is_too_dear(floor) {
                break;
            }
            let (mut next, at) = (branch.clone(), self.reaches[piece].places[rank]);
            next.ground.place(piece, self.board.pieces[piece], at);
            (next.layout[piece], next.open, next.floor) = (at, branch.open & !(1 << piece), floor);
            self.explore(&mut next, settled)?;
        }
        Ok(())
    }

    fn keep(&mut self, branch: &Branch) -> Result<(), Spent> {
        if let Wanted::Cheapest(bound) = self.wanted
            && branch.floor < bound
        {
            self.wanted = Wanted::Cheapest(branch.floor);
            self.found.clear();
        }
        let mut family = Vec::new();
        for (piece, reach) in self.reaches.iter().enumerate() {
            let entry = |at| (piece as u8, Slot::of(at));
            if branch.open >> piece & 1 == 1 {
                family.extend(branch.choices[piece].ranks().map(|rank| entry(reach.places[rank])));
            } else {
                family.push(entry(branch.layout[piece]));
            }
        }
        // This also bounds the memory that a search can take.
        self.meter.spend(family.len() as u64)?;
        self.found.push(Family(family.into()));
        Ok(())
    }
}
