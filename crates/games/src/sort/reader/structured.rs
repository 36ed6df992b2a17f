//! Finds the stacks in JSON or YAML: lists of colours, or a level that holds them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::error::{BoardError, MAX_TEXT};
use super::{Listing, typed};
use crate::dealing::document::Document;
use crate::words::lines;
use crate::{LevelFile, Setup, lenient};

/// Fields are compared in lower case, without `_`, `-` and spaces.
const STACKS: [&str; 2] = ["tubes", "bolts"];
const CAPACITY: [&str; 5] = ["tubecapacity", "capacity", "bottlecapacity", "tubesize", "tubeheight"];

/// Spreadsheets write it with a `#`.
static NOT_AVAILABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)#?\bn/a\b").expect("the pattern is valid"));

/// `board` is lists of colours, or a text in any form.
pub fn of_board(board: &Value, setup: &Setup) -> Result<Listing, BoardError> {
    let Value::String(text) = board else { return of_lists(board) };
    if text.len() > MAX_TEXT {
        return Err(BoardError::TextTooLong);
    }
    let text = &with_plain_vacancies(text);
    let listing = if let Ok(stacks) = serde_json::from_str(text) {
        Listing { stacks, ..Listing::default() }
    } else if LevelFile::is_meant(text) {
        let file = LevelFile::parse(text)?;
        let level = file.only_level().ok_or(BoardError::ManyLevels)?;
        Listing { game: file.game, ..of_level(&level, setup)? }
    } else {
        let document = Document::of(text);
        let listing = match document.value() {
            Ok(lists) if is_plainly_lists(&lists) => of_lists(&lists)?,
            // As typed text, its empty strings would be no stacks.
            Ok(Value::Array(texts)) if texts.contains(&"".into()) => of_lists(&texts.into())?,
            Ok(Value::Object(level)) if stacks_in(&level).as_ref().is_some_and(is_plainly_lists) => {
                of_level(&level, setup)?
            }
            _ => match as_tuples(&document.body) {
                Some(lists) => of_lists(&lists)?,
                None => typed::parse(&document.body, setup),
            },
        };
        listing.with_remarks(document.remarks)
    };
    Ok(Listing { is_text: true, ..listing })
}

/// Replaces the marks for an empty slot that would be taken for a comment, or for two colours and a divider.
fn with_plain_vacancies(text: &str) -> String {
    let plain = NOT_AVAILABLE.replace_all(text, "null");
    // Beside other slashes, N and A may be colours.
    let text = if plain.contains('/') { text } else { &plain };
    // A whole stack of them shows that `#` begins no comment.
    let is_hashes = |line: &str| line.trim().starts_with("# #") && line.chars().all(|c| "# ".contains(c));
    if lines(text).any(is_hashes) { text.replace('#', "_") } else { text.to_owned() }
}

pub fn of_level(level: &Map<String, Value>, setup: &Setup) -> Result<Listing, BoardError> {
    let listing = match &stacks_in(level).ok_or(BoardError::NoStacks)? {
        Value::String(text) if text.len() > MAX_TEXT => return Err(BoardError::TextTooLong),
        Value::String(text) => typed::parse(text, setup),
        lists => of_lists(lists)?,
    };
    let capacity =
        field(level, &CAPACITY).map(lenient::whole).transpose().map_err(BoardError::NotACapacity)?;
    let is_top_first = field(level, &["topfirst"]) == Some(&Value::Bool(true));
    let others = level.iter().filter(|(_, value)| value.is_number() || value.is_string());
    let remarks = others.map(|(name, value)| format!("{name}: {value}")).collect();
    Ok(Listing { capacity: capacity.or(listing.capacity), is_top_first, remarks, ..listing })
}

/// `board = [(1, 2), (2, 1), ()]` in Python, and the like with braces in C or Java.
fn as_tuples(text: &str) -> Option<Value> {
    let code = text.split_once('=').map_or(text, |(_, value)| value).trim().trim_end_matches(';');
    if !code.contains(['(', '{']) {
        return None;
    }
    let lists = Document::of(&code.replace(['(', '{'], "[").replace([')', '}'], "]")).value().ok()?;
    is_plainly_lists(&lists).then_some(lists)
}

pub fn of_lists(board: &Value) -> Result<Listing, BoardError> {
    let stacks = board.as_array().ok_or(BoardError::NotLists)?;
    let stacks = match stacks.iter().map(words).collect() {
        Some(stacks) => stacks,
        None => typed::stacks_of_lines(
            stacks.iter().map(line).collect::<Option<_>>().ok_or(BoardError::NotLists)?,
        ),
    };
    Ok(Listing { stacks, ..Listing::default() })
}

/// A stack that is a list, or an object with one.
fn words(stack: &Value) -> Option<Vec<String>> {
    let word = |item: &Value| match item {
        Value::String(name) => Some(name.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null => Some(String::new()),
        _ => None,
    };
    match stack {
        Value::Array(items) => items.iter().map(word).collect(),
        Value::Object(fields) => words(only(fields.values().filter(|value| value.is_array()))?),
        Value::Null => Some(Vec::new()),
        _ => None,
    }
}

/// A stack that is typed as one string.
fn line(stack: &Value) -> Option<&str> {
    stack.as_str().or((stack.is_null() || stack.as_array().is_some_and(Vec::is_empty)).then_some(""))
}

/// Much typed text is YAML by chance, such as `- [red blue]` and `[[RRB], [BBR]]`.
fn is_plainly_lists(value: &Value) -> bool {
    let stacks: Option<Vec<_>> = value.as_array().and_then(|stacks| stacks.iter().map(words).collect());
    let is_phrase = |stack: &Vec<String>| matches!(&stack[..], [only] if only.contains(' '));
    stacks.is_some_and(|stacks| stacks.iter().any(|stack| stack.len() > 1) && !stacks.iter().any(is_phrase))
}

/// Other programs have other names for the stacks, so any one list of them will do, or a field for each.
fn stacks_in(level: &Map<String, Value>) -> Option<Value> {
    let lists = || level.values().filter(|value| value.is_array());
    let is_stack = |value: &Value| value.is_null() || value.is_array() && words(value).is_some();
    let one_each =
        || (lists().count() > 1 && level.values().all(is_stack)).then(|| level.values().cloned().collect());
    let named = field(level, &STACKS)
        .or_else(|| only(lists()))
        .or_else(|| only(lists().filter(|list| list[0].is_array())));
    named.cloned().or_else(one_each)
}

fn field<'a>(level: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    let is_named = |key: &str| names.contains(&key.to_lowercase().replace(['_', '-', ' '], "").as_str());
    level.iter().find(|(key, value)| !value.is_null() && is_named(key)).map(|(_, value)| value)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
