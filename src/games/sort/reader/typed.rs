//! Finds the stacks in a board as people type it, paste it, or save it from a spreadsheet.

use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;

use crate::games::words::lines;

/// Far more than the largest board takes, with all its decoration.
const MAX_TEXT: usize = 64 * 1024;
const MAX_TITLES: usize = 3;

/// The words of each stack, not yet checked.
#[derive(Debug, Default, PartialEq)]
pub struct Typed {
    pub stacks: Vec<Vec<String>>,
    /// From a title such as the first line of a game's `text`.
    pub capacity: Option<u32>,
    /// A title says that the stacks start with their top.
    pub says_top_first: bool,
}

struct Row<'a> {
    line: &'a str,
    /// It began with a stack's number, such as `3:`.
    is_labelled: bool,
    is_bracketed: bool,
    words: Vec<String>,
}

pub fn is_vacancy(word: &str) -> bool {
    ["empty", "none", "blank"].iter().any(|name| word.eq_ignore_ascii_case(name))
        || word.chars().all(|c| "-–—_.".contains(c))
}

pub fn parse(text: &str) -> Result<Typed, String> {
    if text.len() > MAX_TEXT {
        return Err(format!(
            "a typed board is at most {} KiB; put many boards in a level file",
            MAX_TEXT / 1024
        ));
    }
    if let Ok(stacks) = serde_json::from_str(text) {
        return Ok(Typed { stacks, ..Typed::default() });
    }
    let mut rows: Vec<Row> = lines(text).flat_map(rows_of).collect();
    let prose = take_prose(&mut rows);
    drop_numbering(&mut rows);
    let mut stacks: Vec<Vec<String>> = rows.into_iter().map(|row| row.words).collect();
    if let [only] = &stacks[..] {
        stacks = only.iter().map(|word| vec![word.clone()]).collect();
    }
    if is_spelt_in_letters(stacks.iter()) {
        stacks = stacks.iter().map(|words| letters_of(words)).collect();
    }
    let capacity = prose.iter().find_map(|line| stated_capacity(line));
    Ok(Typed { stacks, capacity, says_top_first: prose.iter().any(|line| says_top_first(line)) })
}

/// A line holds one stack, or one per pair of brackets.
fn rows_of(line: &str) -> Vec<Row<'_>> {
    let (is_labelled, rest) = without_label(line.trim().trim_start_matches(['"', '\'']));
    let groups: Vec<&str> =
        rest.split('[').skip(1).filter_map(|group| Some(group.split_once(']')?.0)).collect();
    let row = |is_bracketed, text| Row { line, is_labelled, is_bracketed, words: words_of(text) };
    if !groups.is_empty() {
        return groups.into_iter().map(|group| row(true, group)).collect();
    }
    let is_remark = ["# ", "//", "```", "sep="].iter().any(|mark| rest.starts_with(mark));
    Some(row(false, rest))
        .filter(|row| !is_remark && (is_labelled || !row.words.is_empty()))
        .into_iter()
        .collect()
}

/// Takes off `3:`, `3)` or `Tube 3.`.
fn without_label(line: &str) -> (bool, &str) {
    let noun = ["tube", "bolt", "bottle", "stack"]
        .iter()
        .find(|noun| line.get(..noun.len()).is_some_and(|start| start.eq_ignore_ascii_case(noun)));
    let numbered = line[noun.map_or(0, |noun| noun.len())..].trim_start_matches([' ', '#']);
    let after = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    // `12..` is two items and two empty slots.
    let after_dot = after.strip_prefix('.').filter(|rest| rest.starts_with(char::is_whitespace));
    match after.trim_start().strip_prefix([':', ')']).or(after_dot).or(noun.map(|_| after)) {
        Some(rest) if after.len() < numbered.len() => (true, rest),
        _ => (false, line),
    }
}

/// Where commas, semicolons or tabs divide a line, a name may hold spaces.
fn words_of(text: &str) -> Vec<String> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'“”‘’`[]()".contains(c);
    let cells = text.split([',', ';', '\t', '|']).map(|cell| cell.trim_matches(is_wrapping));
    let mut cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
    if let [only] = cells[..] {
        cells = only.split(is_wrapping).filter(|word| !word.is_empty()).collect();
    }
    let split_symbols = |cell: &str| match cell.contains(char::is_alphanumeric) || is_vacancy(cell) {
        true => vec![cell.to_owned()],
        false => letters(cell).collect(),
    };
    cells.into_iter().flat_map(split_symbols).collect()
}

fn letters(word: &str) -> impl Iterator<Item = String> {
    word.graphemes(true).filter(|letter| !letter.trim().is_empty()).map(str::to_owned)
}

fn letters_of(words: &[String]) -> Vec<String> {
    words
        .iter()
        .flat_map(|word| if is_vacancy(word) { vec!["-".to_owned()] } else { letters(word).collect() })
        .collect()
}

/// No stack has two colours written as words, so each word must be a whole stack, such as `RGBB`.
fn is_spelt_in_letters<'a>(mut stacks: impl Iterator<Item = &'a Vec<String>>) -> bool {
    stacks.all(|words| {
        words.len() <= 1 || words.iter().all(|word| is_vacancy(word) || letters(word).count() == 1)
    })
}

/// Removes the lines that are no stacks, and returns them.
fn take_prose<'a>(rows: &mut Vec<Row<'a>>) -> Vec<&'a str> {
    let is_marked = |row: &Row| row.is_labelled && row.is_bracketed;
    if rows.iter().filter(|row| is_marked(row)).count() >= 2 {
        return rows.extract_if(.., |row| !is_marked(row)).map(|row| row.line).collect();
    }
    let titles =
        (0..MAX_TITLES.min(rows.len().saturating_sub(2))).take_while(|&index| is_title(rows, index)).count();
    rows.drain(..titles).map(|row| row.line).collect()
}

/// A stack mostly holds colours that other stacks hold too, unless it is all of one colour.
fn is_title(rows: &[Row], index: usize) -> bool {
    let row = &rows[index];
    let in_letters = is_spelt_in_letters(rows[index + 1..].iter().map(|row| &row.words));
    let colors = |row: &Row| -> Vec<String> {
        let words = if in_letters { letters_of(&row.words) } else { row.words.clone() };
        words.iter().filter(|word| !is_vacancy(word)).map(|word| folded(word)).collect()
    };
    let (own, known): (_, HashSet<String>) =
        (colors(row), rows[index + 1..].iter().flat_map(colors).collect());
    let is_one_color = own.iter().all(|word| *word == own[0]) && (in_letters || own.len() > 1);
    let strangers: HashSet<_> = own.iter().filter(|word| !known.contains(*word)).collect();
    // A stack with two of a colour repeats a word, and a title seldom does.
    let repeats = !in_letters && own.iter().collect::<HashSet<_>>().len() < own.len() && own.len() < 6;
    let is_sentence =
        in_letters && !is_spelt_in_letters([&row.words].into_iter()) && row.line.trim().contains(' ');
    let is_foreign = 2 * strangers.len() > own.len() || is_sentence && strangers.len() > 2;
    !row.is_labelled && !row.is_bracketed && !is_one_color && !repeats && is_foreign
}

/// One word, so that a board's `text` can be read back. Only a single letter keeps its case.
pub fn folded(word: &str) -> String {
    // An emoji is the same with or without the mark that asks for its coloured form.
    let name = word.replace('\u{fe0f}', "").split_whitespace().collect::<Vec<_>>().join("-");
    if letters(&name).count() == 1 { name } else { name.to_lowercase() }
}

/// Takes off a spreadsheet's column of row numbers.
fn drop_numbering(rows: &mut [Row]) {
    let numbers: Option<Vec<u32>> = rows.iter().map(|row| row.words.first()?.parse().ok()).collect();
    let counts_up =
        numbers.is_some_and(|numbers| numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])));
    let has_names =
        rows.iter().flat_map(|row| &row.words).any(|word| !is_vacancy(word) && word.parse::<u32>().is_err());
    if counts_up && has_names {
        rows.iter_mut().for_each(|row| drop(row.words.remove(0)));
    }
}

fn stated_capacity(line: &str) -> Option<u32> {
    let line = line.to_lowercase();
    let rest = line.split_once("capacity")?.1.trim_start_matches([' ', ':', '=']);
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn says_top_first(line: &str) -> bool {
    let line = line.to_lowercase();
    let mut ends = line
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| ["top", "bottom", "first", "down"].contains(word));
    ends.next() == Some("top") && ends.next().is_some()
}
