//! Finds the stacks in a board as people type it, paste it, or save it from a spreadsheet.

use std::collections::HashSet;

use super::claims::{says_top_first, stated_capacity};
use super::dividers::{DIVIDERS, has_gap, stacks_on};
use super::heading::{Tally, counts_in, heads_a_line, take_counts};
use super::labels::{with_numbers_for_letters, without_label};
use super::tokens::{
    colors_of, is_padding_word, is_quote, is_spelt_in_letters, is_vacancy, letters, letters_of,
};
use super::{Listing, columns, rulers};
use crate::Setup;
use crate::words::lines;

const MAX_TITLES: usize = 3;
const BULLETS: [char; 10] = ['-', '–', '—', '*', '+', '•', '◦', '‣', '▪', '·'];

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

pub fn parse(text: &str, setup: &Setup) -> Listing {
    let text = &with_numbers_for_letters(text);
    let has_blank_tabs = lines(text).any(|line| line.contains("\t\t") && line.trim().is_empty());
    let lines =
        lines(text).map(str::trim).map(|line| if line.trim_end_matches(',') == "()" { "[]" } else { line });
    let (mut lines, blank): (Vec<&str>, Vec<&str>) =
        lines.partition(|line| !words_of(line).is_empty() || line.contains('['));
    rulers::remove(&mut lines);
    let title = matches!(lines[..], [title, board] if heads_a_line(title, board)).then(|| lines.remove(0));
    let (mut prose, mut rows) =
        as_bulleted(&lines, setup.top_first).unwrap_or_else(|| prose_and_rows(&lines, None));
    prose.extend(title);
    // A game's own text names each colour in full, however few there are in a stack.
    let is_exact = prose.iter().any(|line| line.contains("; the rightmost "));
    if !is_exact {
        drop_numbering(&mut rows);
    }
    let is_bare =
        rows.iter().all(|row| !row.is_labelled && !row.is_bracketed && !row.is_bulleted && !row.shares_line);
    let may_start_with_counts = rows.first().is_some_and(|row| !row.is_labelled && !row.is_bracketed);
    let mut stacks: Vec<Vec<String>> = rows.into_iter().map(|row| row.words).collect();
    let is_grid = is_bare && stacks.len() > 1;
    if let [only] = &stacks[..] {
        stacks = only.iter().map(|word| vec![word.clone()]).collect();
    }
    let (mut counts, mut titles) = (Vec::new(), Vec::new());
    if !is_exact {
        for line in prose.iter().take(MAX_TITLES) {
            match counts_in(&words_of(line)) {
                Some(numbers) => counts.extend(numbers),
                None => titles.push((*line).to_owned()),
            }
        }
        if may_start_with_counts {
            counts.extend(take_counts(&mut stacks));
        }
        stacks = spelt_out(stacks);
    }
    let capacity = prose.iter().find_map(|line| stated_capacity(line));
    let is_in_columns = !is_exact && lines.iter().any(|line| columns::is_heading(line))
        || is_grid
            && (columns::has_numbers_below(&stacks)
                || columns::fill_columns(&stacks, setup.capacity.or(capacity)));
    let title_says_top_first = prose.iter().any(|line| says_top_first(line));
    let width = stacks.iter().filter(|words| !words.iter().all(|word| is_vacancy(word))).map(Vec::len).max();
    Listing {
        doubtful_rule: rulers::doubtful(&lines, width.unwrap_or(0)).map(str::to_owned),
        has_blank_cells: has_blank_tabs
            || blank.iter().any(|line| !line.is_empty())
            || lines.iter().any(|line| has_gap(&stacks_on(line, &lines))),
        stacks,
        capacity,
        remarks: titles.clone(),
        titles,
        counts,
        title_says_top_first,
        is_in_columns,
        is_exact,
        is_typed: true,
        ..Listing::default()
    }
}

/// Each line is known to be one stack.
pub fn stacks_of_lines(lines: Vec<&str>) -> Vec<Vec<String>> {
    spelt_out(lines.into_iter().map(words_of).collect())
}

fn spelt_out(stacks: Vec<Vec<String>>) -> Vec<Vec<String>> {
    if is_spelt_in_letters(stacks.iter()) {
        stacks.iter().map(|words| letters_of(words)).collect()
    } else {
        stacks
    }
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
    join_lone_labels(&mut rows);
    (take_prose(&mut rows), rows)
}

/// Where every label has a line to itself, it heads the row below and is no empty stack.
fn join_lone_labels(rows: &mut Vec<Row>) {
    if rows.iter().any(|row| row.is_labelled && (row.is_bracketed || !row.words.is_empty())) {
        return;
    }
    rows.dedup_by(|row, label| {
        let joins = label.is_labelled && label.words.is_empty() && !label.is_bracketed && !row.is_labelled;
        if joins {
            (label.words, label.is_bracketed) = (std::mem::take(&mut row.words), row.is_bracketed);
        }
        joins
    });
}

fn is_bare_number(line: &str) -> bool {
    line.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok())
}

fn is_remark(line: &str) -> bool {
    ["# ", "//", "sep="].iter().any(|mark| line.starts_with(mark))
}

/// A line holds one stack, or one per pair of brackets.
fn rows_of(line: &str) -> Vec<Row<'_>> {
    let (is_labelled, rest) = without_label(line.trim().trim_start_matches(['"', '\'']));
    let groups: Vec<&str> =
        rest.split('[').skip(1).filter_map(|group| Some(group.split_once(']')?.0)).collect();
    // `[R][G][ ]` draws the slots of one stack.
    let are_slots =
        groups.len() > 1 && groups.iter().all(|group| letters(group).count() <= 1 && !group.is_empty());
    let row = |is_bracketed, text| Row {
        line,
        is_labelled,
        is_bracketed,
        is_bulleted: false,
        shares_line: false,
        words: words_of(text),
    };
    if are_slots && rest.trim_start().starts_with('[') && !rest.contains(',') && !rest.contains("[[") {
        let slot = |group: &str| letters(group).next().unwrap_or_else(|| "-".to_owned());
        return vec![Row { words: groups.into_iter().map(slot).collect(), ..row(true, "") }];
    }
    if !groups.is_empty() {
        return groups.into_iter().map(|group| row(true, group)).collect();
    }
    Some(row(false, rest))
        .filter(|row| !is_remark(rest) && (is_labelled || !row.words.is_empty()))
        .into_iter()
        .collect()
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
    let colors = |row: &Row| colors_of(&row.words, in_letters);
    let (own, known): (_, HashSet<String>) =
        (colors(row), rows[index + 1..].iter().flat_map(colors).collect());
    let is_one_color = own.iter().all(|word| *word == own[0])
        && (in_letters || own.len() > 1 || own.iter().all(|word| is_padding_word(word)));
    let strangers: HashSet<_> = own.iter().filter(|word| !known.contains(*word)).collect();
    // A stack with two of a colour repeats a word, and a title seldom does.
    let repeats = !in_letters && own.iter().collect::<HashSet<_>>().len() < own.len() && own.len() < 6;
    let is_sentence =
        in_letters && !is_spelt_in_letters([&row.words].into_iter()) && row.line.trim().contains(' ');
    // `L7` is half made of colours, but the board adds up without it.
    let is_numbered = row.line.contains(|c: char| c.is_ascii_digit())
        && row.line.contains(char::is_alphabetic)
        && own.iter().collect::<HashSet<_>>().len() == own.len()
        && strangers.iter().any(|word| !is_padding_word(word))
        && Tally::of(rows[index + 1..].iter().map(|row| &row.words)).adds_up();
    let is_foreign = 2 * strangers.len() > own.len() || is_sentence && strangers.len() > 2 || is_numbered;
    !row.is_labelled && !row.is_bracketed && !row.shares_line && !is_one_color && !repeats && is_foreign
}

/// Takes off a spreadsheet's column of row numbers.
fn drop_numbering(rows: &mut [Row]) {
    let numbers: Option<Vec<u32>> = rows.iter().map(|row| row.words.first()?.parse().ok()).collect();
    let counts_up =
        numbers.is_some_and(|numbers| numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])));
    let is_name = |word: &String| !is_vacancy(word) && !is_padding_word(word) && word.parse::<u32>().is_err();
    let has_names = rows.iter().flat_map(|row| &row.words).any(is_name);
    if counts_up && has_names {
        rows.iter_mut().for_each(|row| drop(row.words.remove(0)));
    }
}
