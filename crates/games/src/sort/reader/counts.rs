//! Counts the colours, to guess the capacity and to find a slip of the finger.

use super::error::BoardError;
use crate::sort::solver::{MAX_CAPACITY, MAX_COLORS};
use crate::sort::variant::Variant;
use crate::words::all_of;

/// The capacity of most games, which settles a tie.
const USUAL_CAPACITY: usize = 4;

/// How many there are of each colour, in order of appearance.
pub struct Census(Vec<(String, usize)>);

impl Census {
    pub fn of(stacks: &[Vec<String>]) -> Result<Self, BoardError> {
        let mut counts: Vec<(String, usize)> = Vec::new();
        for name in stacks.iter().flatten() {
            match counts.iter().position(|(known, _)| known == name) {
                Some(index) => counts[index].1 += 1,
                None if counts.len() == MAX_COLORS => return Err(BoardError::TooManyColors),
                None => counts.push((name.clone(), 1)),
            }
        }
        Ok(Self(counts))
    }

    pub fn counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(name, count)| (name.as_str(), *count))
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    /// The widest row, unless no stack is full yet and the colours agree on a larger size.
    pub fn guess_capacity(&self, stacks: &[Vec<String>], widest: usize) -> usize {
        let (each, has_blanks) = (self.0[0].1, stacks.iter().all(|items| items.len() < widest));
        let agree = self.counts().all(|(_, count)| count == each);
        if agree && !has_blanks && each % widest != 0 && each <= MAX_CAPACITY {
            each.max(widest)
        } else {
            widest
        }
    }

    /// Why the colours do not fill whole stacks, if they do not, as a clause that names what is at fault.
    pub fn fault(
        &self,
        game: &Variant,
        stacks: &[Vec<String>],
        capacity: usize,
        is_guess: bool,
    ) -> Option<String> {
        if self.counts().all(|(_, count)| count % capacity == 0) {
            return None;
        }
        let (stack, numbered) = (game.stack, || (game.first..).zip(stacks));
        let size = if is_guess { self.likeliest_size(stacks, capacity) } else { capacity };
        let wrong: Vec<_> = self.counts().filter(|(_, count)| count % size != 0).collect();
        let sums = all_of(wrong.iter().map(|(name, count)| format!("{count} {name}")));
        let sums = format!("the colours add up to {sums}, expected {size} of each");
        let lone = wrong.iter().find(|(_, count)| *count == 1).and_then(|(lone, _)| {
            numbered()
                .find(|(_, items)| items.iter().any(|name| name == lone))
                .map(|(number, _)| (lone, number))
        });
        Some(match (numbered().find(|(_, items)| items.len() > size), lone) {
            (Some((number, items)), _) if wrong.is_empty() => format!(
                "{stack} {number} has {}, but each colour comes {size} times; give the capacity, or look for a \
                colour in the wrong {stack}",
                items.len()
            ),
            (Some((number, items)), _) => {
                format!("{stack} {number} has {}, and {sums}; look for a colour written twice", items.len())
            }
            (None, _) if wrong.is_empty() => format!(
                "each colour comes {size} times, but a {stack} has {capacity} slots; give the capacity, or look \
                for a missing {stack}"
            ),
            (None, Some((name, number))) => {
                format!("{sums}; see whether {name} in {stack} {number} is misspelt")
            }
            _ if wrong.len() == self.0.len() => {
                format!(
                    "{sums}; give the capacity if it is another, and put commas between names of two words"
                )
            }
            _ => format!("{sums}; look for a misspelt or missing colour, and write an empty {stack} as -"),
        })
    }

    /// A word written twice makes one stack too high, so the size that most colours and stacks have is likelier.
    fn likeliest_size(&self, stacks: &[Vec<String>], capacity: usize) -> usize {
        let sizes = || self.counts().map(|(_, count)| count).chain(stacks.iter().map(Vec::len));
        let votes =
            |&size: &usize| (sizes().filter(|&other| other == size).count(), size == USUAL_CAPACITY, size);
        let lower = self.counts().map(|(_, count)| count).filter(|count| (2..capacity).contains(count));
        lower.chain([capacity]).max_by_key(votes).unwrap_or(capacity)
    }
}
