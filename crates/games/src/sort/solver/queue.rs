//! The open set: steps that wait to be played, in buckets by the length of the best win they could lead to.

use super::MAX_CAPACITY;
use super::graph::LinkId;

/// A step from a known position. Where it leads is only worked out when it is popped, and many never are.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub parent: u32,
    pub link: LinkId,
    /// The moves from the start, this step included.
    pub moves: u16,
}

/// The longest detour is a whole tube of balls, each moved twice more than the bound expects.
const BUCKETS: usize = (2 * MAX_CAPACITY + 1).next_power_of_two();

pub struct Queue {
    /// No win is shorter than this.
    estimate: u16,
    /// A ring, indexed by estimate.
    buckets: [Vec<Edge>; BUCKETS],
    pushed: u64,
    popped: u64,
}

impl Queue {
    pub fn new(estimate: u16) -> Self {
        let mut queue = Self { estimate, buckets: [const { Vec::new() }; BUCKETS], pushed: 0, popped: 0 };
        (0..3).for_each(|detour| queue.bucket(detour).reserve(256));
        queue
    }

    pub fn estimate(&self) -> u16 {
        self.estimate
    }

    pub fn pushed(&self) -> u64 {
        self.pushed
    }

    #[inline]
    pub fn push(&mut self, detour: u8, edge: Edge) {
        self.pushed += 1;
        self.bucket(detour).push(edge);
    }

    /// Within one estimate the search goes depth first, starting from the steps that are closest to a win.
    #[inline]
    pub fn pop(&mut self) -> Option<Edge> {
        if self.popped == self.pushed {
            return None;
        }
        while self.bucket(0).is_empty() {
            self.bucket(0).shrink_to_fit();
            self.estimate += 1;
            self.bucket(0).sort_by_key(|edge| edge.moves);
        }
        self.popped += 1;
        self.bucket(0).pop()
    }

    fn bucket(&mut self, detour: u8) -> &mut Vec<Edge> {
        &mut self.buckets[(usize::from(self.estimate) + usize::from(detour)) % BUCKETS]
    }
}
