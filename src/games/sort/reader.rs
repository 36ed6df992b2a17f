//! Checks a board that someone else made.

use serde::Deserialize;
use serde_json::Value;

use super::board::Board;
use super::palette::Palette;
use super::solver::{MAX_CAPACITY, MAX_COLORS, MAX_TUBES};
use super::variant::Variant;
use crate::games::words::{all_of, excerpt, is_invisible};

/// One place is kept for Fix Bolto's extra bolt.
const MAX_STACKS: usize = MAX_TUBES - 1;
const MAX_NAME: usize = 24;

pub fn from_wire(variant: &Variant, board: &Value, capacity: Option<u32>) -> Result<Board, String> {
    let stacks = Vec::<Vec<String>>::deserialize(board).map_err(|_| {
        r#"`board` must be lists of colour names, bottom first, such as [["red","blue"],["blue","red"],[]]"#
    })?;
    checked(variant, &stacks, capacity)
}

fn checked(variant: &Variant, stacks: &[Vec<String>], capacity: Option<u32>) -> Result<Board, String> {
    let stack = variant.stack;
    if !(2..=MAX_STACKS).contains(&stacks.len()) {
        return Err(format!("a board has 2 to {MAX_STACKS} {stack}s, and this one has {}", stacks.len()));
    }
    let highest = stacks.iter().map(Vec::len).max().unwrap_or(0);
    let capacity = capacity.map_or(highest, |capacity| capacity as usize);
    if highest == 0 || !(1..=MAX_CAPACITY).contains(&capacity) || highest > capacity {
        return Err(format!("capacity is 1 to {MAX_CAPACITY}, and must hold the highest {stack}"));
    }
    let mut counts: Vec<(String, usize)> = Vec::new();
    for name in stacks.iter().flatten() {
        let name = name.trim().to_lowercase();
        if name.is_empty() || name.chars().count() > MAX_NAME || name.contains(is_invisible) {
            return Err(format!("\"{}\" is no colour name; use 1 to {MAX_NAME} letters", excerpt(&name)));
        }
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    let wrong = counts.iter().filter(|(_, count)| count % capacity != 0);
    let wrong: Vec<String> = wrong.map(|(name, count)| format!("{count} {name}")).collect();
    if !wrong.is_empty() || counts.len() > MAX_COLORS {
        return Err(format!("{}, expected {capacity} of each", all_of(wrong)));
    }
    let palette = Palette::of(counts.into_iter().map(|(name, _)| name).collect());
    let colors =
        |stack: &Vec<String>| stack.iter().filter_map(|n| palette.color(&n.trim().to_lowercase())).collect();
    let stacks: Vec<Vec<u8>> = stacks.iter().map(colors).collect();
    Ok(Board::new(capacity, &stacks, palette))
}
