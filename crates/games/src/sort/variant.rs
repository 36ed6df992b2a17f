//! The rules that the sort games share, in each game's own words and numbering.

use std::fmt::{self, Display, Write};
use std::num::NonZeroU8;

use serde::Serialize;

use super::board::{Board, top_run};
use super::solver::{self, Rules, Verdict};
use super::transfer::Transfer;
use crate::words::plural;
use crate::{Illegal, Outlook, Search, Status};

pub struct Variant {
    pub rules: Rules,
    /// What a stack is called.
    pub stack: &'static str,
    /// What it holds.
    pub item: &'static str,
    /// The number of the first stack.
    pub first: u32,
}

/// What a transfer did.
#[derive(Debug, Serialize)]
pub struct Moved {
    from: u8,
    to: u8,
    color: String,
    count: usize,
    #[serde(skip)]
    words: (&'static str, &'static str),
}

impl Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { from, to, color, count, words: (stack, item) } = self;
        write!(f, "Moved {count} {color} {item}{} from {stack} {from} to {stack} {to}.", plural(*count))
    }
}

enum Obstacle {
    SameStack,
    EmptySource,
    FullTarget,
    Mismatch { held: u8, top: u8 },
    Counted,
    ShortRun { held: u8, run: usize },
    ShortOfRoom { room: usize },
}

/// How many items may go from one stack to another.
fn movable(source: &[u8], target: &[u8], capacity: usize) -> Result<usize, Obstacle> {
    match (source.last(), target.last()) {
        _ if std::ptr::eq(source, target) => Err(Obstacle::SameStack),
        (None, _) => Err(Obstacle::EmptySource),
        _ if target.len() == capacity => Err(Obstacle::FullTarget),
        (Some(&held), Some(&top)) if held != top => Err(Obstacle::Mismatch { held, top }),
        _ => Ok(top_run(source).min(capacity - target.len())),
    }
}

impl Variant {
    pub const OPTIONS: &'static [&'static str] =
        &["level", "seed", "board", "capacity", "top_first", "empty"];
    /// Rungs are measured under the rule of pours, so only such a game has them.
    pub const OPTIONS_WITH_RUNG: &'static [&'static str] =
        &["level", "rung", "seed", "board", "capacity", "top_first", "empty"];

    pub fn transfer(&self, from: usize, to: usize) -> Transfer {
        let number = |index: usize| (index as u32 + self.first) as u8;
        Transfer { from: number(from), to: number(to), count: NonZeroU8::MIN }
    }

    fn index(&self, board: &Board, number: u8) -> Result<usize, Illegal> {
        let (Self { stack, first, .. }, count) = (self, board.stack_count());
        let index = u32::from(number).checked_sub(*first).map(|index| index as usize);
        index.filter(|&index| index < count).ok_or_else(|| {
            let last = *first as usize + count - 1;
            Illegal(format!("there is no {stack} {number}, as {stack}s count from {first} to {last}"))
        })
    }

    pub fn legal_moves(&self, board: &Board) -> Vec<Transfer> {
        let stacks: Vec<&[u8]> = board.stacks().collect();
        // Most stacks are full, so leaving them out first spares most pairs.
        let with_room: Vec<_> =
            stacks.iter().enumerate().filter(|(_, stack)| stack.len() < board.capacity()).collect();
        let mut moves = Vec::with_capacity(2 * stacks.len());
        for (from, source) in stacks.iter().enumerate().filter(|(_, source)| !source.is_empty()) {
            for &(to, target) in &with_room {
                let Ok(most) = movable(source, target, board.capacity()) else { continue };
                let counts =
                    (1..=if self.rules == Rules::Ball { most as u8 } else { 1 }).filter_map(NonZeroU8::new);
                moves.extend(counts.map(|count| Transfer { count, ..self.transfer(from, to) }));
            }
        }
        moves
    }

    pub fn play(&self, board: &mut Board, transfer: Transfer) -> Result<Moved, Illegal> {
        let (from, to) = (self.index(board, transfer.from)?, self.index(board, transfer.to)?);
        let source = board.stack(from);
        let (run, asked) = (top_run(source), usize::from(transfer.count.get()));
        let count = movable(source, board.stack(to), board.capacity())
            .and_then(|most| match self.rules {
                Rules::Pour if asked == 1 => Ok(most),
                Rules::Pour => Err(Obstacle::Counted),
                _ if asked > run => Err(Obstacle::ShortRun { held: source[source.len() - 1], run }),
                _ if asked > most => Err(Obstacle::ShortOfRoom { room: most }),
                _ => Ok(asked),
            })
            .map_err(|obstacle| self.explain(board, transfer, obstacle))?;
        let color = board.name(source[source.len() - 1]).to_owned();
        board.shift(from, to, count);
        Ok(Moved { from: transfer.from, to: transfer.to, color, count, words: (self.stack, self.item) })
    }

    fn explain(&self, board: &Board, Transfer { from, to, .. }: Transfer, obstacle: Obstacle) -> Illegal {
        let stack = self.stack;
        Illegal(match obstacle {
            Obstacle::SameStack => format!("a move needs two different {stack}s, not {stack} {from} twice"),
            Obstacle::EmptySource => format!("{stack} {from} is empty"),
            Obstacle::FullTarget => format!("{stack} {to} is full"),
            Obstacle::Counted => "this game takes no count, since a move carries as much as fits".to_owned(),
            Obstacle::ShortRun { held, run } => {
                format!(
                    "{stack} {from} has only {run} {} {}{} on top",
                    board.name(held),
                    self.item,
                    plural(run)
                )
            }
            Obstacle::ShortOfRoom { room } => format!("{stack} {to} has room for only {room}"),
            Obstacle::Mismatch { held, top } => {
                let (held, top) = (board.name(held), board.name(top));
                format!("{stack} {to} shows {top}, and {held} goes only onto {held} or an empty {stack}")
            }
        })
    }

    fn rules_for(&self, board: &Board) -> Rules {
        if board.must_gather() { Rules::Gather } else { self.rules }
    }

    pub fn is_won(&self, board: &Board) -> bool {
        match self.rules_for(board) {
            Rules::Pour => board.stacks().all(|stack| stack.is_empty() || top_run(stack) == board.capacity()),
            Rules::Ball => board.stacks().all(|stack| top_run(stack) == stack.len()),
            Rules::Gather => self.heuristic(board) == 0,
        }
    }

    pub fn status(&self, board: &Board) -> Status {
        let can_take = |target: &[u8]| {
            target.len() < board.capacity()
                && board.stacks().any(|source| movable(source, target, board.capacity()).is_ok())
        };
        if self.is_won(board) {
            Status::Won
        } else if board.stacks().any(can_take) {
            Status::Playing
        } else {
            Status::Stuck
        }
    }

    pub fn text(&self, board: &Board) -> String {
        let (Self { stack, item, first, .. }, capacity) = (self, board.capacity());
        let mut text = String::with_capacity(100 + 8 * capacity * board.stack_count());
        // Writing to a `String` cannot fail.
        let _ = write!(
            text,
            "The {stack}s count from {first}; the rightmost {item} is the top; capacity {capacity}."
        );
        for (number, colors) in (*first..).zip(board.stacks()) {
            let _ = write!(text, "\n{number}: [");
            for (height, &color) in colors.iter().enumerate() {
                if height > 0 {
                    text.push(' ');
                }
                text.push_str(board.name(color));
            }
            text.push(']');
        }
        text
    }

    /// The fewer moves a board needs by the plain lower bound, the more it promises.
    pub fn heuristic(&self, board: &Board) -> i64 {
        -i64::from(solver::lower_bound(
            self.rules_for(board),
            board.capacity(),
            &board.stacks().collect::<Vec<_>>(),
        ))
    }

    /// Three for each item, which is ample and says nothing about par.
    pub fn action_cap(board: &Board) -> u32 {
        3 * board.stacks().flatten().count() as u32
    }

    pub fn search(&self, board: &Board, budget: u64) -> Search<Transfer> {
        // The solver sees through some boards without spending a state, and no budget means no answer.
        if budget == 0 {
            return Search { outlook: Outlook::Unknown, states: 0 };
        }
        let stacks: Vec<&[u8]> = board.stacks().collect();
        let solver::Search { verdict, states } =
            solver::solve(self.rules_for(board), board.capacity(), &stacks, budget);
        let outlook = match verdict {
            Verdict::Solved(path) => Outlook::Win(
                path.into_iter().map(|(from, to)| self.transfer(from.into(), to.into())).collect(),
            ),
            Verdict::Unsolvable => Outlook::Lost,
            Verdict::Unknown => Outlook::Unknown,
        };
        Search { outlook, states }
    }
}
