//! Counts the colours of a reading, which shows its padding, its capacity, and how far it is from adding up.

use std::collections::BTreeMap;

use super::error::Fault;
use super::{Listing, Row};
use crate::Setup;
use crate::sort::palette::Palette;
use crate::words::excerpt;

/// The capacity of most games, which settles a tie.
const USUAL_CAPACITY: usize = 4;
/// What other programs write for an empty slot, besides 0 and -1. A board may also use them as colours.
const PADDING: &str = "x xx e air void free gap space nothing nan na n/a undefined * ~ # □ ∅ ⬜ ❌";

pub struct Tally {
    /// Bottom first, and without padding.
    pub listing: Listing,
    pub padding: Option<String>,
    pub counts: BTreeMap<String, usize>,
    /// By the setup or the text.
    pub stated: Option<usize>,
    /// The most slots that a stack with a colour shows.
    pub width: usize,
    /// The likeliest capacity.
    pub size: usize,
    /// The share of the items that are too many or missing, in thousandths.
    pub misfit: usize,
}

impl Tally {
    pub fn of(mut listing: Listing, setup: &Setup) -> Self {
        if setup.top_first || listing.claims.top_first == Some(true) {
            listing.rows.iter_mut().for_each(|row| row.slots.reverse());
        }
        let rows = &mut listing.rows;
        let width = rows.iter().filter(|row| !row.is_empty()).map(|row| row.slots.len()).max().unwrap_or(1);
        let has_more = setup.empty.is_some_and(|count| count > 0) || listing.claims.empty.is_some();
        let padding = padding_of(rows, width, has_more).filter(|_| !listing.is_exact);
        rename(rows, |name| if Some(name) == padding.as_deref() { String::new() } else { name.to_owned() });
        // `B` and `b` are two colours, unless a phone began each line with a capital.
        let mut capitals = rows.clone();
        rename(&mut capitals, str::to_uppercase);
        let merged = counts_of(&capitals);
        if !listing.is_exact
            && merged.len() < counts_of(rows).len()
            && merged.values().all(|&count| count == width)
        {
            rename(rows, str::to_lowercase);
        }

        let counts = counts_of(rows);
        let stated = setup.capacity.map(|capacity| capacity as usize).or(listing.claims.capacity);
        let size = stated.unwrap_or_else(|| likeliest_size(rows, &counts, width)).max(1);
        let off = |count: usize| {
            if count < size { count.min(size - count) } else { (count % size).min(size - count % size) }
        };
        let extra = |row: &Row| match row.is_empty() {
            true => usize::from(row.slots.len() > 1 && row.slots.len() != size),
            false => {
                if stated.is_some() { row.colors().count() } else { row.slots.len() }.saturating_sub(size)
            }
        };
        let wrong = counts.values().map(|&count| off(count)).chain(rows.iter().map(extra)).sum::<usize>();
        let misfit = (1000 * wrong).div_ceil(counts.values().sum::<usize>().max(1));
        Self { listing, padding, counts, stated, width, size, misfit }
    }

    /// The first stack that another reading has otherwise.
    pub fn difference(&self, other: &Self) -> Option<Fault> {
        let stack = |tally: &Self, index: usize| {
            tally.listing.rows.get(index).map(|row| Vec::from_iter(row.colors().cloned()).join(", "))
        };
        let pairs = (0..=self.listing.rows.len()).map(|index| [stack(self, index), stack(other, index)]);
        let [one, another] = pairs
            .into_iter()
            .find(|[one, another]| one != another)?
            .map(|stack| excerpt(&stack.unwrap_or_default()));
        Some(Fault::Ambiguous(one, another))
    }
}

fn rename(rows: &mut [Row], new_name: impl Fn(&str) -> String) {
    rows.iter_mut().flat_map(|row| &mut row.slots).for_each(|slot| *slot = new_name(slot));
}

fn counts_of(rows: &[Row]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    rows.iter().flat_map(Row::colors).for_each(|name| *counts.entry(name.clone()).or_default() += 1);
    counts
}

/// The widest stack if the colours fill such stacks. Otherwise none is full, or a slip made one too high, so the
/// size that most colours have is likelier.
fn likeliest_size(rows: &[Row], counts: &BTreeMap<String, usize>, width: usize) -> usize {
    if counts.values().all(|count| count % width == 0) {
        return width;
    }
    let shows_slots =
        rows.iter().any(|row| !row.is_empty() && row.slots.len() == width && row.colors().count() < width);
    let votes = |&size: &usize| {
        let colors = counts.values().filter(|&&count| count == size).count();
        (
            2 * colors + rows.iter().filter(|row| row.slots.len() == size).count().min(1),
            size == USUAL_CAPACITY,
            size,
        )
    };
    let sizes = counts.values().copied().filter(|&count| count > 1 && !(shows_slots && count > width));
    sizes.chain([width]).max_by_key(votes).unwrap_or(width)
}

/// The word that stands for an empty slot: it fills every stack to the brim or stands alone, and the board makes no
/// sense with it as a colour. `has_more` says that empty stacks will be added.
fn padding_of(rows: &[Row], width: usize, has_more: bool) -> Option<String> {
    let counts = counts_of(rows);
    let has_room = has_more || rows.iter().any(|row| row.colors().count() < width);
    let kind = |name: &str| {
        (
            name.parse::<f64>().is_ok(),
            name.chars().count() == 1 && name.contains(char::is_alphabetic),
            name.is_ascii(),
        )
    };
    let is_padding = |&(mark, &count): &(&String, &usize)| {
        let others = || counts.iter().filter(|(name, _)| *name != mark);
        let is_usual = mark.parse().is_ok_and(|number: f64| number == 0.0 || number == -1.0)
            || PADDING.split(' ').any(|word| word.eq_ignore_ascii_case(mark));
        let is_alone = |row: &Row| row.slots == [mark.as_str()];
        let is_grid = rows.iter().all(|row| row.is_empty() || is_alone(row) || row.colors().count() == width);
        let is_on_top =
            rows.iter().all(|row| row.colors().skip_while(|name| *name != mark).all(|name| name == mark));
        let stands_out = others().all(|(_, &other)| other != count);
        // After A to D, E is a colour too.
        let follows =
            mark.eq_ignore_ascii_case("e") && others().any(|(name, _)| name.eq_ignore_ascii_case("d"));
        let is_color =
            !stands_out && (has_room || follows) && others().any(|(name, _)| kind(name) == kind(mark));
        let fills_a_stack =
            rows.iter().any(|row| row.slots.len() == width && row.slots.iter().all(|name| name == mark));
        match (is_usual, is_on_top) {
            _ if others().count() == 0 || Palette::is_standard_name(mark) => false,
            (true, true) => {
                rows.iter().filter(|row| row.slots.contains(mark)).all(is_alone) || is_grid && !is_color
            }
            // It leaves gaps, for which the board is then refused.
            (true, false) => is_grid && others().all(|(_, &other)| count > other + 1),
            (false, _) => is_on_top && is_grid && !has_room && stands_out && fills_a_stack,
        }
    };
    // Where 0 is a colour and -1 pads, either may pass for padding, but only -1 draws an empty stack.
    let stacks_of = |mark: &String| {
        rows.iter().filter(|row| !row.is_empty() && row.colors().all(|name| name == mark)).count()
    };
    counts
        .iter()
        .filter(is_padding)
        .max_by_key(|&(mark, count)| (stacks_of(mark), count))
        .map(|(mark, _)| mark.clone())
}
