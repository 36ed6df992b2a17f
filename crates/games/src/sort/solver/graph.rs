//! Numbers the spreads that a search meets, and remembers their steps and where those lead.
//!
//! Thousands of positions share a few hundred spreads, so the rules run rarely. Nothing is worked out before
//! the search asks for it.

use std::ops::Range;

use super::index::{Index, scramble};
use super::spread::{Facts, Spread, Step, Vacancy};
use super::tube::{LayerId, Layout, Tube};
use super::{Rules, ball, gather, pour};

/// The number of a spread, above two flags that the search needs without a lookup.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SpreadId(u32);

impl SpreadId {
    fn new(number: u32, can_move: bool, is_forced: bool) -> Self {
        Self(number << 2 | u32::from(is_forced) << 1 | u32::from(can_move))
    }

    fn number(self) -> usize {
        (self.0 >> 2) as usize
    }

    /// Whether the colour has a step that needs no empty tube.
    pub fn can_move(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether the colour has one step, and some shortest win starts with it.
    pub fn is_forced(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn hash(self) -> u32 {
        scramble(self.0.into()) as u32
    }
}

pub type LinkId = u32;

/// A step, and what it does to the board as a whole.
#[derive(Clone, Copy)]
pub struct Link {
    pub step: Step,
    pub color: u8,
    pub moves: u8,
    /// The change in the number of empty tubes.
    pub empties: i8,
    /// The change in [`ball::crowding`].
    pub crowding: i8,
    /// The layer that comes to light, and its colour.
    pub uncovers: Option<(LayerId, u8)>,
    next: Option<SpreadId>,
}

const UNCOVERED_SLOTS: usize = 8;

struct Vertex {
    id: SpreadId,
    tubes: Range<usize>,
    facts: Facts,
    /// For each [`Vacancy`].
    links: [Option<Range<LinkId>>; 3],
    /// What the spread becomes when a layer comes to light. Layers may evict each other.
    uncovered: [(LayerId, SpreadId); UNCOVERED_SLOTS],
}

impl Vertex {
    fn spread<'a>(&self, pool: &'a [Tube]) -> Spread<'a> {
        Spread { tubes: &pool[self.tubes.clone()], facts: self.facts }
    }
}

pub struct Graph<'a> {
    rules: Rules,
    layout: &'a Layout,
    vertices: Vec<Vertex>,
    links: Vec<Link>,
    /// The tubes of all vertices, end to end. A new spread is drafted at the end.
    pool: Vec<Tube>,
    index: Index,
}

impl<'a> Graph<'a> {
    pub fn new(rules: Rules, layout: &'a Layout) -> Self {
        // Enough for most boards of ten colours.
        let (vertices, links, pool) =
            (Vec::with_capacity(256), Vec::with_capacity(256), Vec::with_capacity(512));
        Self { rules, layout, vertices, links, pool, index: Index::new() }
    }

    /// The spreads and links in store.
    pub fn size(&self) -> u64 {
        (self.vertices.len() + self.links.len()) as u64
    }

    pub fn link(&self, id: LinkId) -> &Link {
        &self.links[id as usize]
    }

    /// A colour's spread on the starting board.
    pub fn start(&mut self, facts: Facts) -> SpreadId {
        let draft = self.pool.len();
        let tops = self.layout.tops.iter().flatten();
        self.pool.extend(tops.filter(|top| top.color == facts.color).map(|top| top.tube));
        self.intern(draft, facts)
    }

    /// The steps of a spread.
    #[inline]
    pub fn links(&mut self, from: SpreadId, vacancy: Vacancy) -> Range<LinkId> {
        let known = self.vertices[from.number()].links[vacancy as usize].clone();
        known.unwrap_or_else(|| self.list_links(from.number(), vacancy).0)
    }

    /// What a spread becomes through one of its own steps.
    #[inline]
    pub fn follow(&mut self, from: SpreadId, link: LinkId) -> SpreadId {
        self.link(link).next.unwrap_or_else(|| self.play(from, link))
    }

    /// What a spread becomes when another colour's step uncovers one of its layers.
    #[inline]
    pub fn uncover(&mut self, from: SpreadId, layer: LayerId) -> SpreadId {
        let (known, next) = self.vertices[from.number()].uncovered[usize::from(layer) % UNCOVERED_SLOTS];
        if known == layer { next } else { self.add_layer(from, layer) }
    }

    /// Runs the rules, and also tells whether they found a forced step.
    #[inline(never)]
    fn list_links(&mut self, vertex: usize, vacancy: Vacancy) -> (Range<LinkId>, bool) {
        let spread = self.vertices[vertex].spread(&self.pool);
        let first = self.links.len() as LinkId;
        let mut offer = |step: Step| {
            let (step, moves, crowding) = match self.rules {
                Rules::Pour => (step, 1, 0),
                Rules::Ball => (step, step.count, ball::crowding_change(spread.facts, step)),
                Rules::Gather => (gather::counting_strays(self.layout, spread, step), step.count, 0),
            };
            let layer = step.source.beneath().filter(|_| step.clears_run());
            let uncovers = layer.map(|layer| (layer, self.layout.layer(layer).color));
            let (color, empties) = (spread.facts.color, step.empties());
            self.links.push(Link { step, color, moves, empties, crowding, uncovers, next: None });
        };
        let forced = match self.rules {
            Rules::Pour => pour::forced(spread),
            Rules::Ball => ball::forced(spread),
            Rules::Gather => ball::forced(spread).or_else(|| gather::forced_merge(self.layout, spread)),
        };
        match (forced, self.rules) {
            (Some(step), _) => offer(step),
            (None, Rules::Pour) => pour::steps(spread, vacancy, offer),
            (None, Rules::Ball | Rules::Gather) => ball::steps(spread, vacancy, offer),
        }
        let links = first..self.links.len() as LinkId;
        self.vertices[vertex].links[vacancy as usize] = Some(links.clone());
        (links, forced.is_some())
    }

    #[inline(never)]
    fn play(&mut self, from: SpreadId, link: LinkId) -> SpreadId {
        let step = self.link(link).step;
        let (draft, mut facts) = self.draft(from);
        for old in [Some(step.source), step.target].into_iter().flatten() {
            let at = self.pool[draft..].iter().position(|&tube| tube == old);
            self.pool.swap_remove(draft + at.expect("a step joins tubes of its spread"));
        }
        facts.unfinished = step.source.minus(step.count);
        facts.surplus -= step.empties();
        self.pool.extend(facts.unfinished);
        self.pool.push(step.filled(self.layout.capacity));
        let next = self.intern(draft, facts);
        self.links[link as usize].next = Some(next);
        next
    }

    #[inline(never)]
    fn add_layer(&mut self, from: SpreadId, layer: LayerId) -> SpreadId {
        let tube = self.layout.layer(layer).tube;
        let (draft, mut facts) = self.draft(from);
        self.pool.push(tube);
        facts.covered_room -= if tube.is_pure() { 0 } else { tube.room().into() };
        if self.rules == Rules::Gather && tube.is_pure() {
            facts.covered_bottoms = gather::uncover_bottom(self.layout, facts, tube.run());
        }
        let next = self.intern(draft, facts);
        self.vertices[from.number()].uncovered[usize::from(layer) % UNCOVERED_SLOTS] = (layer, next);
        next
    }

    /// Copies a spread's tubes to the end of the pool, and returns where they start.
    fn draft(&mut self, id: SpreadId) -> (usize, Facts) {
        let (draft, vertex) = (self.pool.len(), &self.vertices[id.number()]);
        self.pool.extend_from_within(vertex.tubes.clone());
        (draft, vertex.facts)
    }

    /// Keeps the drafted spread if it is new.
    fn intern(&mut self, draft: usize, facts: Facts) -> SpreadId {
        let tubes = draft..self.pool.len();
        self.pool[draft..].sort_unstable();
        let spread = Spread { tubes: &self.pool[draft..], facts };
        let hash = spread
            .tubes
            .iter()
            .fold(scramble(facts.bits()), |hash, tube| scramble(hash ^ u64::from(tube.bits())));
        let number = self.vertices.len();
        let is_equal = |known: u32| self.vertices[known as usize].spread(&self.pool) == spread;
        if let Some(known) = self.index.find_or_insert(hash as u32, number as u32, is_equal) {
            self.pool.truncate(draft);
            return self.vertices[known as usize].id;
        }
        let has_partner = tubes.len() > 1;
        let uncovered = [(LayerId::MAX, SpreadId::default()); UNCOVERED_SLOTS];
        self.vertices.push(Vertex {
            id: SpreadId::default(),
            tubes,
            facts,
            links: [None, None, None],
            uncovered,
        });
        let (links, is_forced) =
            if has_partner { self.list_links(number, Vacancy::NoEmptyTube) } else { (0..0, false) };
        self.vertices[number].id = SpreadId::new(number as u32, !links.is_empty(), is_forced);
        self.vertices[number].id
    }
}
