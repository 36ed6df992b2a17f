//! How the water runs. Play and the solver share this one implementation.

use super::board::{Board, Kind, MAX_SIZE, Piece};
use super::geometry::{Direction, Point};

/// A row of the largest board, with the outside at both ends.
const STRIDE: usize = MAX_SIZE + 2;
/// A power of two, so that taking a remainder replaces the bounds check.
pub const SLOTS: usize = (STRIDE * STRIDE).next_power_of_two();

/// A cell as an index into a flat grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot(u16);

impl Slot {
    pub fn of(cell: Point) -> Self {
        Self(((cell.y + 1) * STRIDE as i32 + cell.x + 1) as u16)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    pub fn cell(self) -> Point {
        Point::new((self.index() % STRIDE) as i32 - 1, (self.index() / STRIDE) as i32 - 1)
    }

    fn step(self, direction: Direction) -> Self {
        let offset = match direction {
            Direction::Up => -(STRIDE as i16),
            Direction::Down => STRIDE as i16,
            Direction::Left => -1,
            Direction::Right => 1,
        };
        Self(self.0.wrapping_add_signed(offset))
    }
}

/// What a cell holds. Cups and pieces carry their index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Matter {
    Empty,
    Water,
    /// The outside, or a fixed spout.
    Drain,
    Wall,
    Cup(u8),
    Bar(u8),
    Corner(u8),
}

/// What stands on a board before the water runs.
#[derive(Clone)]
pub struct Ground([Matter; SLOTS]);

impl Ground {
    /// Without pieces.
    pub fn of(board: &Board) -> Self {
        let mut ground = Self([Matter::Drain; SLOTS]);
        for y in 0..board.size {
            ground.0[Slot::of(Point::new(0, y)).index()..][..board.size.into()].fill(Matter::Empty);
        }
        ground.fill(board.wall_rects().flat_map(|wall| wall.cells()), Matter::Wall);
        ground.fill(board.sources().map(|(spout, _)| spout), Matter::Drain);
        for (index, cup) in (0..).zip(&board.cups) {
            ground.fill(cup.cells(), Matter::Cup(index));
        }
        ground
    }

    pub fn with_pieces(board: &Board, layout: &[Point]) -> Self {
        let mut ground = Self::of(board);
        for (index, (&piece, &at)) in board.pieces.iter().zip(layout).enumerate() {
            ground.place(index, piece, at);
        }
        ground
    }

    fn fill(&mut self, cells: impl Iterator<Item = Point>, matter: Matter) {
        cells.for_each(|cell| self.0[Slot::of(cell).index()] = matter);
    }

    /// In any order: where pieces overlap, the first of the level's list counts.
    pub fn place(&mut self, index: usize, piece: Piece, at: Point) {
        let index = index as u8;
        let matter = if piece.kind == Kind::Bar { Matter::Bar(index) } else { Matter::Corner(index) };
        piece.cells(at).for_each(|cell| {
            let held = &mut self.0[Slot::of(cell).index()];
            if !matches!(*held, Matter::Bar(other) | Matter::Corner(other) if other < index) {
                *held = matter;
            }
        });
    }

    /// Whether the water could tell if that piece came to lie on `slot`.
    pub fn would_change(&self, slot: Slot, index: usize, kind: Kind) -> bool {
        match self.0[slot.index()] {
            Matter::Bar(_) if kind == Kind::Bar => false,
            Matter::Bar(other) | Matter::Corner(other) => index < other.into(),
            _ => true,
        }
    }
}

#[derive(Clone, Copy)]
struct Head {
    at: Slot,
    heading: Direction,
}

/// Is told what the water does.
pub trait Witness {
    /// The water's course depends on this cell, which is empty or holds a piece.
    fn consulted(&mut self, _slot: Slot) {}
    fn wetted(&mut self, _slot: Slot) {}
    fn struck(&mut self, _wall: Slot) {}
}

/// The water of one launch. It can be set up again, which saves the solver allocating.
pub struct Flow {
    ground: Ground,
    /// The heads of all ticks so far, of which the first `used` are used up.
    heads: Vec<Head>,
    used: usize,
    /// A bit for each cup.
    fed: u32,
    pub spilled: bool,
}

impl Flow {
    pub fn new() -> Self {
        let ground = Ground([Matter::Drain; SLOTS]);
        Self { ground, heads: Vec::with_capacity(128), used: 0, fed: 0, spilled: false }
    }

    /// Of `layout`, only the places of the bars with spouts are read: the pieces are on `ground` already.
    pub fn set_up(&mut self, board: &Board, ground: &Ground, layout: &[Point], witness: &mut impl Witness) {
        self.ground.0 = ground.0;
        self.heads.clear();
        (self.used, self.fed, self.spilled) = (0, 0, false);
        let fixed = board.sources().map(|(spout, _)| spout);
        let carried = board.pieces.iter().zip(layout).filter_map(|(piece, &at)| piece.spout_cell(at));
        for spout in fixed.chain(carried) {
            self.enter(Slot::of(spout).step(Direction::Down), Direction::Down, witness);
        }
    }

    pub fn is_running(&self) -> bool {
        self.used < self.heads.len()
    }

    /// How many heads have moved.
    pub fn work(&self) -> u64 {
        self.used as u64
    }

    pub fn has_fed(&self, cup: usize) -> bool {
        self.fed >> cup & 1 == 1
    }

    pub fn has_won(&self, board: &Board) -> bool {
        !self.spilled && self.fed.count_ones() as usize == board.cups.len()
    }

    pub fn tick(&mut self, witness: &mut impl Witness) {
        let tick = self.used..self.heads.len();
        self.used = tick.end;
        for index in tick {
            self.advance(self.heads[index], witness);
        }
    }

    #[inline(always)]
    fn advance(&mut self, Head { at, heading }: Head, witness: &mut impl Witness) {
        let ahead = at.step(heading);
        match self.look(ahead, witness) {
            Matter::Empty => self.wet(ahead, heading, witness),
            Matter::Water => self.heads.push(Head { at: ahead, heading }),
            Matter::Drain => {}
            Matter::Wall => {
                self.spilled = true;
                witness.struck(ahead);
            }
            obstacle => self.meet(obstacle, at, heading, witness),
        }
    }

    fn meet(&mut self, obstacle: Matter, at: Slot, heading: Direction, witness: &mut impl Witness) {
        use Direction::{Down, Left, Right, Up};
        use Matter::{Corner, Cup, Empty};

        let sides = if matches!(heading, Up | Down) { [Left, Right] } else { [Up, Down] };
        let beside = sides.map(|side| self.look(at.step(side), witness));
        match (obstacle, heading) {
            (Cup(cup), _) if beside == [obstacle; 2] => self.fed |= 1 << cup,
            (Corner(_), Down) if beside == [obstacle, Empty] => self.wet(at.step(Right), Right, witness),
            (Corner(_), Down) if beside == [Empty, obstacle] => self.wet(at.step(Left), Left, witness),
            (Corner(_), Left) if beside == [Empty, obstacle] => self.wet(at.step(Up), Up, witness),
            // As in the original, this head sits inside the corner and leaves through its underside.
            (Corner(_), Right) if beside == [Empty, obstacle] => {
                self.heads.push(Head { at: at.step(Down), heading: Down });
            }
            _ => {
                for (side, matter) in sides.into_iter().zip(beside) {
                    if matter == Empty {
                        self.wet(at.step(side), heading, witness);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn look(&self, slot: Slot, witness: &mut impl Witness) -> Matter {
        let matter = self.ground.0[slot.index()];
        if matches!(matter, Matter::Empty | Matter::Bar(_) | Matter::Corner(_)) {
            witness.consulted(slot);
        }
        matter
    }

    fn enter(&mut self, slot: Slot, heading: Direction, witness: &mut impl Witness) {
        if self.look(slot, witness) == Matter::Empty {
            self.wet(slot, heading, witness);
        }
    }

    #[inline(always)]
    fn wet(&mut self, at: Slot, heading: Direction, witness: &mut impl Witness) {
        self.ground.0[at.index()] = Matter::Water;
        self.heads.push(Head { at, heading });
        witness.wetted(at);
    }
}
