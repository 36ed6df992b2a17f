//! Finds the stacks in a board as people type it, paste it, or save it from a spreadsheet.

use std::collections::HashSet;

use super::columns;
use super::dividers::{DIVIDERS, stacks_on};
use super::error::{BoardError, MAX_TEXT};
use super::tokens::{NOUNS, folded, is_quote, is_vacancy, letters};
use crate::Setup;
use crate::words::lines;

const MAX_TITLES: usize = 3;
const BULLETS: [char; 10] = ['-', '–', '—', '*', '+', '•', '◦', '‣', '▪', '·'];

/// The words of each stack, not yet checked.
#[derive(Debug, Default, PartialEq)]
pub struct Typed {
    pub stacks: Vec<Vec<String>>,
    /// From a title such as the first line of a game's `text`.
    pub capacity: Option<u32>,
    /// A title says that the stacks start with their top.
    pub says_top_first: bool,
    /// The stacks seem to run down the page.
    pub is_in_columns: bool,
}

struct Row<'a> {
    line: &'a str,
    /// It began with a stack's number, such as `3:`.
    is_labelled: bool,
    is_bracketed: bool,
    is_bulleted: bool,
    /// Its line holds other stacks too, so it is no title.
    shares_line: bool,
    words: Vec<String>,
}

impl Row<'_> {
    fn is_blank(&self) -> bool {
        self.words.iter().all(|word| is_vacancy(word))
    }
}

pub fn parse(text: &str, setup: &Setup) -> Result<Typed, BoardError> {
    if text.len() > MAX_TEXT {
        return Err(BoardError::TextTooLong);
    }
    if let Ok(stacks) = serde_json::from_str(text) {
        return Ok(Typed { stacks, ..Typed::default() });
    }
    let lines: Vec<&str> =
        lines(text).map(str::trim).filter(|line| !words_of(line).is_empty() || line.contains('[')).collect();
    let (prose, mut rows) =
        as_bulleted(&lines, setup.top_first).unwrap_or_else(|| prose_and_rows(&lines, None));
    // A game's own text names each colour in full, however few there are in a stack.
    let is_exact = prose.iter().any(|line| line.contains("; the rightmost "));
    if !is_exact {
        drop_numbering(&mut rows);
    }
    let is_bare =
        rows.iter().all(|row| !row.is_labelled && !row.is_bracketed && !row.is_bulleted && !row.shares_line);
    let mut stacks: Vec<Vec<String>> = rows.into_iter().map(|row| row.words).collect();
    let is_grid = is_bare && stacks.len() > 1;
    if let [only] = &stacks[..] {
        stacks = only.iter().map(|word| vec![word.clone()]).collect();
    }
    if !is_exact && is_spelt_in_letters(stacks.iter()) {
        stacks = stacks.iter().map(|words| letters_of(words)).collect();
    }
    let capacity = prose.iter().find_map(|line| stated_capacity(line));
    let is_in_columns = !is_exact && lines.iter().any(|line| columns::is_heading(line))
        || is_grid
            && (columns::has_numbers_below(&stacks)
                || columns::fill_columns(&stacks, setup.capacity.or(capacity)));
    Ok(Typed {
        stacks,
        capacity,
        says_top_first: prose.iter().any(|line| says_top_first(line)),
        is_in_columns,
    })
}

/// A mark is a bullet if every stack starts with it, and it is neither a colour nor an empty slot.
fn as_bulleted<'a>(lines: &[&'a str], top_first: bool) -> Option<(Vec<&'a str>, Vec<Row<'a>>)> {
    let bullet_of = |line: &&str| {
        BULLETS.into_iter().find(|&bullet| after_bullet(line, bullet).is_some_and(|rest| rest != "-"))
    };
    let bullet = lines.iter().rev().find_map(bullet_of)?;
    let (prose, rows) = prose_and_rows(lines, Some(bullet));
    let mark = bullet.to_string();
    let has_other_use = |row: &Row| match is_vacancy(&mark) {
        true => top_first && row.words.len() > 1 && row.words[0] == mark,
        false => row.words.contains(&mark),
    };
    let is_item = |row: &Row| (row.is_bulleted || row.is_blank()) && !has_other_use(row);
    (rows.len() > 1 && rows.iter().all(is_item)).then_some((prose, rows))
}

/// A bullet alone is an empty stack.
fn after_bullet(line: &str, bullet: char) -> Option<&str> {
    let rest = line.trim_start_matches(is_quote).strip_prefix(bullet)?;
    if rest.chars().all(|c| is_quote(c) || DIVIDERS.contains(&c)) {
        return Some("-");
    }
    rest.starts_with(char::is_whitespace).then_some(rest.trim_start())
}

fn prose_and_rows<'a>(lines: &[&'a str], bullet: Option<char>) -> (Vec<&'a str>, Vec<Row<'a>>) {
    let mut rows = Vec::new();
    for &line in lines {
        match bullet.and_then(|bullet| after_bullet(line, bullet)) {
            Some(rest) => rows.extend(rows_of(rest).into_iter().map(|row| Row { is_bulleted: true, ..row })),
            None if is_remark(line) => rows.extend(rows_of(line)),
            // In a numbered list, `3.` is an empty stack and not the colour 3 under an empty slot.
            None if is_bare_number(line) && rows.last().is_some_and(|row: &Row| row.is_labelled) => {
                rows.extend(rows_of(line).into_iter().map(|row| Row {
                    is_labelled: true,
                    words: Vec::new(),
                    ..row
                }));
            }
            None => {
                let stacks = stacks_on(line, lines);
                let shares_line = stacks.len() > 1;
                rows.extend(stacks.into_iter().flat_map(rows_of).map(|row| Row { shares_line, ..row }));
            }
        }
    }
    (take_prose(&mut rows), rows)
}

fn is_bare_number(line: &str) -> bool {
    line.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok())
}

fn is_remark(line: &str) -> bool {
    ["# ", "//", "```", "sep="].iter().any(|mark| line.starts_with(mark))
}

/// A line holds one stack, or one per pair of brackets.
fn rows_of(line: &str) -> Vec<Row<'_>> {
    let (is_labelled, rest) = without_label(line.trim().trim_start_matches(['"', '\'']));
    let groups: Vec<&str> =
        rest.split('[').skip(1).filter_map(|group| Some(group.split_once(']')?.0)).collect();
    let row = |is_bracketed, text| Row {
        line,
        is_labelled,
        is_bracketed,
        is_bulleted: false,
        shares_line: false,
        words: words_of(text),
    };
    if !groups.is_empty() {
        return groups.into_iter().map(|group| row(true, group)).collect();
    }
    Some(row(false, rest))
        .filter(|row| !is_remark(rest) && (is_labelled || !row.words.is_empty()))
        .into_iter()
        .collect()
}

/// Takes off `3:`, `3)` or `Tube 3.`.
fn without_label(line: &str) -> (bool, &str) {
    let noun = NOUNS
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

/// Where marks such as commas divide a line, a name may hold spaces.
fn words_of(text: &str) -> Vec<String> {
    let is_wrapping = |c: char| c.is_whitespace() || is_quote(c) || "[]()".contains(c);
    let cells = text.split(DIVIDERS).map(|cell| cell.trim_matches(is_wrapping));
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
        return rows
            .extract_if(.., |row| !(is_marked(row) || row.is_labelled && row.is_blank()))
            .map(|row| row.line)
            .collect();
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
    !row.is_labelled && !row.is_bracketed && !row.shares_line && !is_one_color && !repeats && is_foreign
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
