//! A tube in four bytes.
//!
//! Nothing lands on another colour, so whatever lies under a top run has been there from the start. Each
//! covered run is numbered once, as a [`Layer`], and a tube only says which layer its top run rests on.

use super::MAX_COLORS;

pub type LayerId = u16;

/// A tube that is not empty, without the colour of its top run.
///
/// Mixed tubes sort before pure ones, and pure ones from fullest to emptiest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tube(u32);

impl Tube {
    const FLOOR: LayerId = LayerId::MAX;

    fn new(beneath: LayerId, room: u8, run: u8) -> Self {
        Self(u32::from(beneath) << 16 | u32::from(room) << 8 | u32::from(run))
    }

    pub fn pure(run: u8, capacity: u8) -> Self {
        Self::new(Self::FLOOR, capacity - run, run)
    }

    /// The length of the top run.
    pub fn run(self) -> u8 {
        self.0 as u8
    }

    /// The free cells above the top run.
    pub fn room(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// What shows once the top run is gone.
    pub fn beneath(self) -> Option<LayerId> {
        Some((self.0 >> 16) as LayerId).filter(|&layer| layer != Self::FLOOR)
    }

    /// Whether the tube holds one colour only.
    pub fn is_pure(self) -> bool {
        self.beneath().is_none()
    }

    /// The tube with a longer top run.
    pub fn plus(self, count: u8) -> Self {
        Self::new((self.0 >> 16) as LayerId, self.room() - count, self.run() + count)
    }

    /// The tube with a shorter top run, unless that takes the whole run.
    pub fn minus(self, count: u8) -> Option<Self> {
        (count < self.run())
            .then(|| Self::new((self.0 >> 16) as LayerId, self.room() + count, self.run() - count))
    }

    /// All of the tube in one word, for hashing.
    pub fn bits(self) -> u32 {
        self.0
    }
}

/// A run and all that is beneath it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layer {
    pub color: u8,
    pub tube: Tube,
}

/// The starting board, with its colours renumbered from zero without gaps.
pub struct Layout {
    pub capacity: u8,
    /// How many there are of each colour.
    pub cells: Vec<u16>,
    /// The fewest tubes that hold all of each colour.
    pub tubes_needed: Vec<u8>,
    /// The top of each tube in the caller's order, or `None` where it is empty.
    pub tops: Vec<Option<Layer>>,
    /// The covered runs. Equal ones share a number, so that equal tubes are interchangeable.
    layers: Vec<Layer>,
}

impl Layout {
    pub fn new(capacity: u8, tubes: &[&[u8]]) -> Self {
        let mut numbers = [None; MAX_COLORS];
        let mut cells: Vec<u16> = Vec::with_capacity(MAX_COLORS);
        let mut layers = Vec::with_capacity(tubes.len() * usize::from(capacity));
        let mut stack = |top: Option<Layer>, run: &[u8]| {
            let color = *numbers[usize::from(run[0])].get_or_insert_with(|| {
                cells.push(0);
                cells.len() as u8 - 1
            });
            let run = run.len() as u8;
            cells[usize::from(color)] += u16::from(run);
            let Some(covered) = top else { return Some(Layer { color, tube: Tube::pure(run, capacity) }) };
            let beneath = layers.iter().position(|&layer| layer == covered).unwrap_or_else(|| {
                layers.push(covered);
                layers.len() - 1
            });
            Some(Layer { color, tube: Tube::new(beneath as LayerId, covered.tube.room() - run, run) })
        };
        let tops = tubes.iter().map(|tube| tube.chunk_by(|a, b| a == b).fold(None, &mut stack)).collect();
        let tubes_needed = cells.iter().map(|cells| cells.div_ceil(capacity.into()) as u8).collect();
        Self { capacity, cells, tubes_needed, tops, layers }
    }

    pub fn layer(&self, id: LayerId) -> Layer {
        self.layers[usize::from(id)]
    }

    /// The bottom run of the tube at `place`, if that tube starts mixed.
    pub fn covered_bottom(&self, place: usize) -> Option<Layer> {
        std::iter::successors(self.under(self.tops[place]?), |&layer| self.under(layer)).last()
    }

    /// The layer that `layer` rests on.
    pub fn under(&self, layer: Layer) -> Option<Layer> {
        layer.tube.beneath().map(|id| self.layer(id))
    }
}
