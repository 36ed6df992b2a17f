//! Stacks of colours. Which moves are allowed is [`super::variant`]'s business.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::palette::Palette;
use super::solver::{MAX_CAPACITY, MAX_COLORS, MAX_TUBES};

/// One of the solver's places is kept for Fix Bolto's extra bolt.
pub const MAX_STACKS: usize = MAX_TUBES - 1;
const VACANT: u8 = u8::MAX;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Board {
    capacity: u8,
    /// `capacity` cells per stack, bottom first.
    cells: Box<[u8]>,
    palette: Palette,
    /// Until the first move.
    notes: Option<Arc<Notes>>,
    /// Balls must end with each colour in one tube. Only a solver's user asks for that, and no game does.
    must_gather: bool,
}

/// What a player should know about how their own board was read, in sentences.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
}

impl Board {
    /// No stack may be higher than `capacity`, and the palette must have every colour.
    pub fn new(capacity: usize, stacks: &[impl AsRef<[u8]>], palette: Palette) -> Self {
        let mut cells = vec![VACANT; capacity * stacks.len()];
        for (slots, stack) in cells.chunks_mut(capacity).zip(stacks) {
            slots[..stack.as_ref().len()].copy_from_slice(stack.as_ref());
        }
        Self { capacity: capacity as u8, cells: cells.into(), palette, notes: None, must_gather: false }
    }

    /// `None` if there are too many colours. No stack may be higher than `capacity`.
    pub fn of_names(capacity: usize, stacks: &[Vec<&str>]) -> Option<Self> {
        let mut seen = HashSet::new();
        let names = stacks.iter().flatten().filter(|name| seen.insert(**name)).map(|name| (*name).to_owned());
        let palette = Some(Palette::of(names.collect())).filter(|palette| palette.len() <= MAX_COLORS)?;
        let colors = |stack: &Vec<&str>| stack.iter().map(|name| palette.color(name)).collect();
        let stacks: Vec<Vec<u8>> = stacks.iter().map(colors).collect::<Option<_>>()?;
        Some(Self::new(capacity, &stacks, palette))
    }

    pub fn has_room(&self) -> bool {
        self.cells.contains(&VACANT)
    }

    pub fn with_notes(self, notes: Notes) -> Self {
        Self { notes: (notes != Notes::default()).then(|| notes.into()), ..self }
    }

    pub fn notes(&self) -> Option<&Notes> {
        self.notes.as_deref()
    }

    pub fn to_be_gathered(&self) -> Self {
        Self { must_gather: true, ..self.clone() }
    }

    pub fn must_gather(&self) -> bool {
        self.must_gather
    }

    pub fn capacity(&self) -> usize {
        self.capacity.into()
    }

    pub fn stack_count(&self) -> usize {
        self.cells.len() / self.capacity()
    }

    pub fn stack(&self, index: usize) -> &[u8] {
        occupied(&self.cells[index * self.capacity()..][..self.capacity()])
    }

    pub fn stacks(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.capacity()).map(occupied)
    }

    pub fn color_count(&self) -> u32 {
        self.stacks().flatten().fold(0u32, |seen, color| seen | 1 << color).count_ones()
    }

    pub fn name(&self, color: u8) -> &str {
        self.palette.name(color)
    }

    /// The stacks as lists of colour names, for the wire.
    pub fn named(&self) -> impl Serialize {
        Each(move || {
            self.stacks().map(move |stack| Each(move || stack.iter().map(|&color| self.name(color))))
        })
    }

    pub fn with_empty_stack(&self) -> Self {
        let cells = self.cells.iter().copied().chain(std::iter::repeat_n(VACANT, self.capacity())).collect();
        Self { cells, palette: self.palette.clone(), notes: None, ..*self }
    }

    /// Carries the top `count` items of one stack onto another, which must have room.
    pub fn shift(&mut self, from: usize, to: usize, count: usize) {
        let source = from * self.capacity() + self.stack(from).len() - count;
        let target = to * self.capacity() + self.stack(to).len();
        self.cells.copy_within(source..source + count, target);
        self.cells[source..source + count].fill(VACANT);
        self.notes = None;
    }
}

fn occupied(slots: &[u8]) -> &[u8] {
    &slots[..slots.iter().take_while(|&&cell| cell != VACANT).count()]
}

/// How many items at the top of a stack have the same colour.
pub fn top_run(stack: &[u8]) -> usize {
    stack.iter().rev().take_while(|&color| Some(color) == stack.last()).count()
}

/// Serialises an iterator as a list, without collecting it.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A board in the log: a word per stack and a letter per item, such as `BCAB CAAC CBAB - -`.
#[derive(Serialize, Deserialize)]
struct Stored {
    capacity: usize,
    stacks: String,
    #[serde(default, skip_serializing_if = "Palette::is_standard")]
    colors: Palette,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    notes: Option<Arc<Notes>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    must_gather: bool,
}

impl From<Board> for Stored {
    fn from(board: Board) -> Self {
        let word = |stack: &[u8]| match stack {
            [] => "-".to_owned(),
            _ => stack.iter().map(|color| char::from(b'A' + color)).collect(),
        };
        let stacks = board.stacks().map(word).collect::<Vec<_>>().join(" ");
        let Board { capacity, palette, notes, must_gather, .. } = board;
        Self { capacity: capacity.into(), stacks, colors: palette, notes, must_gather }
    }
}

impl TryFrom<Stored> for Board {
    type Error = &'static str;

    fn try_from(
        Stored { capacity, stacks, colors, notes, must_gather }: Stored,
    ) -> Result<Self, Self::Error> {
        let stack = |word: &str| word.bytes().filter(|&b| b != b'-').map(|b| b.wrapping_sub(b'A')).collect();
        let stacks: Vec<Vec<u8>> = stacks.split(' ').map(stack).collect();
        let is_sound = (1..=MAX_CAPACITY).contains(&capacity)
            && stacks.len() < MAX_TUBES
            && stacks.iter().all(|stack| stack.len() <= capacity)
            && stacks.iter().flatten().all(|&color| usize::from(color) < colors.len().min(MAX_COLORS));
        is_sound
            .then(|| Self { notes, must_gather, ..Self::new(capacity, &stacks, colors) })
            .ok_or("a stored board is out of range")
    }
}
