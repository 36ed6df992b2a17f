//! The backtracking player, whose work on a board is the board's *effort*.
//!
//! It searches depth first, tries the pours that lower the plain lower bound before the others, breaks ties by
//! chance, and never returns to a position. Rungs and stored horizons rest on its every choice, so nothing
//! that it does may change. That is why it shares no code with the solver, which is free to improve.

use std::iter;

use super::board::Board;
use super::fingerprint::mix;
use super::key_set::KeySet;
use super::solver::{MAX_COLORS, Rules, lower_bound};
use crate::dealing::pace::Pace;

/// A move as (from, to), counted from 0.
pub type Pour = (u8, u8);

/// A search asks whether it should go on after this many positions, which take about a millisecond.
const POSITIONS_PER_CHECK: u64 = 1 << 13;

/// One search that found a win.
pub struct Win {
    /// The positions visited, the start included.
    pub visited: u64,
    pub line: Vec<Pour>,
}

/// An index into [`Backtracker::stacks`]. The same stack with one more item has the next one.
type StackId = u16;
const EMPTY: StackId = 0;

/// A top run, and what it rests on. Nothing lands on another colour, so that has been there from the start.
#[derive(Clone, Copy)]
struct Stack {
    key: u64,
    beneath: StackId,
    color: u8,
    run: u8,
    room: u8,
}

/// A bit for each place on the board.
type Places = u32;
/// Arrays of this length need no check of a masked index.
const SLOTS: usize = Places::BITS as usize;

fn slot(index: u8) -> usize {
    usize::from(index) % SLOTS
}

fn members(mut places: Places) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        let next = (places != 0).then(|| places.trailing_zeros() as u8);
        places &= places.wrapping_sub(1);
        next
    })
}

/// The stacks, and what follows from them, kept up to date pour by pour.
#[derive(Clone, Copy, Default)]
struct Position {
    stacks: [StackId; SLOTS],
    /// For each colour, where it is on top. Empty stacks show [`NO_COLOR`].
    showing: [Places; SLOTS],
    /// For each colour, the stacks that it is at the bottom of, less those that it must fill.
    spare_bottoms: [i8; SLOTS],
    mixed: Places,
    with_room: Places,
    /// Their colour shows elsewhere too.
    paired: Places,
    bound: u32,
    /// The sum of the stacks' keys, which ignores their order.
    key: u64,
}

const NO_COLOR: u8 = MAX_COLORS as u8;

impl Position {
    #[inline(always)]
    fn put(&mut self, place: u8, id: StackId, old: Stack, new: Stack) {
        let bit: Places = 1 << slot(place);
        let set = |places: &mut Places, is_member: bool| {
            *places = *places & !bit | Places::from(is_member) << slot(place)
        };
        self.stacks[slot(place)] = id;
        set(&mut self.mixed, new.beneath != EMPTY);
        set(&mut self.with_room, new.room > 0);
        for color in [old.color, new.color] {
            let showing = &mut self.showing[slot(color)];
            *showing ^= bit;
            let is_paired = *showing & showing.wrapping_sub(1) != 0;
            self.paired = self.paired & !*showing | if is_paired { *showing } else { 0 };
        }
        self.spare_bottoms[slot(new.color)] += i8::from(old.run == 0);
        self.spare_bottoms[slot(old.color)] -= i8::from(new.run == 0);
    }
}

/// A pour that has yet to be tried.
#[derive(Clone, Copy)]
struct Choice {
    key: u64,
    after: [StackId; 2],
    pour: Pour,
    /// It lowers the bound. None raises it.
    gains: bool,
    /// It is known to lead to a position that has been visited.
    is_stale: bool,
}

/// A position on the line that is being tried.
#[derive(Clone, Copy, Default)]
struct Step {
    position: Position,
    /// What led here.
    pour: Pour,
    /// Its choices are those from this one on.
    first_choice: usize,
    gaining: usize,
    fresh: usize,
}

pub struct Backtracker {
    start: Position,
    /// All that a stack of this board can become.
    stacks: Vec<Stack>,
    /// For each colour, the stack that holds only one item of it.
    singles: [StackId; SLOTS],
}

impl Backtracker {
    /// Each colour's count must be a multiple of the capacity.
    pub fn on(board: &Board) -> Self {
        let (capacity, stacks) = (board.capacity(), &board.stacks().collect::<Vec<_>>());
        let empty = Stack { key: 0, beneath: EMPTY, color: NO_COLOR, run: 0, room: capacity as u8 };
        let start = Position { bound: lower_bound(Rules::Pour, capacity, stacks), ..Position::default() };
        let (mut player, mut counts) =
            (Self { start, stacks: vec![empty], singles: [EMPTY; SLOTS] }, [0; SLOTS]);
        player.start.showing[slot(NO_COLOR)] = (1 << stacks.len()) - 1;
        for (place, items) in (0..).zip(stacks) {
            let mut top = EMPTY;
            for run in items.chunk_by(|a, b| a == b) {
                player.singles[slot(run[0])] = player.one_on(EMPTY, run[0]);
                top = player.one_on(top, run[0]) + run.len() as StackId - 1;
                counts[slot(run[0])] += run.len();
            }
            let stack = player.stack(top);
            player.start.put(place, top, empty, stack);
            player.start.key = player.start.key.wrapping_add(stack.key);
        }
        player.start.spare_bottoms = counts.map(|count| -((count / capacity) as i8));
        stacks
            .iter()
            .filter_map(|items| items.first())
            .for_each(|&color| player.start.spare_bottoms[slot(color)] += 1);
        player
    }

    /// The stack that has one item on another. Equal stacks have one id, since the order of stacks is ignored.
    fn one_on(&mut self, beneath: StackId, color: u8) -> StackId {
        let is_it = |stack: &Stack| (stack.beneath, stack.color) == (beneath, color);
        let id = self.stacks.iter().position(is_it).unwrap_or_else(|| {
            let (first, room) = (self.stacks.len(), self.stack(beneath).room);
            let stack =
                |run: u8| Stack { key: mix(first as u64, run.into()), beneath, color, run, room: room - run };
            self.stacks.extend((1..=room).map(stack));
            first
        });
        id as StackId
    }

    #[inline(always)]
    fn stack(&self, id: StackId) -> Stack {
        self.stacks[usize::from(id)]
    }

    /// One try, whose ties `luck` breaks. It gives up rather than visit more than `budget` positions, or when
    /// `pace` stops it.
    pub fn search(&self, mut luck: u64, budget: u64, pace: &dyn Pace) -> Option<Win> {
        let (mut seen, mut choices, mut visited) = (KeySet::new(), Vec::new(), 1);
        let (mut line, mut depth) = (vec![Step { position: self.start, ..Step::default() }], 0);
        seen.insert(self.start.key);
        self.list_choices(&mut line[0], &seen, &mut choices);
        while line[depth].position.bound > 0 {
            let choice = loop {
                let step = &mut line[depth];
                if step.fresh == 0 {
                    // Taking each of the rest, and then finding none, would only have used up luck.
                    luck = luck.wrapping_add((choices.len() - step.first_choice) as u64 + 1);
                    choices.truncate(step.first_choice);
                    depth = depth.checked_sub(1)?;
                    continue;
                }
                luck = luck.wrapping_add(1);
                let choice = step.take_best(&mut choices, luck);
                if seen.insert(choice.key) {
                    break choice;
                }
            };
            visited += 1;
            if visited > budget || visited % POSITIONS_PER_CHECK == 0 && !pace.goes_on() {
                return None;
            }
            depth += 1;
            if depth == line.len() {
                line.push(Step::default());
            }
            let [.., parent, step] = &mut line[..=depth] else { unreachable!("a step has a parent") };
            (step.position, step.pour) = (parent.position, choice.pour);
            for (place, id) in [choice.pour.0, choice.pour.1].into_iter().zip(choice.after) {
                step.position.put(place, id, self.stack(parent.position.stacks[slot(place)]), self.stack(id));
            }
            (step.position.key, step.position.bound) =
                (choice.key, parent.position.bound - u32::from(choice.gains));
            self.list_choices(step, &seen, &mut choices);
        }
        Some(Win { visited, line: line[1..=depth].iter().map(|step| step.pour).collect() })
    }

    /// Lists the pours that lead to another position.
    #[inline(always)]
    fn list_choices(&self, step: &mut Step, seen: &KeySet, choices: &mut Vec<Choice>) {
        let (position, first_choice) = (&step.position, choices.len());
        let (mut gaining, mut fresh) = (0, 0);
        let mut offer = |pour: Pour, before: [Stack; 2], after: [StackId; 2], gains: bool| {
            let sum = |[source, target]: [Stack; 2]| source.key.wrapping_add(target.key);
            let key =
                position.key.wrapping_sub(sum(before)).wrapping_add(sum(after.map(|id| self.stack(id))));
            let is_stale = seen.surely_has(key);
            (gaining, fresh) = (gaining + usize::from(gains), fresh + usize::from(!is_stale));
            choices.push(Choice { key, after, pour, gains, is_stale });
        };
        let (at, empty) = (|place: u8| position.stacks[slot(place)], position.showing[slot(NO_COLOR)]);
        for to in members(position.with_room & position.paired & !empty) {
            let target = self.stack(at(to));
            let has_spare_bottom = position.spare_bottoms[slot(target.color)] > 0;
            for from in members(position.showing[slot(target.color)] & !(1 << to)) {
                let source = self.stack(at(from));
                let (clears_run, count) =
                    (source.run <= target.room, StackId::from(source.run.min(target.room)));
                let left = std::hint::select_unpredictable(clears_run, source.beneath, at(from) - count);
                let gains = clears_run & ((source.beneath != EMPTY) | has_spare_bottom);
                offer((from, to), [source, target], [left, at(to) + count], gains);
            }
        }
        if let Some(to) = members(empty).next() {
            for from in members(position.mixed) {
                let source = self.stack(at(from));
                let poured = self.singles[slot(source.color)] + StackId::from(source.run) - 1;
                let gains = position.spare_bottoms[slot(source.color)] < 0;
                offer((from, to), [source, self.stack(EMPTY)], [source.beneath, poured], gains);
            }
        }
        (step.first_choice, step.gaining, step.fresh) = (first_choice, gaining, fresh);
    }
}

impl Step {
    /// Removes one of its choices: any that lowers the bound, or failing that any other.
    #[inline(always)]
    fn take_best(&mut self, choices: &mut Vec<Choice>, luck: u64) -> Choice {
        let own = &choices[self.first_choice..];
        let pick = |tied: usize| (((mix(0, luck) >> 32) * tied as u64) >> 32) as usize;
        let place = match self.gaining {
            0 => pick(own.len()),
            gaining => {
                let (wanted, mut passed) = (pick(gaining), 0);
                own.iter()
                    .take_while(|choice| {
                        passed += usize::from(choice.gains);
                        passed <= wanted
                    })
                    .count()
            }
        };
        let choice = choices.swap_remove(self.first_choice + place);
        self.gaining -= usize::from(choice.gains);
        self.fresh -= usize::from(!choice.is_stale);
        choice
    }
}
