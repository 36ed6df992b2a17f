//! The grammars of free text. Each makes four choices, and keeps to them for the whole board: how many lines are
//! titles, what divides the stacks, whether they have labels, and how their colours are spelt.

use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_segmentation::UnicodeSegmentation;

use super::error::Fault;
use super::remarks::{Claims, Pattern, may_be_footer, may_be_title, pattern};
use super::{Listing, Row};
use crate::sort::board::MAX_STACKS;
use crate::sort::palette::{Palette, slot_of};
use crate::sort::solver::MAX_CAPACITY;
use crate::words::lines;

const MAX_TITLES: usize = 5;
const MAX_FOOTERS: usize = 3;
/// Such as the number of stacks, of empty ones, and the capacity.
const MAX_COUNTS: usize = 3;
/// Each grammar reads all of them, so there must be few.
const MAX_WORDS: usize = 3 * MAX_STACKS * MAX_CAPACITY;
const MAX_CHARACTERS: usize = 16 * MAX_WORDS;

/// What may stand between two stacks. A line's end always does.
const DIVIDERS: [&str; 9] = ["\n", "]", ";", "|", "/", ",", "\t", "  ", " "];
/// What may stand between two colours, besides spaces.
const SEPARATORS: &str = ",;|/\t<>→，、[]\"'“”‘’`";
const BULLETS: [char; 8] = ['-', '–', '—', '*', '+', '•', '◦', '·'];
/// These begin a name of two words, also where there are no commas.
const SHADES: [&str; 5] = ["light", "dark", "pale", "deep", "bright"];

/// Other ways to write an empty stack or slot.
static VACANCY: Pattern = LazyLock::new(|| {
    pattern(r#"(?i)\[[ ,]*\]|<>|""|''|“”|(?<before>^|[-:.*\[] *)empty (?:tube|bottle|bolt)\W*$"#)
});
static NOT_AVAILABLE: Pattern = LazyLock::new(|| pattern(r"(?i)#?\bn/a\b"));
/// The rule of a table, a lone bracket, and the heading of one of a screen's rows.
static DECORATION: Pattern = LazyLock::new(|| {
    pattern(
        r"(?ix) ^(?: ={3,}$ | \+[-+=]+\+$ | \|?(?:\s*:?-{3,}:?\s*\|)+\s*:?-{3,}:?\s*\|?$ | (?:\|:?--+:?){2,}\|$
        | \[+$ | \]+[,;]?$
        | [-=\s]* (?: (?:top|bottom|upper|lower|first|second)\srow | row\s[0-9] ) \s* (?::|[-=]*$) )",
    )
});
static LABEL: Pattern = LazyLock::new(|| {
    pattern(
        r#"(?i)^[\[|"'*# \t]*(?<name>\pL+[ _#]*)??(?<number>[0-9]+|\b[a-z])(?:["'*]* *(?<mark>[:=\]]|\.(?: |$)|[-–] )\**|[ \t,;|"]|$)"#,
    )
});
static OWN_TEXT: Pattern =
    LazyLock::new(|| pattern(r"^The \w+ count from [01]; the rightmost \w+ is the top; capacity [0-9]+\.$"));

/// A line, or the part of one that holds a stack.
#[derive(Clone, Copy)]
struct Piece<'a> {
    line: usize,
    text: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// `sky blue, red`
    Cells,
    /// `blue red`
    Words,
    /// `blue-red`
    Hyphens,
    /// `BR`
    Letters,
}

/// Every reading of `body`, which is `source` with its comments blanked out.
pub fn read(body: &str, source: &str, claims: Claims) -> Result<Vec<Listing>, Fault> {
    if body.split_whitespace().count() > MAX_WORDS || body.trim().chars().count() > MAX_CHARACTERS {
        return Err(Fault::TooLong);
    }
    if let Some(listing) = own_text(body, &claims) {
        return Ok(vec![listing]);
    }
    // Beside other slashes, N and A may be colours.
    let plain = NOT_AVAILABLE.replace_all(body, "-");
    let body = if plain.contains('/') { body } else { &plain };
    let body =
        body.replace(['(', '{'], "[").replace([')', '}'], "]").replace("->", "→").replace('\u{a0}', " ");
    let tidy =
        |line: &str| VACANCY.replace_all(&DECORATION.replace(line.trim(), ""), "${before}[-]").into_owned();
    let texts = Vec::from_iter(lines(&body).map(tidy));
    let all = (1..).zip(&texts).map(|(line, text)| Piece { line, text: text.trim() });
    let mut all = Vec::from_iter(all.filter(|piece| !is_blank(piece.text)));
    let texts = Vec::from_iter(all.iter().map(|piece| piece.text));
    if matches!(texts[..], [title, rule, ..] if is_rule(rule) && rule.len() > 5 && may_be_title(title, &texts))
    {
        all.remove(1);
    }
    let titles = all.iter().take(MAX_TITLES).take_while(|piece| may_be_title(piece.text, &texts)).count();
    let footers =
        all.iter().rev().take(MAX_FOOTERS).take_while(|piece| may_be_footer(piece.text, &texts)).count();
    let blanks = Vec::from_iter(
        lines(source).map(|line| is_blank(line) && !line.contains('`') && !DECORATION.is_match(line.trim())),
    );

    let mut listings = Vec::new();
    for (start, end) in (0..=titles).flat_map(|start| (0..=footers).map(move |end| (start, end))) {
        let Some(board @ [first, ..]) = all.get(start..all.len() - end) else { continue };
        let skipped =
            Vec::from_iter(all[..start].iter().chain(&all[all.len() - end..]).map(|piece| piece.text));
        let mut frames = vec![(board.to_vec(), skipped.clone())];
        // A title may share the first line: `Level 5: …` or `board = …`.
        if let Some((title, text)) = first.text.split_once([':', '=']).filter(|(_, text)| !is_blank(text)) {
            frames.push((
                [&[Piece { text, ..*first }], &board[1..]].concat(),
                [&skipped[..], &[title]].concat(),
            ));
        }
        for (board, skipped) in frames {
            let claims = claims.clone().with(&skipped);
            let skipped = skipped.into_iter().map(str::to_owned).collect();
            listings.extend(readings(&board, &blanks, &Listing { claims, skipped, ..Listing::default() }));
        }
    }
    Ok(listings)
}

/// The `text` of a game's state.
fn own_text(body: &str, claims: &Claims) -> Option<Listing> {
    let mut all = (1..).zip(lines(body).map(str::trim)).filter(|(_, text)| !text.is_empty());
    let (_, heading) = all.next().filter(|(_, text)| OWN_TEXT.is_match(text))?;
    let row = |(line, text): (usize, &str)| {
        let names = text.split_once(": [")?.1.strip_suffix(']').filter(|names| !names.contains(','))?;
        Some(Row { line: Some(line), slots: names.split_whitespace().map(slot_of).collect() })
    };
    let (rows, claims) = (all.map(row).collect::<Option<_>>()?, claims.clone().with(&[heading]));
    Some(Listing { rows, claims, is_exact: true, ..Listing::default() })
}

/// Every reading of the lines that a `frame` leaves for the board.
fn readings(board: &[Piece], blanks: &[bool], frame: &Listing) -> Vec<Listing> {
    let mut listings = Vec::new();
    for divider in DIVIDERS {
        let Some((pieces, blank_cell)) = divided(board, divider) else { continue };
        let blank = blank_cell.or_else(|| blank_line(board, blanks));
        let counts = (0..=MAX_COUNTS).map_while(|count| Some((count, counts_in(pieces.get(..count)?)?)));
        for (count, numbers) in counts {
            let mut frame = frame.clone();
            frame.skipped.extend(pieces[..count].iter().map(|piece| piece.text.to_owned()));
            frame.claims.numbers = numbers;
            let pieces = without_bullets(&pieces[count..]);
            let labelled = without_labels(&pieces).map(|pieces| (pieces, None));
            for (pieces, blank) in labelled.into_iter().chain([(pieces, blank)]) {
                for spelling in [Spelling::Cells, Spelling::Words, Spelling::Hyphens, Spelling::Letters] {
                    let Some(mut rows) = spelt(&pieces, spelling, divider != "\n") else { continue };
                    let rule = remove_rules(&mut rows, &pieces).map(Fault::Rule);
                    // Whoever marks an empty stack does not mean one by a blank.
                    let doubt = rule.or(blank.filter(|_| !rows.iter().any(Row::is_empty)).map(Fault::Blank));
                    listings.push(Listing {
                        rows,
                        doubt,
                        is_spaced: spelling == Spelling::Words,
                        ..frame.clone()
                    });
                }
            }
        }
    }
    listings
}

fn cells(text: &str) -> impl Iterator<Item = &str> {
    // A full stop may end the line.
    let text = text.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(text);
    text.split(|c| SEPARATORS.contains(c)).map(str::trim).filter(|cell| !cell.is_empty())
}

fn is_blank(text: &str) -> bool {
    cells(text).next().is_none()
}

fn is_vacant(text: &str) -> bool {
    cells(text).flat_map(str::split_whitespace).all(|word| slot_of(word).is_empty())
}

fn is_rule(text: &str) -> bool {
    text.chars().count() > 1 && "-–—─_*~.".chars().any(|mark| text.chars().all(|c| c == mark))
}

/// The stacks, if `divider` divides most lines, and the first line that has nothing between two dividers.
fn divided<'a>(board: &[Piece<'a>], divider: &str) -> Option<(Vec<Piece<'a>>, Option<usize>)> {
    let (mut pieces, mut blank, mut is_divided) = (Vec::new(), None, Vec::new());
    for &Piece { line, text } in board {
        let (gaps, parts): (Vec<_>, Vec<_>) =
            text.split(divider).map(str::trim).partition(|part| is_blank(part));
        let marks = ",;|/\t".chars().filter(|&mark| text.contains(mark)).count();
        let is_too_weak = match divider {
            // Among other marks, a space is more likely part of a name, except as in `a,b b,a` on a line or two.
            " " | "  " => parts.len() > 1 && (marks > usize::from(board.len() <= 2) || text.contains(", ")),
            "," | "\t" => [";", "|", " / "].iter().any(|mark| text.trim_end_matches(';').contains(mark)),
            _ => false,
        };
        if is_too_weak {
            return None;
        }
        is_divided.extend((!is_vacant(text)).then_some(parts.len() > 1));
        blank = blank.or((!gaps.is_empty() && ";|/,\t".contains(divider)).then_some(line));
        pieces.extend(parts.into_iter().map(|text| Piece { line, text }));
    }
    // In only a few lines, the mark is a slip.
    let divides =
        divider == "\n" || 2 * is_divided.iter().filter(|&&is| is).count() >= is_divided.len().max(1);
    (divides && pieces.len() <= 3 * MAX_STACKS).then_some((pieces, blank))
}

/// A blank line among the stacks, unless it sets off other text, or every stack is followed by one.
fn blank_line(board: &[Piece], blanks: &[bool]) -> Option<usize> {
    let is_stack = |line: usize| board.iter().any(|piece| piece.line == line);
    let is_text = |line: usize| line > 0 && blanks.get(line - 1) == Some(&false) && !is_stack(line);
    let is_double_spaced = board.len() > 2 && board.windows(2).all(|pair| pair[1].line == pair[0].line + 2);
    let is_near = |line: usize| is_stack(line - 1) || is_stack(line + 1);
    let is_doubtful =
        |&line: &usize| blanks[line - 1] && is_near(line) && !is_text(line - 1) && !is_text(line + 1);
    (1..=blanks.len()).find(is_doubtful).filter(|_| !is_double_spaced)
}

/// The numbers of pieces that hold nothing else. Three of a kind would be a stack.
fn counts_in(pieces: &[Piece]) -> Option<Vec<usize>> {
    let words = pieces.iter().flat_map(|piece| cells(piece.text)).flat_map(str::split_whitespace);
    let numbers: Vec<usize> =
        words.map(|word| word.parse().ok().filter(|&n| n <= MAX_STACKS)).collect::<Option<_>>()?;
    (numbers.len() <= MAX_COUNTS && !matches!(numbers[..], [a, b, c] if a == b && b == c)).then_some(numbers)
}

/// A mark is a bullet if every stack starts with it.
fn without_bullets<'a>(pieces: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let after =
        |piece: &Piece<'a>, bullet: char| match piece.text.trim_start_matches('"').strip_prefix(bullet) {
            _ if is_rule(piece.text) => Some(*piece),
            _ if is_vacant(piece.text) => Some(Piece { text: "-", ..*piece }),
            Some(text) if text.is_empty() || text.starts_with([' ', '\t']) => {
                Some(Piece { text: text.trim(), ..*piece })
            }
            _ => None,
        };
    let bulleted =
        BULLETS.into_iter().find_map(|bullet| pieces.iter().map(|piece| after(piece, bullet)).collect());
    bulleted.unwrap_or_else(|| pieces.to_vec())
}

/// Whether each text begins with a label, and the labels are alike and count up from 0, 1 or A.
pub fn count_up(texts: &[impl AsRef<str>]) -> bool {
    let label = |text: &str| {
        let label = LABEL.captures(text)?;
        let number = label["number"]
            .parse()
            .ok()
            .or_else(|| u32::from_str_radix(&label["number"], 36).ok()?.checked_sub(9))?;
        Some((label.name("name").map(|name| name.as_str().trim().to_lowercase()), number))
    };
    let labels: Option<Vec<_>> = texts.iter().map(|text| label(text.as_ref())).collect();
    let follow = |pair: &[(Option<String>, u32)]| {
        pair[0].0 == pair[1].0 && pair[0].1.checked_add(1) == Some(pair[1].1)
    };
    labels.is_some_and(|labels| labels.len() > 1 && labels[0].1 <= 1 && labels.windows(2).all(follow))
}

/// The stacks, if each has a label. Empty stacks at the end need none.
fn without_labels<'a>(pieces: &[Piece<'a>]) -> Option<Vec<Piece<'a>>> {
    let (mut labels, mut stacks) = (Vec::new(), Vec::<Piece>::new());
    let end = pieces.iter().rposition(|piece| !is_vacant(piece.text))?;
    let is_marked = |text: &str| LABEL.captures(text).is_some_and(|label| label.name("mark").is_some());
    let is_alone = |text: &str| LABEL.find(text).is_some_and(|label| label.len() == text.len());
    // Labels may have lines of their own, above their stacks.
    let stand_above =
        is_alone(pieces[0].text) && pieces.iter().all(|piece| is_alone(piece.text) || !is_marked(piece.text));
    for (index, piece) in
        pieces.iter().enumerate().filter(|(index, piece)| *index > end || !is_rule(piece.text))
    {
        let label = LABEL.find(piece.text).filter(|_| !stand_above || is_alone(piece.text));
        match (label, stacks.last_mut()) {
            (Some(label), _) => {
                labels.push(piece.text);
                stacks.push(Piece { text: piece.text[label.end()..].trim(), ..*piece });
            }
            (None, Some(last)) if stand_above && last.text.is_empty() => *last = *piece,
            (None, _) if index > end && is_marked(pieces[0].text) => stacks.push(*piece),
            (None, _) => return None,
        }
    }
    count_up(&labels).then_some(stacks)
}

/// The stacks, if all of them can be read in this spelling.
fn spelt(pieces: &[Piece], spelling: Spelling, share_lines: bool) -> Option<Vec<Row>> {
    let row = |piece: &Piece| {
        let slots = if is_rule(piece.text) { Vec::new() } else { slots_in(piece.text, spelling)? };
        Some(Row { line: Some(piece.line), slots })
    };
    let rows: Vec<Row> = pieces.iter().map(row).collect::<Option<_>>()?;
    let filled = Vec::from_iter(rows.iter().filter(|row| !row.is_empty()).map(|row| &row.slots));
    let tall = rows.iter().filter(|row| row.colors().count() > 1).count();
    // The letters of colour names add up as well as colours do. But names come again and again, and stacks do not.
    let repeat = filled.len() > 4 && 3 * HashSet::<_>::from_iter(&filled).len() <= 2 * filled.len();
    let names =
        pieces.iter().filter(|piece| cells(piece.text).any(|cell| Palette::is_standard_name(&slot_of(cell))));
    let are_names = match spelling {
        Spelling::Letters => repeat || 2 * names.count() > filled.len(),
        _ => share_lines && repeat,
    };
    (rows.len() > 1 && tall > 0 && !are_names && (!share_lines || 2 * tall >= filled.len())).then_some(rows)
}

fn slots_in(text: &str, spelling: Spelling) -> Option<Vec<String>> {
    let words = Vec::from_iter(cells(text).flat_map(str::split_whitespace));
    let is_letters = |word: &&str| word.graphemes(true).count() == 1 || !word.contains(char::is_alphanumeric);
    match spelling {
        _ if is_vacant(text) => Some(vec![String::new(); words.len()]),
        Spelling::Cells => Some(cells(text).map(slot_of).collect()),
        Spelling::Hyphens => (cells(text).count() == 1)
            .then(|| cells(text).flat_map(|cell| cell.split('-')).map(slot_of).collect()),
        Spelling::Letters => (words.len() == 1 || words.iter().all(is_letters))
            .then(|| words.iter().flat_map(|word| word.graphemes(true)).map(slot_of).collect()),
        Spelling::Words => {
            let mut slots: Vec<String> = words.into_iter().map(slot_of).collect();
            slots.dedup_by(|word, shade| {
                let is_one_name = SHADES.contains(&shade.as_str()) && !word.is_empty();
                is_one_name.then(|| *shade = format!("{shade}-{word}")).is_some()
            });
            // Where there are commas, they alone divide.
            [1, slots.len()].contains(&cells(text).count()).then_some(slots)
        }
    }
}

/// A line such as `----` is an empty stack where it is drawn like the other stacks or ends the board, and a rule
/// where empty stacks look otherwise. Returns a line that may be either.
fn remove_rules(rows: &mut Vec<Row>, pieces: &[Piece]) -> Option<usize> {
    let width = rows.iter().map(|row| row.slots.len()).max()?;
    let end = rows.iter().rposition(|row| !row.is_empty())?;
    let mut doubt = None;
    for (index, &Piece { line, text }) in
        pieces.iter().enumerate().rev().filter(|(_, piece)| is_rule(piece.text))
    {
        let (length, mark) = (text.chars().count(), text.chars().next()?);
        let is_padded = |piece: &Piece| {
            !is_rule(piece.text)
                && !is_vacant(piece.text)
                && !piece.text.contains(' ')
                && (piece.text.ends_with(mark) || piece.text.starts_with(mark))
        };
        let is_other_mark =
            |piece: &Piece| is_vacant(piece.text) && (!is_rule(piece.text) || piece.text.len() < text.len());
        let shares_line = pieces.iter().filter(|piece| piece.line == line).count() > 1;
        match (pieces.iter().any(is_other_mark), index > end) {
            _ if shares_line => {}
            // Just there, it may divide the two rows of a screen.
            (false, false) if mark == '-' && (2 * index + 1).abs_diff(pieces.len()) <= 1 => {
                doubt = Some(line)
            }
            _ if length == width && pieces.iter().any(is_padded) => {}
            (false, is_last) if is_last || length == 2 => {}
            // Beside `-`, it may be that mark typed twice.
            _ if text == "--" && pieces.iter().any(|piece| piece.text == "-") => doubt = Some(line),
            (true, is_last) if !is_last || length > width + 1 => drop(rows.remove(index)),
            _ => doubt = Some(line),
        }
    }
    doubt
}
