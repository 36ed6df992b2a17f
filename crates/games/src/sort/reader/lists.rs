//! The grammar of JSON and YAML: lists of colours, or a level that holds them.

use serde_json::{Map, Value};

use super::error::{Fault, MAX_TEXT};
use super::remarks::Claims;
use super::{Listing, Row, grammars};
use crate::dealing::document::Document;
use crate::sort::palette::slot_of;
use crate::words::lines;
use crate::{LevelFile, LevelFileError};

/// `board` is lists of colours, or a text in any form.
pub fn of_board(board: &Value) -> Result<Vec<Listing>, Fault> {
    let Value::String(text) = board else {
        // A program that sends lists leaves out no empty stack.
        return of_stacks(board, Claims { lists_every_stack: true, ..Claims::default() });
    };
    if text.len() > MAX_TEXT {
        return Err(Fault::TooLong);
    }
    // A whole stack of them shows that `#` is an empty slot, and begins no comment.
    let is_hashes = |line: &str| line.trim().starts_with("# #") && line.chars().all(|c| "# ".contains(c));
    let text = &if lines(text).any(is_hashes) { text.replace('#', "_") } else { text.clone() };
    let document = Document::of(text);
    let claims = Claims::default().with(&document.remarks);
    if LevelFile::is_meant(text) {
        let file = LevelFile::parse(text).map_err(|fault: LevelFileError| Fault::File(fault.to_string()))?;
        return of_fields(&file.only_level().ok_or(Fault::ManyLevels)?, claims);
    }
    match document.value() {
        Ok(lists) if is_plainly_lists(&lists) => of_stacks(&lists, claims),
        Ok(Value::Object(level)) if stacks_in(&level).is_some_and(|stacks| is_plainly_lists(&stacks)) => {
            of_fields(&level, claims)
        }
        _ => grammars::read(&document.body, text, claims),
    }
}

pub fn of_level(level: &Value) -> Result<Vec<Listing>, Fault> {
    let fields = level.as_object().ok_or(Fault::NotALevel)?;
    of_fields(fields, Claims { lists_every_stack: fields.contains_key("tube_capacity"), ..Claims::default() })
}

fn of_fields(level: &Map<String, Value>, claims: Claims) -> Result<Vec<Listing>, Fault> {
    let stacks = stacks_in(level).ok_or(Fault::NotALevel)?;
    let says_something = |(name, value): &(&String, &Value)| {
        !["name", "title"].contains(&name.as_str()) && !value.is_array() && **value != stacks
    };
    let fields = level.iter().filter(says_something).map(|(name, value)| format!("{name}: {value}"));
    of_stacks(&stacks, claims.with(&Vec::from_iter(fields.map(|field| field.replace('"', "")))))
}

fn of_stacks(stacks: &Value, claims: Claims) -> Result<Vec<Listing>, Fault> {
    if let Some(rows) = rows_of(stacks) {
        return Ok(vec![Listing { rows, claims, ..Listing::default() }]);
    }
    // Stacks that are typed as strings, or all as one.
    let line = |stack: &Value| match stack {
        Value::String(line) if !line.trim().is_empty() => Some(line.clone()),
        Value::String(_) => Some("-".to_owned()),
        _ => slots_of(stack).filter(Vec::is_empty).map(|_| "-".to_owned()),
    };
    let text = match stacks {
        Value::Array(stacks) => stacks.iter().map(line).collect::<Option<Vec<_>>>().map(|all| all.join("\n")),
        _ => stacks.as_str().map(str::to_owned),
    };
    let text = text.ok_or(Fault::NotLists)?;
    grammars::read(&text, &text, claims)
}

fn rows_of(stacks: &Value) -> Option<Vec<Row>> {
    stacks.as_array()?.iter().map(|stack| Some(Row { line: None, slots: slots_of(stack)? })).collect()
}

/// A stack is a list, or an object with one.
fn slots_of(stack: &Value) -> Option<Vec<String>> {
    let slot = |item: &Value| match item {
        Value::String(name) => Some(slot_of(name)),
        Value::Number(number) => Some(number.to_string()),
        Value::Null => Some(String::new()),
        _ => None,
    };
    match stack {
        Value::Array(items) => items.iter().map(slot).collect(),
        Value::Object(fields) => slots_of(only(fields.values().filter(|value| value.is_array()))?),
        Value::Null => Some(Vec::new()),
        _ => None,
    }
}

/// Much typed text is YAML by chance, such as `- [red blue]` and `[[RRB], [BBR]]`.
fn is_plainly_lists(value: &Value) -> bool {
    rows_of(value).is_some_and(|rows| rows.iter().any(|row| row.slots.len() > 1))
}

/// Other programs have other names for the stacks, so any one list of them will do, or a field for each.
fn stacks_in(level: &Map<String, Value>) -> Option<Value> {
    let lists = || level.values().filter(|value| value.is_array());
    let named = level.iter().find(|(name, _)| ["tubes", "bolts"].contains(&name.to_lowercase().as_str()));
    let one = named.map(|(_, stacks)| stacks).filter(|stacks| !stacks.is_number());
    let one = one.or_else(|| only(lists())).or_else(|| only(lists().filter(|list| list[0].is_array())));
    match one {
        Some(Value::Object(fields)) => one_each(fields),
        Some(stacks) => Some(stacks.clone()),
        None => one_each(level),
    }
}

/// The stacks of `{"1": […], "2": […]}`, if the names count up. Sorted as text, 10 would stand before 2.
fn one_each(fields: &Map<String, Value>) -> Option<Value> {
    let labels = Vec::from_iter(fields.keys().map(|name| format!("{name}:")));
    let are_stacks = fields.values().all(|stack| slots_of(stack).is_some());
    (are_stacks && grammars::count_up(&labels)).then(|| fields.values().cloned().collect())
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
