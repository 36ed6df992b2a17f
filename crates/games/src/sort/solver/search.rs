//! A* over positions of `N` spreads.
//!
//! The estimate is the textbook bound, plus [`ball::crowding`] or [`gather::strays`] for balls. It is never
//! computed again: each step says how much it adds. No step lowers it, so the first way to a position is a
//! shortest one.

use std::iter;

use super::graph::{Graph, SpreadId};
use super::index::Index;
use super::queue::{Edge, Queue};
use super::spread::{Facts, Vacancy};
use super::tube::{Layer, Layout};
use super::{Rules, Search, Verdict, ball, gather};

/// What a [`SpreadId`] can number, less a margin for the last expansion.
const MAX_STATES: u64 = (1 << 30) - (1 << 20);

/// A bit for each colour.
type Colors = u32;

/// A position that the search has reached. Its spreads and its vacancy are the key.
#[derive(Clone, Copy)]
struct Node<const N: usize> {
    spreads: [SpreadId; N],
    summary: Summary,
    via: Edge,
}

/// What follows from a node's spreads and its path, kept up to date step by step.
#[derive(Clone, Copy)]
struct Summary {
    hash: u32,
    can_move: Colors,
    forced: Colors,
    empty_tubes: i8,
    crowding: i8,
    vacancy: Vacancy,
}

impl Summary {
    fn swap(&mut self, color: u8, old: SpreadId, new: SpreadId) {
        self.hash ^= old.hash() ^ new.hash();
        self.can_move ^= Colors::from(old.can_move() != new.can_move()) << color;
        self.forced ^= Colors::from(old.is_forced() != new.is_forced()) << color;
    }
}

pub struct AStar<'a, const N: usize> {
    rules: Rules,
    layout: &'a Layout,
    graph: Graph<'a>,
    nodes: Vec<Node<N>>,
    seen: Index,
    queue: Queue,
}

impl<'a, const N: usize> AStar<'a, N> {
    /// Starts on a board that is not won, and whose textbook bound is `bound`.
    pub fn new(rules: Rules, layout: &'a Layout, bound: u16) -> Self {
        let mut graph = Graph::new(rules, layout);
        let mut colors = Facts::at_start(layout);
        if rules == Rules::Gather {
            gather::mark_covered_bottoms(layout, &mut colors);
        }
        let crowding = if rules == Rules::Ball { ball::crowding(layout, &colors) } else { 0 };
        let empty_tubes = layout.tops.iter().filter(|top| top.is_none()).count() as i8;
        let vacancy = if empty_tubes == 0 { Vacancy::NoEmptyTube } else { Vacancy::EmptyTube };
        let mut summary = Summary { hash: 0, can_move: 0, forced: 0, empty_tubes, crowding, vacancy };
        let mut spreads = [SpreadId::default(); N];
        for (spread, facts) in spreads.iter_mut().zip(colors) {
            *spread = graph.start(facts);
            summary.swap(facts.color, SpreadId::default(), *spread);
        }
        let mut nodes = Vec::with_capacity(512);
        nodes.push(Node { spreads, summary, via: Edge::default() });
        let queue = Queue::new(bound + crowding.max(0) as u16);
        Self { rules, layout, graph, nodes, seen: Index::new(), queue }
    }

    pub fn run(mut self, budget: u64) -> Search {
        let budget = budget.min(MAX_STATES);
        self.expand(self.colors_to_try(&self.nodes[0].summary));
        let mut won = false;
        loop {
            let states = self.queue.pushed() + self.graph.size();
            if states > budget {
                return Search { verdict: Verdict::Unknown, states: budget };
            }
            if won {
                return Search { verdict: Verdict::Solved(self.path()), states };
            }
            let Some(edge) = self.queue.pop() else {
                return Search { verdict: Verdict::Unsolvable, states };
            };
            won = self.visit(edge);
        }
    }

    /// Plays a queued step, expands the position if it is new, and tells whether it is won.
    #[inline]
    fn visit(&mut self, via: Edge) -> bool {
        let link = *self.graph.link(via.link);
        let Node { mut spreads, mut summary, .. } = self.nodes[via.parent as usize];
        let mover = &mut spreads[usize::from(link.color)];
        let (next, was_forced) = (self.graph.follow(*mover, via.link), mover.is_forced());
        summary.swap(link.color, std::mem::replace(mover, next), next);
        if let Some((layer, color)) = link.uncovers {
            let uncovered = &mut spreads[usize::from(color)];
            let next = self.graph.uncover(*uncovered, layer);
            summary.swap(color, std::mem::replace(uncovered, next), next);
        }
        summary.empty_tubes += link.empties;
        summary.crowding += link.crowding;
        summary.vacancy = match summary.empty_tubes {
            0 => Vacancy::NoEmptyTube,
            _ if self.rules != Rules::Pour && link.empties > 0 && !was_forced => Vacancy::JustEmptied,
            _ => Vacancy::EmptyTube,
        };

        let won = via.moves == self.queue.estimate();
        let (colors, is_forced) = if link.step.clears_run() {
            (self.colors_to_try(&summary), summary.forced != 0)
        } else {
            (1 << link.color, false)
        };
        // Dead ends are not stored. Forced positions are not looked up: a repeat is caught where they lead.
        if won || is_forced || colors != 0 && self.is_new(&spreads, &summary) {
            self.nodes.push(Node { spreads, summary, via });
            self.expand(colors);
        }
        won
    }

    /// If the position is new, it is filed as the next node.
    #[inline(always)]
    fn is_new(&mut self, spreads: &[SpreadId; N], summary: &Summary) -> bool {
        let is_equal = |known: u32| {
            let known = &self.nodes[known as usize];
            // No early exit, so that this compiles to a few vector instructions.
            let same_spreads = known.spreads.iter().zip(spreads).fold(true, |same, (a, b)| same & (a == b));
            same_spreads && known.summary.vacancy == summary.vacancy
        };
        self.seen.find_or_insert(summary.hash, self.nodes.len() as u32, is_equal).is_none()
    }

    fn colors_to_try(&self, summary: &Summary) -> Colors {
        if summary.forced != 0 {
            1 << summary.forced.trailing_zeros()
        } else if summary.empty_tubes > 0 {
            (1 << self.layout.tubes_needed.len()) - 1
        } else {
            summary.can_move
        }
    }

    /// Queues the steps of these colours from the newest node.
    #[inline(always)]
    fn expand(&mut self, mut colors: Colors) {
        let parent = self.nodes.len() - 1;
        let Node { ref spreads, summary: Summary { vacancy, crowding, .. }, via } = self.nodes[parent];
        while colors != 0 {
            for id in self.graph.links(spreads[colors.trailing_zeros() as usize], vacancy) {
                let link = self.graph.link(id);
                let more_crowded = (crowding + link.crowding).max(0) - crowding.max(0);
                let detour = link.step.detour.wrapping_add_signed(more_crowded);
                self.queue.push(
                    detour,
                    Edge { parent: parent as u32, link: id, moves: via.moves + u16::from(link.moves) },
                );
            }
            colors &= colors - 1;
        }
    }

    /// The moves to the newest node. Steps name tubes by their contents, so this replays them to find places.
    fn path(&self) -> Vec<(u8, u8)> {
        let mut links = Vec::with_capacity(self.queue.estimate().into());
        let mut node = self.nodes.len() - 1;
        while node != 0 {
            links.push(self.graph.link(self.nodes[node].via.link));
            node = self.nodes[node].via.parent as usize;
        }
        let mut tops = self.layout.tops.clone();
        let mut path = Vec::with_capacity(self.queue.estimate().into());
        for link in links.into_iter().rev() {
            let (step, layer) = (link.step, |tube| Layer { color: link.color, tube });
            let (source, target) = (layer(step.source), step.target.map(layer));
            let from = tops.iter().position(|&top| top == Some(source)).expect("the source is on the board");
            let to = (0..tops.len()).find(|&to| to != from && tops[to] == target).expect("so is the target");
            tops[from] = step.source.minus(step.count).map(layer).or(self.layout.under(source));
            tops[to] = Some(layer(step.filled(self.layout.capacity)));
            path.extend(iter::repeat_n((from as u8, to as u8), link.moves.into()));
        }
        path
    }
}
