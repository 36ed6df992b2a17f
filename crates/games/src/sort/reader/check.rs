//! Turns the winning reading into a board, or names its fault, or the doubt that it leaves.

use super::counts::Tally;
use super::error::{Fault, Place};
use super::{Listing, Row};
use crate::Setup;
use crate::sort::board::{Board, MAX_STACKS, Notes};
use crate::sort::palette::{Palette, is_color_name};
use crate::sort::solver::{MAX_CAPACITY, Rules};
use crate::sort::variant::Variant;
use crate::words::{all_of, counted, excerpt};

impl Variant {
    pub(super) fn check(&self, tally: &Tally, setup: &Setup) -> Result<Board, Fault> {
        let Listing { rows, claims, .. } = &tally.listing;
        if let Some(remark) = claims.unclear_order.clone().filter(|_| !setup.top_first) {
            return Err(Fault::WhichEnd(remark));
        }
        if setup.top_first && claims.top_first == Some(false) {
            return Err(Fault::OtherEnd);
        }
        if rows.len() > MAX_STACKS {
            return Err(Fault::StackCount(rows.len()));
        }
        if claims.is_in_columns || is_in_columns(tally) {
            return Err(Fault::Columns);
        }
        self.check_names(tally)?;
        let capacity = self.capacity_of(tally, setup)?;

        let mut stacks =
            Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.colors().map(String::as_str))));
        let added = added_stacks(tally, setup, capacity)?;
        match stacks.len().saturating_add(added) {
            count @ 2..=MAX_STACKS => stacks.resize(count, Vec::new()),
            count => return Err(Fault::StackCount(count)),
        }
        let board = Board::of_names(capacity, &stacks).ok_or(Fault::TooManyColors)?;
        Ok(board.with_notes(Notes { assumed: self.assumed(tally, setup, capacity, added) }))
    }

    fn placed<'a>(&self, tally: &'a Tally) -> impl Iterator<Item = (Place, &'a Row)> {
        (self.first..).zip(&tally.listing.rows).map(|(number, row)| (Place(number, row.line), row))
    }

    fn check_names(&self, tally: &Tally) -> Result<(), Fault> {
        for (place, row) in self.placed(tally) {
            if let Some(name) = row.colors().find(|name| !is_color_name(name)) {
                let fault = if name.contains(['?', '❓', '❔']) { Fault::Hidden } else { Fault::NotAColor };
                return Err(fault(place, excerpt(name)));
            }
            if row.slots.iter().skip_while(|slot| !slot.is_empty()).any(|slot| !slot.is_empty()) {
                let mark = tally.padding.as_ref().map(|mark| format!("\"{}\"", excerpt(mark)));
                return Err(Fault::Gap(place, mark.unwrap_or_else(|| "a mark such as - or null".to_owned())));
            }
        }
        match split_name(tally) {
            Some(name) => Err(Fault::NoCommas(name)),
            None if tally.counts.is_empty() => Err(Fault::AllEmpty),
            None => Ok(()),
        }
    }

    /// The capacity, if the colours add up to it or need not.
    fn capacity_of(&self, tally: &Tally, setup: &Setup) -> Result<usize, Fault> {
        let &Tally { stated, width, size, ref counts, .. } = tally;
        let capacity = stated.unwrap_or(size.max(width));
        for (place, row) in self.placed(tally) {
            match (row.colors().count(), row.slots.len()) {
                (0, marks @ 2..) if marks != size && marks != capacity => {
                    return Err(Fault::EmptyMarks(place, marks, size));
                }
                (count, _) if count > capacity && capacity > 0 => {
                    return Err(Fault::Overfull(place, count, capacity));
                }
                _ => {}
            }
        }
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(Fault::Capacity(capacity));
        }
        if counts.values().any(|count| count % capacity != 0) {
            return match self.rules {
                Rules::Ball if setup.uneven => Ok(capacity),
                Rules::Ball => Err(Fault::Uneven(self.slip(tally))),
                _ => Err(Fault::Counts(self.slip(tally))),
            };
        }
        let is_padded =
            tally.listing.rows.iter().any(|row| row.slots.len() == width && row.colors().count() < width);
        let least = counts.values().copied().min().unwrap_or(0);
        // Each colour may fill several stacks, or no stack may be full.
        let may_be_higher =
            least > capacity && least <= MAX_CAPACITY && counts.values().all(|&count| count == least);
        if stated.is_none() && may_be_higher && !is_padded && capacity < 4 {
            return Err(Fault::WhichCapacity(capacity, least));
        }
        Ok(capacity)
    }

    /// Why the colours do not add up, as a clause that names the likeliest place.
    fn slip(&self, tally: &Tally) -> String {
        let size = tally.size;
        let wrong = Vec::from_iter(tally.counts.iter().filter(|(_, count)| *count % size != 0));
        let sums = all_of(wrong.iter().take(6).map(|(name, count)| format!("{count} {name}")));
        let sums = format!("the colours add up to {sums}, expected {size} of each");
        let rare = wrong.iter().filter(|(_, count)| **count == 1).find_map(|&(name, _)| {
            self.placed(tally).find(|(_, row)| row.slots.contains(name)).map(|(place, _)| (name, place))
        });
        let joins_colors = |name: &str| {
            tally
                .counts
                .keys()
                .any(|color| name.strip_prefix(color).is_some_and(|rest| rest.starts_with('-')))
        };
        let high = self
            .placed(tally)
            .find(|(_, row)| row.slots.len() > size)
            .map(|(place, row)| (place, row.slots.len()));
        match (rare, high) {
            (Some((name, place)), _) if joins_colors(name) => {
                format!("{place} holds \"{name}\" as one colour; put commas between its colours")
            }
            (Some((name, place)), _) => {
                format!("{sums}; see whether {name} in {place} is misspelt, or is no colour")
            }
            (_, Some((place, height))) if wrong.is_empty() => format!(
                "{place} has {height}, but each colour comes {size} times; look for a colour in the wrong \0, and put \
                commas between the colours if a name has two words"
            ),
            (_, Some((place, height))) => {
                format!("{place} has {height}, and {sums}; look for a colour written twice")
            }
            _ => format!("{sums}; look for a wrong or missing colour"),
        }
    }

    fn assumed(&self, tally: &Tally, setup: &Setup, capacity: usize, added: usize) -> Vec<String> {
        let (stack, Listing { rows, claims, skipped, .. }) = (self.stack, &tally.listing);
        let is_typed = rows.iter().any(|row| row.line.is_some());
        let verb = if added == 1 { "was" } else { "were" };
        let notes = [
            (claims.top_first == Some(true) && !setup.top_first)
                .then(|| format!("Each {stack} starts with its top, as the text says.")),
            tally.padding.as_ref().map(|mark| format!("\"{}\" marks an empty slot.", excerpt(mark))),
            (is_typed && tally.stated.is_none()).then(|| format!("A {stack} holds {capacity}.")),
            (added > 0).then(|| format!("{} {verb} added.", counted(added, &format!("empty {stack}")))),
        ];
        let skipped = skipped.iter().map(|text| format!("\"{}\" is not a {stack}.", excerpt(text)));
        skipped.chain(notes.into_iter().flatten()).collect()
    }
}

/// How many empty stacks to add. A missing one makes a board look lost, so any doubt of their number is a fault,
/// unless the setup settles it.
fn added_stacks(tally: &Tally, setup: &Setup, capacity: usize) -> Result<usize, Fault> {
    let Listing { rows, claims, doubt, skipped, .. } = &tally.listing;
    let (listed, empty) = (rows.len(), rows.iter().filter(|row| row.is_empty()).count());
    let is_full = rows.iter().all(|row| row.colors().count() == capacity);
    let added = match (doubt, setup.empty, &claims.empty) {
        (Some(rule @ Fault::Rule(_)), ..) => return Err(rule.clone()),
        (_, None, Some((count, _))) if is_full => *count,
        (Some(blank), None, _) if empty == 0 && !claims.numbers.contains(&listed) => {
            return Err(blank.clone());
        }
        (_, None | Some(0), _) if is_full && !claims.lists_every_stack => return Err(Fault::AllFull),
        (_, Some(count), _) => return Ok(count as usize),
        _ => 0,
    };
    let (total, empty) = (listed + added, empty + added);
    let facts = [total, empty, total - empty, capacity, tally.counts.len()];
    let false_claim = (claims.empty.clone().filter(|(count, _)| *count != empty))
        .or(claims.stacks.clone().filter(|(count, _)| ![total, total - empty].contains(count)))
        .map(|(_, remark)| remark)
        .or(claims.numbers.iter().find(|number| !facts.contains(number)).map(usize::to_string))
        // A title of one word may be another language's word for an empty stack.
        .or(skipped
            .iter()
            .find(|title| empty == 0 && title.chars().all(char::is_alphabetic))
            .map(|title| excerpt(title)));
    false_claim.map_or(Ok(added), |remark| Err(Fault::FalseClaim(remark, total, empty)))
}

/// Whether the colours would fill stacks as high as there are lines, and not stacks as long as a line.
fn is_in_columns(Tally { listing, counts, stated, width, .. }: &Tally) -> bool {
    let (height, widths) = (listing.rows.len(), listing.rows.iter().map(|row| row.slots.len()));
    // Columns of unequal height make the lines longer towards the floor.
    let is_grid = (widths.clone().is_sorted() || widths.rev().is_sorted())
        && listing.rows.iter().all(|row| row.line.is_some() && !row.is_empty());
    is_grid
        && counts.values().all(|&count| count == height)
        && stated.map_or(height != *width, |size| size == height && *width > size)
}

/// Such as `sky blue`: a word that is always followed by the same plain colour.
fn split_name(Tally { listing, counts, .. }: &Tally) -> Option<String> {
    let pairs = || listing.rows.iter().filter(|_| listing.is_spaced).flat_map(|row| row.slots.windows(2));
    let is_name = |pair: &&[String]| {
        let may_qualify = !Palette::is_standard_name(&pair[0]) && !pair[0].contains('-')
            || ["lime green", "olive green", "mint green", "navy blue", "teal blue"]
                .contains(&pair.join(" ").as_str());
        let is_always = |&count: &usize| count > 2 && pairs().filter(|other| other == pair).count() == count;
        may_qualify && Palette::is_standard_name(&pair[1]) && counts.get(&pair[0]).is_some_and(is_always)
    };
    pairs().find(is_name).map(|pair| pair.join(" "))
}
