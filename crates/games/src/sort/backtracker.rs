//! The backtracking player, whose work on a board is the board's *effort*.
//!
//! It searches depth first, tries the pours that lower the plain lower bound before the others, breaks ties by
//! chance, and never returns to a position. Rungs and stored horizons rest on its every choice, so nothing
//! that it does may change. That is why it shares no code with the solver, which is free to improve.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};
use std::iter;

use super::fingerprint::mix;
use super::solver::{MAX_COLORS, MAX_TUBES, Rules, lower_bound};

/// A move as (from, to), counted from 0.
pub type Pour = (u8, u8);

/// One search that found a win.
pub struct Win {
    /// The positions visited, the start included.
    pub visited: u64,
    pub line: Vec<Pour>,
}

/// A top run, and what it rests on. Nothing lands on another colour, so that has been there from the start.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stack {
    /// An index into [`Backtracker::covered`].
    beneath: u16,
    color: u8,
    run: u8,
    height: u8,
}

impl Stack {
    fn is_pure(self) -> bool {
        self.run == self.height
    }

    fn key(self) -> u64 {
        mix(0, u64::from(self.beneath) << 16 | u64::from(self.color) << 8 | u64::from(self.run))
    }
}

/// A bit for each stack.
type Stacks = u32;

fn members(mut stacks: Stacks) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        let next = (stacks != 0).then(|| stacks.trailing_zeros() as u8);
        stacks &= stacks.wrapping_sub(1);
        next
    })
}

/// The stacks, and what follows from them, kept up to date pour by pour.
#[derive(Clone, Default)]
struct Position {
    capacity: u8,
    stacks: [Stack; MAX_TUBES],
    showing: [Stacks; MAX_COLORS],
    empty: Stacks,
    mixed: Stacks,
    /// Neither empty nor full.
    open: Stacks,
    /// For each colour, the stacks that it is at the bottom of, less those that it must fill.
    spare_bottoms: [i8; MAX_COLORS],
}

impl Position {
    /// Enters a stack in the sets that it belongs to, or takes it out of them.
    #[inline(always)]
    fn toggle(&mut self, index: u8) {
        let stack = self.stacks[usize::from(index)];
        let bit = |is_member: bool| Stacks::from(is_member) << index;
        self.showing[usize::from(stack.color)] ^= bit(stack.height > 0);
        self.empty ^= bit(stack.height == 0);
        self.mixed ^= bit(!stack.is_pure());
        self.open ^= bit(stack.height > 0 && stack.height < self.capacity);
    }

    #[inline(always)]
    fn put(&mut self, index: u8, stack: Stack) {
        self.toggle(index);
        let old = std::mem::replace(&mut self.stacks[usize::from(index)], stack);
        self.toggle(index);
        self.spare_bottoms[usize::from(stack.color)] += i8::from(old.height == 0);
        self.spare_bottoms[usize::from(old.color)] -= i8::from(stack.height == 0);
    }

    /// Lists the pours that lead to another position, and whether each lowers the bound. None raises it.
    #[inline(always)]
    fn list_pours(&self, pours: &mut Vec<(Pour, bool)>) {
        let at = |index: u8| self.stacks[usize::from(index)];
        let spare_bottoms = |stack: Stack| self.spare_bottoms[usize::from(stack.color)];
        for to in members(self.open) {
            for from in members(self.showing[usize::from(at(to).color)] & !(1 << to)) {
                let clears_run = at(from).run <= self.capacity - at(to).height;
                pours.push(((from, to), clears_run && (!at(from).is_pure() || spare_bottoms(at(from)) > 0)));
            }
        }
        if let Some(to) = members(self.empty).next() {
            pours.extend(members(self.mixed).map(|from| ((from, to), spare_bottoms(at(from)) < 0)));
        }
    }
}

/// A pour on the line that is being tried, with what is needed to take it back.
struct Step {
    pour: Pour,
    before: [Stack; 2],
    key: u64,
    bound: u32,
    /// How many pours were waiting before those of the position that it leads to.
    waiting: usize,
}

pub struct Backtracker {
    start: Position,
    bound: u32,
    /// What a stack can be once its top run is gone. The first is the empty stack.
    covered: Vec<Stack>,
    /// The keys of the positions visited. Two of a million share one with a chance of 1 in 30 million.
    seen: HashSet<u64, BuildHasherDefault<AlreadyHashed>>,
}

impl Backtracker {
    /// Stacks are listed bottom first, and each colour's count is a multiple of the capacity.
    pub fn new(capacity: usize, stacks: &[&[u8]]) -> Self {
        let mut start = Position { capacity: capacity as u8, ..Position::default() };
        let (mut covered, mut counts) = (vec![Stack::default()], [0; MAX_COLORS]);
        for (index, items) in (0..).zip(stacks) {
            let mut top = Stack::default();
            for run in items.chunk_by(|a, b| a == b) {
                // Equal stacks must have equal keys, since the order of stacks is ignored.
                let beneath = covered.iter().position(|&known| known == top).unwrap_or_else(|| {
                    covered.push(top);
                    covered.len() - 1
                });
                let (color, run) = (run[0], run.len() as u8);
                top = Stack { beneath: beneath as u16, color, run, height: top.height + run };
                counts[usize::from(color)] += usize::from(run);
            }
            start.stacks[usize::from(index)] = top;
            start.toggle(index);
            items.first().into_iter().for_each(|&color| start.spare_bottoms[usize::from(color)] += 1);
        }
        for (spare, count) in start.spare_bottoms.iter_mut().zip(counts) {
            *spare -= (count / capacity) as i8;
        }
        Self { start, bound: lower_bound(Rules::Pour, capacity, stacks), covered, seen: HashSet::default() }
    }

    /// One try, whose ties `luck` breaks. It gives up rather than visit more than `budget` positions.
    pub fn search(&mut self, mut luck: u64, budget: u64) -> Option<Win> {
        let (mut position, mut line, mut pours) = (self.start.clone(), Vec::<Step>::new(), Vec::new());
        // A sum ignores the order of the stacks.
        let (mut key, mut bound) =
            (position.stacks.map(Stack::key).into_iter().fold(0, u64::wrapping_add), self.bound);
        self.seen.clear();
        self.seen.insert(key);
        position.list_pours(&mut pours);
        while bound > 0 {
            let waiting = line.last().map_or(0, |step| step.waiting);
            let Some((pour @ (from, to), gains)) = take_best(&mut pours, waiting, &mut luck) else {
                let step = line.pop()?;
                position.put(step.pour.0, step.before[0]);
                position.put(step.pour.1, step.before[1]);
                (key, bound) = (step.key, step.bound);
                continue;
            };
            let before = [from, to].map(|index| position.stacks[usize::from(index)]);
            let after = self.pour(before);
            let sum = |[source, target]: [Stack; 2]| source.key().wrapping_add(target.key());
            let next_key = key.wrapping_sub(sum(before)).wrapping_add(sum(after));
            if !self.seen.insert(next_key) {
                continue;
            }
            if self.seen.len() as u64 > budget {
                return None;
            }
            line.push(Step { pour, before, key, bound, waiting: pours.len() });
            position.put(from, after[0]);
            position.put(to, after[1]);
            (key, bound) = (next_key, bound - u32::from(gains));
            position.list_pours(&mut pours);
        }
        Some(Win { visited: self.seen.len() as u64, line: line.iter().map(|step| step.pour).collect() })
    }

    #[inline(always)]
    fn pour(&self, [source, target]: [Stack; 2]) -> [Stack; 2] {
        let count = source.run.min(self.start.capacity - target.height);
        let left = match source.run - count {
            0 => self.covered[usize::from(source.beneath)],
            run => Stack { run, height: source.height - count, ..source },
        };
        [
            left,
            Stack { color: source.color, run: target.run + count, height: target.height + count, ..target },
        ]
    }
}

/// Removes one of the pours from `first` on: any that lowers the bound, or failing that any other.
#[inline(always)]
fn take_best(pours: &mut Vec<(Pour, bool)>, first: usize, luck: &mut u64) -> Option<(Pour, bool)> {
    let options = &pours[first..];
    let gaining = options.iter().filter(|(_, gains)| *gains).count();
    let tied = if gaining > 0 { gaining } else { options.len() };
    *luck = luck.wrapping_add(1);
    let choice = ((mix(0, *luck) >> 32) * tied as u64) >> 32;
    let mut places = (first..).zip(options).filter(|(_, (_, gains))| *gains || gaining == 0);
    let (place, _) = places.nth(choice as usize)?;
    Some(pours.swap_remove(place))
}

#[derive(Default)]
struct AlreadyHashed(u64);

impl Hasher for AlreadyHashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only keys are hashed")
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
