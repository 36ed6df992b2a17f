//! One colour's share of a position, which is all that the rules need to list that colour's steps.

use super::tube::{Layer, Layout, Tube};

/// How one colour lies. The spreads of all colours give the whole position, apart from its tube order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spread<'a> {
    /// The tubes that show the colour, sorted.
    pub tubes: &'a [Tube],
    pub facts: Facts,
}

/// What the rules must know about a colour beyond the tubes that show it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Facts {
    pub color: u8,
    fits_one_tube: bool,
    /// Its longest run that starts the game at the bottom of a mixed tube.
    pub longest_covered_bottom: u8,
    /// The tubes that it is at the bottom of, less those it needs.
    pub surplus: i8,
    /// The room that its covered runs will offer once they show, bottom runs apart.
    pub covered_room: u16,
    /// Only when gathering: a bit for each tube in which its bottom run is still covered.
    pub covered_bottoms: u32,
    /// The source of the step just played, if that left part of the run behind.
    pub unfinished: Option<Tube>,
}

impl Facts {
    /// For each colour of the starting board.
    pub fn at_start(layout: &Layout) -> Vec<Self> {
        let mut all: Vec<Self> = (0..)
            .zip(&layout.tubes_needed)
            .map(|(color, &needed)| Self {
                color,
                fits_one_tube: needed == 1,
                surplus: -(needed as i8),
                ..Self::default()
            })
            .collect();
        for &top in layout.tops.iter().flatten() {
            all[usize::from(top.color)].surplus += i8::from(top.tube.is_pure());
            for Layer { color, tube } in
                std::iter::successors(layout.under(top), |&layer| layout.under(layer))
            {
                let facts = &mut all[usize::from(color)];
                if tube.is_pure() {
                    facts.surplus += 1;
                    facts.longest_covered_bottom = facts.longest_covered_bottom.max(tube.run());
                } else {
                    facts.covered_room += u16::from(tube.room());
                }
            }
        }
        all
    }

    /// Enough to tell apart the facts of one game, for hashing.
    pub fn bits(self) -> u64 {
        u64::from(self.color)
            | u64::from(self.surplus as u8) << 8
            | u64::from(self.covered_room) << 16
            | u64::from(self.unfinished.map_or(0, Tube::bits) ^ self.covered_bottoms) << 32
    }
}

/// What the board as a whole has to offer a colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vacancy {
    NoEmptyTube,
    EmptyTube,
    /// Balls only: the step just played chose to empty a tube, so the next one must use it.
    JustEmptied,
}

/// Part or all of a top run going to another tube: one pour, or several balls.
#[derive(Clone, Copy)]
pub struct Step {
    pub source: Tube,
    /// `None` is an empty tube. They are all alike.
    pub target: Option<Tube>,
    pub count: u8,
    /// The moves that the step takes, less what it takes off the textbook bound.
    pub detour: u8,
}

impl Step {
    /// The whole run goes to the pure tube where it will stay.
    pub fn homeward(source: Tube, home: Tube) -> Self {
        Self { source, target: Some(home), count: source.run(), detour: 0 }
    }

    pub fn clears_run(self) -> bool {
        self.count == self.source.run()
    }

    /// The change in the number of empty tubes.
    pub fn empties(self) -> i8 {
        i8::from(self.clears_run() && self.source.is_pure()) - i8::from(self.target.is_none())
    }

    /// What the target becomes.
    pub fn filled(self, capacity: u8) -> Tube {
        self.target.map_or(Tube::pure(self.count, capacity), |target| target.plus(self.count))
    }
}

impl<'a> Spread<'a> {
    /// The fullest pure tube, if all of the colour fits there and it can never be without a pure tube again.
    ///
    /// That is so when its pure tubes hold more than its mixed tubes will ever have room for: no step lowers
    /// the difference. Any win can then be replayed with every run sent to this tube as soon as it shows,
    /// which moves each run once and leaves the other colours at least as many empty tubes.
    pub fn home(self) -> Option<Tube> {
        let (mixed, pure) = self.by_purity();
        let pure_cells: u16 = pure.iter().map(|tube| u16::from(tube.run())).sum();
        let settled = self.facts.fits_one_tube && pure_cells > self.facts.covered_room + room(mixed);
        settled.then(|| pure[0])
    }

    /// The mixed tubes and the pure ones.
    pub fn by_purity(self) -> (&'a [Tube], &'a [Tube]) {
        self.tubes.split_at(self.tubes.iter().filter(|tube| !tube.is_pure()).count())
    }

    /// Whether the other tubes that show the colour have room for the whole top run of `source`.
    pub fn can_absorb(self, source: Tube) -> bool {
        u16::from(source.run() + source.room()) <= room(self.tubes)
    }
}

/// The free cells of all these tubes.
pub fn room(tubes: &[Tube]) -> u16 {
    tubes.iter().map(|tube| u16::from(tube.room())).sum()
}
